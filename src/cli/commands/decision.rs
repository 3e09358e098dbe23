//! `signoff decision add|list|resolve|wait`

use std::time::{Duration, Instant};

use color_eyre::eyre::{Result, bail, ensure};
use serde::Serialize;
use serde_json::json;

use crate::cli::arguments::Global;
use crate::cli::output::{Answer, FAINT, GOOD, PLAIN, STRONG, WARNING};
use crate::engine::{Dirty, Engine, HumanAct, Person};
use crate::judge::facts::Requests;
use crate::judge::provenance::{Provenance, Tracked};
use crate::project::decisions::{Class, Question, Status};
use crate::project::harness::GateStatus;

/// Only the state folder is read each time, so this is cheap.
const WAIT_STEP: Duration = Duration::from_millis(100);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Raise a question for a person, or update a known id
    Add(AddArguments),
    /// The feature's decisions and harness gates
    List,
    /// Answer a decision or a harness gate (a person only)
    Resolve(ResolveArguments),
    /// Block until the answer comes, and print it
    Wait {
        /// A decision or a gate. Without it, everything that blocks now
        #[arg(long)]
        id: Option<String>,
        /// Give up with exit 1 after this long
        #[arg(long, value_name = "SECONDS")]
        timeout: Option<u64>,
    },
}

#[derive(clap::Args)]
pub struct AddArguments {
    /// Such as DEC-01
    #[arg(long)]
    id: String,
    /// What the person is to decide
    #[arg(long, allow_hyphen_values = true)]
    question: String,
    /// What is known, and where it was seen
    #[arg(long, allow_hyphen_values = true)]
    evidence: String,
    /// What happens if nobody decides
    #[arg(long, allow_hyphen_values = true)]
    consequence: String,
    /// The answer that the asker would give
    #[arg(long, allow_hyphen_values = true)]
    recommendation: String,
    /// Such as "one code|stack codes"
    #[arg(long, value_delimiter = '|', allow_hyphen_values = true)]
    options: Vec<String>,
    /// blocking-decision, required-inferable or optional-contextual
    #[arg(long, alias = "classification", default_value = "blocking-decision")]
    class: Class,
    /// Who asks, such as @dev
    #[arg(long)]
    by: Option<String>,
}

#[derive(clap::Args)]
pub struct ResolveArguments {
    /// As `decision list` shows it
    #[arg(value_name = "ID", required_unless_present = "id", conflicts_with = "id")]
    bare_id: Option<String>,
    /// The answer. For a gate: `approve`, or with --status rejected, the reason
    #[arg(value_name = "CHOICE", required_unless_present = "choice", conflicts_with = "choice")]
    bare_choice: Option<String>,
    /// The same as ID
    #[arg(long, requires = "choice")]
    id: Option<String>,
    /// The same as CHOICE
    #[arg(long, allow_hyphen_values = true)]
    choice: Option<String>,
    /// included, deferred or rejected
    #[arg(long, default_value = "included")]
    status: Status,
}

pub fn run(global: &Global, command: Command) -> Result<Answer> {
    match command {
        Command::Add(arguments) => add(&mut global.open()?, arguments),
        Command::List => list_all(&mut global.open()?),
        Command::Resolve(arguments) => resolve(Person::present()?, &mut global.open()?, arguments),
        Command::Wait { id, timeout } => wait(&mut global.open()?, id, timeout.map(Duration::from_secs)),
    }
}

fn requests(engine: &mut Engine) -> Result<Requests> {
    let requests = engine.state().feature.requests.clone();
    requests.unreadable.clone().map_or(Ok(requests), |fault| Err(fault.into()))
}

fn list_all(engine: &mut Engine) -> Result<Answer> {
    let (mut answer, state) = (list(&requests(engine)?, |_| true), engine.state());
    let waiting = state.others.iter().filter(|other| other.ids().any(|(_, waits)| waits));
    answer.warnings(
        &waiting
            .map(|other| format!("Something waits in another feature: --feature {}", other.feature))
            .collect::<Vec<_>>(),
    );
    Ok(answer)
}

fn add(engine: &mut Engine, arguments: AddArguments) -> Result<Answer> {
    let AddArguments { id, question, evidence, consequence, recommendation, options, class, by } = arguments;
    let texts = [
        ("id", id),
        ("question", question),
        ("evidence", evidence),
        ("consequence", consequence),
        ("recommendation", recommendation),
    ];
    if let Some((name, _)) = texts.iter().find(|(_, text)| text.trim().is_empty()) {
        bail!("--{name} is empty; a person needs it to decide");
    }
    let [id, question, evidence, omission_consequence, recommendation] = texts.map(|(_, text)| text.trim().to_owned());
    let options = options.iter().map(|option| option.trim().to_owned()).filter(|option| !option.is_empty()).collect();
    let asked =
        Question { id, classification: class, question, evidence, omission_consequence, recommendation, options };
    engine.raise_decision(&asked, by.as_deref())?;
    Ok(list(&requests(engine)?, |id| id == asked.id))
}

fn resolve(person: Person, engine: &mut Engine, arguments: ResolveArguments) -> Result<Answer> {
    let ResolveArguments { bare_id, bare_choice, id, choice, status } = arguments;
    let (id, choice) = id.or(bare_id).zip(choice.or(bare_choice)).expect("clap requires each in one of its forms");
    ensure!(status != Status::Pending, "--status is included, deferred or rejected");
    let Requests { feature, decisions, gates, .. } = known(requests(engine)?, &id)?;
    let act = match (
        decisions.into_iter().find(|seen| seen.item.asked.id == id),
        gates.into_iter().find(|seen| seen.item.id == id),
    ) {
        (Some(seen), _) => HumanAct::Resolve { feature, seen: Box::new(seen), status, choice },
        (None, Some(gate)) => {
            let (status, reason) = match (status, choice.to_lowercase().as_str()) {
                (Status::Rejected, _) => (GateStatus::Rejected, Some(choice)),
                (Status::Included, "approve" | "approved") => (GateStatus::Approved, None),
                _ => bail!("{id} is a gate: answer `approve`, or give the reason with --status rejected"),
            };
            HumanAct::DecideGate { feature, seen: Box::new(gate.item), status, reason }
        }
        (None, None) => unreachable!("the id is known"),
    };
    Ok(Answer::done(&engine.perform(person, act)?))
}

fn known(requests: Requests, id: &str) -> Result<Requests> {
    let ids: Vec<_> = requests.ids().map(|(id, _)| id).collect();
    let listed = if ids.is_empty() { "it has none".to_owned() } else { format!("it has {}", ids.join(", ")) };
    ensure!(ids.contains(&id), "{} has no decision or gate `{id}`; {listed}", requests.feature);
    Ok(requests)
}

fn wait(engine: &mut Engine, id: Option<String>, timeout: Option<Duration>) -> Result<Answer> {
    let (started, mut now) = (Instant::now(), requests(engine)?);
    // The feature in hand stays the same even if the agent switches branch meanwhile.
    engine.choose_feature(Some(now.feature.clone()));
    let awaited: Vec<String> = match id {
        Some(id) => known(now.clone(), &id).map(|_| vec![id])?,
        None => {
            let optional = |id: &str| now.decisions.iter().any(|seen| seen.item.asked.id == id && !seen.item.blocks());
            now.ids().filter(|(id, waits)| *waits && !optional(id)).map(|(id, _)| id.to_owned()).collect()
        }
    };
    loop {
        let is_answered = awaited.iter().all(|awaited| now.ids().any(|(id, waits)| id == awaited && !waits));
        if is_answered || timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
            return Ok(list(&now, |id| awaited.iter().any(|awaited| awaited == id)).blocked_if(!is_answered));
        }
        std::thread::sleep(WAIT_STEP);
        engine.invalidate(Dirty { outside: true, ..Dirty::default() });
        // A checkpoint that is being written reads well again a moment later.
        now = requests(engine).unwrap_or(now);
    }
}

#[derive(Serialize)]
struct Listed<'a, T> {
    #[serde(flatten)]
    item: &'a T,
    provenance: Option<Provenance>,
}

fn listed<T>(tracked: &Tracked<T>) -> Listed<'_, T> {
    Listed { item: &tracked.item, provenance: tracked.provenance }
}

/// `status` and `pending` always speak for the whole feature.
fn list(requests: &Requests, is_shown: impl Fn(&str) -> bool) -> Answer {
    let pending: Vec<_> = requests
        .decisions
        .iter()
        .filter(|tracked| tracked.item.blocks())
        .map(|tracked| &tracked.item.asked.id)
        .collect();
    let items: Vec<_> =
        requests.decisions.iter().filter(|tracked| is_shown(&tracked.item.asked.id)).map(listed).collect();
    let gates: Vec<_> = requests.gates.iter().filter(|tracked| is_shown(&tracked.item.id)).map(listed).collect();
    let status = if pending.is_empty() { "clear" } else { "pending" };
    let faults = &requests.other_faults;
    let mut answer = Answer::new(
        false,
        json!({"feature": requests.feature, "status": status, "pending": pending, "items": items, "gates": gates, "faults": faults}),
    );
    let by = |name: Option<&String>, provenance: Option<Provenance>| {
        format!("{} ({})", name.map_or("someone", String::as_str), provenance.map_or("", Provenance::word))
    };
    for Listed { item, provenance } in &items {
        let asked = &item.asked;
        let mark = if item.is_pending() { (WARNING, "◆ ") } else { (GOOD, "✓ ") };
        answer.line(&[
            mark,
            (STRONG, &asked.id),
            (PLAIN, &format!(" {}", asked.title())),
            (FAINT, &format!(" · {}", item.status)),
        ]);
        match item.resolution.as_ref().filter(|_| !item.is_pending()) {
            Some(resolution) => {
                answer.field("  Answer", &resolution.choice).field("  By", &by(resolution.by.as_ref(), *provenance))
            }
            None => {
                answer
                    .field("  Evidence", &asked.evidence)
                    .field("  If left", &asked.omission_consequence)
                    .field("  Recommended", &asked.recommendation);
                asked.options.iter().fold(&mut answer, |answer, option| answer.field("  Option", option))
            }
        };
    }
    for Listed { item, provenance } in &gates {
        let mark = if provenance.is_none() { (WARNING, "◆ ") } else { (GOOD, "✓ ") };
        answer.line(&[
            mark,
            (STRONG, &item.id),
            (PLAIN, &format!(" {}", item.triggered_by.join(", "))),
            (FAINT, &format!(" · {}", item.status)),
        ]);
        if provenance.is_some() {
            answer
                .field("  Reason", item.reason.as_deref().unwrap_or_default())
                .field("  By", &by(item.decided_by.as_ref(), *provenance));
        }
    }
    answer.warnings(faults);
    if items.is_empty() && gates.is_empty() {
        answer.line(&[(PLAIN, &format!("Nothing waits in {}.", requests.feature))]);
    }
    answer
}

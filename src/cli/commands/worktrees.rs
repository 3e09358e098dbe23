//! `signoff worktrees`

use std::path::PathBuf;

use color_eyre::eyre::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::workbench::Repositories;
use crate::base::clock;
use crate::base::text::count;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, STRONG, WARNING};
use crate::engine::worktrees::Family;
use crate::engine::{Engine, Person};
use crate::judge::inbox::{Item, Owner};
use crate::judge::worktrees::cleanup::{Condition, Step};
use crate::judge::worktrees::{self, Overview};
use crate::live::Snapshot;

/// The most shared files that are printed. The JSON has them all.
const LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    repositories: Repositories,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Unlock, prune or remove worktrees, never losing work (a person only)
    Clean {
        /// Names or paths. With none, those that a dead process has locked or whose folder is gone
        #[arg(value_name = "WORKTREE")]
        named: Vec<PathBuf>,
    },
}

#[derive(Serialize)]
struct Listed {
    name: String,
    path: String,
    branch: Option<String>,
    condition: Condition,
    diagnosis: String,
    #[serde(flatten)]
    overview: Option<Overview>,
    inbox: Vec<Item>,
    #[serde(skip)]
    snapshot: Option<Snapshot>,
}

pub fn run(global: &Global, arguments: Arguments) -> Result<Answer> {
    let engines = arguments.repositories.open(global, global.open()?)?;
    match arguments.command {
        Some(Command::Clean { named }) => {
            clean(global, &engines.iter().map(Engine::family).collect::<Result<Vec<_>>>()?, &named)
        }
        None => Ok(answer(&engines.into_iter().map(survey).collect::<Result<Vec<_>>>()?)),
    }
}

/// Every worktree of one repository. `given` keeps the feature and base that the command line chose.
fn survey(given: Engine) -> Result<Vec<Listed>> {
    let (family, mut given) = (given.family()?, Some(given));
    let opened = family.members().into_iter().map(|(checkout, condition)| {
        let engine = (checkout.is_filled && !checkout.is_gone).then(|| {
            given.take_if(|given| given.repo().top() == checkout.root).map_or_else(|| family.open(&checkout), Ok)
        });
        (checkout, condition, engine.transpose())
    });
    let listed = opened.collect::<Vec<_>>().into_par_iter().map(|(checkout, condition, engine)| {
        let diagnosis = engine.as_ref().map_or_else(|error| format!("{error:#}"), |_| condition.diagnosis(&checkout));
        let snapshot = engine.ok().flatten().map(|mut engine| Snapshot::of(engine.read_own_agents().facts()));
        Listed {
            name: checkout.name(),
            path: checkout.root.to_string_lossy().into_owned(),
            branch: checkout.branch,
            condition,
            diagnosis,
            overview: snapshot.as_ref().map(Snapshot::overview),
            inbox: snapshot.as_ref().map(|snapshot| snapshot.inbox.clone()).unwrap_or_default(),
            snapshot,
        }
    });
    Ok(listed.collect())
}

fn answer(repositories: &[Vec<Listed>]) -> Answer {
    let all: Vec<_> = repositories.iter().flatten().collect();
    let overlaps = repositories.iter().flat_map(|listed| {
        worktrees::overlaps(
            listed.iter().filter_map(|one| Some((one, one.snapshot.as_ref()?.facts.change.as_deref()?))),
        )
    });
    let overlaps: Vec<_> = overlaps.collect();
    let shared = overlaps
        .iter()
        .map(|(file, among)| json!({"file": file, "worktrees": among.iter().map(|one| &one.path).collect::<Vec<_>>()}));
    let mut answer = Answer::new(false, json!({"worktrees": all, "overlaps": shared.collect::<Vec<_>>()}));
    table(&mut answer, &all);
    let mut waiting: Vec<_> = all.iter().flat_map(|one| one.inbox.iter().map(move |item| (one, item))).collect();
    waiting.retain(|(_, item)| item.owner == Owner::Person);
    waiting.sort_by_key(|(_, item)| worktrees::precedence(item, None));
    answer.heading(if waiting.is_empty() { "Nothing needs you." } else { "Needs a person" });
    for (one, item) in waiting {
        let age = item.since.map(|since| format!("  {}", clock::age(since, jiff::Timestamp::now())));
        let (kind, name) = (format!("  ◆ {:<11}", item.kind), format!("{}  ", one.name));
        answer.line(&[(WARNING, &kind), (STRONG, &name), (PLAIN, &item.title), (FAINT, &age.unwrap_or_default())]);
    }
    if !overlaps.is_empty() {
        answer.heading(&format!("{} changed in more than one worktree", count(overlaps.len(), "file")));
    }
    for (file, among) in overlaps.iter().take(LISTED) {
        let names: Vec<_> = among.iter().map(|one| one.name.as_str()).collect();
        answer.line(&[(WARNING, "  ! "), (PLAIN, file), (FAINT, &format!("  {}", names.join(", ")))]);
    }
    if all.iter().any(|one| one.condition.needs_cleaning()) {
        answer.lines("\n`signoff worktrees clean` shows what can be cleaned up, and asks.");
    }
    answer
}

fn table(answer: &mut Answer, all: &[&Listed]) {
    let cells = |one: &&Listed| {
        let Some(Overview { feature, agent, tier, checks, gate }) = &one.overview else {
            return vec![one.name.clone()];
        };
        let failed = if checks.failed > 0 { format!(", {} failed", checks.failed) } else { String::new() };
        let checks = (checks.total > 0).then(|| format!("{}/{}{failed}", checks.passed, checks.total));
        let known = [agent.map(|state| state.to_string()), tier.map(|tier| tier.to_string()), checks];
        let known = known.map(|cell| cell.unwrap_or_else(|| "-".to_owned()));
        [one.name.clone(), feature.to_string()].into_iter().chain(known).chain([gate.to_string()]).collect()
    };
    let head = ["Worktree", "Feature", "Agent", "Tier", "Checks", "Gate"].map(str::to_owned).to_vec();
    let rows: Vec<Vec<String>> = std::iter::once(head).chain(all.iter().map(cells)).collect();
    let width = |text: &String| unicode_width::UnicodeWidthStr::width(text.as_str());
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let padded = |row: &[String]| -> Vec<String> {
        let gap = |at: usize| if at == 5 { 0 } else { widest(at) - width(&row[at]) + 2 };
        (0..row.len()).map(|at| row[at].clone() + &" ".repeat(gap(at))).collect()
    };
    answer.line(&[(FAINT, &padded(&rows[0]).concat())]);
    for (one, row) in all.iter().zip(&rows[1..]) {
        let (row, is_clear) = (padded(row), one.overview.as_ref().is_some_and(|overview| overview.gate.clear));
        let note = if one.diagnosis.is_empty() || row.len() == 1 {
            one.diagnosis.clone()
        } else {
            format!("  {}", one.diagnosis)
        };
        let note_style = if one.condition == Condition::InUse { FAINT } else { WARNING };
        answer.line(&[
            (STRONG, &row[0]),
            (if is_clear { GOOD } else { PLAIN }, &row[1..].concat()),
            (note_style, &note),
        ]);
    }
}

fn clean(global: &Global, families: &[Family], named: &[PathBuf]) -> Result<Answer> {
    let person = Person::present()?;
    let members = families.iter().flat_map(|family| family.members().into_iter().map(move |member| (family, member)));
    let members: Vec<_> = members.collect();
    let mut chosen: Vec<_> =
        members.iter().filter(|(_, member)| named.is_empty() && member.1.needs_cleaning()).collect();
    for name in named {
        let path = global.folder.join(name).canonicalize().unwrap_or_else(|_| name.clone());
        let found = members.iter().filter(|(_, (checkout, _))| checkout.root == path || checkout.root.ends_with(name));
        match found.collect::<Vec<_>>()[..] {
            [only] => chosen.push(only),
            [] => bail!("there is no worktree `{}`; `signoff worktrees` lists them", name.display()),
            _ => bail!("several worktrees are named `{}`; give its path", name.display()),
        }
    }
    let (mut shown, mut plans) = (Answer::default(), Vec::new());
    for (family, (checkout, _)) in chosen {
        let plan = family.plan_cleanup(&checkout.root)?;
        shown.heading(&plan.title());
        plan.consequences().iter().fold(&mut shown, |shown, line| shown.line(&[(PLAIN, "  "), (PLAIN, line)]));
        plans.push((family, plan));
    }
    let is_refused = !named.is_empty() && plans.iter().any(|(_, plan)| plan.step == Step::Leave);
    plans.retain(|(_, plan)| plan.step != Step::Leave);
    if plans.is_empty() {
        shown.heading("Nothing to clean up.");
        return Ok(shown.blocked_if(is_refused));
    }
    if !shown.ask(&format!("Clean up {}?", count(plans.len(), "worktree")))? {
        return Ok(Answer::exit(1));
    }
    let outcomes: Vec<_> = plans.iter().map(|(family, plan)| family.clean_up(person, plan)).collect();
    let done: Vec<_> = outcomes.iter().flatten().collect();
    let mut answer = Answer::new(is_refused || done.len() < outcomes.len(), json!({"done": done}));
    for outcome in &outcomes {
        match outcome {
            Ok(done) => answer.line(&[(GOOD, "✓ "), (PLAIN, done)]),
            Err(error) => answer.line(&[(BAD, "✗ "), (PLAIN, &format!("{error:#}"))]),
        };
    }
    Ok(answer)
}

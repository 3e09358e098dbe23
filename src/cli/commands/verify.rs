//! `signoff verify`

use color_eyre::eyre::{Result, ensure};
use serde_json::{Value, json};

use crate::base::text::count;
use crate::cli::arguments::Global;
use crate::cli::job;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, STRONG, WARNING};
use crate::engine::Person;
use crate::engine::verify::caution;
use crate::hosts::Host;
use crate::judge::verifiers::{self, Agenda, Member, Request, Status, Step};
use crate::project::verifiers::{VerifierRun, host_named};

#[derive(clap::Args)]
pub struct Arguments {
    /// Verify one phase, with the verifiers that have the per-phase trigger
    #[arg(long, value_name = "N")]
    phase: Option<u32>,
    /// The writer's host, where native verifiers run: claude, codex, opencode or pi
    #[arg(long, value_parser = host_named)]
    host: Option<Host>,
    /// Launch without asking
    #[arg(long, short)]
    yes: bool,
    /// Only show what would be launched
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    /// Verify afresh what has passed. For a person, also what is being corrected
    #[arg(long)]
    again: bool,
}

pub fn run(global: &Global, arguments: Arguments) -> Result<Answer> {
    let request = Request { phase: arguments.phase, host: arguments.host, is_again: arguments.again };
    let mut engine = global.open()?;
    let agenda = engine.verifier_agenda(request, Person::present().is_ok())?;
    if arguments.dry_run {
        let planned = json!({"checks": [], "verifiers": [], "launches": launches(&agenda), "held": held(&agenda)});
        return Ok(announced(Answer::new(false, planned), &agenda));
    }
    if !agenda.errands.is_empty() && !arguments.yes {
        let titles: Vec<_> = agenda.errands.iter().map(verifiers::Errand::title).collect();
        ensure!(
            global.is_interactive(),
            "this would launch {}, which costs tokens; pass --yes to agree",
            titles.join("; ")
        );
        if !announced(Answer::default(), &agenda).ask(&format!("Launch {}?", count(titles.len(), "verifier")))? {
            return Ok(Answer::new(true, json!({"checks": [], "verifiers": [], "launches": [], "held": []})));
        }
    }
    let runs = engine.verify(request, &agenda.errands, &job::start(global)?)?;
    let mut members = verifiers::roster(&engine.measured()?.0, request);
    members.retain(Member::is_due);
    let run_of =
        |member: &Member| runs.iter().find(|run| (run.phase, &run.name) == (member.phase, &member.called.launch.name));
    let mut answer = Answer::new(
        members.iter().any(Member::falls_short),
        json!({
            "checks": runs.iter().flat_map(|run| &run.commands).collect::<Vec<_>>(),
            "verifiers": members.iter().map(|member| as_json(member, run_of(member))).collect::<Vec<_>>(),
            "launches": launches(&agenda),
            "held": held(&agenda),
        }),
    );
    if members.is_empty() {
        answer.line(&[(PLAIN, NONE_CALLED)]);
    }
    members.iter().for_each(|member| print(&mut answer, member, run_of(member), &agenda));
    Ok(answer)
}

const NONE_CALLED: &str = "No verifier is called for.";

fn launches(agenda: &Agenda) -> Vec<Value> {
    let launch = |errand: &verifiers::Errand| {
        let verifiers::Launch { name, host, model, why } = &errand.launch;
        json!({"name": name, "host": host, "model": model, "phase": errand.phase, "purpose": errand.purpose, "why": why, "caution": caution(errand)})
    };
    agenda.errands.iter().map(launch).collect()
}

fn held(agenda: &Agenda) -> Vec<Value> {
    agenda.held.iter().map(|(name, why)| json!({"name": name, "why": why})).collect()
}

fn as_json(member: &Member, run: Option<&VerifierRun>) -> Value {
    let correction = if let Step::Correct(number) = member.course.step { Some(number) } else { None };
    json!({
        "name": member.called.launch.name, "phase": member.phase, "status": member.status, "correction": correction,
        "open": member.course.open, "run": run,
    })
}

fn announced(mut answer: Answer, agenda: &Agenda) -> Answer {
    for errand in &agenda.errands {
        answer.line(&[(GOOD, "▸ "), (STRONG, &errand.title()), (FAINT, &format!("  {}", errand.launch.why))]);
        caution(errand).into_iter().for_each(|caution| _ = answer.line(&[(WARNING, &format!("  ! {caution}"))]));
    }
    for (name, why) in &agenda.held {
        answer.line(&[(FAINT, &format!("○ {name}: {why}"))]);
    }
    if *agenda == Agenda::default() {
        answer.line(&[(PLAIN, NONE_CALLED)]);
    }
    answer
}

fn print(answer: &mut Answer, member: &Member, run: Option<&VerifierRun>, agenda: &Agenda) {
    let (label, open) = (member.label(), &member.course.open);
    let (style, mark) = match member.status {
        Status::Passed | Status::LetStand => (GOOD, "✓ "),
        Status::Correcting | Status::Failed => (BAD, "✗ "),
        Status::Undecided => (WARNING, "◆ "),
        _ => (WARNING, "○ "),
    };
    let held = agenda.held.iter().find(|(name, _)| *name == label).map(|(_, why)| why);
    let said = match (&member.course.step, run, held) {
        (Step::Decide(why), ..) => format!("Needs your decision: {why}"),
        (_, None, Some(why)) => format!("not launched: {why}"),
        (Step::Correct(number), ..) => format!("{}, sent back for correction {number}", count(open.len(), "blocker")),
        (_, Some(run), _) => run.outcome(),
        _ => member.status.to_string(),
    };
    answer.line(&[(style, mark), (STRONG, &label), (PLAIN, &format!("  {said}"))]);
    let others = run.into_iter().flat_map(|run| &run.defects).filter(|one| open.iter().all(|known| known.id != one.id));
    for defect in open.iter().chain(others) {
        let (style, mark) = if defect.is_blocker { (BAD, "✗") } else { (FAINT, "·") };
        answer.line(&[(style, &format!("    {mark} {} ", defect.id)), (PLAIN, &defect.title)]);
    }
    if let Some(path) = run.and_then(|run| run.report.as_ref().or(run.log.as_ref())) {
        answer.line(&[(FAINT, &format!("    {path}"))]);
    }
}

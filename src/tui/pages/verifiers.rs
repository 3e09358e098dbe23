//! The detail page of one verifier.

use std::sync::Arc;

use super::Detail;
use super::feature::{judged, section};
use super::sheet::Sheet;
use crate::base::clock;
use crate::base::text::{capitalised, one_line};
use crate::hosts::{Outcome as Ended, Run};
use crate::judge::verifiers::{Member, Status, Step, run_of};
use crate::project::reports::{Outcome, VerifierReport};
use crate::project::running::{Running, Work};
use crate::project::verifiers::{Coverage, Defect, Said, VerifierRun};
use crate::tui::action::Action;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::Context;

pub fn mark(status: Status) -> (Role, &'static str) {
    match status {
        Status::Passed => (Role::Good, "✓"),
        Status::LetStand => (Role::Good, "≈"),
        Status::Correcting | Status::Failed => (Role::Bad, "✗"),
        Status::Undecided => (Role::Warning, "◆"),
        Status::Partial | Status::Unavailable => (Role::Warning, "!"),
        Status::Stale => (Role::Warning, "~"),
        Status::NotRun => (Role::Faint, "○"),
    }
}

pub fn running<'a>(context: &Context<'a>, member: &Member) -> Option<&'a Running> {
    context.state.running.iter().find(|running| running.work == Work::Verifier && running.name == member.label())
}

/// Its run in Transcripts: the one under way, else the last.
pub fn stream<'a>(context: &Context<'a>, member: &Member) -> Option<&'a Arc<Run>> {
    let last = || member.course.runs().next_back()?.log.as_ref();
    let log = running(context, member).map(|running| &running.log).or_else(last)?;
    context.snapshot.facts.agents.runs().find(|run| run.source.ends_with(log))
}

/// The report that the verifier of this name wrote under AIOSON.
pub fn own_report<'a>(context: &Context<'a>, member: &Member) -> Option<&'a VerifierReport> {
    let agent = member.called.launch.name.parse().ok().filter(|_| member.phase.is_none())?;
    context.state.feature.reports.latest(Some(agent))
}

pub fn member(context: &Context, member: &Member, width: usize) -> Detail {
    let (launch, course, mut sheet) = (&member.called.launch, &member.course, Sheet::new(width));
    let title =
        say(Role::Strong, member.label()).and(Role::Faint, format!(" · {} · {}", launch.host, launch.model_name()));
    if let Some(running) = running(context, member) {
        sheet.text(Role::Accent, &format!("● Running since {}", clock::local(running.since))).gap();
        for (_, command, call) in stream(context, member).into_iter().flat_map(|run| run.commands()) {
            executed(&mut sheet, command, call.exit(), call.outcome == Ended::Pending);
        }
        return Detail { follows_tail: true, opens_at_tail: true, ..Detail::new(title, sheet) };
    }
    let (role, mark) = mark(member.status);
    sheet.hang(say(role, format!("{mark} ")), say(role, standing(context, member))).gap().field("Why", &launch.why);
    if let Some(obstacle) = &member.called.obstacle {
        sheet.styled_field("Held", say(Role::Warning, obstacle));
    }
    let last = course.history.last().and_then(|entry| Some((entry, run_of(entry)?)));
    if let Some((entry, run)) = last {
        let ago = clock::ago(entry.act.at, context.now);
        let by = if entry.is_human() { format!("signed by {}", entry.act.by) } else { "not signed".to_owned() };
        sheet.field("Last run", format!("{ago} on {}, {by}", run.host));
        sheet.field("Score", run.score.map(|score| format!("{score} of 100")).unwrap_or_default());
    }
    section(&mut sheet, "Blockers", &course.open, defect);
    section(&mut sheet, "New, and waiting for your decision", &course.waiting, defect);
    if let Some((_, run)) = last {
        let is_shown = |one: &&Defect| course.open.iter().chain(&course.waiting).any(|open| open.id == one.id);
        section(
            &mut sheet,
            "Also found",
            &run.defects.iter().filter(|one| !is_shown(one)).cloned().collect::<Vec<_>>(),
            defect,
        );
        findings(&mut sheet, run);
    }
    let earlier: Vec<_> =
        course.history.iter().rev().skip(1).filter_map(|entry| Some((entry, run_of(entry)?))).collect();
    section(&mut sheet, "Earlier", &earlier, |sheet, (entry, run)| {
        let said = format!("{}, {}", run.outcome(), clock::ago(entry.act.at, context.now));
        judged(sheet, outcome(run.said), run.purpose.word(), &said, "");
    });
    if let Some(report) = own_report(context, member) {
        let said = format!("says {}", report.stated.as_deref().unwrap_or("nothing"));
        judged(sheet.heading("Its report under AIOSON"), report.outcome, &report.path, &said, "");
    }
    Detail::new(title, sheet)
}

fn standing(context: &Context, member: &Member) -> String {
    let (course, key) = (&member.course, context.key(Action::Verify));
    let seal = context.snapshot.facts.seal().unwrap_or_default();
    let last = course.runs().rfind(|run| run.seal == seal).or(course.runs().next_back());
    match (member.status, &course.step, last) {
        (_, Step::Correct(number), _) if course.failed_on() == Some(&seal) => {
            format!("Sent back for correction {number} of at most 2. Nothing has changed since.")
        }
        (_, Step::Correct(number), _) => {
            format!("Correction {number} has changed the code. {key} rechecks these blockers.")
        }
        (_, Step::Decide(why), _) => {
            format!("Needs your decision: {why}. Accept it in the Inbox, or {key} starts a new round.")
        }
        (Status::Passed, ..) => "It passed this content.".to_owned(),
        (Status::LetStand, ..) => {
            format!("Let stand by {}", course.let_stand.as_ref().map_or("", |stood| &stood.by))
        }
        (Status::Stale, _, Some(run)) => {
            format!("Since it ran, {} changed. {key} launches it.", run.seal.difference(&seal))
        }
        (Status::NotRun, ..) | (.., None) => {
            format!("signoff has not run it on this content. {key} shows what would be launched.")
        }
        (.., Some(run)) => capitalised(&run.outcome()),
    }
}

fn outcome(said: Said) -> Outcome {
    match said {
        Said::Pass => Outcome::Pass,
        Said::Fail => Outcome::Fail,
        Said::Partial | Said::Unavailable => Outcome::Unknown,
    }
}

fn defect(sheet: &mut Sheet, defect: &Defect) {
    match defect.is_blocker {
        true => judged(sheet, Outcome::Fail, &defect.id, &defect.title, &defect.evidence),
        false => _ = sheet.hang(say(Role::Faint, "· "), plain(&defect.title).and(Role::Faint, " (advisory)")),
    }
}

fn findings(sheet: &mut Sheet, run: &VerifierRun) {
    section(sheet, "No longer fails", &run.cleared, |sheet, (id, proof)| judged(sheet, Outcome::Pass, id, "", proof));
    section(sheet, "Requirements", &run.requirements, |sheet, said| {
        let outcome = match said.coverage {
            Coverage::OutOfScope => Outcome::Unknown,
            coverage => Outcome::of_flag(coverage == Coverage::Met),
        };
        judged(sheet, outcome, &said.id, said.coverage.word(), &said.evidence);
    });
    section(sheet, "Commands that it ran", &run.commands, |sheet, ran| executed(sheet, &ran.command, ran.exit, false));
    section(sheet, "Its report", run.report.as_slice(), |sheet, path| _ = sheet.text(Role::Faint, path));
}

fn executed(sheet: &mut Sheet, command: &str, exit: Option<i32>, is_running: bool) {
    let ending = match exit {
        _ if is_running => say(Role::Accent, "running"),
        Some(code) => say(if code == 0 { Role::Faint } else { Role::Warning }, format!("exit {code}")),
        None => say(Role::Faint, "no exit"),
    };
    sheet.push(ending.fitted(9).and(Role::Code, one_line(command)));
}

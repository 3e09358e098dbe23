//! Writers that returned `partial` or `blocked`. That earns one correction and no verifier.

use jiff::Timestamp;

use crate::hosts::report::{CheckResult, Status, WriterReport};
use crate::hosts::{Event, Run, State};
use crate::judge::claims::Link;
use crate::judge::facts::Facts;

/// A closing report is among a run's last few events.
const CLOSING: usize = 5;

#[derive(Clone, Debug)]
pub struct Stalled {
    pub link: Link,
    pub at: Timestamp,
    /// Such as "claude returned partial".
    pub title: String,
    /// What failed or went unreported.
    pub lacking: Vec<String>,
    /// The report before it was no better.
    pub is_after_correction: bool,
}

/// The last writer to report since the base, if it is not done.
pub fn stalled(facts: &Facts) -> Option<Stalled> {
    let since = facts.state.began;
    let runs = || facts.agents.worktrees.iter().take(1).flat_map(|crew| &crew.runs).filter(|run| run.updated >= since);
    let closing = runs().filter(|run| run.state != State::Running).filter_map(|run| reports(run, CLOSING).next());
    let last = closing.filter(|(_, event, _)| event.at >= since).max_by_key(|(_, event, _)| event.at);
    let (run, event, report) = last.filter(|(.., report)| falls_short(report))?;
    let fails = |report: &WriterReport| {
        let failing = report.validations.iter().filter(|one| !one.is_excused && one.result != Some(CheckResult::Pass));
        failing.map(|one| one.command.clone()).chain(report.unreported.iter().cloned()).collect::<Vec<_>>()
    };
    let lacking = fails(report);
    // The correction is the same writer's, or another's on the same command. A parent that passes a report on is neither.
    let is_same_work = |other: &Run, earlier: &WriterReport| match other.id == run.id {
        true => true,
        false => other.parent.as_ref() != Some(&run.id) && fails(earlier).iter().any(|one| lacking.contains(one)),
    };
    let earlier = runs().flat_map(|other| reports(other, if other.id == run.id { usize::MAX } else { CLOSING }));
    let earlier = earlier.filter(|(other, then, report)| {
        let is_before = if other.id == run.id { then.id < event.id } else { then.at < event.at };
        is_before && then.at >= since && is_same_work(other, report)
    });
    let is_after_correction =
        earlier.max_by_key(|(_, then, _)| (then.at, then.id)).is_some_and(|one| falls_short(one.2));
    let word = if report.status == Some(Status::Blocked) { "blocked" } else { "partial" };
    let title = format!("{} returned {word}", run.agent.clone().unwrap_or_else(|| run.host.to_string()));
    Some(Stalled {
        link: Link { run: run.id.clone(), event: event.id },
        at: event.at,
        title,
        lacking,
        is_after_correction,
    })
}

/// Newest first.
fn reports(run: &Run, events: usize) -> impl Iterator<Item = (&Run, &Event, &WriterReport)> {
    let stated =
        run.events.iter().rev().take(events).filter_map(|event| Some((event, event.statement()?.writer.as_ref()?)));
    stated.filter(|(_, report)| report.status.is_some()).map(move |(event, report)| (run, event, report))
}

fn falls_short(report: &WriterReport) -> bool {
    matches!(report.proven_status(), Some(Status::Partial | Status::Blocked))
}

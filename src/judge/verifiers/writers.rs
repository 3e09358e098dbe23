//! Writers that returned `partial` or `blocked`. That earns one correction and no verifier.

use std::sync::Arc;

use jiff::Timestamp;

use crate::base::redact::redact;
use crate::hosts::report::{CheckResult, Status, WriterReport};
use crate::hosts::{Event, Kind, Notice, Run, State};
use crate::judge::claims::Link;
use crate::project::feedback::Batch;

/// A closing report is among a run's last few events.
const CLOSING: usize = 5;

#[derive(Clone, Debug)]
pub struct Stalled {
    pub link: Link,
    pub at: Timestamp,
    /// Such as "claude returned partial".
    pub title: String,
    /// What failed or went unreported.
    lacking: Vec<String>,
    /// The report before it was no better.
    pub is_after_correction: bool,
}

impl Stalled {
    /// A sentence and a space, or nothing.
    pub fn lacks(&self) -> String {
        let commands: Vec<_> = self.lacking.iter().map(|command| format!("`{}`", redact(command))).collect();
        if commands.is_empty() { String::new() } else { format!("It has no pass for {}. ", commands.join(", ")) }
    }
}

/// Correction 1 of a writer that is not done. It is not stored, and bears the time of the report that it answers.
/// With `stopping`, only if that session made the report, or one of its sub-agents did.
pub fn writers_correction(runs: &[Arc<Run>], since: Timestamp, stopping: Option<&str>) -> Option<Batch> {
    let writer = stalled(runs, since, stopping).filter(|writer| !writer.is_after_correction)?;
    let parent = |id: &&str| runs.iter().find(|run| *run.id == **id)?.parent.as_deref();
    let mut line = std::iter::successors(Some(&*writer.link.run), parent).take(runs.len());
    let mut batch = Batch::new(format!(
        "# {}\n\n{}This is its one correction: finish what is left in one go, and start no verifier for it. Then \
         report again, with a `status:` line and each command as `<command>: <observed result>`. If it still cannot be \
         done, say `status: partial` or `status: blocked` and why, and it goes to the person.\n",
        writer.title,
        writer.lacks()
    ));
    batch.at = writer.at;
    stopping.is_none_or(|session| line.any(|id| id == session)).then_some(batch)
}

/// The last writer to report, if it is not done. A session that is `stopping` has reported, though it still runs.
pub fn stalled(runs: &[Arc<Run>], since: Timestamp, stopping: Option<&str>) -> Option<Stalled> {
    let runs = || runs.iter().filter(|run| run.updated >= since);
    let ended = runs().filter(|run| run.state != State::Running || Some(&*run.id) == stopping);
    let closing = ended.filter_map(|run| reports(run, CLOSING).next());
    let last = closing.filter(|(_, event, _)| event.at >= since).max_by_key(|(_, event, _)| event.at);
    let (run, event, report) = last.filter(|(.., report)| falls_short(report))?;
    let fails = |report: &WriterReport| {
        let failing = report.validations.iter().filter(|one| !one.is_excused && one.result != Some(CheckResult::Pass));
        failing.map(|one| one.command.clone()).chain(report.unreported.iter().cloned()).collect::<Vec<_>>()
    };
    let lacking = fails(report);
    // The correction is the same writer's, or another's on the same command. A parent that only passes a report on is
    // neither, unless it was sent back in between.
    let sent_back = run.events.iter().rfind(|one| one.id < event.id && one.kind == Kind::Notice(Notice::Hook));
    let is_same_work = |other: &Run, then: &Event, earlier: &WriterReport| match other.parent.as_ref() {
        _ if other.id == run.id => true,
        Some(parent) if *parent == run.id => sent_back.is_some_and(|hook| hook.at >= then.at),
        _ => fails(earlier).iter().any(|one| lacking.contains(one)),
    };
    let earlier = runs().flat_map(|other| reports(other, if other.id == run.id { usize::MAX } else { CLOSING }));
    let earlier = earlier.filter(|(other, then, report)| {
        let is_before = if other.id == run.id { then.id < event.id } else { then.at < event.at };
        is_before && then.at >= since && is_same_work(other, then, report)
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

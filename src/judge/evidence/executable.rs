//! The executable stage: the declared checks, and results imported for exactly this change.

use std::collections::BTreeSet;

use super::runs::{self, Broken, Run};
use super::{StageReport, Status};
use crate::base::digest::Digest;
use crate::base::redact::redact;
use crate::base::text::count;
use crate::judge::checks::{self, Check};
use crate::judge::facts::Facts;
use crate::judge::gate;
use crate::judge::inbox::{Item, Kind, Owner, Subject};
use crate::project::evidence::Stage;
use crate::project::records::Provenance;

const FAILURES_LISTED: usize = 20;

pub(super) fn report(facts: &Facts) -> StageReport {
    let (checks, runs) = (checks::declared(facts), runs::of_feature(facts));
    let (failing, awaited): (Vec<_>, Vec<_>) = runs::broken(&runs).into_iter().partition(|broken| broken.run.is_fresh);
    let awaited = awaited.iter().find(|broken| super::imported::is_open(facts, &item(broken)));
    let fresh = runs::standing(&runs);
    let doubted = fresh.iter().find_map(|run| Some((run.results.title(), run.results.doubt.as_ref()?)));
    let lacking = checks.iter().filter(|check| !check.status.is_passing()).min_by_key(|check| check.status);
    let has_any_run = !runs.is_empty() || checks.iter().any(|check| !check.history.is_empty());
    let report = if let Some((check, run)) = checks.iter().find_map(|check| Some((check, failed_run(check)?))) {
        let description = format!("`{}` {}", redact(&check.command), run.record.outcome());
        StageReport::lacking(Status::Failed, description, "Fix the cause, then run `signoff check`.")
    } else if let Some(broken) = failing.first() {
        StageReport::lacking(Status::Failed, title(broken), "Fix it, run it again, and import the new results.")
    } else if let Some(check) = lacking {
        let status = if has_any_run { Status::NotVerified } else { Status::NotRun };
        StageReport::lacking(status, format!("`{}` is {}", redact(&check.command), check.status), check.remedy())
    } else if let Some((source, doubt)) = doubted {
        StageReport::lacking(Status::NotVerified, format!("{source} is inconclusive: {doubt}"), RERUN)
    } else if let Some(broken) = awaited {
        StageReport::lacking(Status::NotVerified, title(broken), RERUN)
    } else if !fresh.is_empty() || !checks.is_empty() {
        StageReport::new(Status::Passed, passes(&checks, &fresh))
    } else if has_any_run {
        StageReport::lacking(Status::NotVerified, "the imported results are of an earlier change", RERUN)
    } else {
        let remedy = "Declare a check with `signoff init`, or import results with `signoff evidence add`.";
        StageReport::lacking(Status::NotRun, "no check is declared, and no result imported", remedy)
    };
    let ran = checks.iter().filter_map(|check| check.signed_run().or(check.run.as_ref().filter(|run| run.is_fresh)));
    let imported = fresh.iter().map(|run| (Provenance::Imported, run.entry));
    report.resting_on(ran.map(|run| (run.entry.provenance, &run.entry)).chain(imported))
}

/// A failure stands until the check passes. Anyone can write an unsigned pass, so none answers for the person's run.
fn failed_run(check: &Check) -> Option<&checks::Run> {
    let runs = check.run.iter().chain(check.signed_run());
    runs.filter(|_| check.status != checks::Status::Rejected).find(|run| run.status == checks::Status::Failed)
}

const RERUN: &str = "Run it again on this change, and import the results with `signoff evidence add`.";

fn passes(checks: &[Check], runs: &[Run]) -> String {
    let names = runs.iter().flat_map(|run| run.results.passed.iter().map(|name| (&run.results.flow, name)));
    let kinds = [(checks.len(), "check"), (names.collect::<BTreeSet<_>>().len(), "imported test")];
    let parts: Vec<_> = kinds.iter().filter(|kind| kind.0 > 0).map(|(number, noun)| count(*number, noun)).collect();
    let excused = checks.iter().any(|check| check.status == checks::Status::Excused);
    format!("{} passed{}", parts.join(" and "), if excused { ", known failures aside" } else { "" })
}

pub(super) fn items(facts: &Facts) -> Vec<Item> {
    runs::broken(&runs::of_feature(facts)).iter().map(item).collect()
}

fn title(broken: &Broken) -> String {
    let more =
        if broken.failures.len() > 1 { format!(" and {} more", broken.failures.len() - 1) } else { String::new() };
    let rerun = if broken.run.is_fresh { "" } else { " before the last edit, and needs a rerun" };
    format!("{}{more} failed{rerun}", broken.failures[0].name)
}

/// A failure on this change closes `qa`. An older one may be let stand, as when its test has been renamed.
fn item(broken: &Broken) -> Item {
    let (source, at) = (&broken.run.results.source, broken.run.entry.act.at);
    let mut markdown = format!("Imported from `{source}`: {}.\n", broken.run.results.tally());
    for failure in broken.failures.iter().take(FAILURES_LISTED) {
        let detail: String = failure.detail.lines().map(|line| format!("    {line}\n")).collect();
        markdown += &format!("\n## {}\n\n{detail}", failure.name);
    }
    let subject = Subject::Explained { markdown, row: Some(Stage::Executable.to_string()) };
    let item = Item::new(Kind::Evidence, Owner::Agent, at, &title(broken), subject).since(Some(at));
    match broken.run.is_fresh {
        true => item.blocking(gate::Stage::Qa),
        false => item.acceptable(Digest::of([source, &at.to_string()])),
    }
}

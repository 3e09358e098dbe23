//! Which verifiers are called for, and what follows from their reports.

mod called;
mod errand;
mod extras;
pub mod models;
pub mod panel;
pub mod reading;
mod requirements;

pub use self::called::{Called, Launch, called, final_slots};
pub use self::errand::{Errand, described};
pub use self::requirements::{Requirement, requirements};
use super::agents::Crew;
use super::claims::{Claim, Evidence, claims_of};
use super::facts::Facts;
use super::gate::Stage;
use super::inbox::{Item, Kind};
use super::plan;
use crate::hosts::report::{CheckResult, Verdict};
use crate::project::reports::Outcome;
use crate::project::verification::Trigger;
use crate::project::verification::Verifier;
use jiff::Timestamp;

pub fn items(_facts: &Facts) -> Vec<Item> {
    Vec::new()
}

/// The passes that are called for and not there.
pub fn missing(facts: &Facts) -> Vec<Item> {
    let (state, mut items) = (&facts.state, Vec::new());
    let mut lack =
        |stage: Stage, kind, title: &str, remedy: String| items.push(Item::lacking(stage, kind, title, remedy));
    let called = plan::verifiers(state, &plan::Ask::at(Trigger::EndOfFeature)).into_iter();
    for planned in called.filter(|planned| planned.run && state.verification.exists) {
        let outcome = state.feature.reports.latest(Some(planned.agent)).map(|report| report.outcome);
        if matches!(outcome, None | Some(Outcome::Unknown)) {
            let remedy =
                format!("verification.json calls for it at the end of the feature. Its report is {}.", planned.report);
            lack(Stage::Qa, Kind::Report, &format!("No pass from {}", planned.agent), remedy);
        }
    }
    if let Some(rating) = facts.rating().filter(|rating| !rating.escalations.is_empty()) {
        let raised = rating.escalations.iter().map(|declared| declared.at).max().flatten();
        if !has_independent_pass(facts, raised) {
            let remedy = "The feature was escalated, so one verifier other than the writer must pass it.".to_owned();
            lack(Stage::Qa, Kind::Report, "No pass from an independent verifier", remedy);
        }
    }
    items
}

/// A QA or validator report, or a sub-agent's verdict whose every check its transcript confirms.
fn has_independent_pass(facts: &Facts, since: Option<Timestamp>) -> bool {
    let reports =
        [Verifier::Qa, Verifier::Validator].map(|verifier| facts.state.feature.reports.latest(Some(verifier)));
    let is_written =
        reports.into_iter().flatten().any(|report| report.outcome == Outcome::Pass && report.written >= since);
    let Some(Crew { root, runs }) = facts.agents.worktrees.first() else { return is_written };
    let reported = runs.iter().filter(|run| run.parent.is_some()).filter_map(|run| Some((run, run.report()?)));
    let last = reported
        .filter(|(_, (reply, _))| Some(reply.at) >= since && reply.at >= facts.state.began)
        .max_by_key(|(_, (reply, _))| reply.at);
    is_written
        || last.is_some_and(|(run, (reply, report))| {
            let checks = claims_of(runs, root, run, reply);
            let holds =
                |check: &Claim| check.evidence == Evidence::Confirmed && check.result == Some(CheckResult::Pass);
            report.verdict == Some(Verdict::Pass) && !checks.is_empty() && checks.iter().all(holds)
        })
}

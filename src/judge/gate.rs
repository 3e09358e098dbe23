//! The gates. Each is closed by Inbox items, and by proof that does not exist yet.

use super::agents::Crew;
use super::claims::{Claim, Evidence, claims_of};
use super::facts::{BaseOrigin, Facts};
use super::inbox::{Item, Kind, Owner, Subject};
use super::plan;
use crate::base::keyword::keywords;
use crate::hosts::report::{CheckResult, Verdict};
use crate::project::reports::Outcome;
use crate::project::settings::Settings;
use crate::project::verification::Trigger;
use crate::project::verification::Verifier;
use jiff::Timestamp;

keywords! {
    pub enum Stage { Dev = "dev", Qa = "qa", Release = "release", Signed = "signed" }
}

/// Empty when the gate is clear. `signed` stands alone; each of the others includes those before it.
pub fn blockers(facts: &Facts, inbox: &[Item], stage: Stage) -> Vec<Item> {
    let closes = |item: &Item| match (item.blocks, stage) {
        (Some(_), Stage::Signed) => item.blocks == Some(Stage::Signed) || item.kind == Kind::Unreadable,
        (blocks, _) => blocks.is_some_and(|first| first <= stage),
    };
    let mut blockers: Vec<_> = inbox.iter().filter(|item| closes(item)).cloned().collect();
    blockers.extend(missing_proof(facts).into_iter().filter(closes));
    blockers.sort_by_key(|item| item.blocks);
    blockers
}

fn missing_proof(facts: &Facts) -> Vec<Item> {
    let state = &facts.state;
    let mut items = Vec::new();
    let mut lack = |stage: Stage, kind, title: &str, remedy: String| {
        items.push(Item::new(kind, Owner::Person, title, title, Subject::MissingProof(remedy)).blocking(stage));
    };
    if facts.change.is_none() {
        lack(Stage::Dev, Kind::Check, "The change has not been read", "Nothing is clear until it has been.".to_owned());
    }
    if state.settings.commands.is_empty() {
        let remedy = format!("Declare the project's checks under [commands] in {}.", Settings::path(&state.layout));
        lack(Stage::Qa, Kind::Check, "No check is declared", remedy);
    }
    for command in &state.settings.commands {
        let remedy = format!("signoff has no record of `{}` passing on this content.", command.run);
        lack(Stage::Qa, Kind::Check, &format!("{} has not been run", command.name), remedy);
    }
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
    if state.base.origin == BaseOrigin::Unanchored {
        let remedy =
            "Committed work is out of sight. Say where it began with `signoff base REV`, or pass --base.".to_owned();
        lack(Stage::Release, Kind::Base, "The base is unanchored: run `signoff base REV`", remedy);
    }
    lack(
        Stage::Release,
        Kind::Verdict,
        "No signed verdict",
        "Release needs an accepted verdict on exactly this content.".to_owned(),
    );
    lack(
        Stage::Signed,
        Kind::Handoff,
        "No trusted handoff for this change",
        "A person must sign off exactly this change.".to_owned(),
    );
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

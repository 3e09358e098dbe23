//! The passes that the `qa` gate wants and does not have.

use jiff::{SignedDuration, Timestamp};

use super::called::is_specialist;
use super::roster::{Member, Request, Status, roster};
use crate::hosts::report::{CheckResult, Verdict};
use crate::judge::agents::Crew;
use crate::judge::claims::{Claim, Evidence, claims_of};
use crate::judge::evidence::edited_after;
use crate::judge::facts::Facts;
use crate::judge::gate::Stage;
use crate::judge::inbox::{Item, Kind};
use crate::project::reports::{Outcome, VerifierReport};
use crate::project::verification::Verifier;

/// A checkout writes a report and the code that it is about in no particular order, within about this.
const CHECKOUT: SignedDuration = SignedDuration::from_secs(2);

/// Open blockers, and a report of AIOSON's that fails, are Inbox items already.
pub fn missing(facts: &Facts) -> Vec<Item> {
    let members = roster(facts, Request::default());
    let is_answered = |member: &Member| {
        let own =
            member.called.launch.name.parse().ok().and_then(|agent| facts.state.feature.reports.latest(Some(agent)));
        let is_reported = own.is_some_and(|report| report.outcome == Outcome::Fail || is_fresh_pass(facts, report))
            && member.status != Status::Failed;
        is_reported || member.status.is_clear() || matches!(member.status, Status::Correcting | Status::Undecided)
    };
    let lacking = members.iter().filter(|member| member.called.is_required && !is_answered(member));
    let mut items: Vec<_> = lacking
        .map(|member| {
            Item::lacking(Stage::Qa, Kind::Report, &format!("No pass from {}", member.label()), remedy(facts, member))
        })
        .collect();
    if let Some(rating) = facts.rating().filter(|rating| !rating.escalations.is_empty()) {
        let raised = rating.escalations.iter().map(|declared| declared.at).max().flatten();
        let serves = |member: &Member| member.phase.is_none() && !is_specialist(&member.called.launch.name);
        if !members.iter().any(|member| serves(member) && member.status.is_clear())
            && !has_independent_pass(facts, raised)
        {
            let remedy =
                "The feature was escalated, so one verifier other than the writer must pass it. Run `signoff verify`.";
            items.push(Item::lacking(Stage::Qa, Kind::Report, "No pass from an independent verifier", remedy));
        }
    }
    items
}

/// AIOSON's reports name no content, so one counts until a changed file is newer.
fn is_fresh_pass(facts: &Facts, report: &VerifierReport) -> bool {
    let Some((change, written)) = facts.change.as_ref().zip(report.written) else { return false };
    report.outcome == Outcome::Pass && edited_after(facts, change, written + CHECKOUT).next().is_none()
}

fn remedy(facts: &Facts, member: &Member) -> String {
    let why = match (&member.called.obstacle, member.course.runs().next_back(), member.status) {
        (Some(obstacle), ..) => return format!("verification.json calls for it, but {obstacle}."),
        (_, Some(last), Status::Stale) => {
            format!("Since it ran, {} changed", last.seal.difference(&facts.seal().unwrap_or_default()))
        }
        (_, Some(last), _) => format!("Its last run: {}", last.outcome()),
        _ => "verification.json calls for it, on the code as it is now".to_owned(),
    };
    format!("{why}. Run `signoff verify`.")
}

/// A QA or validator report, or a sub-agent's verdict whose every check its transcript confirms.
fn has_independent_pass(facts: &Facts, since: Option<Timestamp>) -> bool {
    let reports =
        [Verifier::Qa, Verifier::Validator].map(|verifier| facts.state.feature.reports.latest(Some(verifier)));
    let is_written =
        reports.into_iter().flatten().any(|report| is_fresh_pass(facts, report) && report.written >= since);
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

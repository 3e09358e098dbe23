//! The passes that the `qa` gate wants and does not have.

use std::sync::Arc;

use jiff::Timestamp;

use super::called::is_specialist;
use super::roster::{Member, Request, Status, roster};
use crate::judge::evidence::{is_fresh, is_unedited_since};
use crate::judge::facts::Facts;
use crate::judge::gate::Stage;
use crate::judge::inbox::{Item, Kind};
use crate::project::records::Entry;
use crate::project::reports::{Outcome, VerifierReport};
use crate::project::verification::Verifier;
use crate::project::verifiers::Said;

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
            let how = members.iter().find(|member| serves(member)).and_then(|member| way_out(facts, member));
            let remedy = format!(
                "The feature was escalated, so one verifier other than the writer must pass it. {}",
                how.as_deref().unwrap_or("Run `signoff verify`.")
            );
            items.push(Item::lacking(Stage::Qa, Kind::Report, "No pass from an independent verifier", remedy));
        }
    }
    items
}

/// Our own verifier of that name has passed this content since the report was written.
/// Only a person's run outweighs a report on the very same code.
pub fn is_superseded(facts: &Facts, report: &VerifierReport) -> bool {
    let is_namesake = |member: &&Member| member.phase.is_none() && member.called.launch.name == report.author();
    let is_later_pass = |entry: &Arc<Entry>| {
        let passes =
            super::run_of(entry).is_some_and(|run| run.said == Said::Pass && Some(&run.seal) == facts.seal().as_ref());
        passes && Some(entry.act.at) > report.written && (entry.is_human() || !is_fresh(facts, report))
    };
    let members = if report.outcome == Outcome::Fail { roster(facts, Request::default()) } else { Vec::new() };
    let mut passed = members.iter().filter(is_namesake).filter(|member| member.status == Status::Passed);
    passed.any(|member| member.course.history.iter().any(is_later_pass))
}

fn is_fresh_pass(facts: &Facts, report: &VerifierReport) -> bool {
    report.outcome == Outcome::Pass && is_fresh(facts, report)
}

/// Where verifying again, and nothing else, would end the same way.
fn way_out(facts: &Facts, member: &Member) -> Option<String> {
    let last = member.course.runs().rfind(|run| Some(&run.seal) == facts.seal().as_ref())?;
    let advice = match member.status {
        Status::Unavailable => {
            "Mend that, or name another `host` under [verifiers] in signoff.toml. Then run `signoff verify`."
        }
        Status::Partial => {
            "Mend that and run `signoff verify`; or run `signoff verdict --run`, and accept it there as a condition."
        }
        _ => return None,
    };
    Some(format!("The last run of {} was {}. {advice}", last.name, last.outcome().trim_end_matches('.')))
}

fn remedy(facts: &Facts, member: &Member) -> String {
    if let Some(way) = way_out(facts, member).filter(|_| member.called.obstacle.is_none()) {
        return way;
    }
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

/// A QA or validator report, or a sub-agent's verdict whose every check its transcript confirms, on this code.
fn has_independent_pass(facts: &Facts, since: Option<Timestamp>) -> bool {
    let reports =
        [Verifier::Qa, Verifier::Validator].map(|verifier| facts.state.feature.reports.latest(Some(verifier)));
    let is_written =
        reports.into_iter().flatten().any(|report| is_fresh_pass(facts, report) && report.written >= since);
    is_written || facts.agents.independent_pass.is_some_and(|at| Some(at) >= since && is_unedited_since(facts, at))
}

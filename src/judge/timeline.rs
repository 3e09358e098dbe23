//! What has happened to a feature, from every source that keeps a time.

use jiff::Timestamp;

use super::facts::{State, short_id};
use super::provenance::Provenance;
use crate::project::decisions::Status;
use crate::project::harness::GateStatus;
use crate::project::records::Deed;
use crate::project::verdict::Token;
use crate::project::verifiers::Said;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    pub at: Timestamp,
    pub what: String,
    pub is_trouble: bool,
}

/// Newest first.
pub fn timeline(state: &State) -> Vec<Moment> {
    let feature = &state.feature;
    let mut moments = Vec::new();
    let mut add =
        |at: Option<Timestamp>, is_trouble, what: String| moments.extend(at.map(|at| Moment { at, what, is_trouble }));
    let unsigned = |provenance| if provenance == Some(Provenance::Imported) { " (imported)" } else { "" };
    for event in &feature.workflow.events {
        add(event.created_at, false, event.message.clone().unwrap_or_else(|| "Workflow event".to_owned()));
    }
    for refusal in &feature.workflow.refusals {
        add(
            refusal.ts,
            true,
            format!("AIOSON refused {}: {}", refusal.stage, refusal.error.lines().next().unwrap_or_default()),
        );
    }
    for tracked in &feature.requests.decisions {
        let (decision, id) = (&tracked.item, &tracked.item.asked.id);
        add(decision.raised_at, false, format!("{id} raised: {}", decision.asked.title()));
        for earlier in &decision.superseded_resolutions {
            add(earlier.at, false, format!("{id} answered, later superseded: {}", earlier.choice));
        }
        if let Some(answer) = &decision.resolution {
            let by = answer.by.as_deref().unwrap_or("someone");
            let done = if decision.status == Status::Included { "answered" } else { decision.status.word() };
            add(answer.at, false, format!("{id} {done} by {by}{}: {}", unsigned(tracked.provenance), answer.choice));
        }
    }
    for tracked in &feature.requests.gates {
        let gate = &tracked.item;
        add(gate.requested_at, false, format!("Gate {} requested", gate.id));
        let by = gate.decided_by.as_deref().unwrap_or("someone");
        add(
            gate.decided_at,
            gate.status == GateStatus::Rejected,
            format!("Gate {} {} by {by}{}", gate.id, gate.status, unsigned(tracked.provenance)),
        );
    }
    let checks = &feature.results.checks;
    let passed = checks.iter().filter(|result| result.passed).count();
    add(
        checks.first().and_then(|result| result.at),
        passed < checks.len(),
        format!("Harness ran: {passed} of {} passed", checks.len()),
    );
    add(feature.summary.time("generated_at"), false, "Summary written".to_owned());
    let acknowledger = feature.summary.front().get("acknowledged_by").unwrap_or("someone");
    add(feature.summary.time("acknowledged_at"), false, format!("Summary acknowledged by {acknowledger}"));
    for entry in state.entries() {
        let (is_trouble, what) = match &entry.act.deed {
            Deed::Verification { verification: run } => {
                (run.said != Said::Pass, format!("Verifier {}: {}", run.name, run.outcome()))
            }
            Deed::Verdict { verdict } => (verdict.token == Token::Blocked, format!("Verdict: {}", verdict.token)),
            Deed::Handoff { .. } if entry.is_human() => (false, format!("Signed off by {}", entry.act.by)),
            _ => continue,
        };
        add(Some(entry.act.at), is_trouble, format!("{what} ({})", entry.provenance));
    }
    for commit in state.commits.iter().rev().filter(|_| !feature.feature.is_closed()) {
        add(Some(commit.time), false, format!("Commit {} {}", short_id(commit.id), commit.subject));
    }
    moments.sort_by_key(|moment| moment.at);
    moments.reverse();
    moments
}

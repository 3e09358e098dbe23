//! What only a person can settle.

use super::{Item, Kind, Owner, Subject};
use crate::base::fault::Fault;
use crate::base::text::count;
use crate::judge::acceptance;
use crate::judge::facts::{Facts, Requests};
use crate::judge::gate::Stage;
use crate::judge::provenance;
use crate::project::harness::GateStatus;
use crate::project::summary::Freshness;
use crate::scan::finding::CONFIG;
use crate::scan::finding::Scan;

pub(super) fn items(facts: &Facts) -> Vec<Item> {
    let state = &facts.state;
    let mut items: Vec<_> = state
        .faults
        .iter()
        .chain(state.config_faults())
        .chain(&facts.faults)
        .map(|fault| unreadable(fault).blocking(Stage::Dev))
        .collect();
    items.extend(waiting(&state.feature.requests, "", Some(Stage::Dev)));
    let touched = || facts.touched().map(|feature| &feature.requests);
    // On a bare branch it is this work's own, raised before the branch was renamed or forked.
    let stage = if state.feature.is_branch { Stage::Dev } else { Stage::Release };
    let untouched = state.others.iter().filter(|other| touched().all(|one| one.feature != other.feature));
    for (requests, stage) in touched().map(|one| (one, Some(stage))).chain(untouched.map(|one| (one, None))) {
        items.extend(waiting(requests, &format!("{}: ", requests.feature), stage));
    }
    items.extend(tampering(facts));
    items.extend([imported(facts), older_violations(facts), refusal(facts), summary(facts)].into_iter().flatten());
    items
}

pub(super) fn unreadable(fault: &Fault) -> Item {
    let title = format!("{} {}", fault.file, fault.cause);
    Item::new(Kind::Unreadable, Owner::Person, &fault.file, &title, Subject::Fault(fault.clone()))
}

fn waiting(requests: &Requests, prefix: &str, stage: Option<Stage>) -> Vec<Item> {
    let feature = &requests.feature;
    let faults =
        requests.unreadable.iter().chain(&requests.other_faults).map(|fault| unreadable(fault).blocking(Stage::Dev));
    let decisions = requests.decisions.iter().filter(|tracked| tracked.item.is_pending()).map(|tracked| {
        let (decision, subject) = (&tracked.item, Subject::Decision(feature.clone(), Box::new(tracked.clone())));
        let (key, title) = (format!("{feature}/{}", decision.asked.id), format!("{prefix}{}", decision.asked.title()));
        let item = Item::new(Kind::Decision, Owner::Person, key, &title, subject);
        item.blocking(stage.filter(|_| decision.blocks())).since(decision.updated_at.or(decision.raised_at))
    });
    let gates = requests
        .gates
        .iter()
        .map(|tracked| &tracked.item)
        .filter(|gate| gate.status == GateStatus::Pending)
        .map(|gate| {
            let (title, subject) =
                (format!("{prefix}{}", gate.title()), Subject::Gate(feature.clone(), Box::new(gate.clone())));
            Item::new(Kind::Gate, Owner::Person, &gate.path, &title, subject).blocking(stage).since(gate.requested_at)
        });
    faults.chain(decisions).chain(gates).collect()
}

fn tampering(facts: &Facts) -> impl Iterator<Item = Item> {
    let found = facts.change.iter().flat_map(|change| change.findings.iter().map(move |found| (change, found)));
    found.filter(|(_, found)| found.blocking && found.finding.scan == Scan::Tamper).map(|(change, found)| {
        let item =
            Item::new(Kind::Tamper, Owner::Person, found.identity(), &found.title(), Subject::Finding(found.clone()));
        item.blocking(Stage::Release).acceptable(acceptance::of_finding(found, change))
    })
}

fn imported(facts: &Facts) -> Option<Item> {
    let acts = provenance::imported(&facts.state);
    let title = match &acts[..] {
        [] => return None,
        [only] => format!("Made outside signoff: {}", only.title),
        _ => format!("{} made outside signoff", count(acts.len(), "act")),
    };
    let blocks = acts.iter().any(|act| !act.predates_change).then_some(Stage::Release);
    Some(Item::new(Kind::Imported, Owner::Person, "", &title, Subject::Imported(acts)).blocking(blocks))
}

fn older_violations(facts: &Facts) -> Option<Item> {
    let blocking = facts.findings().iter().filter(|found| found.blocking && found.finding.category != CONFIG);
    let older: Vec<_> = blocking.filter(|found| !found.introduced).cloned().collect();
    let title = match &older[..] {
        [] => return None,
        [only] => format!("{} (older)", only.title()),
        [first, ..] => {
            format!("{} older than this change, first in {}", count(older.len(), "violation"), first.place())
        }
    };
    Some(Item::new(Kind::Baseline, Owner::Person, "", &title, Subject::OlderViolations(older)).blocking(Stage::Dev))
}

fn refusal(facts: &Facts) -> Option<Item> {
    let refusal = facts.state.feature.workflow.standing_refusal()?;
    let reason = refusal.error.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let title = format!("AIOSON refused {}: {reason}", refusal.stage);
    Some(Item::new(Kind::Refusal, Owner::Person, "", &title, Subject::Refusal(refusal.clone())).since(refusal.ts))
}

/// A summary that nobody has written asks nothing of anyone.
fn summary(facts: &Facts) -> Option<Item> {
    let feature = &facts.state.feature;
    let summary = &feature.summary;
    let title = match summary.freshness {
        _ if feature.feature.is_closed() || summary.text.is_none() => return None,
        Freshness::Stale => "The owner summary is out of date",
        _ if summary.can_be_acknowledged() && summary.acknowledged_by().is_none() => {
            "Read and acknowledge the owner summary"
        }
        _ => return None,
    };
    Some(Item::new(Kind::Summary, Owner::Person, "", title, Subject::Summary).since(summary.time("generated_at")))
}

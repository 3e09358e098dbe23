//! What blocks, and is the agent's to fix.

use super::{Item, Kind, Owner, Subject};
use crate::judge::checks;
use crate::judge::facts::{Facts, FeatureState};
use crate::judge::gate::Stage;
use crate::judge::verifiers;
use crate::project::harness::{CriterionResult, Gate, GateStatus};
use crate::project::reports::Outcome;
use crate::project::verification::Verifier;
use crate::scan::finding::{CONFIG, Scan};

pub(super) fn items(facts: &Facts) -> Vec<Item> {
    let feature = &facts.state.feature;
    // Faulty config is listed once, as the unreadable file that it is.
    let findings =
        facts.findings().iter().filter(|found| found.blocking && found.introduced && found.finding.category != CONFIG);
    let findings = findings.filter_map(|found| {
        let kind = match found.finding.scan {
            Scan::Rules => Kind::Rule,
            Scan::Audit => Kind::Audit,
            Scan::Drift => Kind::Drift,
            _ => return None,
        };
        Some(
            Item::new(kind, Owner::Agent, found.identity(), &found.title(), Subject::Finding(found.clone()))
                .blocking(Stage::Dev),
        )
    });
    let own_runs = checks::declared(facts);
    let is_rerun = |result: &CriterionResult| {
        let mut deciding = own_runs.iter().filter(|check| check.declared.criteria.contains(&result.id));
        deciding.any(|check| check.run.as_ref().is_some_and(|run| run.is_fresh || Some(run.entry.act.at) > result.at))
    };
    let checks = feature.results.checks.iter().filter(|result| !result.passed && !is_rerun(result)).map(|result| {
        let title = format!("{} failed: {}", result.id, result.command.as_ref().unwrap_or(&result.detail));
        Item::new(Kind::Check, Owner::Agent, &result.id, &title, Subject::Check(result.clone()))
            .blocking(Stage::Dev)
            .since(result.at)
    });
    let others =
        facts.touched().flat_map(|other| failed_reports(other, &format!("{}: ", other.feature.slug), Stage::Release));
    let is_superseded =
        |item: &Item| matches!(&item.subject, Subject::Report(report) if verifiers::is_superseded(facts, report));
    let reports = failed_reports(feature, "", Stage::Qa).into_iter().filter(|item| !is_superseded(item)).chain(others);
    let rejected = std::iter::once(feature).chain(facts.touched().map(|other| &**other)).flat_map(rejected_gates);
    let conflicts = facts.change.iter().flat_map(|change| change.listing.conflicts()).map(|path| {
        let path = path.text();
        Item::new(
            Kind::Conflict,
            Owner::Agent,
            &path,
            &format!("{path} has an unresolved conflict"),
            Subject::Conflict(path.to_string()),
        )
        .blocking(Stage::Dev)
    });
    findings.chain(conflicts).chain(checks).chain(reports).chain(rejected).collect()
}

fn failed_reports(feature: &FeatureState, prefix: &str, stage: Stage) -> Vec<Item> {
    let latest =
        Verifier::ALL.iter().copied().map(Some).chain([None]).filter_map(|author| feature.reports.latest(author));
    let failed = latest.filter(|report| report.outcome == Outcome::Fail).map(|report| {
        let author = format!("{prefix}{}", report.author());
        let title = format!("{author} says {}", report.stated.as_deref().unwrap_or("FAIL"));
        Item::new(Kind::Report, Owner::Agent, author, &title, Subject::Report(report.clone()))
            .blocking(stage)
            .since(report.written)
    });
    failed.collect()
}

/// A later request on the same theme answers for an earlier one.
fn rejected_gates(feature: &FeatureState) -> Vec<Item> {
    let gates: Vec<&Gate> = feature.requests.gates.iter().map(|tracked| &tracked.item).collect();
    let is_last_of_theme = |at: usize| gates[at + 1..].iter().all(|later| later.theme != gates[at].theme);
    let rejected =
        gates.iter().enumerate().filter(|(at, gate)| gate.status == GateStatus::Rejected && is_last_of_theme(*at));
    let rejected = rejected.map(|(_, gate)| {
        let title = format!("{} was rejected: {}", gate.title(), gate.reason.as_deref().unwrap_or("no reason given"));
        let subject = Subject::Gate(feature.feature.slug.clone(), Box::new((*gate).clone()));
        Item::new(Kind::Gate, Owner::Agent, &gate.path, &title, subject).blocking(Stage::Release).since(gate.decided_at)
    });
    rejected.collect()
}

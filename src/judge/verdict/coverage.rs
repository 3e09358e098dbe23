//! What shows that each requirement is met, and which requirement needs each addition.

use std::collections::HashMap;

use super::points::ruling;
use super::{Gathered, Ran};
use crate::base::text::listed;
use crate::judge::evidence::{self, Stages};
use crate::judge::facts::Facts;
use crate::judge::phases::{Phase, phases};
use crate::judge::verifiers::{Requirement, requirements};
use crate::project::records::Provenance;
use crate::project::reports::Outcome;
use crate::project::spec::paths_in;
use crate::project::verdict::{Addition, Covered};
use crate::project::verifiers::{Coverage, Pooled, Said, VerifierRun};

/// What is unverified counts as unmet.
pub(super) fn of(facts: &Facts, gathered: &Gathered, stages: &Stages) -> Vec<Covered> {
    let phases = phases(facts);
    let is_reviewed =
        stages.review.status == evidence::Status::Completed && stages.review.provenance == Some(Provenance::Human);
    let rows = requirements(facts, gathered.target.phase).into_iter().map(|Requirement { id, text }| {
        let (coverage, evidence) = judged(facts, &id, &phases, gathered, is_reviewed);
        Covered { id, text, coverage, evidence }
    });
    rows.collect()
}

fn judged(facts: &Facts, id: &str, phases: &[Phase], gathered: &Gathered, is_reviewed: bool) -> (Coverage, String) {
    let holds = |phase: &&Phase| {
        phase.criteria.iter().any(|(criterion, _)| criterion.id.same_id(id))
            || phase.capabilities.iter().any(|own| own == id)
    };
    let owners: Vec<_> = phases.iter().filter(holds).collect();
    let proves = |ran: &&Ran| {
        let declared = &ran.check.declared;
        declared.criteria.iter().any(|own| own == id)
            || owners.iter().any(|phase| phase.number.is_some_and(|number| declared.phases.contains(&number)))
    };
    let own: Vec<_> = gathered.ran.iter().filter(proves).filter_map(|ran| ran.run.as_ref()).collect();
    if let Some(failed) = own.iter().find(|run| !run.status.is_passing()) {
        return (Coverage::Unmet, format!("`{}` {}", failed.record.command, failed.record.outcome()));
    }
    let said = gathered.panel.runs.iter().flat_map(|run| {
        let stands = !is_overruled(facts, gathered, run);
        run.requirements
            .iter()
            .filter(move |said| stands || said.coverage == Coverage::Met)
            .map(move |said| (run, said))
    });
    let said: Vec<_> =
        said.filter(|(_, said)| said.id.eq_ignore_ascii_case(id) && said.coverage != Coverage::OutOfScope).collect();
    if let Some(worst) = said.iter().map(|(_, said)| said.coverage).max() {
        let positions =
            said.iter().map(|(run, said)| format!("{} says {}: {}", run.name, said.coverage, said.evidence));
        return (worst, positions.collect::<Vec<_>>().join("; "));
    }
    let rows = owners.iter().flat_map(|phase| &phase.criteria).filter(|(criterion, _)| criterion.id.same_id(id));
    if let Some(failed) = rows.filter_map(|(_, row)| row.as_ref()).find(|row| row.outcome == Outcome::Fail) {
        return (Coverage::Unmet, format!("the QA report fails it: {}", failed.evidence));
    }
    let passed: Vec<_> = own.iter().map(|run| format!("`{}`", run.record.command)).collect();
    match (passed.is_empty(), is_reviewed) {
        (false, _) => (Coverage::Met, format!("{} passed", listed(&passed))),
        (true, true) => (Coverage::Met, "a person's review; no command of its own proves it".to_owned()),
        (true, false) => (Coverage::Unmet, "no command of its own, no verifier and no person has shown it".to_owned()),
    }
}

/// It failed the change, and the person has ruled against every blocker that it had.
fn is_overruled(facts: &Facts, Gathered { panel, seal, .. }: &Gathered, run: &VerifierRun) -> bool {
    let is_its_own =
        |pooled: &&Pooled| pooled.positions.iter().any(|position| position.agrees && position.verifier == run.name);
    let mut blockers = panel.findings.iter().filter(|pooled| pooled.defect.is_blocker).filter(is_its_own).peekable();
    run.said == Said::Fail && blockers.peek().is_some() && blockers.all(|pooled| ruling(facts, seal, pooled).is_some())
}

/// Gives each addition the requirements that the plan gives its file, else its callers' files. Returns those left with none.
/// A plan that names no files can say nothing of this.
pub(super) fn trace(facts: &Facts, surface: &mut [Addition]) -> Vec<String> {
    let (tables, mut by_file) = (&facts.state.feature.spec.tables, HashMap::<String, Vec<String>>::new());
    let rows = tables.delivery.iter().map(|row| (&row.capability, &row.files));
    for (capability, files) in rows.chain(tables.delta.iter().map(|row| (&row.capability, &row.paths))) {
        for planned in paths_in(files, &|path| facts.change.as_ref().is_some_and(|change| change.file(path).is_some()))
        {
            by_file.entry(planned.path).or_default().extend(capability.cited("CAP"));
        }
    }
    for addition in surface.iter_mut() {
        let callers = addition.callers.iter().filter_map(|place| by_file.get(place.rsplit_once(':')?.0));
        let mut ids: Vec<_> =
            by_file.get(&addition.file).cloned().unwrap_or_else(|| callers.flatten().cloned().collect());
        ids.sort();
        ids.dedup();
        addition.requirements = ids;
    }
    let unserved = surface.iter().filter(|addition| addition.requirements.is_empty() && !by_file.is_empty());
    unserved.map(|addition| format!("`{}` in {}", addition.name, addition.file)).collect()
}

//! What a feature must do, as a list that a verifier answers one by one.

use serde::Serialize;

use crate::base::text::one_line;
use crate::judge::facts::Facts;
use crate::judge::phases::phases;
use crate::project::spec::{Capability, Criterion, Scope};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Requirement {
    pub id: String,
    pub text: String,
}

/// The acceptance criteria, each required capability that has none, and the contract's criteria. Empty on a bare branch.
pub fn requirements(facts: &Facts, phase: Option<u32>) -> Vec<Requirement> {
    let feature = &facts.state.feature;
    let tables = &feature.spec.tables;
    let unit = phase.map(|_| phases(facts).into_iter().find(|known| known.number == phase).unwrap_or_default());
    let serves =
        |criterion: &Criterion, capability: &Capability| criterion.capabilities.names_id("CAP", capability.id.clean());
    let is_put_off = |criterion: &Criterion| {
        let served: Vec<_> = tables.capabilities.iter().filter(|capability| serves(criterion, capability)).collect();
        !served.is_empty() && served.iter().all(|one| matches!(one.scope, Some(Scope::Deferred | Scope::NotApplicable)))
    };
    let criteria = tables.criteria.iter().filter(|criterion| {
        let is_own = |(own, _): &(Criterion, _)| own.id.same_id(criterion.id.clean());
        !is_put_off(criterion) && unit.as_ref().is_none_or(|unit| unit.criteria.iter().any(is_own))
    });
    let capabilities = tables.capabilities.iter().filter(|capability| {
        capability.is_required()
            && !tables.criteria.iter().any(|criterion| serves(criterion, capability))
            && unit.as_ref().is_none_or(|unit| unit.capabilities.iter().any(|id| capability.id.same_id(id)))
    });
    let contracted = feature.contract.iter().flatten().flat_map(|contract| &contract.criteria).filter(|criterion| {
        unit.as_ref().is_none_or(|unit| unit.harness.iter().any(|(own, _)| own.id == criterion.id))
    });
    let stated = (criteria.map(|criterion| (criterion.id.clean(), criterion.behavior.plain())))
        .chain(capabilities.map(|capability| (capability.id.clean(), capability.outcome.plain())))
        .chain(contracted.filter_map(|criterion| {
            Some((criterion.id.as_str(), criterion.description.clone().or(criterion.assertion.clone())?))
        }));
    let mut listed = Vec::<Requirement>::new();
    for (id, text) in stated {
        if !id.is_empty() && !listed.iter().any(|known| known.id.eq_ignore_ascii_case(id)) {
            listed.push(Requirement { id: one_line(id), text: one_line(&text) });
        }
    }
    listed
}

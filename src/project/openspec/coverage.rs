//! Requirements as capabilities and their scenarios as criteria, under ids that a QA report can cite.

use std::collections::HashSet;

use super::delta::{Delta, Operation};
use crate::project::markdown::{Cell, label};
use crate::project::spec::{Capability, Criterion, Scope, Tables};

/// A pure rename changes no behaviour, so it has no row.
pub(super) fn tables(deltas: &[(&str, Delta)]) -> Tables {
    let (mut tables, mut taken) = (Tables::default(), HashSet::new());
    for (capability, delta) in deltas {
        for (operation, requirement) in delta.operative() {
            let stem = Some(label(requirement.name)).filter(|stem| !stem.is_empty());
            let stem = stem.unwrap_or_else(|| "requirement".to_owned());
            let mut spellings = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
            let stem = spellings.find(|stem| taken.insert(stem.clone())).expect("the numbers never end");
            let (id, name) = (Cell(format!("CAP-{stem}")), requirement.name);
            let scenarios = requirement
                .scenarios
                .iter()
                .map(|scenario| sentence(&format!("{name} ({})", scenario.name), &scenario.steps));
            let (outcome, behaviors) = match operation {
                Operation::Removed => {
                    (sentence(&format!("{name} is removed"), &requirement.text), vec![format!("{name} is gone")])
                }
                _ => (sentence(name, &requirement.text), scenarios.collect()),
            };
            tables.criteria.extend(behaviors.into_iter().zip(1..).map(|(behavior, number)| Criterion {
                id: Cell(format!("AC-{stem}-{number}")),
                capabilities: id.clone(),
                behavior: Cell(behavior),
                evidence: Cell(format!("a scenario of {capability}")),
            }));
            tables.capabilities.push(Capability {
                id,
                outcome: Cell(outcome),
                actor: Cell((*capability).to_owned()),
                scope: Some(Scope::Required),
                rationale: Cell(operation.to_string()),
            });
        }
    }
    tables
}

fn sentence(name: &str, lines: &[&str]) -> String {
    let unlisted =
        lines.iter().map(|line| ["- ", "* ", "+ "].iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line));
    let text = unlisted.collect::<Vec<_>>().join(" ").replace("**", "");
    if text.is_empty() { name.to_owned() } else { format!("{name}: {text}") }
}

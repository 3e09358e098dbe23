//! Gathering the declared commands, and choosing among them. None is ever guessed.

use super::{Check, Declared};
use crate::judge::facts::{Facts, FeatureState};
use crate::judge::phases::phases;
use crate::project::checks::Reach;
use crate::project::plan_commands::commands_in;
use crate::project::settings::Settings;
use crate::project::spec::{paths_in, phase_number};
use crate::run::patterns;

/// The name under `[commands]` that makes a command part of the full smoke, as `RG-` does a criterion.
const SMOKE: &str = "smoke";

pub(super) fn all(facts: &Facts) -> Vec<Declared> {
    let (state, mut all) = (&facts.state, Vec::new());
    for command in &state.settings.commands {
        add(
            &mut all,
            Declared {
                command: command.run.trim().to_owned(),
                project_name: Some(command.name.clone()),
                is_smoke: command.name.eq_ignore_ascii_case(SMOKE),
                reach: Reach::new(&command.paths).unwrap_or_default(),
                ..Declared::default()
            },
        );
    }
    let tables = &state.feature.spec.tables;
    for row in &tables.delivery {
        for command in commands_in(&row.verification.0) {
            add(
                &mut all,
                Declared { command, phases: phase_number(&row.phase.0).into_iter().collect(), ..Declared::default() },
            );
        }
    }
    for phase in phases(facts) {
        for (criterion, _) in phase.harness.iter().filter(|(one, _)| one.command().is_some() || one.has_patterns()) {
            let is_smoke = criterion.id.to_uppercase().starts_with("RG-");
            add(
                &mut all,
                Declared {
                    command: criterion
                        .command()
                        .map_or_else(|| patterns::description(criterion), |text| text.trim().to_owned()),
                    phases: phase.number.filter(|_| !is_smoke).into_iter().collect(),
                    criteria: vec![criterion.id.clone()],
                    is_smoke,
                    patterns: criterion.has_patterns().then(|| criterion.clone()),
                    ..Declared::default()
                },
            );
        }
    }
    // A feature that is only planned so far has nothing to prove yet.
    for other in facts.touched().filter(|other| is_begun(facts, other)) {
        let planned = other.spec.tables.delivery.iter().flat_map(|row| commands_in(&row.verification.0));
        let criteria = other.contract.iter().flatten().flat_map(|contract| &contract.criteria);
        for command in planned.chain(criteria.filter_map(|criterion| Some(criterion.command()?.trim().to_owned()))) {
            add(&mut all, Declared { command, other_feature: Some(other.feature.slug.clone()), ..Declared::default() });
        }
    }
    all
}

fn is_begun(facts: &Facts, feature: &FeatureState) -> bool {
    let mut planned = feature.spec.tables.delivery.iter().flat_map(|row| paths_in(&row.files, &|_| false));
    planned.any(|planned| facts.change.as_ref().is_some_and(|change| change.file(&planned.path).is_some()))
}

fn add(all: &mut Vec<Declared>, new: Declared) {
    let Some(known) = all.iter_mut().find(|known| known.command == new.command) else { return all.push(new) };
    known.is_smoke &= new.is_smoke || known.project_name.is_some();
    known.phases.extend(new.phases.into_iter().filter(|phase| !known.phases.contains(phase)).collect::<Vec<_>>());
    known.criteria.extend(new.criteria.into_iter().filter(|id| !known.criteria.contains(id)).collect::<Vec<_>>());
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    /// The end of the feature: everything.
    Feature,
    /// Everything but the full smoke.
    Light,
    Phase(u32),
    /// The full suite: the project's light commands, else the plan's.
    Seam,
    /// By name or by command.
    Named(Vec<String>),
    /// A command that an agent reported.
    Spot(String),
}

/// The full smoke waits until every phase is done.
pub fn due(facts: &Facts) -> Selection {
    let is_at_end = phases(facts).iter().all(|phase| phase.number.is_none() || phase.is_done());
    if is_at_end || facts.state.verification.smokes_each_phase { Selection::Feature } else { Selection::Light }
}

/// Never empty: with nothing to run, it says why and what to do.
pub fn select(facts: &Facts, selection: &Selection) -> Result<Vec<Check>, String> {
    let all = super::declared(facts);
    let those = |keeps: &dyn Fn(&Declared) -> bool| -> Vec<Check> {
        all.iter().filter(|check| keeps(&check.declared)).cloned().collect()
    };
    let or_else = |first: Vec<Check>, second: Vec<Check>| if first.is_empty() { second } else { first };
    let (light, suite) = (those(&|one| !one.is_smoke), those(&|one| !one.is_smoke && one.project_name.is_some()));
    let chosen = match selection {
        Selection::Feature => [light, those(&|one| one.is_smoke)].concat(),
        Selection::Light => light,
        Selection::Seam => or_else(suite, light),
        Selection::Phase(number) => {
            let known: Vec<_> = phases(facts).iter().filter_map(|phase| phase.number).collect();
            if !known.is_empty() && !known.contains(number) {
                let known: Vec<_> = known.iter().map(u32::to_string).collect();
                return Err(format!("the plan has no phase {number}; its phases are {}", known.join(", ")));
            }
            let own = those(&|one| !one.is_smoke && one.phases.contains(number));
            [or_else(own, suite), those(&|one| one.is_smoke && facts.state.verification.smokes_each_phase)].concat()
        }
        Selection::Named(names) => {
            let has_name = |one: &Declared, name: &String| {
                one.command == *name
                    || one.project_name.iter().chain(&one.criteria).any(|own| own.eq_ignore_ascii_case(name))
            };
            if let Some(name) = names.iter().find(|name| !all.iter().any(|check| has_name(&check.declared, name))) {
                return Err(format!(
                    "no check is called `{name}`; `signoff check --list` shows those that are declared"
                ));
            }
            those(&|one| names.iter().any(|name| has_name(one, name)))
        }
        Selection::Spot(command) => super::of_command(facts, command.trim()).into_iter().collect(),
    };
    let settings = Settings::path(&facts.state.layout);
    match chosen.is_empty() {
        false => Ok(chosen),
        true if all.is_empty() => Err(format!(
            "no check is declared, and signoff never guesses one; run `signoff init` to be offered those it finds, or add [commands] to {settings}"
        )),
        true => {
            Err(format!("no light check is declared for this; add one to the plan, or to [commands] in {settings}"))
        }
    }
}

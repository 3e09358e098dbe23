//! What is known of each phase. No file records a phase's status, so it is derived from evidence.

use std::collections::BTreeMap;

use super::facts::{Facts, FeatureState};
use crate::project::harness::{self, CriterionResult};
use crate::project::markdown::Cell;
use crate::project::openspec::Task;
use crate::project::reports::{Outcome, QaRow};
use crate::project::spec::{Criterion, phase_number};
use crate::scan::drift::{FileState, PlannedFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    NotStarted,
    Started,
    /// Only the agent or a manifest says so.
    SaidDone,
    /// Its files are there and nothing known of it fails.
    Delivered,
    Failing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub total: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Phase {
    /// `None` gathers what belongs to no numbered phase.
    pub number: Option<u32>,
    pub title: String,
    pub is_said_done: bool,
    pub tasks: Vec<Task>,
    pub capabilities: Vec<String>,
    pub files: Vec<PlannedFile>,
    pub criteria: Vec<(Criterion, Option<QaRow>)>,
    pub harness: Vec<(harness::Criterion, Option<CriterionResult>)>,
    /// The plan's Verification cells.
    pub verification: Vec<String>,
}

impl Tally {
    fn of(outcomes: impl Iterator<Item = Outcome>) -> Self {
        outcomes.fold(Self::default(), |tally, outcome| Self {
            passed: tally.passed + usize::from(outcome == Outcome::Pass),
            failed: tally.failed + usize::from(outcome == Outcome::Fail),
            total: tally.total + 1,
        })
    }
}

impl Phase {
    pub fn name(&self) -> String {
        match (self.number, self.title.as_str()) {
            (None, _) => "Whole feature".to_owned(),
            (Some(number), "") => format!("Phase {number}"),
            (Some(number), title) => format!("{number} {title}"),
        }
    }

    pub fn file_tally(&self) -> Tally {
        let changed = self.files.iter().filter(|file| file.state != FileState::Reused);
        Tally::of(changed.map(|file| if file.state == FileState::Delivered { Outcome::Pass } else { Outcome::Unknown }))
    }

    pub fn task_tally(&self) -> Tally {
        Tally::of(self.tasks.iter().map(|task| if task.is_done { Outcome::Pass } else { Outcome::Unknown }))
    }

    pub fn qa_tally(&self) -> Tally {
        Tally::of(self.criteria.iter().map(|(_, row)| row.as_ref().map_or(Outcome::Unknown, |row| row.outcome)))
    }

    pub fn harness_tally(&self) -> Tally {
        Tally::of(
            self.harness.iter().map(|(_, result)| result.as_ref().map_or(Outcome::Unknown, CriterionResult::outcome)),
        )
    }

    pub fn progress(&self) -> Progress {
        let (files, qa, harness) = (self.file_tally(), self.qa_tally(), self.harness_tally());
        match () {
            _ if files.total > 0 && files.passed == 0 && !self.is_said_done => Progress::NotStarted,
            _ if qa.failed + harness.failed > 0 => Progress::Failing,
            _ if files.total > 0 && files.passed == files.total => Progress::Delivered,
            _ if files.total == 0 && self.is_said_done => Progress::SaidDone,
            _ if files.passed + qa.passed + harness.passed + self.task_tally().passed > 0 || self.is_said_done => {
                Progress::Started
            }
            _ => Progress::NotStarted,
        }
    }

    /// Its work is there, whether or not it passes.
    pub fn is_done(&self) -> bool {
        let files = self.file_tally();
        self.is_said_done || (files.total > 0 && files.passed == files.total)
    }

    fn claims(&self, criterion: &harness::Criterion) -> bool {
        let words = Cell(
            [Some(&criterion.id), criterion.description.as_ref(), criterion.assertion.as_ref()]
                .into_iter()
                .flatten()
                .fold(String::new(), |words, part| format!("{words} {part}")),
        );
        self.criteria.iter().any(|(known, _)| words.names_id("AC", known.id.clean()))
            || self.capabilities.iter().any(|id| words.names_id("CAP", id))
            || self.files.iter().any(|file| criterion.files.contains(&file.path))
            || criterion.command().is_some_and(|command| self.verification.iter().any(|cell| cell == command))
    }
}

pub fn numbers(facts: &Facts) -> Vec<u32> {
    phases(facts).iter().filter_map(|phase| phase.number).collect()
}

/// In order, with the unnumbered rest last.
pub fn phases(facts: &Facts) -> Vec<Phase> {
    let feature = &facts.state.feature;
    let tables = &feature.spec.tables;
    let mut phases = BTreeMap::<Option<u32>, Phase>::new();
    for (number, named) in &feature.spec.phases {
        phases.insert(
            Some(*number),
            Phase {
                title: named.title.clone(),
                tasks: named.tasks.clone(),
                is_said_done: named.is_marked_done,
                ..Phase::default()
            },
        );
    }
    for (at, row) in tables.delivery.iter().enumerate() {
        let phase = phases.entry(phase_number(&row.phase.0)).or_default();
        phase.capabilities.extend(row.capability.cited("CAP"));
        phase.verification.push(row.verification.plain());
        for file in facts.change.iter().filter_map(|change| change.planned.get(at)).flatten() {
            if phase.files.iter().all(|known| known.path != file.path) {
                phase.files.push(file.clone());
            }
        }
    }
    for criterion in &tables.criteria {
        let owns = |phase: &Phase| phase.capabilities.iter().any(|id| criterion.capabilities.names_id("CAP", id));
        assign(&mut phases, owns, |phase| phase.criteria.push((criterion.clone(), qa_row(feature, criterion))));
    }
    for criterion in feature.contract.iter().flatten().flat_map(|contract| &contract.criteria) {
        let result = feature.results.of(&criterion.id);
        assign(
            &mut phases,
            |phase| phase.claims(criterion),
            |phase| phase.harness.push((criterion.clone(), result.cloned())),
        );
    }
    let finished = feature.workflow.finished_phase;
    let numbered = phases.into_iter().map(|(number, phase)| {
        let is_past = feature.feature.is_closed() || (number.is_some() && number <= finished);
        // Tasks cite no requirement, so the requirements are said to be met once every task is ticked.
        let is_all_ticked =
            || !feature.spec.phases.is_empty() && feature.spec.phases.values().all(|named| named.is_marked_done);
        let is_said_done =
            phase.is_said_done || if feature.spec.openspec.is_some() { is_all_ticked() } else { is_past };
        Phase { number, is_said_done, ..phase }
    });
    let mut phases: Vec<_> = numbered.collect();
    phases.sort_by_key(|phase| phase.number.is_none());
    phases
}

/// Gives something to each phase that owns it, or to the unnumbered rest.
fn assign(phases: &mut BTreeMap<Option<u32>, Phase>, owns: impl Fn(&Phase) -> bool, give: impl Fn(&mut Phase)) {
    if !phases.values().any(&owns) {
        return give(phases.entry(None).or_default());
    }
    phases.values_mut().filter(|phase| owns(phase)).for_each(give);
}

/// A failure outranks any other row for the same criterion.
fn qa_row(feature: &FeatureState, criterion: &Criterion) -> Option<QaRow> {
    let rows = feature.reports.qa_rows.iter().filter(|row| row.criteria.iter().any(|id| criterion.id.same_id(id)));
    rows.max_by_key(|row| (row.outcome == Outcome::Fail, row.outcome == Outcome::Pass)).cloned()
}

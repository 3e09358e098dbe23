//! What a feature's briefing, PRD and plan say: promises, capabilities, criteria and planned files.

mod gaps;
mod paths;
mod tables;

use std::collections::BTreeMap;

pub use gaps::{Gap, find_gaps};
pub use paths::{Action, PlannedPath, paths_in};
pub use tables::{Adr, Capability, Coverage, Criterion, Delivery, Delta, Promise, Scope, Tables};

use super::features::FeatureFiles;
use super::markdown::{Document, FrontMatter, Reading, Table, TableShape, label};
use super::openspec::{self, Task};
use crate::base::fault::{Fault, OrNote};
use crate::base::keyword::keywords;

keywords! {
    pub enum Classification { Micro = "MICRO", Small = "SMALL", Medium = "MEDIUM" }
}

impl Classification {
    pub fn stated_in(text: &str) -> Option<Self> {
        FrontMatter::of(text).get("classification")?.parse().ok()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub path: String,
    pub text: Option<String>,
}

impl Source {
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }
}

/// A phase that a plan heading, an older feature's manifest or a group of OpenSpec tasks names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PhaseTitle {
    pub title: String,
    pub is_marked_done: bool,
    pub tasks: Vec<Task>,
}

#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub prd: Source,
    pub plan: Source,
    pub briefing: Source,
    pub title: Option<String>,
    pub classification: Option<Classification>,
    /// As their authors meant them.
    pub tables: Tables,
    /// Whether AIOSON holds the feature to its tables. It never does an OpenSpec change.
    pub is_applicable: bool,
    pub phases: BTreeMap<u32, PhaseTitle>,
    /// The files that state a `readiness`, with its value.
    pub readiness: Vec<(String, String)>,
    /// Set when an OpenSpec change fills all this: its proposal is the PRD, and its tasks are the plan.
    pub openspec: Option<openspec::Change>,
}

impl Spec {
    pub fn load(files: FeatureFiles, faults: &mut Vec<Fault>) -> Self {
        let layout = files.layout;
        if let Some(change) = files.openspec() {
            return change.read(layout, faults);
        }
        let mut read = |path: String| Source { text: layout.read_document(&path).or_note(faults), path };
        let (prd, plan) = (read(files.document("prd", "md")), read(files.document("implementation-plan", "md")));
        let briefing = read(files.in_briefing("briefings.md"));
        let classifiers = [&read(files.document("spec", "md")), &prd, &read(layout.context_path("project.context.md"))];
        let classification = classifiers.iter().find_map(|source| Classification::stated_in(source.text()));
        let phases = phase_titles(plan.text(), read(files.in_plans("manifest.md")).text());
        let readiness = ["readiness", "design-doc"].into_iter().filter_map(|kind| {
            let own = read(files.document(kind, "md"));
            let source = if own.text.is_some() { own } else { read(layout.context_path(&format!("{kind}.md"))) };
            let value = FrontMatter::of(source.text()).get("readiness")?.to_lowercase();
            Some((source.path, value))
        });
        let readiness = readiness.collect();
        let title = Document::new(FrontMatter::of(prd.text()).body, Reading::Intended).title().map(str::to_owned);
        let mut spec = Self { prd, plan, briefing, title, classification, phases, readiness, ..Self::default() };
        spec.tables = spec.read_tables(Reading::Intended);
        spec.is_applicable = spec.applies(&spec.tables);
        spec
    }

    /// Those that are there, each with a name to list it under.
    pub fn documents(&self) -> Vec<(&str, &Source)> {
        let mut documents = match &self.openspec {
            None => vec![("Briefing", &self.briefing), ("PRD", &self.prd), ("Plan", &self.plan)],
            Some(change) => {
                let deltas = change.deltas.iter().map(|(capability, source)| (capability.as_str(), source));
                [("Proposal", &self.prd), ("Design", &change.design), ("Tasks", &self.plan)]
                    .into_iter()
                    .chain(deltas)
                    .collect()
            }
        };
        documents.retain(|(_, source)| source.text.is_some());
        documents
    }

    /// The files that say what is to be built, whether or not they are there.
    pub fn requirement_paths(&self) -> Vec<String> {
        let more = self
            .openspec
            .iter()
            .flat_map(|change| std::iter::once(&change.design).chain(change.deltas.iter().map(|(_, source)| source)));
        [&self.prd, &self.plan].into_iter().chain(more).map(|source| source.path.clone()).collect()
    }

    pub fn read_tables(&self, reading: Reading) -> Tables {
        if self.openspec.is_some() {
            return self.tables.clone();
        }
        Tables::read(self.briefing.text(), self.prd.text(), self.plan.text(), reading)
    }

    pub fn applies(&self, tables: &Tables) -> bool {
        let body = FrontMatter::of(self.prd.text()).body;
        let prose = body.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let cites_ids = || ["CAP-", "AC-", "REQ-"].iter().any(|prefix| body.contains(prefix));
        let has_keyword = || label(body).split('-').any(|word| matches!(word, "crud" | "kanban"));
        tables.has_core_section()
            || self.openspec.is_some()
            || self.demands_completeness()
            || (self.classification.is_some() && (prose.count() >= 12 || cites_ids()))
            || has_keyword()
    }

    fn demands_completeness(&self) -> bool {
        FrontMatter::of(self.prd.text())
            .get("feature_completeness")
            .is_some_and(|value| value.eq_ignore_ascii_case("required"))
    }
}

/// A phase cell is free text, such as `2` or `Phase 1 — title`.
pub fn phase_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

fn phase_titles(plan: &str, manifest: &str) -> BTreeMap<u32, PhaseTitle> {
    const MANIFEST: TableShape<2> =
        TableShape { name: "Manifest", section: &[], columns: [&["phase", "fase"], &["status"]] };
    let title_after_number = |text: &str| {
        let rest =
            text.trim_start_matches(|c: char| !c.is_ascii_digit()).trim_start_matches(|c: char| c.is_ascii_digit());
        rest.trim_start_matches([' ', '—', '–', '-', ':', '.']).to_owned()
    };
    let mut phases = BTreeMap::<u32, PhaseTitle>::new();
    for (.., heading) in Document::new(plan, Reading::Intended).headings() {
        let label = label(heading);
        let number = label
            .strip_prefix("phase-")
            .or(label.strip_prefix("fase-"))
            .and_then(|rest| rest.split('-').next()?.parse().ok());
        if let Some(number) = number {
            phases
                .entry(number)
                .or_insert_with(|| PhaseTitle { title: title_after_number(heading), ..PhaseTitle::default() });
        }
    }
    for [phase, status] in Table::read(Document::new(manifest, Reading::Intended).lines(), &MANIFEST).rows {
        if let Some(number) = phase_number(&phase.0) {
            let known = phases
                .entry(number)
                .or_insert_with(|| PhaseTitle { title: title_after_number(&phase.plain()), ..PhaseTitle::default() });
            known.is_marked_done =
                matches!(label(&status.0).as_str(), "done" | "complete" | "completed" | "qaapproved" | "qa-approved");
        }
    }
    phases
}

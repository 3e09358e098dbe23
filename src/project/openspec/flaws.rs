//! What makes a change invalid. An error here is one that `openspec validate` fails on too.

use std::collections::{BTreeMap, HashMap};

use super::Folder;
use super::delta::{Delta, Operation, Requirement};
use crate::base::text::count;
use crate::project::spec::{PhaseTitle, Source};

const INVALID: &str = "openspec_delta_invalid";
const DOUBTFUL: &str = "openspec_delta_doubtful";
const MISSING: &str = "openspec_delta_missing";
const TASKS_OPEN: &str = "openspec_tasks_open";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub category: &'static str,
    pub weight: Weight,
    pub file: String,
    pub line: u32,
    pub message: String,
}

fn flaw(category: &'static str, weight: Weight, file: &str, message: impl Into<String>) -> Flaw {
    Flaw { category, weight, file: file.to_owned(), line: 1, message: message.into() }
}

pub(super) fn misplaced(source: &Source) -> Option<Flaw> {
    let message = "archiving ignores this delta; move it to specs/<capability>/spec.md";
    (!Delta::parse(source.text()).is_empty()).then(|| flaw(INVALID, Weight::Error, &source.path, message))
}

pub(super) fn of_change(
    folder: &Folder,
    has_deltas: bool,
    skips_specs: bool,
    tasks: &Source,
    phases: &BTreeMap<u32, PhaseTitle>,
) -> impl Iterator<Item = Flaw> + use<> {
    let deltas = match (has_deltas, skips_specs) {
        (true, true) => {
            let message = "it sets skip_specs, but the change has deltas; remove one or the other";
            Some(flaw(INVALID, Weight::Error, &folder.file(".openspec.yaml"), message))
        }
        (false, false) => {
            // Deltas are written before tasks, so until there are tasks the change is only unfinished.
            let weight = if tasks.text.is_some() { Weight::Error } else { Weight::Warning };
            let message = "no delta; add specs/<capability>/spec.md, or `skip_specs: true` in .openspec.yaml";
            Some(flaw(MISSING, weight, &folder.file("proposal.md"), message))
        }
        _ => None,
    };
    let open = phases.values().flat_map(|phase| &phase.tasks).filter(|task| !task.is_done).count();
    let unfinished = (folder.is_archived() && open > 0)
        .then(|| flaw(TASKS_OPEN, Weight::Warning, &tasks.path, format!("archived with {} open", count(open, "task"))));
    deltas.into_iter().chain(unfinished)
}

/// `current` is the project's spec of the same capability.
pub(super) fn of_delta(path: &str, delta: &Delta, current: Option<&Source>) -> Vec<Flaw> {
    let mut search = Search { path, delta, flaws: Vec::new() };
    if delta.is_empty() {
        search.error(1, "no requirement stands under an ADDED, MODIFIED, REMOVED or RENAMED Requirements heading");
    }
    delta.requirements.iter().for_each(|requirement| search.wording(requirement));
    search.clashes();
    current.into_iter().for_each(|current| search.against(current));
    search.flaws.sort_by_key(|flaw| flaw.line);
    search.flaws
}

struct Search<'a> {
    path: &'a str,
    delta: &'a Delta<'a>,
    flaws: Vec<Flaw>,
}

impl Search<'_> {
    fn error(&mut self, line: u32, message: impl Into<String>) {
        self.flaws.push(Flaw { line, ..flaw(INVALID, Weight::Error, self.path, message) });
    }

    fn warning(&mut self, line: u32, message: String) {
        self.flaws.push(Flaw { line, ..flaw(DOUBTFUL, Weight::Warning, self.path, message) });
    }

    fn wording(&mut self, Requirement { operation, name, line, text, scenarios }: &Requirement) {
        let has = |lines: &[&str], wanted: &[&str]| {
            lines.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric())).any(|word| wanted.contains(&word))
        };
        match operation {
            Some(Operation::Added | Operation::Modified) => {}
            Some(Operation::Removed) => return,
            _ => return self.warning(*line, format!("\"{name}\" is ignored: it is not under ADDED or MODIFIED")),
        }
        if text.is_empty() {
            self.error(*line, format!("\"{name}\" has no text; say what the system SHALL do"));
        } else if !has(text, &["SHALL", "MUST"]) {
            self.warning(*line, format!("\"{name}\" says neither SHALL nor MUST"));
        }
        if scenarios.iter().all(|scenario| scenario.steps.is_empty()) {
            self.error(*line, format!("\"{name}\" has no `#### Scenario:` with WHEN and THEN steps"));
        }
    }

    /// One name may have one role, except that a requirement may be modified under its new name.
    fn clashes(&mut self) {
        let (from, to) = ("renamed", "a new name");
        let own = self.delta.operative().map(|(operation, found)| (found.line, found.name, operation.word()));
        let mut uses: Vec<_> = own.collect();
        for rename in &self.delta.renames {
            match rename.from.zip(rename.to) {
                Some((old, new)) => uses.extend([(rename.line, old, from), (rename.line, new, to)]),
                None => self.error(rename.line, "a rename needs a FROM: line, and then a TO: line"),
            }
        }
        uses.sort_by_key(|(line, ..)| *line);
        let mut roles = HashMap::<_, Vec<&str>>::new();
        for (line, name, role) in uses {
            let earlier = roles.entry(name).or_default();
            let allowed = [[to, "MODIFIED"], [to, "REMOVED"], [from, "ADDED"], [from, to]];
            match earlier
                .iter()
                .copied()
                .find(|&other| !allowed.contains(&[other, role]) && !allowed.contains(&[role, other]))
            {
                Some(other) if other == role => self.error(line, format!("\"{name}\" is {role} twice")),
                Some(other) => self.error(line, format!("\"{name}\" is both {other} and {role}")),
                None => {}
            }
            earlier.push(role);
        }
    }

    /// A modified requirement replaces the whole of the one that it names.
    fn against(&mut self, current: &Source) {
        let known = Delta::parse(current.text()).requirements;
        for Requirement { name, line, scenarios, .. } in self.delta.with(Operation::Modified) {
            let renamed = self.delta.renames.iter().find(|rename| rename.to == Some(name));
            let names = [Some(*name), renamed.and_then(|rename| rename.from)];
            let Some(old) = known.iter().find(|old| names.contains(&Some(old.name))) else {
                self.warning(*line, format!("\"{name}\" is MODIFIED, but {} does not have it", current.path));
                continue;
            };
            for lost in old.scenarios.iter().filter(|old| scenarios.iter().all(|new| new.name != old.name)) {
                self.error(*line, format!("\"{name}\" would lose its scenario \"{}\"; copy it in", lost.name));
            }
        }
    }
}

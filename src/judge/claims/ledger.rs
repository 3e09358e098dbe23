//! Everything that a worktree's agents ran and edited, arranged for looking things up.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::edits::{edited, may_edit, project_file};
use super::entry::{Entry, Execution, Moment, precedes};
use super::family::Family;
use super::scope::{Scope, plain};
use super::step::Step;
use crate::hosts::{Event, Run};

/// How many commands back a change of folder is looked for.
const FOLDER_LOOKBACK: usize = 200;

/// Each part is built when first asked for, so that a worktree with no claims costs nothing.
pub struct Ledger<'a> {
    runs: &'a [Arc<Run>],
    root: &'a Path,
    entries: OnceCell<Vec<Entry<'a>>>,
    by_word: OnceCell<HashMap<&'a str, Vec<usize>>>,
    families: HashMap<&'a str, OnceCell<Family<'a>>>,
    last_edit: OnceCell<Option<(Moment<'a>, PathBuf)>>,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The word under which a command with this one is filed: `python3` under `python`.
fn stem(word: &str) -> &str {
    if word.starts_with("python") { "python" } else { word }
}

impl<'a> Ledger<'a> {
    pub fn new(runs: &'a [Arc<Run>], root: &'a Path) -> Self {
        let families = runs.iter().map(|run| (&*run.id, OnceCell::new())).collect();
        Self { runs, root, entries: OnceCell::new(), by_word: OnceCell::new(), families, last_edit: OnceCell::new() }
    }

    /// Oldest first.
    pub fn entries(&self) -> &[Entry<'a>] {
        self.entries.get_or_init(|| {
            let of =
                |run: &'a Arc<Run>| run.commands().map(move |(event, text, call)| Entry::new(run, event, text, call));
            let mut entries: Vec<_> = self.runs.iter().flat_map(of).collect();
            entries.sort_by_key(|entry| entry.event.at);
            entries
        })
    }

    /// Newest first, every command whose text has all of `names`, and some others.
    pub fn naming<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> impl Iterator<Item = &Entry<'a>> {
        let by_word = self.by_word.get_or_init(|| {
            let mut by_word: HashMap<_, Vec<_>> = HashMap::new();
            for (index, entry) in self.entries().iter().enumerate() {
                for word in words(entry.text) {
                    let found = by_word.entry(stem(word)).or_default();
                    found.extend((found.last() != Some(&index)).then_some(index));
                }
            }
            by_word
        });
        let rarest = names
            .into_iter()
            .flat_map(words)
            .map(|word| by_word.get(stem(word)).map_or(&[][..], Vec::as_slice))
            .min_by_key(|found| found.len());
        rarest.unwrap_or_default().iter().rev().map(|&index| &self.entries()[index])
    }

    /// `None` for a run that the ledger was not given.
    pub fn family(&self, head: &Run) -> Option<&Family<'a>> {
        let (&id, family) = self.families.get_key_value(&*head.id)?;
        Some(family.get_or_init(|| Family::of(id, self.runs)))
    }

    /// Where `run` is after changing to `folder`, from the root if that can be told.
    pub fn folder(&self, run: &Run, folder: Option<&str>) -> PathBuf {
        let folder = folder.filter(|folder| !folder.contains(['$', '~']) && *folder != "-").unwrap_or_default();
        let from_start = Path::new(folder).strip_prefix(&run.cwd).map(Path::to_owned);
        project_file(self.root, run, folder).or(from_start.ok()).unwrap_or_else(|| plain(folder))
    }

    /// The folder that the run last changed to before this command, and whether that was all it did then.
    pub fn last_folder<'e>(&self, entry: &'e Entry<'_>) -> Option<&'e (PathBuf, bool)> {
        let find = || {
            let before = &self.entries()[..self.entries().partition_point(|other| other.event.at <= entry.event.at)];
            let recent = before.iter().rev().take(FOLDER_LOOKBACK);
            let own = recent.filter(|other| other.run.id == entry.run.id && other.event.id < entry.event.id);
            own.filter(|other| other.text.contains("cd ")).find_map(|other| {
                let steps = &other.script().steps;
                let folder = self.folder(entry.run, Some(steps.last()?.folder.as_deref()?));
                Some((folder, steps.len() == 1 && other.call.exit() == Some(0)))
            })
        };
        entry.last_folder.get_or_init(find).as_ref()
    }

    pub fn scope<'e>(&self, ran: Execution<'e>) -> &'e Scope {
        let of = |step: &Step| {
            let kept = self.last_folder(ran.entry).filter(|(_, is_alone)| *is_alone && step.folder.is_none());
            let named = || self.folder(ran.entry.run, step.folder.as_deref());
            Scope::of(step, kept.map_or_else(named, |(folder, _)| folder.clone()))
        };
        &ran.entry.scopes.get_or_init(|| ran.entry.script().steps.iter().map(of).collect())[ran.index]
    }

    /// Whether anything from one run to a later one looks like an edit of the project.
    pub fn may_have_edited(&self, first: Execution<'_>, last: Execution<'_>) -> bool {
        let (from, to) = ((first.entry.run, first.entry.event), (last.entry.run, last.entry.event));
        self.runs.iter().any(|run| {
            let since = run.events.iter().rev().take_while(|event| precedes(from, (run, event)));
            let between = since.filter(|event| precedes((run, event), to) || std::ptr::eq(*event, to.1));
            between.filter_map(Event::call).any(|call| may_edit(self.root, run, call))
        })
    }

    /// A project file that was edited after this command ran.
    pub fn edit_after(&self, entry: &Entry<'_>) -> Option<&Path> {
        let last = self.last_edit.get_or_init(|| {
            let last_of = |run: &'a Arc<Run>| {
                run.events.iter().rev().find_map(|event| {
                    let paths = edited(event.call()?, false);
                    Some(((&**run, event), paths.iter().find_map(|path| project_file(self.root, run, path))?))
                })
            };
            self.runs.iter().filter_map(last_of).max_by_key(|((_, event), _)| event.at)
        });
        last.as_ref().filter(|(edit, _)| precedes((entry.run, entry.event), *edit)).map(|(_, path)| path.as_path())
    }
}

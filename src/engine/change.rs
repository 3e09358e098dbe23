//! Measuring the change. What is learnt of a file is kept until that file changes.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use rayon::prelude::*;

use super::drift::{self, Start};
use super::reader::FileDiff;
use crate::base::fault::Fault;
use crate::base::files;
use crate::git::{Contents, Error, FileChange, RawPath, Renames, Repo, Worktree};
use crate::judge::facts::{Change, ChangedFile, State};
use crate::judge::standing::Standing;

#[derive(Default)]
pub(super) struct Measurer {
    worktree: Option<Worktree>,
    dirty: Vec<RawPath>,
    renames: Renames,
    files: HashMap<FileChange, Arc<ChangedFile>>,
    /// With the state that it was found for.
    start: Option<(Arc<State>, Option<Start>, Vec<Fault>)>,
}

impl Measurer {
    pub fn invalidate(&mut self, paths: Vec<RawPath>) {
        self.dirty.extend(paths);
    }

    pub fn take_new_folders(&mut self) -> Vec<RawPath> {
        self.worktree.as_mut().map(Worktree::take_entered_folders).unwrap_or_default()
    }

    pub fn measure(&mut self, repo: &Repo, state: &Arc<State>, faults: &mut Vec<Fault>) -> Result<Change, Error> {
        let dirty = std::mem::take(&mut self.dirty);
        // A failed update leaves no worktree behind, so the next try starts afresh.
        let worktree = match self.worktree.take() {
            Some(mut worktree) => worktree.update(repo, dirty).map(|()| worktree)?,
            None => Worktree::scan(repo)?,
        };
        let worktree = self.worktree.insert(worktree);
        faults.extend(worktree.faults());
        let (listing, contents) = (worktree.listing(), repo.contents()?);
        let changes = self
            .renames
            .pair(worktree.changes(repo, &listing, state.base.commit)?, |change| only_side(&contents, change));

        let known = std::mem::take(&mut self.files);
        let examine = |change: FileChange| {
            known.get(&change).cloned().map_or_else(|| examine(&contents, change).map(Arc::new), Ok)
        };
        let mut files = Vec::new();
        for examined in changes.into_par_iter().map(examine).collect::<Vec<_>>() {
            examined.map_or_else(|fault| faults.extend(fault), |file| files.push(file));
        }
        self.files = files.iter().map(|file| (file.change.clone(), Arc::clone(file))).collect();

        let (_, start, start_faults) = match self.start.take().filter(|(known, ..)| Arc::ptr_eq(known, state)) {
            Some(known) => self.start.insert(known),
            None => {
                let mut faults = Vec::new();
                self.start.insert((Arc::clone(state), drift::find_start(repo, state, &mut faults), faults))
            }
        };
        faults.extend_from_slice(start_faults);
        let drift = drift::measure(repo, worktree, &listing, state, *start);
        let findings = drift.findings.into_iter().map(Standing::of_drift).collect();
        Ok(Change { files, listing, findings, planned: drift.files })
    }
}

fn only_side(contents: &Contents, change: &FileChange) -> Vec<u8> {
    let added = change.after.map(|version| contents.on_disk(&change.path, version));
    added.or_else(|| change.before.map(|version| contents.stored(version))).and_then(Result::ok).unwrap_or_default()
}

/// A file that has vanished since it was listed is no fault: its removal is about to be reported.
fn examine(contents: &Contents, change: FileChange) -> Result<ChangedFile, Option<Fault>> {
    let path = change.path.text().into_owned();
    let diff = match FileDiff::read(contents, &change) {
        Ok(diff) => diff,
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => None,
        Err(error) => return Err((!files::is_absent(&error)).then(|| Fault::unreadable(&path, error))),
    };
    Ok(ChangedFile { path, change, lines: diff.as_ref().map(FileDiff::added_and_removed) })
}

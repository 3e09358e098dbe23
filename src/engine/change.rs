//! Measuring the change. What is learnt of a file is kept until that file changes.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::drift::{self, Start};
use super::examine::examine;
use super::scans::TreeScans;
use crate::base::fault::Fault;
use crate::git::{Contents, Error, FileChange, RawPath, Renames, Repo, Worktree};
use crate::judge::facts::{Change, ChangedFile, State};
use crate::judge::standing::Standing;
use crate::project::verification::{Extent, Policy};
use crate::scan::finding::{Scan, Severity};

#[derive(Default)]
pub(super) struct Measurer {
    worktree: Option<Worktree>,
    dirty: Vec<RawPath>,
    renames: Renames,
    files: HashMap<FileChange, Arc<ChangedFile>>,
    pub tree_scans: TreeScans,
    /// Findings outside the change are wanted for showing, even where no gate asks for them.
    pub shows_whole_tree: bool,
    followed: Option<Followed>,
}

/// The state that the kept results were found under.
struct Followed {
    state: Arc<State>,
    start: Option<Start>,
    faults: Vec<Fault>,
}

impl Measurer {
    pub fn invalidate(&mut self, paths: Vec<RawPath>) {
        self.dirty.extend(paths);
    }

    pub fn take_new_folders(&mut self) -> Vec<RawPath> {
        self.worktree.as_mut().map(Worktree::take_entered_folders).unwrap_or_default()
    }

    pub fn measure(&mut self, repo: &Repo, state: &Arc<State>, faults: &mut Vec<Fault>) -> Result<Change, Error> {
        let start = self.follow(repo, state, faults);
        let dirty = std::mem::take(&mut self.dirty);
        // A failed update leaves no worktree behind, so the next try starts afresh.
        let mut worktree = match self.worktree.take() {
            Some(mut worktree) => worktree.update(repo, dirty).map(|()| worktree)?,
            None => Worktree::scan(repo)?,
        };
        faults.extend(worktree.faults());
        let listing = worktree.listing();
        let files =
            self.examine_all(&repo.contents()?, state, worktree.changes(repo, &listing, state.base.commit)?, faults);
        let drift = drift::measure(repo, &mut worktree, &listing, state, start);
        self.worktree = Some(worktree);

        let mut change =
            Change { files, listing, findings: Vec::new(), planned: drift.files, is_whole_tree: self.shows_whole_tree };
        let mut findings: Vec<_> = state.config_faults().map(|fault| Standing::of_fault(Scan::Rules, fault)).collect();
        for (scan, gate) in [(Scan::Rules, state.verification.rules), (Scan::Audit, state.verification.audit)] {
            if gate.policy == Policy::Off {
                continue;
            }
            let extent = if self.shows_whole_tree { Extent::Full } else { gate.extent };
            let mut result = self.tree_scans.run(repo, state, &change, scan, extent)?.block_from(Severity::High);
            for found in result.findings.iter_mut().filter(|found| found.blocking) {
                let is_gated = gate.extent == Extent::Full
                    || found.finding.file.as_ref().is_some_and(|path| change.file(path).is_some());
                found.blocking = gate.policy == Policy::Block && is_gated;
            }
            findings.extend(result.findings);
            faults.extend(result.faults);
        }
        findings.extend(drift.findings.into_iter().map(Standing::of_drift));
        change.findings = findings;
        Ok(change)
    }

    /// Drops what a new state has outdated, and gives the feature's start.
    fn follow(&mut self, repo: &Repo, state: &Arc<State>, faults: &mut Vec<Fault>) -> Option<Start> {
        let followed = match self.followed.take() {
            Some(followed) if Arc::ptr_eq(&followed.state, state) => followed,
            earlier => {
                if earlier.is_some_and(|earlier| earlier.state.rules.set != state.rules.set) {
                    (self.files, self.tree_scans) = Default::default();
                }
                let mut faults = Vec::new();
                Followed { state: Arc::clone(state), start: drift::find_start(repo, state, &mut faults), faults }
            }
        };
        faults.extend_from_slice(&followed.faults);
        self.followed.insert(followed).start
    }

    fn examine_all(
        &mut self,
        contents: &Contents,
        state: &State,
        changes: Vec<FileChange>,
        faults: &mut Vec<Fault>,
    ) -> Vec<Arc<ChangedFile>> {
        let changes = self.renames.pair(changes, |change| only_side(contents, change));
        let (known, rules) = (std::mem::take(&mut self.files), &state.rules.set);
        let examine = |change: FileChange| {
            known.get(&change).cloned().map_or_else(|| examine(contents, rules, change).map(Arc::new), Ok)
        };
        let mut files = Vec::new();
        for examined in changes.into_par_iter().map(examine).collect::<Vec<_>>() {
            examined.map_or_else(|fault| faults.extend(fault), |file| files.push(file));
        }
        self.files = files.iter().map(|file| (file.change.clone(), Arc::clone(file))).collect();
        files
    }
}

fn only_side(contents: &Contents, change: &FileChange) -> Vec<u8> {
    let added = change.after.map(|version| contents.on_disk(&change.path, version));
    added.or_else(|| change.before.map(|version| contents.stored(version))).and_then(Result::ok).unwrap_or_default()
}

//! Measuring the change. What is learnt of a file is kept until that file changes.

use std::collections::HashMap;
use std::sync::Arc;

use super::assess::{assess, assess_commit};
use super::drift::{self, Start};
use super::examine::Examiner;
use super::review::Placer;
use super::scans::TreeScans;
use crate::base::fault::Fault;
use crate::base::user_folders::UserFolders;
use crate::git::{Commit, Error, FileChange, Listing, Oid, RawPath, Repo, Worktree};
use crate::judge::facts::{Change, CommitTiers, State};
use crate::judge::standing::Standing;
use crate::judge::tier::Assessment;
use crate::judge::{acceptance, baseline};
use crate::project::baseline::Baseline;
use crate::project::records::signers_path;
use crate::project::verification::{Extent, Policy};
use crate::scan::finding::{Scan, Severity};
use crate::scan::tamper;

#[derive(Default)]
pub(super) struct Measurer {
    worktree: Option<Worktree>,
    dirty: Vec<RawPath>,
    examiner: Examiner,
    placer: Placer,
    /// `None` until they are asked for.
    pub commit_tiers: Option<HashMap<Oid, Arc<Assessment>>>,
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
    pub fn new(user: &UserFolders) -> Self {
        Self { tree_scans: TreeScans::caching_in(&user.cache), ..Self::default() }
    }

    pub fn invalidate(&mut self, paths: Vec<RawPath>) {
        self.dirty.extend(paths);
    }

    pub fn take_new_folders(&mut self) -> Vec<RawPath> {
        self.worktree.as_mut().map(Worktree::take_entered_folders).unwrap_or_default()
    }

    pub fn list(&mut self, repo: &Repo, state: &State) -> Result<(Listing, Vec<FileChange>), Error> {
        self.list_since(repo, state.base.commit)
    }

    pub fn list_since(&mut self, repo: &Repo, commit: Option<Oid>) -> Result<(Listing, Vec<FileChange>), Error> {
        let dirty = std::mem::take(&mut self.dirty);
        // A failed update leaves no worktree behind, so the next try starts afresh.
        let worktree = match self.worktree.take() {
            Some(mut worktree) => worktree.update(repo, dirty).map(|()| worktree)?,
            None => Worktree::scan(repo)?,
        };
        let worktree = self.worktree.insert(worktree);
        let listing = worktree.listing();
        worktree.changes(repo, &listing, commit).map(|changes| (listing, changes))
    }

    pub fn measure(&mut self, repo: &Repo, state: &Arc<State>, faults: &mut Vec<Fault>) -> Result<Change, Error> {
        let start = self.follow(repo, state, faults);
        let (listing, changes) = self.list(repo, state)?;
        let worktree = self.worktree.as_mut().expect("it has just been listed");
        faults.extend(worktree.faults());
        let files = self.examiner.examine_all(&repo.contents()?, state, changes, faults);
        let drift = drift::measure(repo, worktree, &listing, state, start);

        let mut change = Change {
            assessment: assess(repo, state.base.commit, state, files.iter()),
            commit_tiers: self.assess_commits(repo, state)?,
            files,
            listing,
            findings: Vec::new(),
            comments: Vec::new(),
            planned: drift.files,
            is_whole_tree: self.shows_whole_tree,
            digest: Default::default(),
            checks: Default::default(),
            touched: Vec::new(),
            edited: Arc::default(),
        };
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
        findings.extend(tampering(state, &change));
        findings.extend(drift.findings.into_iter().map(Standing::of_drift));
        findings.extend(crate::judge::evidence::findings(state, &change));
        change.findings = findings;
        change.comments = self.placer.place_all(&repo.contents()?, state, &change);
        Ok(change)
    }

    /// Drops what a new state has outdated, and gives the feature's start.
    fn follow(&mut self, repo: &Repo, state: &Arc<State>, faults: &mut Vec<Fault>) -> Option<Start> {
        let followed = match self.followed.take() {
            Some(followed) if Arc::ptr_eq(&followed.state, state) => followed,
            earlier => {
                if earlier.is_some_and(|earlier| earlier.state.rules.set != state.rules.set) {
                    self.examiner = Examiner::default();
                    self.tree_scans.forget();
                }
                let mut faults = Vec::new();
                Followed { state: Arc::clone(state), start: drift::find_start(repo, state, &mut faults), faults }
            }
        };
        faults.extend_from_slice(&followed.faults);
        self.followed.insert(followed).start
    }

    fn assess_commits(&mut self, repo: &Repo, state: &State) -> Result<Option<CommitTiers>, Error> {
        let Some(known) = &mut self.commit_tiers else { return Ok(None) };
        let assess = |commit: &Commit| {
            let assessment = match known.get(&commit.id) {
                Some(assessment) => Arc::clone(assessment),
                None => Arc::new(assess_commit(repo, state, commit.id)?),
            };
            known.insert(commit.id, Arc::clone(&assessment));
            Ok((commit.clone(), assessment))
        };
        state.commits.iter().map(assess).collect::<Result<_, _>>().map(Some)
    }
}

/// A baseline or a signer that the person has signed for is no tampering.
fn tampering(state: &State, change: &Change) -> Vec<Standing> {
    let vouched = [
        baseline::unvouched(state).is_empty().then(|| Baseline::path(&state.layout)),
        state.are_signers_vouched.then(|| signers_path(&state.layout)),
    ];
    let findings = tamper::findings(&change.files.iter().map(|file| &file.tamper).collect::<Vec<_>>()).into_iter();
    let is_new = |path: &str| change.file(path).is_some_and(|file| file.change.before.is_none());
    let findings = findings.filter(|finding| !tamper::is_harmless_limit(finding, &state.rules.set, is_new));
    let standing =
        findings.filter(|finding| finding.file.is_none() || !vouched.contains(&finding.file)).map(|finding| {
            let found = Standing::new(finding, true);
            let accepted = acceptance::reason_for(state, &acceptance::of_finding(&found, change));
            Standing { blocking: accepted.is_none(), accepted, ..found }
        });
    standing.collect()
}

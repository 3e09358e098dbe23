//! What one worktree holds that would go with it.

use std::collections::BTreeSet;
use std::path::Path;

use git2::{BranchType, Error, Oid};

use super::ignores::Ignores;
use super::index::Index;
use super::trees::between_trees;
use super::worktrees::{Checkout, Registry};
use super::{RawPath, Repo, Worktree};

/// What git leaves in a worktree's own folder while it waits to go on.
const UNFINISHED: [(&str, &str); 6] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("BISECT_LOG", "bisection"),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holdings {
    /// Edited, staged, untracked or unreadable.
    pub uncommitted: BTreeSet<String>,
    /// Commits that no other branch has.
    pub unmerged: usize,
    pub unfinished: Option<&'static str>,
    /// Repositories, submodules and worktrees inside it.
    pub nested: Vec<String>,
    /// The outermost files and folders that git ignores.
    pub ignored: Vec<String>,
}

impl Registry {
    /// It looks into every folder, the ignored ones too.
    pub fn holdings(&self, checkout: &Checkout) -> Result<Holdings, Error> {
        if checkout.can_be_repaired() {
            return Err(Error::from_str("its link to the repository is broken, which `git worktree repair` mends"));
        }
        let unfinished = UNFINISHED.iter().find(|(name, _)| checkout.git_folder.join(name).exists());
        let mut holdings = Holdings {
            unmerged: self.unmerged(checkout)?,
            unfinished: unfinished.map(|(_, what)| *what),
            ..Holdings::default()
        };
        if checkout.is_gone {
            holdings.uncommitted = self.staged(checkout)?;
            // A submodule's commits are kept there, and not in the folder.
            holdings.nested.extend(checkout.git_folder.join("modules").exists().then(|| "a submodule".to_owned()));
            return Ok(holdings);
        }
        let repo = Repo::discover(&checkout.root, |_| false)?.ok_or_else(|| Error::from_str("it is no worktree"))?;
        let mut worktree = Worktree::scan(&repo)?;
        let edited = worktree.changes(&repo, &worktree.listing(), checkout.commit)?;
        let staged = Index::read(&repo)?.differences(&repo, checkout.commit)?;
        let paths = edited.iter().map(|change| &change.path).chain(staged.keys());
        let unreadable = worktree.faults().map(|fault| fault.file);
        holdings.uncommitted = paths.map(|path| path.text().into_owned()).chain(unreadable).collect();
        holdings.look_through(&repo, &worktree)?;
        if repo.has_landed(checkout) {
            holdings.unmerged = 0;
        }
        Ok(holdings)
    }

    fn unmerged(&self, checkout: &Checkout) -> Result<usize, Error> {
        let Some(tip) = checkout.commit else { return Ok(0) };
        let mut walk = self.0.revwalk()?;
        walk.push(tip)?;
        for (branch, kind) in self.0.branches(None)?.flatten() {
            let name = String::from_utf8_lossy(branch.name_bytes()?);
            // Its own branch's copy on a remote is pushed, and not merged.
            let local = name.split_once('/').filter(|_| kind == BranchType::Remote).map_or(&*name, |split| split.1);
            if let Some(other) = branch.get().target().filter(|_| Some(local) != checkout.branch.as_deref()) {
                walk.hide(other)?;
            }
        }
        Ok(walk.count())
    }

    /// A worktree's index outlives its folder.
    fn staged(&self, checkout: &Checkout) -> Result<BTreeSet<String>, Error> {
        if !checkout.is_filled {
            return Ok(BTreeSet::new());
        }
        let index = git2::Index::open_ext(&checkout.git_folder.join("index"), self.0.object_format())?;
        let tree = checkout.commit.map(|commit| self.0.find_commit(commit)?.tree()).transpose()?;
        let diff = self.0.diff_tree_to_index(tree.as_ref(), Some(&index), None)?;
        Ok(diff.deltas().filter_map(|delta| Some(delta.new_file().path()?.to_string_lossy().into_owned())).collect())
    }
}

impl Holdings {
    fn look_through(&mut self, repo: &Repo, worktree: &Worktree) -> Result<(), Error> {
        let (ignores, listing, root) = (Ignores::new(repo), worktree.listing(), repo.root());
        let walk = ignore::WalkBuilder::new(root).standard_filters(false).sort_by_file_name(Ord::cmp).build();
        for entry in walk.skip(1) {
            let entry = entry.map_err(|error| Error::from_str(&error.to_string()))?;
            let inside = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let is_under = |known: &[String]| known.last().is_some_and(|last| inside.starts_with(last));
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            if inside.ends_with(".git") {
                let folder = inside.parent().filter(|folder| *folder != Path::new(""));
                self.nested.extend(folder.map(|folder| folder.to_string_lossy().into_owned()));
            } else if !is_under(&self.ignored)
                && ignores.covers(entry.path(), is_folder)
                && listing.version(&RawPath::new(inside)).is_none()
            {
                self.ignored.push(format!("{}{}", inside.display(), if is_folder { "/" } else { "" }));
            }
        }
        Ok(())
    }
}

impl Repo {
    /// Whether the default branch has each file as this branch left it, as it does after a squash or a rebase.
    fn has_landed(&self, checkout: &Checkout) -> bool {
        let tree = |commit: Oid| self.inner.find_commit(commit).ok().map(|commit| commit.tree_id());
        let differing = |one, other| -> Option<BTreeSet<_>> {
            let paths =
                between_trees(self, &RawPath::default(), [Some(tree(one)?), Some(tree(other)?)], |_| true).ok()?;
            Some(paths.into_iter().map(|change| change.path).collect())
        };
        let has_landed = || {
            let (tip, default) = (checkout.branch.as_ref().and(checkout.commit)?, self.default_branch()?.tip);
            Some(differing(self.merge_base(tip, default)?, tip)?.is_disjoint(&differing(tip, default)?))
        };
        has_landed() == Some(true)
    }
}

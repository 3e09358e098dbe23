//! Merging branches into the one that is checked out: all of them, or none.

use git2::build::CheckoutBuilder;
use git2::{BranchType, Error};

use super::{Branch, Repo};

/// Why nothing was merged.
pub struct Unmerged {
    pub branch: String,
    pub conflicts: Vec<String>,
}

impl Repo {
    pub fn local_branches(&self) -> Vec<Branch> {
        let branches = self.inner.branches(Some(BranchType::Local)).into_iter().flatten().flatten();
        branches.filter_map(|(branch, _)| self.local_branch(str::from_utf8(branch.name_bytes().ok()?).ok()?)).collect()
    }

    /// The merges are made in memory, and only then do the files and the branch move.
    pub fn merge_all(&self, branches: &[Branch]) -> Result<Result<(), Unmerged>, Error> {
        let (repo, mut head) = (&self.inner, self.inner.head()?);
        let (author, mut ours) = (repo.signature()?, head.peel_to_commit()?);
        for branch in branches {
            let theirs = repo.find_commit(branch.tip)?;
            let mut merged = repo.merge_commits(&ours, &theirs, None)?;
            if merged.has_conflicts() {
                let entries = merged.conflicts()?.flatten().filter_map(|conflict| conflict.our.or(conflict.their));
                let conflicts = entries.map(|entry| String::from_utf8_lossy(&entry.path).into_owned()).collect();
                return Ok(Err(Unmerged { branch: branch.name.clone(), conflicts }));
            }
            let (tree, message) =
                (repo.find_tree(merged.write_tree_to(repo)?)?, format!("Merge branch '{}'", branch.name));
            ours = repo.find_commit(repo.commit(None, &author, &author, &message, &tree, &[&ours, &theirs])?)?;
        }
        // A safe checkout refuses, before it writes anything, to replace a file that has uncommitted work.
        repo.checkout_tree(ours.as_object(), Some(CheckoutBuilder::new().safe().overwrite_ignored(false)))?;
        head.set_target(ours.id(), "signoff: merge done stages").map(|_| Ok(()))
    }
}

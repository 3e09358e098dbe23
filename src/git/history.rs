//! Questions about commits and branches.

use std::path::Path;

use git2::{Error, Oid, Sort};
use jiff::Timestamp;

use super::{Head, Repo};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub id: Oid,
    pub parent: Option<Oid>,
    pub subject: String,
    pub time: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// As people write it: `main` or `origin/main`.
    pub label: String,
    /// The local name: `main`.
    pub name: String,
    pub tip: Oid,
}

impl Repo {
    pub fn resolve(&self, revision: &str) -> Result<Oid, Error> {
        Ok(self.inner.revparse_single(revision)?.peel_to_commit()?.id())
    }

    pub fn commit(&self, id: Oid) -> Result<Commit, Error> {
        let commit = self.inner.find_commit(id)?;
        Ok(Commit {
            id,
            parent: commit.parent_id(0).ok(),
            subject: String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default()).into_owned(),
            time: Timestamp::from_second(commit.time().seconds()).unwrap_or_default(),
        })
    }

    pub fn merge_base(&self, one: Oid, other: Oid) -> Option<Oid> {
        if one == other { Some(one) } else { self.inner.merge_base(one, other).ok() }
    }

    /// Where HEAD forks from `other`. In a merge, as it will once that is committed, so that what comes in is not this change's.
    pub fn fork_from(&self, other: Oid, head: &Head) -> Option<Oid> {
        match head.merging {
            Some(merging) => self.inner.merge_base_many(&[other, head.commit?, merging]).ok(),
            None => self.merge_base(other, head.commit?),
        }
    }

    pub fn local_branch(&self, name: &str) -> Option<Branch> {
        let tip = self.inner.refname_to_id(&format!("refs/heads/{name}")).ok()?;
        Some(Branch { label: name.to_owned(), name: name.to_owned(), tip })
    }

    /// The copy of a branch on the remote that it follows, else on `origin`.
    pub fn remote_branch(&self, name: &str) -> Option<Branch> {
        let remote = self.setting(&format!("branch.{name}.remote")).unwrap_or_else(|| "origin".to_owned());
        let tip = self.inner.refname_to_id(&format!("refs/remotes/{remote}/{name}")).ok()?;
        Some(Branch { label: format!("{remote}/{name}"), name: name.to_owned(), tip })
    }

    /// The remote's copy, where there is one.
    pub fn default_branch(&self) -> Option<Branch> {
        let named_by_remote = self
            .inner
            .find_reference("refs/remotes/origin/HEAD")
            .ok()
            .and_then(|head| Some(head.symbolic_target().ok()??.strip_prefix("refs/remotes/origin/")?.to_owned()));
        let usual = ["main", "master", "trunk", "develop"].map(str::to_owned);
        let mut names = named_by_remote.into_iter().chain(usual).chain(self.setting("init.defaultBranch"));
        names.find_map(|name| self.remote_branch(&name).or_else(|| self.local_branch(&name)))
    }

    /// The commit that brought in the first of `paths` and since which one of them has always been there.
    /// It follows first parents, so it costs the length of that stretch and not of the whole history.
    pub fn introduction_of(&self, paths: &[String], head: Oid) -> Option<Commit> {
        let paths: Vec<_> = paths.iter().map(|path| self.path_from_top(Path::new(path))).collect();
        let has_one = |commit: &git2::Commit| {
            commit.tree().is_ok_and(|tree| paths.iter().any(|path| tree.get_path(path).is_ok()))
        };
        let line = std::iter::successors(self.inner.find_commit(head).ok(), |commit| commit.parent(0).ok());
        self.commit(line.take_while(has_one).last()?.id()).ok()
    }

    /// At most `limit` of the commits after `base` up to `head`, newest first.
    pub fn commits(&self, base: Option<Oid>, head: Oid, limit: usize) -> Result<Vec<Commit>, Error> {
        if base == Some(head) {
            return Ok(Vec::new());
        }
        let mut walk = self.inner.revwalk()?;
        walk.set_sorting(Sort::NONE)?;
        walk.push(head)?;
        base.map_or(Ok(()), |base| walk.hide(base))?;
        walk.take(limit).map(|id| self.commit(id?)).collect()
    }
}

//! What signoff keeps about one project in the person's own state folder, out of reach of `git clean`.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::records::read_versioned;
use super::shared_file::{json_text, unwritable};
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::files;
use crate::git::{Oid, Repo};

/// Linked worktrees of a repository share one.
#[derive(Clone, Debug)]
pub struct Personal {
    pub folder: PathBuf,
}

/// Where work on a branch began.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RememberedBase {
    version: u32,
    /// `None` before the first commit.
    pub commit: Option<String>,
    /// Set by the person, and not merely where the workbench first found the branch.
    pub chosen: bool,
}

impl RememberedBase {
    pub fn new(commit: Option<Oid>, chosen: bool) -> Self {
        Self { version: 1, commit: commit.map(|commit| commit.to_string()), chosen }
    }
}

impl Personal {
    pub fn of(user_state: &Path, repo: &Repo) -> Self {
        let common = repo.common_folder();
        let common = common.canonicalize().unwrap_or_else(|_| common.to_owned());
        let id = Digest::of([common.as_os_str().as_bytes(), repo.prefix()]);
        Self { folder: user_state.join("projects").join(id.short()) }
    }

    /// For what belongs to one worktree alone.
    pub fn worktree_folder(&self, root: &Path) -> PathBuf {
        self.folder.join("worktrees").join(Digest::of([root.as_os_str().as_bytes()]).short())
    }

    pub fn acts_folder(&self) -> PathBuf {
        self.folder.join("acts")
    }

    pub fn base(&self, branch: Option<&str>) -> Result<Option<RememberedBase>, Fault> {
        read_versioned(&self.base_path(branch))
    }

    /// `None` forgets it.
    pub fn set_base(&self, branch: Option<&str>, base: Option<&RememberedBase>) -> Result<(), Fault> {
        let path = self.base_path(branch);
        let written = match base {
            Some(base) => files::replace(&path, json_text(base).as_bytes()),
            None => files::remove(&path),
        };
        written.map_err(|error| unwritable(&path.to_string_lossy(), &error))
    }

    fn base_path(&self, branch: Option<&str>) -> PathBuf {
        self.folder.join("bases").join(format!("{}.json", Digest::of(branch).short()))
    }
}

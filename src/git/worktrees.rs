//! The worktrees that a repository has on its books, as `git worktree list` gives them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use git2::{Error, Oid, Repository};

use super::Repo;
use crate::base::{files, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    pub root: PathBuf,
    /// `None` when detached.
    pub branch: Option<String>,
    pub commit: Option<Oid>,
    pub is_main: bool,
    /// Why it is locked, which may be empty.
    pub lock: Option<String>,
    /// Its folder is missing, or is no longer this worktree.
    pub is_gone: bool,
    /// It is gone as far as git knows, yet something is there.
    pub is_unlinked: bool,
    /// False while `git worktree add` is still writing its files.
    pub is_filled: bool,
    /// Tells it from an earlier worktree in the same place.
    pub made: Option<SystemTime>,
    pub(super) git_folder: PathBuf,
}

/// It belongs to no worktree, so it outlasts each.
pub struct Registry(pub(super) Repository);

impl Repo {
    pub fn registry(&self) -> Result<Registry, Error> {
        Repository::open(if self.inner.is_worktree() { self.common_folder() } else { &self.top }).map(Registry)
    }

    /// The worktree's root, at or above the project's.
    pub fn top(&self) -> &Path {
        &self.top
    }
}

impl Checkout {
    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Its folder points to a repository that is not there, as after the repository was moved.
    pub(super) fn can_be_repaired(&self) -> bool {
        pointed_at(&self.root.join(".git"), "gitdir: ").is_some_and(|target| !target.exists())
    }

    /// When git last wrote its index.
    pub fn last_used(&self) -> Option<SystemTime> {
        self.git_folder.join("index").metadata().and_then(|index| index.modified()).ok()
    }
}

impl Registry {
    /// The same for every worktree of one repository.
    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    /// The main worktree, unless the repository is bare, then the linked ones by path.
    pub fn checkouts(&self) -> Vec<Checkout> {
        let entries = fs::read_dir(self.folder().join("worktrees")).into_iter().flatten().flatten();
        let mut linked: Vec<_> = entries.filter_map(|entry| self.linked(entry.path())).collect();
        linked.sort_by(|one, other| one.root.cmp(&other.root));
        let main = self.0.workdir().filter(|root| root.join(".git").exists());
        main.map(|root| self.main(root, self.folder().to_owned())).into_iter().chain(linked).collect()
    }

    fn main(&self, root: &Path, git_folder: PathBuf) -> Checkout {
        let head = read_line(&git_folder.join("HEAD")).unwrap_or_default();
        let target = head.strip_prefix("ref: ");
        Checkout {
            root: real(root),
            branch: target.and_then(|name| name.strip_prefix("refs/heads/")).map(str::to_owned),
            commit: match target {
                Some(name) => self.0.refname_to_id(name).ok(),
                None => self.0.revparse_single(&head).ok().map(|commit| commit.id()),
            },
            is_main: true,
            lock: None,
            is_gone: false,
            is_unlinked: false,
            is_filled: true,
            made: None,
            git_folder,
        }
    }

    fn linked(&self, git_folder: PathBuf) -> Option<Checkout> {
        let link = pointed_at(&git_folder.join("gitdir"), "")?;
        let points_back = pointed_at(&link, "gitdir: ").is_some_and(|target| real(&target) == real(&git_folder));
        Some(Checkout {
            is_main: false,
            lock: read_line(&git_folder.join("locked")),
            is_gone: !points_back,
            is_unlinked: !points_back && link.parent()?.exists(),
            is_filled: git_folder.join("index").exists(),
            made: link.metadata().and_then(|link| link.modified()).ok(),
            ..self.main(link.parent()?, git_folder)
        })
    }

    pub fn unlock(&self, checkout: &Checkout) -> io::Result<()> {
        files::remove(&checkout.git_folder.join("locked"))
    }

    /// Deletes its folder, if that is still its own, and then git's entry. Its branch stays.
    pub fn remove(&self, checkout: &Checkout) -> io::Result<()> {
        if checkout.is_main {
            return Err(io::Error::other("it is the main worktree"));
        }
        if !checkout.is_gone {
            fs::remove_dir_all(&checkout.root)?;
        }
        fs::remove_dir_all(&checkout.git_folder)
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.components().collect())
}

fn read_line(file: &Path) -> Option<String> {
    Some(text::decode(&files::read(file).ok()?).trim().to_owned())
}

/// The path that a file holds after `lead`, which may be relative to the file.
fn pointed_at(file: &Path, lead: &str) -> Option<PathBuf> {
    let bytes = files::read(file).ok()?;
    Some(file.parent()?.join(OsStr::from_bytes(bytes.strip_prefix(lead.as_bytes())?.trim_ascii_end())))
}

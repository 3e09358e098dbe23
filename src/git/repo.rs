//! An open repository, seen from a project at or below its root.

use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use git2::{AttrCheckFlags, AttrValue, Error, ErrorCode, Odb, Oid, Repository};

use super::listing::{RawPath, Version};
use crate::base::files;

pub struct Repo {
    pub(super) inner: Repository,
    /// The worktree's root.
    pub(super) top: PathBuf,
    /// From there to the project: empty, or ending in `/`.
    pub(super) prefix: Vec<u8>,
    root: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// `None` when detached. During a rebase, the branch being rebased.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<Oid>,
    /// What is being merged in.
    pub merging: Option<Oid>,
}

impl Repo {
    /// The project is the nearest folder, from `start` up to the worktree's root, that `is_project` accepts.
    /// `None` outside a worktree.
    pub fn discover(start: &Path, is_project: impl Fn(&Path) -> bool) -> Result<Option<Self>, Error> {
        let inner = match Repository::open_ext(start, git2::RepositoryOpenFlags::CROSS_FS, [""; 0]) {
            Err(error) if error.code() == ErrorCode::NotFound => return Ok(None),
            found => found?,
        };
        let Some(top) = inner.workdir().and_then(|top| top.canonicalize().ok()) else { return Ok(None) };
        let mut inside = start.ancestors().take_while(|folder| folder.starts_with(&top));
        let root = inside.find(|folder| is_project(folder)).unwrap_or(&top).to_owned();
        let below = root.strip_prefix(&top).unwrap_or(Path::new("")).as_os_str().as_bytes();
        let prefix = if below.is_empty() { Vec::new() } else { [below, b"/"].concat() };
        Ok(Some(Self { inner, top, prefix, root }))
    }

    /// Another handle, for another thread.
    pub fn reopen(&self) -> Result<Self, Error> {
        let inner = Repository::open(&self.top)?;
        Ok(Self { inner, top: self.top.clone(), prefix: self.prefix.clone(), root: self.root.clone() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The project's path inside the worktree, which is the same in every linked one.
    pub fn prefix(&self) -> &[u8] {
        &self.prefix
    }

    /// This worktree's HEAD and index live here.
    pub fn git_folder(&self) -> &Path {
        self.inner.path()
    }

    /// What linked worktrees share lives here.
    pub fn common_folder(&self) -> &Path {
        self.inner.commondir()
    }

    /// The root of every worktree of the repository that is still there, this one's first.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let main = self.common_folder().parent().filter(|_| self.common_folder().ends_with(".git")).map(Path::to_owned);
        let names = self.inner.worktrees().ok();
        let linked = names
            .iter()
            .flat_map(|names| names.iter_bytes())
            .filter_map(|name| self.inner.find_worktree(str::from_utf8(name).ok()?).ok());
        let others = main
            .into_iter()
            .chain(linked.map(|linked| linked.path().to_owned()))
            .filter_map(|root| root.canonicalize().ok());
        std::iter::once(self.top.clone()).chain(others.filter(|root| *root != self.top)).collect()
    }

    pub fn head(&self) -> Head {
        let reference = self.inner.find_reference("HEAD").ok();
        let target = reference.as_ref().and_then(|head| head.symbolic_target_bytes()).map(<[u8]>::to_vec);
        let rebased = || {
            let names = ["rebase-merge/head-name", "rebase-apply/head-name"];
            names.iter().find_map(|name| files::read(&self.git_folder().join(name)).ok())
        };
        let name = target.or_else(rebased).map(|name| String::from_utf8_lossy(&name).into_owned());
        let branch = name.and_then(|name| name.trim().strip_prefix("refs/heads/").map(str::to_owned));
        Head {
            branch,
            commit: self.inner.refname_to_id("HEAD").ok(),
            merging: self.inner.refname_to_id("MERGE_HEAD").ok(),
        }
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.inner.is_path_ignored(self.path_from_top(Path::new(path))).unwrap_or(false)
    }

    pub fn user_name(&self) -> Option<String> {
        self.setting("user.name")
    }

    pub(super) fn setting(&self, name: &str) -> Option<String> {
        self.inner.config().ok()?.get_string(name).ok()
    }

    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        self.inner.config().ok()?.get_bool(name).ok()
    }

    /// Whether git would store this file's CRLF as LF.
    pub(super) fn normalises_line_ends(&self, path: &RawPath) -> bool {
        let attribute = |name| self.attribute(path, name);
        match attribute("text") {
            AttrValue::False => false,
            AttrValue::Unspecified => {
                attribute("eol") != AttrValue::Unspecified
                    || self.flag("core.autocrlf") == Some(true)
                    || self.setting("core.autocrlf").as_deref() == Some("input")
            }
            _ => true,
        }
    }

    pub(super) fn keeps_in_lfs(&self, path: &RawPath) -> bool {
        self.attribute(path, "filter") == AttrValue::String("lfs")
    }

    fn attribute(&self, path: &RawPath, name: &str) -> AttrValue<'_> {
        let path = self.path_from_top(path.as_path());
        AttrValue::from_string(self.inner.get_attr(&path, name, AttrCheckFlags::FILE_THEN_INDEX).ok().flatten())
    }

    pub(super) fn path_from_top(&self, path: &Path) -> PathBuf {
        std::ffi::OsString::from_vec([&self.prefix, path.as_os_str().as_bytes()].concat()).into()
    }

    fn entry_at(&self, commit: Oid, path: &str) -> Option<git2::TreeEntry<'static>> {
        self.inner.find_commit(commit).ok()?.tree().ok()?.get_path(&self.path_from_top(Path::new(path))).ok()
    }

    pub fn has_path(&self, commit: Oid, path: &str) -> bool {
        self.entry_at(commit, path).is_some()
    }

    /// The bytes of a project file as `commit` has it.
    pub fn file_at(&self, commit: Oid, path: &str) -> Option<Vec<u8>> {
        Some(self.inner.find_blob(self.entry_at(commit, path)?.id()).ok()?.content().to_vec())
    }

    pub fn contents(&self) -> Result<Contents<'_>, Error> {
        Ok(Contents { objects: self.inner.odb()?, root: &self.root })
    }
}

/// Reads either side of a change. Unlike a `Repo`, threads may share it.
pub struct Contents<'repo> {
    objects: Odb<'repo>,
    root: &'repo Path,
}

impl Contents<'_> {
    pub fn stored(&self, version: Version) -> io::Result<Vec<u8>> {
        if version.is_submodule() {
            return Ok(submodule_text(version));
        }
        let (size, _) = self.objects.read_header(version.id).map_err(io::Error::other)?;
        files::check_size(size as u64)?;
        Ok(self.objects.read(version.id).map_err(io::Error::other)?.data().to_vec())
    }

    /// A link reads as its target's name, as git has it, and is never followed.
    pub fn on_disk(&self, path: &RawPath, version: Version) -> io::Result<Vec<u8>> {
        let path = self.root.join(path.as_path());
        match version {
            _ if version.is_submodule() => Ok(submodule_text(version)),
            _ if version.is_link() => Ok(path.read_link()?.into_os_string().into_vec()),
            _ => files::read(&path),
        }
    }
}

fn submodule_text(version: Version) -> Vec<u8> {
    format!("Subproject commit {}\n", version.id).into_bytes()
}

//! What the working tree holds at one moment, and how a file differs from the base.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use git2::Oid;

use super::index::Index;

pub(super) const FILE: u32 = 0o100644;
pub(super) const EXECUTABLE: u32 = 0o100755;
pub(super) const LINK: u32 = 0o120000;
pub(super) const SUBMODULE: u32 = 0o160000;
pub(super) const FOLDER: u32 = 0o040000;

/// A project-relative path as git has it: bytes, with `/`. The empty path is the project's root.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RawPath(pub(super) Vec<u8>);

impl RawPath {
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self(path.as_ref().as_os_str().as_bytes().to_vec())
    }

    pub fn as_path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.0)
    }

    pub(super) fn join(&self, name: &[u8]) -> Self {
        Self([&self.as_folder(), name].concat())
    }

    pub(super) fn parent(&self) -> Option<Self> {
        self.as_path().parent().map(Self::new)
    }

    /// What every path inside this one starts with.
    pub(super) fn as_folder(&self) -> Vec<u8> {
        if self.0.is_empty() { Vec::new() } else { [&self.0[..], b"/"].concat() }
    }
}

impl Borrow<[u8]> for RawPath {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub id: Oid,
    pub mode: u32,
}

impl Version {
    /// Whether these bytes are its content.
    pub fn holds(self, bytes: &[u8]) -> bool {
        Oid::hash_object_ext(git2::ObjectType::Blob, bytes, self.id.object_format()) == Ok(self.id)
    }

    /// The same for a file on disk, whose CRLF git may store as LF.
    pub fn is_on_disk_as(self, bytes: &[u8]) -> bool {
        self.holds(bytes) || super::hashes::with_lf(bytes).is_some_and(|stored| self.holds(&stored))
    }

    pub fn is_link(self) -> bool {
        self.mode == LINK
    }

    pub fn is_submodule(self) -> bool {
        self.mode == SUBMODULE
    }

    pub fn is_file(self) -> bool {
        matches!(self.mode, FILE | EXECUTABLE)
    }
}

/// One path of a change. `before` and `after` differ, unless the file was only renamed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileChange {
    pub path: RawPath,
    pub renamed_from: Option<RawPath>,
    pub before: Option<Version>,
    pub after: Option<Version>,
}

impl FileChange {
    /// git's letter for it.
    pub fn letter(&self) -> char {
        match (&self.renamed_from, self.before, self.after) {
            (Some(_), ..) => 'R',
            (_, None, _) => 'A',
            (_, _, None) => 'D',
            _ => 'M',
        }
    }
}

/// Every unignored file: the index, overlaid with where the disk differs from it.
#[derive(Clone)]
pub struct Listing {
    pub(super) index: Arc<Index>,
    pub(super) overlay: BTreeMap<RawPath, Option<Version>>,
}

impl Listing {
    pub fn version(&self, path: &RawPath) -> Option<Version> {
        self.overlay.get(path).copied().unwrap_or_else(|| self.index.version(path))
    }

    pub fn is_tracked(&self, path: &RawPath) -> bool {
        self.index.entry(path).is_some()
    }

    /// What a merge, rebase or stash has left unresolved.
    pub fn conflicts(&self) -> &[RawPath] {
        &self.index.conflicts
    }

    /// In path order.
    pub fn files(&self) -> Vec<(RawPath, Version)> {
        let indexed = self.index.versions().filter(|(path, _)| !self.overlay.contains_key(*path));
        let overlaid = self.overlay.iter().filter_map(|(path, version)| Some((path.clone(), (*version)?)));
        let mut files: Vec<_> =
            indexed.map(|(path, version)| (RawPath(path.to_vec()), version)).chain(overlaid).collect();
        files.sort_by(|one, other| one.0.cmp(&other.0));
        files
    }
}

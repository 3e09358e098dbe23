//! Reading the text behind a change or a finding.

use std::io;
use std::path::Path;

use crate::base::fault::Fault;
use crate::base::{files, text};
use crate::git::{Edit, FileChange, Repo, Version, line_edits};

/// Both sides of a changed text file. A side that does not exist is empty.
#[derive(Clone, Debug, Default)]
pub struct FileDiff {
    pub old: String,
    pub new: String,
    pub edits: Vec<Edit>,
    /// The file was not in the version that was asked for, as in the middle of a save.
    pub is_doubtful: bool,
}

/// Line ends are made alike, since git may store a file with others than the disk has.
pub(super) fn plain_text(bytes: &[u8]) -> Option<String> {
    let text = text::decode_unless_binary(bytes)?;
    Some(if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into_owned() })
}

/// For a thread other than the engine's.
pub struct Reader(Repo);

impl Reader {
    pub(super) fn new(repo: Repo) -> Self {
        Self(repo)
    }

    /// Against the base, or against the `copy` of a reviewed version. `None` for a binary file.
    pub fn diff(&self, change: &FileChange, copy: Option<&Path>) -> Result<Option<FileDiff>, Fault> {
        let read = || {
            let contents = self.0.contents().map_err(io::Error::other)?;
            let old =
                copy.map(files::read).or_else(|| change.before.map(|version| contents.stored(version))).transpose()?;
            let new = change.after.map(|version| contents.on_disk(&change.path, version)).transpose()?;
            let new = new.unwrap_or_default();
            let texts = plain_text(&old.unwrap_or_default()).zip(plain_text(&new));
            let is_doubtful = is_other_than(change.after, &new);
            io::Result::Ok(texts.map(|(old, new)| FileDiff { edits: line_edits(&old, &new), old, new, is_doubtful }))
        };
        read().map_err(|error| Fault::unreadable(change.path.text(), error))
    }

    /// A project file alone, which should be in this version. `None` for a binary file.
    pub fn file(&self, path: &str, version: Option<Version>) -> Result<Option<FileDiff>, Fault> {
        let bytes = self.bytes(path)?;
        Ok(plain_text(&bytes).map(|new| FileDiff {
            new,
            is_doubtful: is_other_than(version, &bytes),
            ..FileDiff::default()
        }))
    }

    pub fn text(&self, path: &str) -> Result<Option<String>, Fault> {
        self.bytes(path).map(|bytes| plain_text(&bytes))
    }

    /// Paths come from other people's files, so one that leads outside the project is refused.
    fn bytes(&self, path: &str) -> Result<Vec<u8>, Fault> {
        let root = self.0.root();
        let read = root.join(path).canonicalize().and_then(|real| match real.starts_with(root) {
            true => files::read(&real),
            false => Err(io::Error::other("it is outside the project")),
        });
        read.map_err(|error| Fault::unreadable(path, error))
    }
}

fn is_other_than(version: Option<Version>, bytes: &[u8]) -> bool {
    version.is_some_and(|version| version.is_file() && !version.is_on_disk_as(bytes))
}

//! The person's review of one feature in one worktree: which files they have read, and their comments.
//!
//! Each mark and comment keeps a copy of the text that it was made on, since git may never store that version.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::features::Slug;
use super::records::read_versioned;
use super::shared_file::{json_text, unwritable};
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::files;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Review {
    version: u32,
    pub marks: BTreeMap<String, Mark>,
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    /// The blob id and mode that were read. `None` for a deletion.
    pub version: Option<String>,
    /// `None` for a binary file.
    pub copy: Option<Digest>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comment {
    /// When it was begun, which also names it.
    pub at: Timestamp,
    pub path: String,
    pub copy: Digest,
    /// In the copy, from 0. Empty for removed code, at the place where that was.
    pub lines: Range<usize>,
    pub quote: String,
    pub text: String,
    pub is_sent: bool,
}

#[derive(Clone, Debug)]
pub struct ReviewStore {
    folder: PathBuf,
}

impl ReviewStore {
    pub fn under(folder: &Path, feature: &Slug) -> Self {
        Self { folder: folder.join("reviews").join(feature.as_str()) }
    }

    pub fn load(&self) -> Result<Review, Fault> {
        Ok(read_versioned(&self.folder.join("review.json"))?.unwrap_or_default())
    }

    pub fn copy_path(&self, copy: &Digest) -> PathBuf {
        self.folder.join("copies").join(copy.short())
    }

    /// `text` is kept as a copy, whose name `edit` gets. Copies that nothing names any more are deleted.
    pub fn update(&self, text: Option<&str>, edit: impl FnOnce(&mut Review, Option<Digest>)) -> Result<(), Fault> {
        let failed = |error: io::Error| unwritable(&self.folder.to_string_lossy(), &error);
        let _lock = self.lock().map_err(failed)?;
        let (mut review, copy) = (self.load()?, text.map(|text| Digest::of([text])));
        if let Some((copy, text)) = copy.as_ref().zip(text) {
            files::create_private(&self.copy_path(copy), text.as_bytes()).map_err(failed)?;
        }
        edit(&mut review, copy);
        review.version = 1;
        files::replace(&self.folder.join("review.json"), json_text(&review).as_bytes()).map_err(failed)?;
        let named = review
            .marks
            .values()
            .filter_map(|mark| mark.copy.as_ref())
            .chain(review.comments.iter().map(|comment| &comment.copy));
        let named: HashSet<_> = named.map(|copy| self.copy_path(copy)).collect();
        let copies = fs::read_dir(self.folder.join("copies")).into_iter().flatten().flatten().map(|entry| entry.path());
        copies.filter(|path| !named.contains(path)).try_for_each(fs::remove_file).map_err(failed)
    }

    fn lock(&self) -> io::Result<File> {
        files::create_private_folder(&self.folder)?;
        let lock = File::create(self.folder.join("write.lock"))?;
        lock.lock().map(|()| lock)
    }
}

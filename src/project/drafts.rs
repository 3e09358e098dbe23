//! Text that the person typed into a dialog and has not sent yet.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::records::read_versioned;
use super::shared_file::{json_text, unwritable};
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::files;

#[derive(Serialize, Deserialize)]
struct Draft {
    version: u32,
    /// One for each field.
    texts: Vec<String>,
}

/// One file for each thing that a draft is about, so that two workbenches do not overwrite each other's.
pub struct Drafts {
    folder: PathBuf,
}

impl Drafts {
    pub fn under(folder: &Path) -> Self {
        Self { folder: folder.join("drafts") }
    }

    pub fn get(&self, subject: &str) -> Result<Option<Vec<String>>, Fault> {
        Ok(read_versioned::<Draft>(&self.path(subject))?.map(|draft| draft.texts))
    }

    /// With no text in it, the draft is deleted.
    pub fn set(&self, subject: &str, texts: Vec<String>) -> Result<(), Fault> {
        let path = self.path(subject);
        let written = match texts.iter().all(String::is_empty) {
            true => files::remove(&path),
            false => files::create_private_folder(&self.folder)
                .and_then(|()| files::replace(&path, json_text(&Draft { version: 1, texts }).as_bytes())),
        };
        written.map_err(|error| unwritable(&path.to_string_lossy(), &error))
    }

    fn path(&self, subject: &str) -> PathBuf {
        self.folder.join(format!("{}.json", Digest::of([subject]).short()))
    }
}

//! Copies of pending decisions, so that one which vanishes from its checkpoint unanswered stays pending.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::decisions::Decision;
use super::features::Slug;
use super::shared_file::{json_text, unwritable};
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::files;

#[derive(Serialize, Deserialize)]
struct Copy {
    version: u32,
    decision: Decision,
}

/// One feature's copies under some folder: the state folder's `local/`, or the person's own for this project.
pub struct Raised {
    folder: PathBuf,
}

impl Raised {
    pub fn under(folder: &Path, feature: &Slug) -> Self {
        Self { folder: folder.join("raised").join(feature.as_str()) }
    }

    pub fn load(&self, faults: &mut Vec<Fault>) -> Vec<Decision> {
        let copies = super::records::read_folder::<Copy>(&self.folder, faults);
        copies.into_iter().map(|copy| copy.decision).collect()
    }

    pub fn keep(&self, decision: &Decision) -> Result<(), Fault> {
        let (path, text) = (self.path(&decision.asked.id), json_text(&Copy { version: 1, decision: decision.clone() }));
        if files::read(&path).is_ok_and(|kept| kept == text.as_bytes()) {
            return Ok(());
        }
        files::replace(&path, text.as_bytes()).map_err(|error| unwritable(&path.to_string_lossy(), &error))
    }

    /// An id is free text, so it is not used as the name.
    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{}.json", Digest::of([id]).short()))
    }
}

//! One kind of a feature's notes in `local/`, which anyone may add to. Each note is a file that never changes.

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::features::FeatureFiles;
use super::records::read_folder;
use super::shared_file::{Writer, json_text};
use crate::base::fault::Fault;

/// The name of its folder.
pub struct Shelf(pub &'static str);

impl Shelf {
    /// Oldest first.
    pub fn load_all<T: DeserializeOwned>(&self, files: FeatureFiles, faults: &mut Vec<Fault>) -> Vec<T> {
        read_folder(&files.layout.root.join(self.folder(files)), faults)
    }

    pub fn store(
        &self,
        files: FeatureFiles,
        writer: &Writer,
        at: Timestamp,
        note: &impl Serialize,
    ) -> Result<(), Fault> {
        writer.write(&format!("{}/{}.json", self.folder(files), at.strftime("%Y%m%dT%H%M%S%.9fZ")), &json_text(note))
    }

    fn folder(&self, files: FeatureFiles) -> String {
        files.layout.state_path(&format!("local/{}/{}", self.0, files.slug))
    }
}

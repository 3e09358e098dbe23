//! Batches of review feedback, kept in the state folder for the agent to read.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::features::FeatureFiles;
use super::records::read_folder;
use super::shared_file::{Writer, json_text};
use crate::base::fault::Fault;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    version: u32,
    pub at: Timestamp,
    pub markdown: String,
}

impl Batch {
    pub fn new(markdown: String) -> Self {
        Self { version: 1, at: Timestamp::now(), markdown }
    }

    /// Oldest first.
    pub fn load_all(files: FeatureFiles, faults: &mut Vec<Fault>) -> Vec<Self> {
        read_folder(&files.layout.root.join(folder(files)), faults)
    }

    pub fn store(&self, files: FeatureFiles, writer: &Writer) -> Result<(), Fault> {
        writer.write(&format!("{}/{}.json", folder(files), self.at.strftime("%Y%m%dT%H%M%S%.6fZ")), &json_text(self))
    }
}

fn folder(files: FeatureFiles) -> String {
    files.layout.state_path(&format!("local/feedback/{}", files.slug))
}

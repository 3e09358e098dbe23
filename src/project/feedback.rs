//! Batches of review feedback, kept in the state folder for the agent to read.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::features::FeatureFiles;
use super::shared_file::Writer;
use super::shelf::Shelf;
use crate::base::fault::Fault;

const SHELF: Shelf = Shelf("feedback");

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
        SHELF.load_all(files, faults)
    }

    pub fn store(&self, files: FeatureFiles, writer: &Writer) -> Result<(), Fault> {
        SHELF.store(files, writer, self.at, self)
    }
}

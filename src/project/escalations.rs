//! Requests to treat a feature as high risk. Anyone may make one, and none is ever withdrawn.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::features::FeatureFiles;
use super::shared_file::Writer;
use super::shelf::Shelf;
use crate::base::fault::Fault;

const SHELF: Shelf = Shelf("escalations");

pub const REASON_LIMIT: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Escalation {
    version: u32,
    pub item: u8,
    pub reason: String,
    pub at: Timestamp,
}

impl Escalation {
    pub fn new(item: u8, reason: &str) -> Result<Self, String> {
        let reason = reason.trim().to_owned();
        match reason.chars().count() {
            _ if !(1..=6).contains(&item) => Err("the item is a number from 1 to 6".to_owned()),
            0 => Err("an escalation needs a reason".to_owned()),
            1..=REASON_LIMIT => Ok(Self { version: 1, item, reason, at: Timestamp::now() }),
            length => Err(format!("the reason has {length} characters; the limit is {REASON_LIMIT}")),
        }
    }

    pub fn load_all(files: FeatureFiles, faults: &mut Vec<Fault>) -> Vec<Self> {
        SHELF.load_all(files, faults)
    }

    pub fn store(&self, files: FeatureFiles, writer: &Writer) -> Result<(), Fault> {
        SHELF.store(files, writer, self.at, self)
    }
}

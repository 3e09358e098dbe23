//! Requests to treat a feature as high risk. Anyone may make one, and none is ever withdrawn.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::features::FeatureFiles;
use super::records::read_folder;
use super::shared_file::{Writer, json_text};
use crate::base::digest::Digest;
use crate::base::fault::Fault;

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
        read_folder(&files.layout.root.join(folder(files)), faults)
    }

    pub fn store(&self, files: FeatureFiles, writer: &Writer) -> Result<(), Fault> {
        let text = json_text(self);
        writer.write(&format!("{}/{}.json", folder(files), Digest::of([&text]).short()), &text)
    }
}

fn folder(files: FeatureFiles) -> String {
    files.layout.state_path(&format!("local/escalations/{}", files.slug))
}

//! What the stop hook remembers of one feature, from one stop to the next.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::project::features::FeatureFiles;
use crate::project::records::read_versioned;
use crate::project::shared_file::{Writer, json_text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Autopilot {
    /// The send-backs and answers that an agent has been given.
    pub delivered: BTreeSet<String>,
    /// Of each agent that is being sent back now, by host and session.
    pub streaks: BTreeMap<String, Streak>,
    pub stuck: Option<Stuck>,
}

/// The blocks in a row of one agent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Streak {
    pub at: Timestamp,
    /// For each block, a digest of what blocked.
    pub rounds: Vec<Digest>,
    /// The keys of what blocked the last time.
    pub blockers: Vec<String>,
    /// Blocks since it last fixed something.
    pub fruitless: usize,
}

/// An agent that was let go with blockers left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stuck {
    pub at: Timestamp,
    pub host: String,
    pub blocks: usize,
    pub blockers: Vec<String>,
    /// Of the change and its blockers.
    pub situation: Digest,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(flatten)]
    memory: Autopilot,
}

impl Autopilot {
    /// It proves nothing, so one that is spoilt closes no gate. At worst an agent is told something twice.
    pub fn recall(files: FeatureFiles) -> Self {
        let file = read_versioned::<File>(&files.layout.root.join(path(files)));
        file.ok().flatten().map(|file| file.memory).unwrap_or_default()
    }

    pub fn store(self, files: FeatureFiles, writer: &Writer) -> Result<(), Fault> {
        writer.write(&path(files), &json_text(&File { version: 1, memory: self }))
    }
}

fn path(files: FeatureFiles) -> String {
    files.layout.state_path(&format!("local/hook/{}.json", files.slug))
}

//! The record of one run of a command.

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// Death by a signal is 128 and its number, as in a shell.
    Exit(i32),
    TimedOut,
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckRun {
    pub command: String,
    pub fingerprint: Digest,
}

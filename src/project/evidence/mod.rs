//! Evidence for the review, executable and audience stages, as it is stored.

use serde::{Deserialize, Serialize};

/// `[evidence]` in `signoff.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct EvidenceSettings {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Evidence {}

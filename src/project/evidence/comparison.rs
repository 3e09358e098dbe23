//! One judge's pairwise judgments of a set of candidates.

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::project::records::Provenance;
use crate::project::terms::Seal;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// The change that was in view.
    pub seal: Seal,
    /// In name order. Votes add up across records with the same names and content.
    pub candidates: Vec<Candidate>,
    pub judge: String,
    pub judgments: Vec<Judgment>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    pub name: String,
    /// Of what the judge was shown. Unknown for imported judgments.
    pub content: Option<Digest>,
    /// It is a worktree whose executable stage had failed.
    pub is_failing: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgment {
    pub criterion: String,
    pub a: String,
    pub b: Option<String>,
    pub preferred: String,
    /// The one preferred when they were shown in the other order.
    pub reversed: Option<String>,
    pub confidence: Share,
    /// As stated. See `Provenance::within`.
    pub provenance: Provenance,
    pub reason: String,
}

/// In thousandths, because a signed record holds no floating-point number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Share(pub u16);

impl Share {
    pub const HALF: Self = Self(500);

    /// `None` outside 0 to 1.
    pub fn of(fraction: f64) -> Option<Self> {
        (0.0..=1.0).contains(&fraction).then(|| Self((fraction * 1000.0).round() as u16))
    }
}

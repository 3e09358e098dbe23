//! Where one stage stands, and what that rests on.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::keyword::keywords;
use crate::project::records::{Entry, Provenance};

keywords! {
    pub enum Status {
        NotRun = "not_run",
        Incomplete = "incomplete",
        /// Stale, cancelled or inconclusive.
        NotVerified = "not_verified",
        Failed = "failed",
        Waived = "waived",
        Passed = "passed",
        Completed = "completed",
    }
}

/// Judgments, by who made them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub human: usize,
    pub agent: usize,
    pub imported: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StageReport {
    pub status: Status,
    pub at: Option<Timestamp>,
    pub provenance: Option<Provenance>,
    pub description: String,
    /// What would satisfy it, while it is lacking.
    pub remedy: Option<String>,
    pub counts: Counts,
    /// The ids of the records that it rests on.
    pub records: Vec<Digest>,
}

impl Status {
    pub fn mark(self) -> char {
        match self {
            Self::NotRun => '○',
            Self::Incomplete | Self::NotVerified => '◐',
            Self::Failed => '✗',
            Self::Waived => '≈',
            Self::Passed | Self::Completed => '✓',
        }
    }

    pub fn can_be_waived(self) -> bool {
        matches!(self, Self::NotRun | Self::Incomplete | Self::NotVerified)
    }
}

impl StageReport {
    pub(super) fn new(status: Status, description: impl Into<String>) -> Self {
        let (at, provenance, remedy, counts, records) = Default::default();
        Self { status, description: description.into(), at, provenance, remedy, counts, records }
    }

    pub(super) fn lacking(status: Status, description: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..Self::new(status, description) }
    }

    /// Its time is the newest judgment's, and its provenance the most trusted one's.
    pub(super) fn add(&mut self, provenance: Provenance, at: Option<Timestamp>) {
        self.counts.count(provenance);
        self.at = self.at.max(at);
        self.provenance = Some(self.provenance.map_or(provenance, |best| best.min(provenance)));
    }

    pub(super) fn resting_on<'a>(mut self, judgments: impl IntoIterator<Item = (Provenance, &'a Arc<Entry>)>) -> Self {
        let mut last: Option<&Arc<Entry>> = None;
        for (provenance, entry) in judgments {
            self.add(provenance, Some(entry.act.at));
            if last.replace(entry).is_none_or(|last| !Arc::ptr_eq(last, entry)) {
                self.records.push(entry.record.id());
            }
        }
        self
    }
}

impl Counts {
    pub(super) fn count(&mut self, provenance: Provenance) {
        *match provenance {
            Provenance::Human => &mut self.human,
            Provenance::Agent => &mut self.agent,
            Provenance::Imported => &mut self.imported,
        } += 1;
    }
}

impl std::ops::Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            human: self.human + other.human,
            agent: self.agent + other.agent,
            imported: self.imported + other.imported,
        }
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} human · {} agent · {} imported", self.human, self.agent, self.imported)
    }
}

//! What verifiers found, and how a project asks for them.

mod settings;

use serde::{Deserialize, Serialize};

pub use self::settings::{Slot, VerifierSettings, host_named};
use super::terms::Seal;
use crate::base::keyword::keywords;

keywords! {
    /// A recheck covers only the blockers of an earlier run. Final verification starts no correction.
    pub enum Purpose { Verify = "verify", Recheck = "recheck", Final = "final" }
}

keywords! {
    /// `Unavailable` is a missing CLI, a model error, or a missing or invalid verdict.
    pub enum Said { Pass = "pass", Fail = "fail", Partial = "partial", Unavailable = "unavailable" }
}

keywords! {
    pub enum Coverage { Met = "met", Unmet = "unmet", NotImplemented = "not implemented", OutOfScope = "out of scope" }
}

keywords! {
    /// Where a defect lies, and so where the work goes next.
    pub enum Route {
        Cause = "error-analysis",
        Direction = "implementation-option-selection",
        Plan = "implementation-planning",
    }
}

keywords! {
    pub enum Agreement { Agreed = "agreed", Disputed = "disputed", SingleSource = "single-source" }
}

/// One verifier's one run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VerifierRun {
    /// Such as `qa`, or a slot's name.
    pub name: String,
    pub host: String,
    pub model: String,
    pub seal: Seal,
    /// `None` is the whole feature.
    pub phase: Option<u32>,
    pub purpose: Purpose,
    pub said: Said,
    /// Why it is unavailable or partial, else empty.
    pub reason: String,
    /// From 0 to 100.
    pub score: Option<u8>,
    pub defects: Vec<Defect>,
    pub requirements: Vec<RequirementSaid>,
    /// The project-relative path of its report.
    pub report: Option<String>,
    /// The project-relative path of the host's stream, if the host was started.
    pub log: Option<String>,
    /// As the stream shows them, whatever the report says.
    pub commands: Vec<Executed>,
    /// Of the blockers that it was given, the ids of those that it tried and could not reproduce, each with its proof.
    pub cleared: Vec<(String, String)>,
    /// Files of the real worktree that changed while it ran with nothing to stop it writing there.
    pub touched: Vec<String>,
}

impl VerifierRun {
    pub fn blockers(&self) -> impl Iterator<Item = &Defect> {
        self.defects.iter().filter(|defect| defect.is_blocker)
    }

    /// A pass becomes `said`. Anything else is no better than that already.
    pub fn withhold_pass(&mut self, said: Said, reason: impl Into<String>) {
        if self.said == Said::Pass || (self.said, said) == (Said::Partial, Said::Unavailable) {
            (self.said, self.reason, self.score) = (said, reason.into(), None);
        }
    }

    /// How a verdict names what it said. An acceptance is of these words.
    pub fn heading(&self) -> String {
        format!("{} on {} says {}", self.name, self.host, self.said)
    }

    /// Such as "pass", "2 blockers" or "unavailable: it gave no verdict".
    pub fn outcome(&self) -> String {
        match self.said {
            Said::Pass => self.said.to_string(),
            Said::Fail => crate::base::text::count(self.blockers().count(), "blocker"),
            Said::Partial | Said::Unavailable => format!("{}: {}", self.said, self.reason),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Executed {
    pub command: String,
    pub exit: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Defect {
    /// Stable through rechecks and rounds.
    pub id: String,
    pub title: String,
    /// Otherwise it is an advisory.
    pub is_blocker: bool,
    /// The command and what it showed.
    pub evidence: String,
    pub route: Route,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequirementSaid {
    pub id: String,
    pub coverage: Coverage,
    pub evidence: String,
}

/// Several verifiers' independent runs, with their findings pooled and converged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Panel {
    /// Each slot's first-round run.
    pub runs: Vec<VerifierRun>,
    pub rounds: u8,
    pub findings: Vec<Pooled>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pooled {
    pub defect: Defect,
    pub agreement: Agreement,
    pub positions: Vec<Position>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub verifier: String,
    pub agrees: bool,
    pub reason: String,
}

//! What verifiers found, and how a project asks for them.

use serde::{Deserialize, Serialize};

use super::terms::Seal;
use crate::base::keyword::keywords;

/// `[verifiers]` in `signoff.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct VerifierSettings {}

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
    pub said: Said,
    /// Why it is unavailable, else empty.
    pub reason: String,
    /// From 0 to 100.
    pub score: Option<u8>,
    pub defects: Vec<Defect>,
    pub requirements: Vec<RequirementSaid>,
    /// The project-relative path of its report.
    pub report: Option<String>,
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

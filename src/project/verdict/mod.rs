//! What a final verification found, as it is signed and stored.

mod imported;
mod report;

use serde::{Deserialize, Serialize};

pub use self::imported::stated_token;
use super::records::Provenance;
use super::terms::Seal;
use super::verifiers::{Coverage, Panel, Route};
use crate::base::digest::Digest;
use crate::base::keyword::keywords;

keywords! {
    pub enum Token { Accepted = "accepted", Conditional = "conditional-accept", Blocked = "blocked" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub token: Token,
    pub seal: Seal,
    pub target: Target,
    pub blockers: Vec<Point>,
    pub conditions: Vec<Point>,
    pub risks: Vec<Risk>,
    pub not_checked: Vec<String>,
    /// Empty when the requirements are absent.
    pub coverage: Vec<Covered>,
    pub commands: Vec<Logged>,
    pub surface: Vec<Addition>,
    pub panel: Panel,
    pub stages: Vec<StageLine>,
    /// The stages' aggregate and confidence.
    pub evidence: String,
    /// The ids of the records that it rests on.
    pub relied_on: Vec<Digest>,
}

/// What was verified. It is fixed before anything runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// `None` is the whole task.
    pub phase: Option<u32>,
    /// The folder's name alone, since the record is committed.
    pub worktree: String,
    pub branch: Option<String>,
    pub base_ref: String,
    pub base: Option<String>,
    pub head: String,
    /// Newest first.
    pub commits: Vec<String>,
    pub diff: String,
    pub tier: String,
    /// The implementation report, else the plan.
    pub source_report: Option<String>,
}

/// A blocker or a condition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub title: String,
    pub evidence: String,
    /// `None` where proof is missing and nothing is known to be wrong.
    pub route: Option<Route>,
    /// The verifiers disagree, so a person may rule on it.
    pub is_disputed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Risk {
    pub what: String,
    pub escalates_if: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Covered {
    pub id: String,
    pub text: String,
    pub coverage: Coverage,
    pub evidence: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Logged {
    pub command: String,
    pub name: String,
    pub exit: Option<i32>,
    /// Such as "passed in 2.5 s, reused".
    pub result: String,
}

keywords! {
    pub enum Surface { Identifier = "identifier", Module = "module", Config = "config entry" }
}

/// One row of the added-surface audit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addition {
    pub name: String,
    pub surface: Surface,
    pub file: String,
    pub line: u32,
    /// The first few, as `path:line`, and those outside tests first.
    pub callers: Vec<String>,
    pub requirements: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StageLine {
    pub stage: String,
    pub status: String,
    pub provenance: Option<Provenance>,
    pub description: String,
}

/// A report that something else wrote. It is shown, and clears nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedVerdict {
    pub token: Token,
    /// Of the change when it was imported.
    pub seal: Seal,
    pub source: String,
    pub text: String,
}

impl Verdict {
    /// What a person signs to accept a condition or to rule on a dispute. It lapses with the seal.
    pub fn subject_of(seal: &Seal, point: &Point) -> Digest {
        Digest::of([
            seal.change.to_string(),
            seal.requirements.to_string(),
            seal.rules.to_string(),
            point.title.clone(),
        ])
    }

    /// The next safe phase: the earliest that any defect goes back to.
    pub fn next(&self) -> String {
        let earliest = self.blockers.iter().filter_map(|point| point.route).min();
        match (self.token, earliest, self.target.phase) {
            (Token::Blocked, Some(route), _) => format!("{route}, then final verification again"),
            (Token::Blocked, None, _) => "supply the missing proof, then final verification again".to_owned(),
            (Token::Conditional, _, None) => "release handoff, once a person has accepted each condition".to_owned(),
            (Token::Accepted, _, None) => "release handoff, by `signoff handoff`".to_owned(),
            (.., Some(phase)) => format!("merging phase {phase}, then final verification of the whole task"),
        }
    }
}

//! Evidence for the review, executable and audience stages, as it is stored and as other tools write it.

mod comparison;
pub mod import;
mod results;

use serde::{Deserialize, Serialize};

pub use comparison::{Candidate, Comparison, Judgment, Share};
pub use results::{Failure, Flow, Results};

use super::records::{Deed, Entry, Provenance};
use super::terms::Seal;
use crate::base::keyword::keywords;

/// `[evidence]` in `signoff.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EvidenceSettings {
    pub audience: Need,
    pub minimum_responses: Minimum,
    /// What `evidence add --run` starts unless it is given another.
    pub qa_command: Option<String>,
}

keywords! {
    #[derive(Default)]
    pub enum Need { #[default] Required = "required", Optional = "optional" }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
pub struct Minimum(pub usize);

impl Default for Minimum {
    fn default() -> Self {
        Self(3)
    }
}

impl TryFrom<i64> for Minimum {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        match number {
            1..=1000 => Ok(Self(number as usize)),
            _ => Err(format!("minimum_responses is {number}, and must be from 1 to 1000")),
        }
    }
}

keywords! {
    pub enum Stage { Review = "review", Executable = "executable", Audience = "audience" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Evidence {
    /// With no seal it is standing: it holds for every change of every feature.
    Waiver {
        stage: Stage,
        reason: String,
        seal: Option<Seal>,
    },
    /// Ends the earlier waivers of a stage.
    Withdrawal {
        stage: Stage,
    },
    Review {
        seal: Seal,
        score: Option<u8>,
        note: String,
    },
    Responses {
        seal: Seal,
        responses: Vec<Response>,
    },
    Results(Results),
    Analysis(Analysis),
    Comparison(Comparison),
}

impl Evidence {
    pub fn of(entry: &Entry) -> Option<&Self> {
        if let Deed::Evidence { evidence } = &entry.act.deed { Some(evidence) } else { None }
    }
}

/// What one member of the audience made of the change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Response {
    /// A later response under the same name replaces it.
    pub respondent: String,
    /// As stated. See `Provenance::within`.
    pub provenance: Provenance,
    /// `None` for a remark that takes no side.
    pub approves: Option<bool>,
    pub text: String,
}

impl Provenance {
    /// What a stated provenance is worth in this record: only a person's signature can vouch for `human`.
    pub fn within(self, entry: &Entry) -> Self {
        if self == Self::Human && !entry.is_human() { Self::Imported } else { self }
    }
}

/// One tool's findings, from SARIF. They replace all that it reported before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Analysis {
    pub tool: String,
    pub alerts: Vec<Alert>,
}

keywords! {
    pub enum Level { Error = "error", Warning = "warning", Note = "note" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alert {
    pub rule: String,
    pub level: Level,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// Of the file as the tool read it. `None` if it had been edited again by the import.
    pub blob: Option<String>,
}

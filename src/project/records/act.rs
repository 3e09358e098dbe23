//! What was done, and the exact thing that it was done to.
//!
//! A signature is over the JSON text, so no deed holds a floating-point number.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::project::checks::CheckRun;
use crate::project::decisions::Status;
use crate::project::evidence::Evidence;
use crate::project::features::Slug;
use crate::project::handoff::Handoff;
use crate::project::harness::GateStatus;
use crate::project::summary::CodeMark;
use crate::project::verdict::{ImportedVerdict, Verdict};
use crate::project::verifiers::VerifierRun;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Act {
    pub feature: Slug,
    pub by: String,
    pub at: Timestamp,
    #[serde(flatten)]
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Deed {
    /// With the status `pending`, it withdraws an earlier answer.
    Decision {
        id: String,
        question: Digest,
        status: Status,
        choice: String,
    },
    Gate {
        id: String,
        request: Digest,
        status: GateStatus,
        reason: Option<String>,
    },
    /// `code` is unknown when the act only confirms an acknowledgement made elsewhere.
    Acknowledgement {
        source_hash: String,
        name: String,
        note: Option<String>,
        code: Option<CodeMark>,
    },
    /// An Inbox item that the person lets stand, such as a tamper finding or a verdict's condition.
    Acceptance {
        subject: Digest,
        title: String,
        reason: String,
    },
    Escalation {
        item: u8,
        reason: String,
    },
    /// Each key appears as often as the baseline then listed it.
    Baseline {
        accepted: Vec<String>,
    },
    /// This exact command may run in this repository. With `despite_deny_list`, even if it is denied.
    Approval {
        command: String,
        despite_deny_list: bool,
    },
    /// A key that the person added to the trusted signers.
    Signer {
        key: String,
    },
    Handoff {
        handoff: Box<Handoff>,
    },
    Verdict {
        verdict: Box<Verdict>,
    },
    ImportedVerdict {
        imported: ImportedVerdict,
    },
    Check {
        check: CheckRun,
    },
    Verification {
        verification: VerifierRun,
    },
    Evidence {
        evidence: Evidence,
    },
}

impl Deed {
    /// Only a person's signature gives these any weight. The others are evidence, which anyone may produce.
    pub fn is_human_act(&self) -> bool {
        !matches!(
            self,
            Self::Verdict { .. }
                | Self::ImportedVerdict { .. }
                | Self::Check { .. }
                | Self::Verification { .. }
                | Self::Evidence { .. }
        )
    }
}

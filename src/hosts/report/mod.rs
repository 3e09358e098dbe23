//! What agents say about their work, read as stated. Judging it is `judge::claims`' job.
//!
//! [`Report`] is a verifier's checks and verdict, [`WriterReport`] a writer's status and results, and an
//! [`Assertion`] a sentence such as "tests pass". Every reply in a transcript is read for all three.

mod labels;
mod plain;
mod sections;
mod table;
pub(crate) mod wording;
mod writer;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::plain::{Assertion, Subject, assertions};
pub use self::writer::{RiskLine, Status, Task, Validation, WriterReport, risk_lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Pass,
    Fail,
    /// Some checks could not run.
    Partial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum CheckResult {
    Pass,
    Fail,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportedCheck {
    pub title: String,
    /// Several commands are joined with a newline.
    pub command: Option<String>,
    pub output: Option<String>,
    /// `None` when skipped, undecided or missing.
    pub result: Option<CheckResult>,
    /// The check's other prose, such as what was expected.
    pub remarks: String,
    /// Where the check starts, from 1.
    pub line: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// `None` never passes.
    pub verdict: Option<Verdict>,
    pub checks: Vec<ReportedCheck>,
}

impl Report {
    pub fn parse(markdown: &str) -> Self {
        sections::read(markdown)
    }

    pub fn is_empty(&self) -> bool {
        self.verdict.is_none() && self.checks.is_empty()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::Partial => "PARTIAL",
        })
    }
}

impl fmt::Display for CheckResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Pass { "PASS" } else { "FAIL" })
    }
}

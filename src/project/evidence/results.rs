//! One run of tests or of a QA flow, in one shape whichever tool ran it.

use serde::{Deserialize, Serialize};

use crate::project::terms::Seal;

pub(super) const JUNIT: &str = "junit";
pub(super) const PLAYWRIGHT: &str = "playwright";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Results {
    pub flow: Flow,
    /// The file or command that it came from.
    pub source: String,
    /// `None` when the code was edited after the run began.
    pub seal: Option<Seal>,
    /// Sorted, as `failed` is by name. No name is in both.
    pub passed: Vec<String>,
    pub failed: Vec<Failure>,
    pub skipped: usize,
    /// Why its passes prove nothing, such as an interrupted run.
    pub doubt: Option<String>,
}

/// With a test's name, what makes two runs the same test. Only QA flows fill more than `runner`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Flow {
    pub runner: String,
    pub base_url: String,
    pub route: String,
    pub goal: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub name: String,
    pub detail: String,
}

impl Results {
    /// Whether that test passed, if it ran.
    pub fn outcome(&self, name: &str) -> Option<bool> {
        match self.failure(name) {
            Some(_) => Some(false),
            None => self.passed.binary_search_by(|passed| passed.as_str().cmp(name)).ok().map(|_| true),
        }
    }

    pub fn failure(&self, name: &str) -> Option<&Failure> {
        self.failed.binary_search_by(|failure| failure.name.as_str().cmp(name)).ok().map(|at| &self.failed[at])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.failed.iter().map(|failure| &failure.name).chain(&self.passed).map(String::as_str)
    }

    /// A suite has many tests and no more to its flow than a runner. A QA flow is one test.
    pub fn is_qa_flow(&self) -> bool {
        ![JUNIT, PLAYWRIGHT].contains(&self.flow.runner.as_str())
    }

    /// Whether two files that are imported together can be parts of one run.
    pub fn is_part_with(&self, other: &Self) -> bool {
        self.flow == other.flow && !self.is_qa_flow()
    }

    pub fn title(&self) -> &str {
        self.names().next().filter(|_| self.is_qa_flow()).unwrap_or(&self.source)
    }

    pub fn is_pass(&self) -> bool {
        self.failed.is_empty() && self.doubt.is_none()
    }

    /// Such as `12 passed, 1 failed`.
    pub fn tally(&self) -> String {
        let parts = [(self.passed.len(), "passed"), (self.failed.len(), "failed"), (self.skipped, "skipped")];
        let parts = parts.iter().filter(|part| part.0 > 0).map(|(number, word)| format!("{number} {word}"));
        parts.reduce(|all, part| format!("{all}, {part}")).unwrap_or_else(|| "no tests".to_owned())
    }
}

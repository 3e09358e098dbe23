//! What the harness last reported of its loop and of each criterion.

use jiff::Timestamp;
use serde::Deserialize;

use crate::base::clock;
use crate::base::fault::{Fault, OrNote};
use crate::project::features::FeatureFiles;
use crate::project::reports::Outcome;

/// Agents edit this file too, so only what is shown is read.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub status: Option<String>,
    pub last_error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CriterionResult {
    pub id: String,
    pub passed: bool,
    pub command: Option<String>,
    /// The output, or the reason given.
    pub detail: String,
    pub at: Option<Timestamp>,
    pub path: String,
}

#[derive(Clone, Debug, Default)]
pub struct Results {
    pub progress: Progress,
    /// From really running the criteria.
    pub checks: Vec<CriterionResult>,
    /// The validator agent's word.
    pub validated: Vec<CriterionResult>,
}

#[derive(Deserialize)]
struct Output {
    #[serde(default, alias = "validation_at", deserialize_with = "clock::lenient")]
    checked_at: Option<Timestamp>,
    #[serde(default, alias = "results")]
    checks: Vec<Row>,
    #[serde(default)]
    static_checks: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    id: String,
    #[serde(alias = "passed")]
    ok: bool,
    command: Option<String>,
    stdout: Option<String>,
    stderr: Option<String>,
    detail: Option<String>,
    reason: Option<String>,
}

impl Results {
    pub fn load(files: FeatureFiles, faults: &mut Vec<Fault>) -> Self {
        let layout = files.layout;
        let progress = layout.read_json(&files.in_plans("progress.json")).or_note(faults).unwrap_or_default();
        let runs = files.in_plans("validator-runs");
        let last_run = layout.list(&runs).or_note(faults).into_iter().rfind(|name| name.ends_with(".json"));
        let validator = Some(files.in_plans("last-validator-output.json")).filter(|path| layout.exists(path));
        let validator = validator.or(last_run.map(|name| format!("{runs}/{name}")));
        let mut read = |path: String| {
            let output: Option<Output> = layout.read_json(&path).or_note(faults);
            output.map(|output| output.into_results(&path)).unwrap_or_default()
        };
        Self {
            progress,
            checks: read(files.in_plans("last-check-output.json")),
            validated: validator.map(read).unwrap_or_default(),
        }
    }

    /// A real run outranks the validator's word.
    pub fn of(&self, id: &str) -> Option<&CriterionResult> {
        self.checks.iter().chain(&self.validated).find(|result| result.id == id)
    }
}

impl Output {
    fn into_results(self, path: &str) -> Vec<CriterionResult> {
        let result = |row: Row| {
            let detail: Vec<_> = [row.stdout, row.stderr, row.detail, row.reason].into_iter().flatten().collect();
            let detail = detail.join("\n").trim().to_owned();
            CriterionResult {
                id: row.id,
                passed: row.ok,
                command: row.command,
                detail,
                at: self.checked_at,
                path: path.to_owned(),
            }
        };
        self.checks.into_iter().chain(self.static_checks).map(result).collect()
    }
}

impl CriterionResult {
    pub fn outcome(&self) -> Outcome {
        Outcome::of_flag(self.passed)
    }
}

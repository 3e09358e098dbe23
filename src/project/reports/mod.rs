//! The reports that a feature's verifiers leave in the state folder, each read into one shape.

mod implementation;
mod json;
mod qa;

use jiff::Timestamp;
use serde::Serialize;

pub use qa::QaRow;

use super::features::FeatureFiles;
use super::verification::Verifier;
use crate::base::fault::{Fault, OrNote};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    /// Not run, not stated or not understood. Never a pass.
    Unknown,
}

impl Outcome {
    /// By the first word, so `PASS_WITH_NOTE` and `✅ **Passed**` pass.
    fn of(text: &str) -> Self {
        match super::markdown::label(&text.replace('_', " ")).split('-').next().unwrap_or_default() {
            "pass" | "passed" | "approved" | "aprovado" => Self::Pass,
            "fail" | "failed" | "fails" | "failing" | "failure" | "rejected" | "blocked" | "reprovado" => Self::Fail,
            _ => Self::Unknown,
        }
    }

    pub fn of_flag(passed: bool) -> Self {
        if passed { Self::Pass } else { Self::Fail }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReportLine {
    pub outcome: Outcome,
    pub title: String,
    pub detail: String,
}

#[derive(Clone, Debug)]
pub struct VerifierReport {
    /// `None` for the implementation check, which no plan slot names.
    pub verifier: Option<Verifier>,
    pub path: String,
    pub outcome: Outcome,
    /// The verdict in the report's own words.
    pub stated: Option<String>,
    pub checks: Vec<ReportLine>,
    /// The whole report, if it is Markdown.
    pub markdown: Option<String>,
    pub written: Option<Timestamp>,
    pub commitment: Commitment,
}

/// Where a report stands in git's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commitment {
    Uncommitted,
    Current,
    /// A later commit changed code.
    BeforeCode,
}

impl VerifierReport {
    fn new(verifier: Option<Verifier>, path: String, stated: Option<String>, checks: Vec<ReportLine>) -> Self {
        let outcome = stated.as_deref().map_or(Outcome::Unknown, Outcome::of);
        Self {
            verifier,
            path,
            outcome,
            stated,
            checks,
            markdown: None,
            written: None,
            commitment: Commitment::Uncommitted,
        }
    }

    pub fn author(&self) -> &'static str {
        self.verifier.map_or("implementation", Verifier::word)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Reports {
    pub all: Vec<VerifierReport>,
    pub qa_rows: Vec<QaRow>,
}

impl Reports {
    pub fn load(files: FeatureFiles, validated: &[super::harness::CriterionResult], faults: &mut Vec<Fault>) -> Self {
        let mut reports = Self::default();
        for (verifier, kind) in [(Verifier::Qa, "qa-report"), (Verifier::Tester, "test-report")] {
            let path = files.document(kind, "md");
            if let Some(text) = files.layout.read_document(&path).or_note(faults) {
                let (report, rows) = qa::read(verifier, path, text);
                reports.all.push(report);
                reports.qa_rows.extend(rows);
            }
        }
        reports.all.extend(json::security(files).or_note(faults));
        reports.all.extend(json::validator(validated));
        reports.all.extend(json::agent_runs(files, faults));
        reports.all.extend(implementation::load(files).or_note(faults));
        for report in &mut reports.all {
            report.written = files.layout.modified(&report.path);
        }
        reports
    }

    /// A verifier's newest report.
    pub fn latest(&self, verifier: Option<Verifier>) -> Option<&VerifierReport> {
        self.all.iter().filter(|report| report.verifier == verifier).max_by_key(|report| report.written)
    }
}

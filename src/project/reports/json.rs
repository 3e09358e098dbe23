//! The verifier reports that are JSON: security findings, the validator's results and dispatched agents' runs.

use serde::Deserialize;
use serde_json::Value;

use super::{Outcome, ReportLine, VerifierReport};
use crate::base::fault::{Fault, OrNote};
use crate::project::features::FeatureFiles;
use crate::project::harness::CriterionResult;
use crate::project::verification::Verifier;

#[derive(Deserialize)]
struct SecurityFindings {
    findings: Vec<SecurityFinding>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SecurityFinding {
    id: Option<String>,
    finding_id: Option<String>,
    title: Option<String>,
    severity: String,
    status: String,
    recommended_gate_status: String,
}

pub(super) fn security(files: FeatureFiles) -> Result<Option<VerifierReport>, Fault> {
    let path = files.document("security-findings", "json");
    let Some(SecurityFindings { findings }) = files.layout.read_json(&path)? else { return Ok(None) };
    let line = |finding: SecurityFinding| {
        let [severity, status, gate] =
            [finding.severity, finding.status, finding.recommended_gate_status].map(|word| word.to_lowercase());
        let outcome = match (status.as_str(), severity.as_str(), gate.as_str()) {
            ("open" | "needs_validation", "high" | "critical", "block") => Outcome::Fail,
            ("fixed" | "false_positive" | "accepted_risk" | "accepted", ..) => Outcome::Pass,
            _ => Outcome::Unknown,
        };
        let title =
            [finding.id.or(finding.finding_id), finding.title].into_iter().flatten().collect::<Vec<_>>().join(" ");
        ReportLine { outcome, title, detail: format!("{severity}, {status}, {gate}") }
    };
    let checks: Vec<_> = findings.into_iter().map(line).collect();
    let count = |outcome| checks.iter().filter(|check| check.outcome == outcome).count();
    let (blocking, open) = (count(Outcome::Fail), count(Outcome::Unknown));
    let stated = format!("{blocking} blocking, {} open", open + blocking);
    let report = VerifierReport::new(Some(Verifier::Pentester), path, Some(stated), checks);
    Ok(Some(VerifierReport { outcome: Outcome::of_flag(blocking == 0), ..report }))
}

pub(super) fn validator(results: &[CriterionResult]) -> Option<VerifierReport> {
    let path = results.first()?.path.clone();
    let line = |result: &CriterionResult| ReportLine {
        outcome: result.outcome(),
        title: result.id.clone(),
        detail: result.detail.clone(),
    };
    let stated = if results.iter().all(|result| result.passed) { "PASS" } else { "FAIL" };
    Some(VerifierReport::new(
        Some(Verifier::Validator),
        path,
        Some(stated.to_owned()),
        results.iter().map(line).collect(),
    ))
}

#[derive(Deserialize)]
struct AgentRun {
    verdict: Option<String>,
    /// Each agent words these its own way.
    #[serde(default)]
    findings: Vec<Value>,
}

pub(super) fn agent_runs(files: FeatureFiles, faults: &mut Vec<Fault>) -> Vec<VerifierReport> {
    let folder = files.layout.context_path(&format!("reports/{}", files.slug));
    let mut reports = Vec::new();
    for run in files.layout.list(&folder).or_note(faults) {
        for verifier in Verifier::ALL {
            let path = format!("{folder}/{run}/{verifier}.json");
            let Some(AgentRun { verdict, findings }) = files.layout.read_json(&path).or_note(faults) else { continue };
            let line = |finding: &Value| {
                let words = ["title", "summary", "message", "description"]
                    .iter()
                    .find_map(|key| finding[key].as_str())
                    .or(finding.as_str());
                ReportLine {
                    outcome: Outcome::Unknown,
                    title: words.map_or_else(|| finding.to_string(), str::to_owned),
                    detail: String::new(),
                }
            };
            reports.push(VerifierReport::new(Some(*verifier), path, verdict, findings.iter().map(line).collect()));
        }
    }
    reports
}

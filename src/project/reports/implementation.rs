//! `verify:implementation` reports: Markdown around a machine-readable block.

use serde::Deserialize;

use super::{Outcome, ReportLine, VerifierReport};
use crate::base::fault::Fault;
use crate::project::features::FeatureFiles;
use crate::project::layout::parse_json;
use crate::project::markdown::{Document, Reading, label};

const SECTIONS: [&str; 7] =
    ["Verdict", "Commands Run", "Findings", "Before And Now", "Residual Risk", "Recommended Route", "Machine Report"];
const VERDICTS: [&str; 6] =
    ["PASS", "NEEDS_DEV_FIX", "NEEDS_SCOPE_DECISION", "NEEDS_QA_RECHECK", "NEEDS_SECURITY_REVIEW", "INCONCLUSIVE"];

#[derive(Deserialize)]
struct Machine {
    policy: Option<String>,
    verdict: String,
    #[serde(default)]
    commands_run: Vec<Command>,
    #[serde(default)]
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Command {
    Named(String),
    Reported { command: String, status: Option<String>, evidence: Option<String> },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Finding {
    id: String,
    status: String,
    severity: String,
    file: Option<String>,
    line: Option<u32>,
    evidence: Option<String>,
}

pub(super) fn load(files: FeatureFiles) -> Result<Option<VerifierReport>, Fault> {
    let runs = files.in_dossier("verification-runs");
    let last_run = files.layout.list(&runs)?.into_iter().rfind(|name| name.ends_with("-report.md"));
    let own = Some(files.in_dossier("verification-report.md")).filter(|path| files.layout.exists(path));
    let Some(path) = own.or(last_run.map(|name| format!("{runs}/{name}"))) else { return Ok(None) };
    files.layout.read_document(&path)?.map(|text| read(path, text)).transpose()
}

fn read(path: String, text: String) -> Result<VerifierReport, Fault> {
    let invalid = |cause: String| Fault::new(&path, cause, "Have the verifier write it again.");
    let document = Document::new(&text, Reading::Literal);
    let section =
        |name: &str| document.section(&[&label(name)]).ok_or_else(|| invalid(format!("has no {name} section")));
    SECTIONS.iter().try_for_each(|name| section(name).map(drop))?;
    let fenced = section("Machine Report")?.iter().skip_while(|line| !line.trim().starts_with("```")).skip(1);
    let block: Vec<_> = fenced.take_while(|line| !line.trim().starts_with("```")).copied().collect();
    let machine: Machine =
        parse_json(&path, &block.join("\n")).map_err(|fault| invalid(format!("its machine report {}", fault.cause)))?;
    let verdict = machine.verdict.to_uppercase();
    let prose = section("Verdict")?.join("\n");
    let named: Vec<_> =
        prose.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| VERDICTS.contains(word)).collect();
    if !VERDICTS.contains(&verdict.as_str()) || !(named.is_empty() || named.contains(&verdict.as_str())) {
        return Err(invalid(format!("its verdict {verdict} is unknown or disagrees with its Verdict section")));
    }
    let is_blocking = |finding: &Finding| {
        finding.severity == "blocking" && !matches!(finding.status.as_str(), "CONFIRMS" | "NOT_APPLICABLE")
    };
    let is_overridden = machine.findings.iter().any(is_blocking) && machine.policy.as_deref() != Some("advisory");
    let outcome = match verdict.as_str() {
        "INCONCLUSIVE" => Outcome::Unknown,
        verdict => Outcome::of_flag(verdict == "PASS" && !is_overridden),
    };
    let checks = machine
        .commands_run
        .into_iter()
        .map(Command::into_line)
        .chain(machine.findings.into_iter().map(Finding::into_line));
    let report = VerifierReport::new(None, path, Some(verdict), checks.collect());
    Ok(VerifierReport { outcome, markdown: Some(text), ..report })
}

impl Command {
    fn into_line(self) -> ReportLine {
        match self {
            Self::Named(title) => ReportLine { outcome: Outcome::Unknown, title, detail: String::new() },
            Self::Reported { command, status, evidence } => ReportLine {
                outcome: Outcome::of(&status.unwrap_or_default()),
                title: command,
                detail: evidence.unwrap_or_default(),
            },
        }
    }
}

impl Finding {
    fn into_line(self) -> ReportLine {
        let outcome = match self.status.as_str() {
            "CONFIRMS" => Outcome::Pass,
            "DOES_NOT_CONFIRM" => Outcome::Fail,
            _ => Outcome::Unknown,
        };
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = self.file.map(|file| format!(" {file}{line}")).unwrap_or_default();
        ReportLine { outcome, title: format!("{}{place}", self.id), detail: self.evidence.unwrap_or_default() }
    }
}

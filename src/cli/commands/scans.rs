//! `signoff drift`

use color_eyre::eyre::Result;
use serde_json::json;

use crate::base::text::count;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, WARNING};
use crate::judge::standing::Standing;
use crate::scan::finding::{Scan, Severity};

#[derive(clap::Args)]
pub struct DriftArguments {
    /// The stage that is completing. All are held to the same checks
    #[arg(long, default_value = "dev", value_parser = ["dev", "qa", "tester", "validator", "shakedown", "pentester"])]
    stage: String,
}

pub fn drift(global: &Global, arguments: &DriftArguments) -> Result<Answer> {
    let (facts, change) = global.open()?.measured()?;
    let (state, spec) = (&facts.state, &facts.state.feature.spec);
    let is_subject = |path: &String| [&spec.prd.path, &spec.plan.path, &spec.briefing.path].contains(&path);
    if let Some(fault) = state.faults.iter().find(|fault| is_subject(&fault.file)) {
        return Err(fault.clone().into());
    }
    let findings: Vec<_> = change.findings.iter().filter(|found| found.finding.scan == Scan::Drift).cloned().collect();
    let is_blocked = findings.iter().any(|found| found.blocking);
    let mut answer = Answer::new(
        is_blocked,
        json!({"feature": state.slug(), "stage": arguments.stage, "applicable": spec.is_applicable, "findings": findings}),
    );
    print_findings(&mut answer, &findings);
    let scope = if spec.is_applicable {
        format!("in {}", state.slug())
    } else {
        format!("in {}, which has no plan to drift from", state.slug())
    };
    print_total(&mut answer, &findings, &scope);
    Ok(answer)
}

pub fn print_findings(answer: &mut Answer, findings: &[Standing]) {
    for found in findings {
        let finding = &found.finding;
        let style = match finding.severity {
            Severity::High => BAD,
            Severity::Med => WARNING,
            Severity::Low => FAINT,
        };
        let place = Some(found.place()).filter(|place| !place.is_empty()).map(|place| place + " ").unwrap_or_default();
        let whose = finding
            .owner
            .map(|stage| format!(", for the {stage} stage"))
            .unwrap_or_else(|| if found.introduced { "" } else { ", older" }.to_owned());
        answer.line(&[
            (style, &format!("{:<5}", finding.severity)),
            (PLAIN, &format!("{place}{}", finding.message)),
            (FAINT, &format!(" [{}{whose}]", finding.category.0)),
        ]);
    }
}

fn print_total(answer: &mut Answer, findings: &[Standing], scope: &str) {
    let blocking = findings.iter().filter(|found| found.blocking).count();
    let (style, mark) = if blocking == 0 { (GOOD, "✓") } else { (BAD, "✗") };
    answer.line(&[
        (style, &format!("{mark} {}, {blocking} blocking", count(findings.len(), "finding"))),
        (FAINT, &format!(" {scope}")),
    ]);
}

//! `signoff rules`, `audit`, `drift` and `tamper`

use color_eyre::eyre::Result;
use serde::Serialize;
use serde_json::json;

use crate::base::fault::Fault;
use crate::base::text::count;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, WARNING};
use crate::cli::sarif;
use crate::engine::{Engine, ScanResult};
use crate::judge::baseline;
use crate::judge::standing::Standing;
use crate::project::verification::Extent;
use crate::scan::finding::{Scan, Severity};
use crate::scan::rules::debt;

#[derive(clap::Args)]
pub struct Arguments {
    /// The whole tree, not only the change
    #[arg(long)]
    all: bool,
    /// MED findings fail too
    #[arg(long)]
    strict: bool,
    /// Print SARIF 2.1.0
    #[arg(long)]
    sarif: bool,
}

#[derive(clap::Args)]
pub struct RulesArguments {
    #[command(flatten)]
    scan: Arguments,
    /// Only the checkers that this document declares
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
}

#[derive(clap::Args)]
pub struct DriftArguments {
    /// The stage that is completing. All are held to the same checks
    #[arg(long, default_value = "dev", value_parser = ["dev", "qa", "tester", "validator", "shakedown", "pentester"])]
    stage: String,
}

/// One scan's live findings, `CONFIG` first.
#[derive(Serialize)]
struct Outcome {
    scope: Extent,
    scope_fallback: Option<&'static str>,
    scanned_files: usize,
    findings: Vec<Standing>,
    #[serde(skip)]
    debt: Vec<Standing>,
    faults: Vec<Fault>,
}

impl Arguments {
    fn lowest_failing(&self) -> Severity {
        if self.strict { Severity::Med } else { Severity::High }
    }

    /// A change with no source file in it is widened, so that it cannot pass unread.
    fn run(&self, engine: &mut Engine, scan: Scan) -> Result<Outcome> {
        let changed = (!self.all)
            .then(|| engine.scan(scan, Extent::Changed))
            .transpose()?
            .filter(|result| result.scanned_files > 0);
        let scope = if changed.is_some() { Extent::Changed } else { Extent::Full };
        let ScanResult { findings, scanned_files, faults } =
            changed.map_or_else(|| engine.scan(scan, scope), Ok)?.block_from(self.lowest_failing());
        let state = engine.state();
        let config = state.setting_faults.iter().chain(state.rules.faults.iter().filter(|_| scan == Scan::Rules));
        let (debt, findings) =
            config.map(|fault| Standing::of_fault(scan, fault)).chain(findings).partition(|found| found.is_debt);
        let scope_fallback = (!self.all && scope == Extent::Full).then_some("changed->full");
        Ok(Outcome { scope, scope_fallback, scanned_files, findings, debt, faults })
    }

    /// `more` holds the command's own JSON keys, and `remarks` its own lines.
    fn answer(&self, outcome: &Outcome, more: impl Serialize, remarks: &[String]) -> Answer {
        let is_blocked = outcome.findings.iter().any(|found| found.blocking);
        if self.sarif {
            return Answer::new(is_blocked, sarif::log(&outcome.findings))
                .only_json()
                .unsure_if(!outcome.faults.is_empty());
        }
        let mut answer = Answer::new(is_blocked, Merged { outcome, more });
        print_findings(&mut answer, &outcome.findings);
        let files = count(outcome.scanned_files, if outcome.scope == Extent::Full { "file" } else { "changed file" });
        let widened =
            if outcome.scope_fallback.is_some() { " (no source file changed, so the whole tree)" } else { "" };
        print_total(&mut answer, &outcome.findings, &format!("in {files}{widened}"));
        remarks.iter().fold(answer.warnings(&outcome.faults), |answer, remark| answer.line(&[(FAINT, remark)]));
        answer.unsure_if(!outcome.faults.is_empty())
    }
}

#[derive(Serialize)]
struct Merged<'a, T> {
    #[serde(flatten)]
    outcome: &'a Outcome,
    #[serde(flatten)]
    more: T,
}

pub fn audit(global: &Global, arguments: &Arguments) -> Result<Answer> {
    Ok(arguments.answer(&arguments.run(&mut global.open()?, Scan::Audit)?, json!({}), &[]))
}

pub fn rules(global: &Global, RulesArguments { scan: arguments, rule }: &RulesArguments) -> Result<Answer> {
    let mut engine = global.open()?;
    let state = engine.state();
    let is_asked = state.rules.key_filter(rule.as_deref())?;
    let mut outcome = arguments.run(&mut engine, Scan::Rules)?;
    for findings in [&mut outcome.findings, &mut outcome.debt] {
        findings.retain(|found| found.finding.key.as_deref().is_none_or(&is_asked));
    }
    let has_failed = outcome.findings.iter().any(|found| found.blocking);
    let divergence = has_failed.then(|| engine.divergence(arguments.lowest_failing())).transpose()?.flatten();
    let enforced: Vec<_> = state.rules.set.enforced().map(|document| &document.name).collect();
    let unenforced: Vec<_> = state.rules.prose_only().map(|document| document.name.as_str()).collect();
    let grown: Vec<_> = outcome.debt.iter().filter(|found| found.has_grown()).collect();
    let voided =
        debt::voided(outcome.findings.iter().chain(&outcome.debt).map(|found| &found.finding), state.rules.accepted());
    let warnings: Vec<_> =
        state.rules.warnings().into_iter().chain(voided.first().map(|_| debt::VOIDED_ADVICE.to_owned())).collect();

    let prose = if unenforced.is_empty() { String::new() } else { format!("; prose only: {}", unenforced.join(", ")) };
    let mut remarks =
        vec![format!("{} enforced, {} accepted as debt{prose}", count(enforced.len(), "document"), outcome.debt.len())];
    remarks.extend(grown.iter().map(|found| {
        format!(
            "Debt has grown: {}{}",
            found.title(),
            found.grew_from.map(|was| format!(", was {was}")).unwrap_or_default()
        )
    }));
    remarks.extend(
        divergence.map(|spread| format!("{} A person can run `signoff baseline`.", baseline::describe(spread))),
    );
    remarks.extend(warnings.clone());
    let more = json!({
        "accepted_debt": outcome.debt.len(), "grown_debt": grown, "divergence": divergence,
        "enforced": enforced, "unenforced": unenforced, "warnings": warnings,
    });
    Ok(arguments.answer(&outcome, more, &remarks))
}

pub fn drift(global: &Global, arguments: &DriftArguments) -> Result<Answer> {
    let (facts, change) = global.open()?.measured()?;
    let (state, spec) = (&facts.state, &facts.state.feature.spec);
    let is_subject = |path: &String| *path == spec.briefing.path || spec.requirement_paths().contains(path);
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
    let scope = if spec.is_applicable || spec.openspec.is_some() {
        format!("in {}", state.slug())
    } else {
        format!("in {}, which has no plan to drift from", state.slug())
    };
    print_total(&mut answer, &findings, &scope);
    Ok(answer)
}

#[derive(clap::Args)]
pub struct TamperArguments {
    /// Print SARIF 2.1.0
    #[arg(long)]
    sarif: bool,
}

pub fn tamper(global: &Global, arguments: &TamperArguments) -> Result<Answer> {
    let (facts, change) = global.open()?.measured()?;
    let all = change.findings.iter().filter(|found| found.finding.scan == Scan::Tamper).cloned();
    let (findings, accepted): (Vec<_>, Vec<_>) = all.partition(|found| found.blocking);
    let keys = json!({"base": facts.state.base, "findings": findings, "accepted": accepted, "faults": facts.faults});
    let mut answer = Answer::new(!findings.is_empty(), if arguments.sarif { sarif::log(&findings) } else { keys })
        .unsure_if(!facts.faults.is_empty());
    print_findings(&mut answer, &findings);
    print_total(
        answer.warnings(&facts.faults),
        &findings,
        &format!("since {}, and {} accepted", facts.state.base, accepted.len()),
    );
    Ok(if arguments.sarif { answer.only_json() } else { answer })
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

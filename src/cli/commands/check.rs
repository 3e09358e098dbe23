//! `signoff check`

use color_eyre::eyre::{Result, eyre};
use serde_json::json;

use crate::base::clock;
use crate::base::text::listed;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, WARNING};
use crate::engine::Person;
use crate::judge::checks::{self, Check, Selection, Status};

#[derive(clap::Args)]
#[group(id = "which", multiple = false)]
pub struct Arguments {
    /// Only these: keys of [commands], or ids of harness criteria
    names: Vec<String>,
    /// The light checks of one phase of the plan
    #[arg(long, value_name = "N")]
    phase: Option<u32>,
    /// Everything but the full smoke
    #[arg(long)]
    light: bool,
    /// The full suite, after parallel units
    #[arg(long)]
    seam: bool,
    /// Run again a command that an agent reported
    #[arg(long, value_name = "COMMAND")]
    spot: Option<String>,
    /// Run nothing; show how each check stands
    #[arg(long)]
    list: bool,
    /// Let exactly this denied command run (a person only)
    #[arg(long, value_name = "COMMAND")]
    approve: Option<String>,
    /// Add to .gitignore the files that changed while a void check ran
    #[arg(long)]
    ignore_written: bool,
}

pub fn run(global: &Global, arguments: Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    let selection = match arguments {
        Arguments { approve: Some(name), .. } => {
            let (person, facts) = (Person::present()?, engine.measured()?.0);
            let named = checks::select(&facts, &Selection::Named(vec![name.clone()]));
            let command = named.map_or(name, |mut checks| checks.remove(0).command);
            return Ok(Answer::done(&engine.approve(person, &[command], true)?));
        }
        Arguments { ignore_written: true, .. } => {
            let checks = checks::declared(&engine.measured()?.0);
            let written: Vec<_> = checks.iter().flat_map(Check::written).cloned().collect();
            return Ok(Answer::done(&engine.ignore_written(&written)?));
        }
        Arguments { list: true, .. } => {
            let checks = checks::select(&engine.measured()?.0, &Selection::Feature).map_err(|why| eyre!(why))?;
            return Ok(answer(&checks));
        }
        Arguments { phase: Some(number), .. } => Selection::Phase(number),
        Arguments { spot: Some(command), .. } => Selection::Spot(command),
        Arguments { light: true, .. } => Selection::Light,
        Arguments { seam: true, .. } => Selection::Seam,
        Arguments { names, .. } if names.is_empty() => Selection::Feature,
        Arguments { names, .. } => Selection::Named(names),
    };
    Ok(answer(&engine.run_checks(&selection, &crate::cli::job::start(global)?)?))
}

fn answer(checks: &[Check]) -> Answer {
    let rows = checks.iter().map(|check| {
        let run = check.run.as_ref().filter(|_| check.status != Status::Rejected);
        let record = run.map(|run| &run.record);
        json!({
            "command": check.command,
            "exit": record.and_then(|record| record.exit()),
            "name": check.declared.name(),
            "status": check.status,
            "rejected": check.denial.as_ref().filter(|_| check.status == Status::Rejected),
            "duration_ms": record.map(|record| record.millis),
            "log": record.map(|record| &record.log),
            "fingerprint": record.map(|record| &record.fingerprint),
            "changed": check.written(),
            "provenance": run.map(|run| run.entry.provenance),
        })
    });
    let is_blocked = checks.iter().any(|check| !check.status.is_passing());
    let mut answer = Answer::new(is_blocked, json!({"checks": rows.collect::<Vec<_>>()}));
    for check in checks {
        let (style, mark) = match check.status {
            Status::Passed | Status::Excused => (GOOD, "✓"),
            Status::Failed | Status::Rejected => (BAD, "✗"),
            _ => (WARNING, "○"),
        };
        let detail = match (check.status, check.run.as_ref().map(|run| &run.record)) {
            (Status::Rejected, _) => check.denial.clone().unwrap_or_default(),
            (Status::Void, Some(run)) => format!("{} changed while it ran", listed(&run.moved)),
            (Status::Excused, Some(run)) => format!("{}, in known environmental failures only", run.outcome()),
            (Status::Passed, Some(run)) => clock::duration(run.millis),
            (_, Some(run)) => format!("{} in {}", run.outcome(), clock::duration(run.millis)),
            (_, None) => String::new(),
        };
        answer.line(&[
            (style, &format!("{mark} {:<9}", check.status)),
            (PLAIN, &check.command),
            (FAINT, &format!("  {detail}")),
        ]);
        let log = check.run.as_ref().and_then(|run| run.record.log.as_ref());
        let advice = match (check.status, log) {
            (Status::Failed, Some(log)) => format!("Its output is in {log}"),
            (Status::Rejected | Status::Void, _) => check.remedy().to_owned(),
            _ => continue,
        };
        answer.line(&[(FAINT, &format!("{:11}{advice}", ""))]);
    }
    answer
}

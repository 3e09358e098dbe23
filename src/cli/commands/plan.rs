//! `signoff plan`

use color_eyre::eyre::Result;
use serde_json::json;

use super::scans;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, FAINT, GOOD, PLAIN, STRONG};
use crate::judge::plan::{self, Ask};
use crate::judge::standing::Standing;
use crate::project::spec::Classification;
use crate::project::verification::{Trigger, Verification};
use crate::scan::finding::Scan;

#[derive(clap::Args)]
pub struct Arguments {
    /// per-phase, end-of-feature or sensitive-surface
    #[arg(long, default_value = "per-phase")]
    trigger: Trigger,
    /// claude, codex or opencode. Another is passed over, as in AIOSON
    #[arg(long)]
    host: Option<String>,
    /// MICRO, SMALL or MEDIUM, instead of the PRD's
    #[arg(long)]
    classification: Option<Classification>,
    /// The change touches a sensitive surface
    #[arg(long)]
    sensitive: bool,
}

pub fn run(global: &Global, arguments: &Arguments) -> Result<Answer> {
    let state = global.open_for_any_feature()?.state();
    let host = arguments.host.as_deref().map(str::parse).transpose();
    let ask = Ask {
        trigger: arguments.trigger,
        host: host.clone().ok().flatten(),
        classification: arguments.classification,
        is_sensitive: arguments.sensitive,
    };
    let (agents, mut warnings) = (plan::verifiers(&state, &ask), plan::warnings(&state, &ask));
    warnings
        .extend(host.err().map(|unknown| format!("The host {unknown}, so this is the plan for {}.", ask.host(&state))));
    let read = [
        Verification::path(&state.layout),
        state.files().document("agent-execution", "json"),
        state.feature.spec.prd.path.clone(),
    ];
    let findings: Vec<_> = state
        .setting_faults
        .iter()
        .chain(&state.faults)
        .filter(|fault| read.contains(&fault.file))
        .map(|fault| Standing::of_fault(Scan::Rules, fault))
        .collect();
    let (host, class) = (ask.host(&state), ask.classification(&state));
    let mut answer = Answer::new(
        !findings.is_empty(),
        json!({"feature": state.slug(), "trigger": ask.trigger, "host": host, "classification": class, "agents": agents, "findings": findings, "warnings": warnings}),
    );
    answer.line(&[(STRONG, state.slug().as_str()), (FAINT, &format!(" · {} · {host} · {class}", ask.trigger))]);
    for planned in &agents {
        let name = format!("{:<11}", planned.agent);
        match planned.run {
            true => answer.line(&[
                (GOOD, "  ▸ "),
                (STRONG, &name),
                (PLAIN, &format!("{} on {} ({}) → {}", planned.model, planned.host, planned.mode, planned.report)),
            ]),
            false => answer.line(&[(FAINT, &format!("  ○ {name}{}", planned.reason))]),
        };
    }
    scans::print_findings(answer.warnings(&warnings), &findings);
    Ok(answer)
}

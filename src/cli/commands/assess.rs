//! `signoff assess` and `escalate`

use color_eyre::eyre::{Result, eyre};
use serde_json::json;

use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, STRONG, WARNING};
use crate::engine::Engine;
use crate::judge::facts::short_id;
use crate::judge::tier::{Assessment, Tier};
use crate::judge::{phases, risk};

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Arguments {
    /// One commit against its parent, instead of the change
    #[arg(long, value_name = "REV", conflicts_with = "base")]
    commit: Option<String>,
    /// Only the files that the plan gives this phase
    #[arg(long, value_name = "N")]
    phase: Option<u32>,
    /// Also each commit since the base
    #[arg(long)]
    commits: bool,
}

#[derive(clap::Args)]
pub struct EscalateArguments {
    /// 1 data, 2 security, 3 contract, 4 concurrency, 5 delivery, 6 untested
    #[arg(long, value_name = "N")]
    item: u8,
    /// At most 500 characters
    #[arg(long, allow_hyphen_values = true)]
    reason: String,
}

pub fn assess(global: &Global, arguments: &Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    let part = match (&arguments.commit, arguments.phase) {
        (Some(revision), _) => engine.assess_commit(revision)?,
        (_, Some(number)) => {
            let all = phases::phases(&engine.measured()?.0);
            let phase = all
                .iter()
                .find(|phase| phase.number == Some(number))
                .ok_or_else(|| eyre!("the plan has no phase {number}"))?;
            engine.assess_files(&phase.files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>())?
        }
        _ => {
            if arguments.commits {
                engine.show_commit_tiers();
            }
            return whole_change(&mut engine);
        }
    };
    let mut answer = Answer::new(false, &part);
    print_items(answer.line(&[(style(part.tier), &part.tier.to_string().to_uppercase())]), &part);
    Ok(answer)
}

pub fn escalate(global: &Global, arguments: &EscalateArguments) -> Result<Answer> {
    let mut engine = global.open()?;
    engine.escalate(arguments.item, &arguments.reason)?;
    whole_change(&mut engine)
}

fn whole_change(engine: &mut Engine) -> Result<Answer> {
    let (facts, change) = engine.read_agents().measured()?;
    let rating = risk::rate(&facts, &change.assessment);
    let commits: Vec<_> = change.commit_tiers.iter().flatten().collect();
    let mut keys = json!(rating);
    keys["items"] = json!(change.assessment.items);
    keys["base"] = json!(facts.state.base);
    // Faulty settings may hold risk paths.
    let faults: Vec<_> = facts.faults.iter().chain(&facts.state.setting_faults).collect();
    keys["faults"] = json!(faults);
    if change.commit_tiers.is_some() {
        keys["commits"] = commits
            .iter()
            .map(|(commit, own)| json!({"commit": commit.id.to_string(), "tier": own.tier, "items": own.items}))
            .collect();
    }
    let mut answer = Answer::new(false, keys);
    answer.line(&[
        (style(rating.tier), &rating.label(&change.assessment)),
        (FAINT, &format!(" · since {}", facts.state.base)),
    ]);
    print_items(&mut answer, &change.assessment);
    for declared in &rating.escalations {
        answer.line(&[
            (BAD, &format!("  {} {:<12}", declared.item.number(), declared.item.name())),
            (PLAIN, &declared.reason),
            (FAINT, &format!(" · declared by {}", declared.source)),
        ]);
    }
    answer.warnings(&rating.mismatches).warnings(&faults).field("Verifies", rating.next);
    for (commit, own) in commits {
        answer.line(&[
            (FAINT, &format!("{} ", short_id(commit.id))),
            (style(own.tier), &format!("{:<8}", own.tier.to_string())),
            (PLAIN, &commit.subject),
        ]);
    }
    Ok(answer)
}

fn print_items(answer: &mut Answer, assessment: &Assessment) {
    for risk in &assessment.items {
        let place = format!("{}:{} ", risk.file, risk.line);
        answer.line(&[
            (BAD, &format!("  {} {:<12}", risk.item.number(), risk.item.name())),
            (STRONG, &place),
            (PLAIN, &risk.reason),
        ]);
        if !risk.code.is_empty() {
            answer.line(&[(FAINT, &format!("{:16}{} {}", "", if risk.removed { '-' } else { '+' }, risk.code))]);
        }
    }
}

fn style(tier: Tier) -> anstyle::Style {
    match tier {
        Tier::Passive => GOOD,
        Tier::Medium => WARNING,
        Tier::High => BAD,
    }
}

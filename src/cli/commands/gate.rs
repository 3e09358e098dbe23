//! `signoff gate`

use color_eyre::eyre::Result;
use serde_json::json;

use crate::base::text::count;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, WARNING};
use crate::judge::gate::{self, Stage};
use crate::judge::{inbox, owner_summary};

#[derive(clap::Args)]
pub struct Arguments {
    /// dev, qa, release or signed
    #[arg(long, default_value = "dev")]
    stage: Stage,
}

pub fn run(global: &Global, Arguments { stage }: &Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    // No transcript can close the other gates, and `dev` is asked each time an agent stops.
    if matches!(stage, Stage::Qa | Stage::Release) {
        engine.read_own_agents();
    }
    let facts = engine.facts();
    let (state, inbox) = (&facts.state, inbox::items(&facts));
    let blockers = match stage {
        Stage::Signed => engine.signed_blockers(&facts, &inbox),
        _ => gate::blockers(&facts, &inbox, *stage),
    };
    let reported = facts.change.as_ref().filter(|_| *stage == Stage::Release);
    let summary = reported.map(|change| owner_summary::status(state, &owner_summary::moved(state, change)));
    let mut answer = Answer::new(
        !blockers.is_empty(),
        json!({"clear": blockers.is_empty(), "stage": stage, "feature": state.slug(), "base": state.base, "blockers": blockers, "summary": summary}),
    );
    let (style, verdict) = match blockers.len() {
        0 => (GOOD, format!("✓ {stage} is clear")),
        number => (BAD, format!("✗ {stage} has {}", count(number, "blocker"))),
    };
    answer.line(&[(style, &verdict), (FAINT, &format!(" · {} since {}", state.slug(), state.base))]).items(&blockers);
    // An agent that only asks `dev` should still hear that it has weakened a test.
    for (at, item) in inbox.iter().filter(|item| item.blocks > Some(*stage)).enumerate() {
        if at == 0 {
            answer.heading("Blocks a later gate");
        }
        answer.line(&[(WARNING, &format!("  ! {:<11}", item.kind)), (PLAIN, &item.title)]);
    }
    if *stage == Stage::Signed && blockers.is_empty() {
        answer.warnings(engine.caution_for_ci(&facts.state).as_slice());
    }
    if let Some(summary) = summary {
        answer.heading("Does not block").field("  summary", &summary);
    }
    Ok(answer)
}

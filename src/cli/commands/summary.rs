//! `signoff summary`

use color_eyre::eyre::Result;
use serde_json::json;

use crate::cli::arguments::Global;
use crate::cli::output::{Answer, GOOD, PLAIN};
use crate::judge::{owner_summary, provenance};

#[derive(clap::Args)]
pub struct Arguments {
    /// Write it if it is missing or stale, or the code has moved
    #[arg(long)]
    write: bool,
}

pub fn run(global: &Global, arguments: &Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    let written = arguments.write.then(|| engine.write_summary()).transpose()?;
    let facts = engine.facts();
    let (state, summary) = (&facts.state, &facts.state.feature.summary);
    let moved = facts.change.as_ref().map(|change| owner_summary::moved(state, change)).unwrap_or_default();
    let faults: Vec<_> = state
        .feature
        .requests
        .unreadable
        .iter()
        .chain(&state.faults)
        .filter(|_| summary.source_hash.is_none())
        .collect();
    let mut answer = Answer::new(
        false,
        json!({
            "feature": state.slug(), "path": summary.path, "state": summary.freshness, "source_hash": summary.source_hash,
            "acknowledged": summary.acknowledged_by().is_some(), "acknowledged_by": summary.acknowledged_by(),
            "provenance": provenance::of_acknowledgement(state), "moved": moved, "faults": faults,
        }),
    );
    if let Some(written) = written {
        answer.line(&[(GOOD, "✓ "), (PLAIN, &written)]);
    }
    answer.field("Summary", &summary.path).field("State", &owner_summary::status(state, &moved));
    answer
        .field("Code moved", &moved.files.join(", "))
        .field("Reworded", &moved.questions.join(", "))
        .warnings(&faults);
    Ok(answer)
}

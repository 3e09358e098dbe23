//! `signoff feedback`

use color_eyre::eyre::Result;
use serde_json::json;

use crate::base::clock;
use crate::base::text::listed;
use crate::cli::arguments::Global;
use crate::cli::output::Answer;
use crate::judge::evidence::edited_after;
use crate::judge::handoff;
use crate::project::feedback::Batch;

#[derive(clap::Args)]
pub struct Arguments {
    /// Every batch of this feature, oldest first, not only the latest since its last sign-off
    #[arg(long)]
    all: bool,
}

pub fn run(global: &Global, arguments: &Arguments) -> Result<Answer> {
    let (facts, mut faults) = (global.open()?.facts(), Vec::new());
    let (state, signed) = (&facts.state, handoff::last_at(&facts.state));
    let all = Batch::load_all(state.files(), &mut faults);
    let latest = all.last().filter(|batch| Some(batch.at) > signed);
    let batches = if arguments.all { &all } else { latest.map(std::slice::from_ref).unwrap_or_default() };
    let edited = latest.zip(facts.change.as_ref()).map(|(batch, change)| edited_after(change, batch.at).collect());
    let edited: Vec<_> = edited.unwrap_or_default();
    let json = json!({"feature": state.slug(), "batches": batches, "edited_since": edited, "faults": faults});
    let mut answer = Answer::new(false, json).unsure_if(!faults.is_empty());
    answer.lines(&batches.iter().map(|batch| batch.markdown.as_str()).collect::<Vec<_>>().join("\n"));
    match latest {
        None if all.is_empty() => answer.lines(&format!("Nothing has been sent back for {}.", state.slug())),
        None => answer.heading("Nothing has been sent back since the last sign-off."),
        Some(batch) if !edited.is_empty() => answer.line(&[]).lines(&format!(
            "Sent {}. Some points may be done, since this was edited afterwards: {}.",
            clock::ago(batch.at, jiff::Timestamp::now()),
            listed(&edited)
        )),
        Some(_) => &mut answer,
    }
    .warnings(&faults);
    Ok(answer)
}

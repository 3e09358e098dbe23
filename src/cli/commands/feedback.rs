//! `signoff feedback`

use color_eyre::eyre::Result;
use serde_json::json;

use crate::cli::arguments::Global;
use crate::cli::output::Answer;
use crate::project::feedback::Batch;

#[derive(clap::Args)]
pub struct Arguments {
    /// Every batch of this feature, oldest first, not only the latest
    #[arg(long)]
    all: bool,
}

pub fn run(global: &Global, arguments: &Arguments) -> Result<Answer> {
    let (state, mut faults) = (global.open()?.state(), Vec::new());
    let all = Batch::load_all(state.files(), &mut faults);
    let batches = &all[if arguments.all { 0 } else { all.len().saturating_sub(1) }..];
    let mut answer = Answer::new(false, json!({"feature": state.slug(), "batches": batches, "faults": faults}))
        .unsure_if(!faults.is_empty());
    let texts: Vec<_> = batches.iter().map(|batch| batch.markdown.as_str()).collect();
    let text =
        if texts.is_empty() { format!("Nothing has been sent back for {}.", state.slug()) } else { texts.join("\n") };
    answer.lines(&text).warnings(&faults);
    Ok(answer)
}

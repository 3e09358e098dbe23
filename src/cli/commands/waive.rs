//! `signoff waive`

use color_eyre::eyre::Result;

use crate::cli::arguments::Global;
use crate::cli::output::Answer;
use crate::engine::Person;
use crate::engine::evidence::Statement;
use crate::project::evidence::Stage;

#[derive(clap::Args)]
pub struct Arguments {
    /// review, executable or audience
    stage: Stage,
    /// Why this change can do without it
    #[arg(long, required_unless_present = "withdraw")]
    reason: Option<String>,
    /// For every feature of a project that has no audience
    #[arg(long)]
    standing: bool,
    /// Take the stage's waiver back
    #[arg(long, conflicts_with_all = ["reason", "standing"])]
    withdraw: bool,
}

pub fn run(global: &Global, Arguments { stage, reason, standing, .. }: Arguments) -> Result<Answer> {
    let statement = match reason {
        Some(reason) => Statement::Waive { stage, reason, is_standing: standing },
        None => Statement::Withdraw(stage),
    };
    let (person, mut engine) = (Person::present()?, global.open()?);
    Ok(Answer::done(&engine.attest(person, None, statement)?))
}

//! `signoff signer`

use color_eyre::eyre::Result;
use serde_json::json;

use crate::cli::arguments::Global;
use crate::cli::output::{Answer, FAINT, GOOD, PLAIN, WARNING};
use crate::engine::Person;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Trust your own key, or someone else's (a person only)
    Add {
        /// The line that `signoff signer key` printed for them; yours if left out
        key: Vec<String>,
    },
    /// Print your public key, for someone else to add
    Key,
}

pub fn run(global: &Global, arguments: Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    match arguments.command {
        Some(Command::Add { key }) => {
            let line = Some(key.join(" ")).filter(|line| !line.is_empty());
            Ok(Answer::done(&engine.add_signer(Person::present()?, line.as_deref())?))
        }
        Some(Command::Key) => {
            let line = engine.own_signer()?.line();
            let mut answer = Answer::new(false, json!({"key": line}));
            answer.lines(&line);
            Ok(answer)
        }
        None => {
            let signers = engine.signers()?;
            let mut answer = Answer::new(false, json!({"signers": signers}));
            for signer in &signers {
                let state =
                    if signer.is_trusted { (GOOD, "✓ trusted  ") } else { (WARNING, "○ not yet at the base  ") };
                let name = format!("{}{} ", signer.name, if signer.is_own { " (you)" } else { "" });
                answer.line(&[state, (PLAIN, &name), (FAINT, &signer.key)]);
            }
            if signers.is_empty() {
                answer.lines(
                    "No signer is listed, so a sign-off counts only on its own machine. Run `signoff signer add`.",
                );
            }
            Ok(answer)
        }
    }
}

//! `signoff completions`

use clap_complete::Shell;
use color_eyre::eyre::Result;

use crate::cli::arguments::{self, Global};
use crate::cli::output::Answer;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn run(_global: &Global, Arguments { shell }: Arguments) -> Result<Answer> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut arguments::command(), "signoff", &mut script);
    Ok(Answer::verbatim("script", String::from_utf8(script)?))
}

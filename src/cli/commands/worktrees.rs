//! `signoff worktrees`

use color_eyre::eyre::{Result, bail};

use crate::cli::arguments::Global;
use crate::cli::output::Answer;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_global: &Global, _arguments: Arguments) -> Result<Answer> {
    bail!("`worktrees` is not built yet")
}

//! `signoff compare`

use color_eyre::eyre::{Result, bail};

use crate::cli::arguments::Global;
use crate::cli::output::Answer;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_global: &Global, _arguments: Arguments) -> Result<Answer> {
    bail!("`compare` is not built yet")
}

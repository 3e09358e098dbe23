//! `signoff` with no command.

use color_eyre::eyre::Result;

use crate::cli::arguments::Global;
use crate::cli::output::Answer;
use crate::engine::Engine;
use crate::tui::{self, theme::Theme};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(global: &Global, _arguments: Arguments) -> Result<Answer> {
    open(global, global.open()?)
}

pub fn open(global: &Global, engine: Engine) -> Result<Answer> {
    let theme = Theme::named(global.theme.as_deref().unwrap_or(Theme::default_name()))?;
    Ok(Answer::exit(tui::run(engine, theme)?))
}

//! `signoff` with no command.

use std::path::PathBuf;

use color_eyre::eyre::Result;

use crate::base::user_folders::UserFolders;
use crate::cli::arguments::Global;
use crate::cli::output::Answer;
use crate::engine::{Engine, Options};
use crate::tui::{self, comforts::Comforts};

#[derive(Default, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    repositories: Repositories,
    /// Draw the workbench with ASCII characters only
    #[arg(long)]
    ascii: bool,
}

#[derive(Default, clap::Args)]
pub struct Repositories {
    /// More repositories to show, each with all its worktrees
    #[arg(long, value_name = "DIR", num_args = 1..)]
    also: Vec<PathBuf>,
}

impl Repositories {
    /// One engine for each repository, `first` first.
    pub fn open(&self, global: &Global, first: Engine) -> Result<Vec<Engine>> {
        let (options, mut engines) = (Options { feature: None, base: None, ..first.options() }, vec![first]);
        let identity = |engine: &Engine| engine.repo().common_folder().canonicalize().ok();
        for folder in &self.also {
            let engine = Engine::open(Options { folder: global.folder.join(folder), ..options.clone() })?;
            if engines.iter().all(|known| identity(known) != identity(&engine)) {
                engines.push(engine);
            }
        }
        Ok(engines)
    }
}

pub fn run(global: &Global, arguments: Arguments) -> Result<Answer> {
    show(global, global.open()?, &arguments)
}

pub fn open(global: &Global, engine: Engine) -> Result<Answer> {
    show(global, engine, &Arguments::default())
}

fn show(global: &Global, engine: Engine, arguments: &Arguments) -> Result<Answer> {
    let mut comforts = Comforts::load(&UserFolders::from_env()?);
    comforts.preferences.ascii |= arguments.ascii;
    if let Some(name) = &global.theme {
        comforts.theme = comforts.themes.named(name)?;
    }
    Ok(Answer::exit(tui::run(arguments.repositories.open(global, engine)?, comforts)?))
}

//! `signoff demo`: the real workbench on a small project, while a scripted agent really writes files and commits.

mod player;
mod transcript;

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc;

use color_eyre::eyre::{Result, WrapErr, ensure};

use self::player::{Player, Until};
use super::arguments::Global;
use super::commands::status;
use super::output::Answer;
use crate::base::user_folders::UserFolders;
use crate::engine::{Engine, Options};
use crate::hosts::Homes;

#[derive(clap::Args)]
pub struct Arguments {
    /// A new or empty folder to keep it in, instead of a temporary one
    #[arg(value_name = "DIR")]
    keep_in: Option<PathBuf>,
}

pub fn run(global: &Global, arguments: &Arguments) -> Result<Answer> {
    let scratch = tempfile::Builder::new().prefix("signoff-demo-").tempdir()?;
    let (folder, user) = match &arguments.keep_in {
        Some(folder) => (global.folder.join(folder), UserFolders::from_env()?),
        None => (scratch.path().join("spokes"), UserFolders::inside(scratch.path())),
    };
    fs::create_dir_all(&folder).wrap_err_with(|| format!("cannot make {}", folder.display()))?;
    ensure!(
        fs::read_dir(&folder)?.next().is_none(),
        "{} is not empty; name a new folder for the demo",
        folder.display()
    );
    let options = Options {
        folder: folder.canonicalize()?,
        feature: None,
        base: None,
        user,
        homes: Homes::under(scratch.path()),
    };
    let mut player = Player::new(options.clone())?;
    if !global.is_interactive() {
        player.play(Until::Asked, None)?;
        return Ok(status::answer(&mut Engine::open(options)?, global.json, false));
    }
    player.play(Until::Opening, None)?;
    let (engine, (is_open, closed)) = (Engine::open(options)?, mpsc::channel::<()>());
    let agent = std::thread::spawn(move || player.play(Until::End, Some(&closed)));
    let answer = super::commands::workbench::open(global, engine);
    drop(is_open);
    agent.join().expect("a panic ends the process")?;
    answer
}

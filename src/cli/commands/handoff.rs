//! `signoff handoff`

use color_eyre::eyre::Result;

use crate::base::text::count;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, PLAIN};
use crate::engine::Person;
use crate::judge::gate::{self, Stage};
use crate::judge::inbox;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(global: &Global, _: Arguments) -> Result<Answer> {
    let (person, mut engine) = (Person::present()?, global.open()?);
    let facts = engine.read_own_agents().facts();
    let blockers = gate::blockers(&facts, &inbox::items(&facts), Stage::Release);
    if !blockers.is_empty() {
        let mut answer = Answer::exit(1);
        answer
            .line(&[(
                BAD,
                &format!("✗ Nothing is signed off, because release has {}", count(blockers.len(), "blocker")),
            )])
            .items(&blockers);
        return Ok(answer);
    }
    let (handed, mut shown) = (engine.propose_handoff()?, Answer::default());
    shown.markdown(&handed.summary).heading(&format!("This and the records behind it go into {}.", handed.folder));
    if !shown.ask("Sign off exactly this change?")? {
        return Ok(Answer::exit(1));
    }
    let mut answer = Answer::done(&engine.hand_off(person, &handed)?);
    answer
        .line(&[(PLAIN, &format!("  For the pull request: {}", handed.summary_path))])
        .warnings(handed.caution.as_slice());
    let cleanups = engine.stage_cleanups()?;
    if cleanups.is_empty() {
        return Ok(answer);
    }
    for cleanup in &cleanups {
        answer.heading(&cleanup.title()).lines(&cleanup.consequences().join("\n"));
    }
    if !answer.ask("Remove these stages' worktrees?")? {
        return Ok(Answer::exit(0));
    }
    Ok(Answer::done(&engine.remove_stage_worktrees(person, &cleanups)?))
}

//! One file for each command, or family of commands.

pub mod acts;
pub mod assess;
pub mod baseline;
pub mod check;
pub mod compare;
pub mod completions;
mod credits;
pub mod decision;
pub mod doctor;
pub mod evidence;
pub mod feedback;
pub mod gate;
pub mod handoff;
pub mod hook;
pub mod init;
pub mod manual;
pub mod plan;
pub mod scans;
pub mod signer;
pub mod status;
pub mod summary;
pub mod transcript;
pub mod verdict;
pub mod verify;
pub mod waive;
pub mod workbench;
pub mod worktrees;

use color_eyre::eyre::Result;

use super::arguments::{Command, Global};
use super::output::Answer;

pub fn run(command: Command, global: &Global) -> Result<Answer> {
    match command {
        Command::Status(arguments) => status::run(global, &arguments),
        Command::Gate(arguments) => gate::run(global, &arguments),
        Command::Decision(command) => decision::run(global, command),
        Command::Confirm => acts::confirm(global),
        Command::Rules(arguments) => scans::rules(global, &arguments),
        Command::Audit(arguments) => scans::audit(global, &arguments),
        Command::Baseline(arguments) => baseline::run(global, &arguments),
        Command::Drift(arguments) => scans::drift(global, &arguments),
        Command::Tamper(arguments) => scans::tamper(global, &arguments),
        Command::Accept(arguments) => acts::accept(global, arguments),
        Command::Assess(arguments) => assess::assess(global, &arguments),
        Command::Escalate(arguments) => assess::escalate(global, &arguments),
        Command::Transcript(arguments) => transcript::transcript(global, &arguments),
        Command::Search(arguments) => transcript::search(global, &arguments),
        Command::Feedback(arguments) => feedback::run(global, &arguments),
        Command::Summary(arguments) => summary::run(global, &arguments),
        Command::Acknowledge(arguments) => acts::acknowledge(global, arguments),
        Command::Plan(arguments) => plan::run(global, &arguments),
        Command::Check(arguments) => check::run(global, arguments),
        Command::Verify(arguments) => verify::run(global, arguments),
        Command::Evidence(arguments) => evidence::run(global, arguments),
        Command::Waive(arguments) => waive::run(global, arguments),
        Command::Compare(arguments) => compare::run(global, arguments),
        Command::Verdict(arguments) => verdict::run(global, arguments),
        Command::Handoff(arguments) => handoff::run(global, arguments),
        Command::Signer(arguments) => signer::run(global, arguments),
        Command::Worktrees(arguments) => worktrees::run(global, arguments),
        Command::Init(arguments) => init::run(global, arguments),
        Command::Hook(arguments) => hook::run(global, arguments),
        Command::Doctor(arguments) => doctor::run(global, arguments),
        Command::Completions(arguments) => completions::run(global, arguments),
        Command::Manual(arguments) => manual::run(global, arguments),
        Command::Credits => Ok(credits::run()),
        Command::Demo(arguments) => super::demo::run(global, &arguments),
        Command::Base(arguments) => acts::base(global, arguments),
    }
}

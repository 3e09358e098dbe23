//! One file for each command, or family of commands.

pub mod acts;
pub mod assess;
pub mod baseline;
mod credits;
pub mod decision;
pub mod feedback;
pub mod gate;
pub mod plan;
pub mod scans;
pub mod status;
pub mod summary;
pub mod transcript;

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
        Command::Credits => Ok(credits::run()),
        Command::Demo(arguments) => super::demo::run(global, &arguments),
        Command::Base(arguments) => acts::base(global, arguments),
    }
}

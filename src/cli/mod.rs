//! The command line: arguments in, one answer out. Exit 0 is clear, 1 is blocked, 2 is "could not tell".

mod arguments;
mod commands;
mod demo;
mod examples;
mod job;
mod output;
mod reference;
mod sarif;
mod waiting;

use std::process::ExitCode;

use clap::FromArgMatches;

use self::arguments::{Arguments, Command};
use self::output::Answer;
pub use self::reference::markdown as reference;
use self::waiting::Waiting;

pub fn main() -> ExitCode {
    color_eyre::install().ok();
    let arguments =
        match arguments::command().try_get_matches().and_then(|matches| Arguments::from_arg_matches(&matches)) {
            Ok(arguments) => arguments,
            Err(usage) => return refuse_usage(&usage),
        };
    let global = &arguments.global;
    let answer = match arguments.command {
        None if global.is_interactive() => commands::workbench::run(global, arguments.workbench),
        None => commands::run(Command::Status(Default::default()), global),
        Some(command) => {
            let _waiting = Waiting::on(&command);
            commands::run(command, global)
        }
    };
    answer.unwrap_or_else(|error| Answer::failure(&command_name(), &format!("{error:#}"))).print(global.json)
}

/// A program that asked for JSON gets it even for a mistake in its arguments.
fn refuse_usage(usage: &clap::Error) -> ExitCode {
    if !usage.use_stderr() || !std::env::args_os().any(|word| word == "--json") {
        usage.exit();
    }
    let text = usage.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    Answer::failure(&command_name(), &crate::base::text::one_line(cause)).print(true)
}

/// Found even when the rest of the arguments are wrong.
fn command_name() -> String {
    let matches = arguments::command().ignore_errors(true).try_get_matches().ok();
    matches.as_ref().and_then(clap::ArgMatches::subcommand_name).unwrap_or("status").to_owned()
}

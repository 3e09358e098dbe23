//! Every command's usage, options and examples, for the man page and the docs.

use clap::{Arg, Command};

use super::arguments;
use super::examples::{self, Example};

pub struct Entry {
    /// Such as `signoff decision add`.
    pub name: String,
    pub about: String,
    pub usage: String,
    /// Each as it is spelled, and what it does.
    pub options: Vec<(String, String)>,
    pub examples: Vec<Example>,
}

/// The top first, with the options that every command takes. A family that does nothing by itself is left out.
pub fn entries() -> Vec<Entry> {
    let (mut top, mut entries) = (arguments::command().disable_help_subcommand(true), Vec::new());
    top.build();
    gather(&top, &[], &mut entries);
    entries
}

fn gather(command: &Command, path: &[&str], entries: &mut Vec<Entry>) {
    let is_own = |argument: &&Arg| {
        !argument.is_hide_set() && argument.get_id() != "help" && (path.is_empty() || !argument.is_global_set())
    };
    let usage = command.clone().render_usage().to_string();
    entries.extend((!command.is_subcommand_required_set()).then(|| Entry {
        name: [&["signoff"], path].concat().join(" "),
        about: command.get_about().map(ToString::to_string).unwrap_or_default(),
        usage: usage.lines().next().unwrap_or_default().trim_start_matches("Usage: ").to_owned(),
        options: command.get_arguments().filter(is_own).map(option).collect(),
        examples: examples::of(command, path),
    }));
    for member in command.get_subcommands().filter(|member| !member.is_hide_set()) {
        gather(member, &[path, &[member.get_name()]].concat(), entries);
    }
}

fn option(argument: &Arg) -> (String, String) {
    let short = argument.get_long().and(argument.get_short()).map(|short| format!("-{short}, ")).unwrap_or_default();
    let takes_value = argument.get_action().takes_values();
    let choices: Vec<_> = argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    let default =
        argument.get_default_values().first().filter(|_| takes_value && !argument.is_hide_default_value_set());
    let parts = [
        argument.get_help().map(ToString::to_string),
        (takes_value && !choices.is_empty()).then(|| format!("One of {}", choices.join(", "))),
        default.map(|value| format!("Default: {}", value.display())),
    ];
    (format!("{short}{argument}"), parts.into_iter().flatten().collect::<Vec<_>>().join(". "))
}

/// The generated part of docs/commands.md.
pub fn markdown() -> String {
    let mut page = String::new();
    for Entry { name, about, options, examples, .. } in entries() {
        page += &format!("\n### {name}\n\n{about}.\n\n");
        if !options.is_empty() {
            page += "| Argument | Meaning |\n|---|---|\n";
            let cell = |text: &str| text.replace('|', "\\|");
            page.extend(options.iter().map(|(spelling, help)| format!("| `{}` | {} |\n", cell(spelling), cell(help))));
            page += "\n";
        }
        let lines: String =
            examples.iter().map(|example| format!("# {}\n{}\n", example.purpose, example.line)).collect();
        page += &format!("```sh\n{lines}```\n");
    }
    page
}

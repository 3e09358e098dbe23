//! `signoff manual`: one man page for all commands, so that one file installs it.

use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use color_eyre::eyre::Result;

use crate::cli::arguments::{self, Global};
use crate::cli::output::Answer;
use crate::cli::reference::{self, Entry};

const EXITS: [(&str, &str); 3] =
    [("0", "Clear."), ("1", "Blocked."), ("2", "Could not tell: bad usage, or the subject is unreadable.")];
const FILES: [(&str, &str); 4] = [
    (".signoff/ or .aioson/", "The project's state folder. Commands to check are declared in config/signoff.toml."),
    ("~/.config/signoff/", "Your keys, themes and alerts."),
    ("~/.local/state/signoff/", "Your signing key and your acts. Not safe to delete."),
    ("~/.cache/signoff/", "The search index and other caches. Safe to delete."),
];

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_global: &Global, _arguments: Arguments) -> Result<Answer> {
    let (man, mut head, mut body) = (Man::new(arguments::command()), Vec::new(), Roff::new());
    man.render_title(&mut head)?;
    man.render_name_section(&mut head)?;
    let entries = reference::entries();
    let (top, commands) = entries.split_first().expect("the top is always there");
    body.control("SH", ["SYNOPSIS"]).text([bold(&top.usage)]).control("SH", ["DESCRIPTION"]);
    for paragraph in arguments::command().get_long_about().map(ToString::to_string).unwrap_or_default().split("\n\n") {
        body.control("PP", []).text([roman(paragraph)]);
    }
    details(body.control("SH", ["OPTIONS"]), top);
    body.control("SH", ["COMMANDS"]);
    for entry in commands {
        body.control("SS", [entry.name.as_str()]).text([roman(format!("{}.", entry.about))]);
        details(body.control("PP", []).text([roman(&entry.usage)]), entry);
    }
    terms(body.control("SH", ["EXIT STATUS"]), EXITS);
    terms(body.control("SH", ["FILES"]), FILES);
    Ok(Answer::verbatim("manual", String::from_utf8(head)? + &body.to_roff()))
}

fn details(page: &mut Roff, entry: &Entry) {
    terms(page, entry.options.iter().map(|(spelling, help)| (spelling.as_str(), help.as_str())));
    page.control("PP", []).control("EX", []);
    for example in &entry.examples {
        page.text([roman(format!("# {}", example.purpose))]).text([bold(&example.line)]);
    }
    page.control("EE", []);
}

fn terms<'a>(page: &mut Roff, terms: impl IntoIterator<Item = (&'a str, &'a str)>) {
    for (term, meaning) in terms {
        page.control("TP", []).text([bold(term)]).text([roman(meaning)]);
    }
}

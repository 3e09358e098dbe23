//! The parts of a contract that are not the language's own names: flags, routes, stored fields and settings.

use std::sync::LazyLock;

use super::exports::Export;
use super::phrases::{Phrases, tokens};
use super::role::has;
use super::sheet::Sheet;
use super::signals::DECLARATIONS;
use super::signature::Signature;
use crate::source::words::all_words;

static DECLARATION: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(DECLARATIONS.map(|(_, phrases)| phrases)));

/// The system sets these, so no user of the project relies on its reading them.
const COMMON_VARIABLES: &str = "HOME PATH USER SHELL TERM PWD TMPDIR USERPROFILE APPDATA NODE_ENV CI DEBUG";
/// How many lines a flag's declaration may run.
const REACH: usize = 5;

pub fn on_line(sheet: &Sheet, line: usize) -> Vec<Export> {
    let names = by_string(sheet, line).into_iter().chain(by_attribute(sheet, line));
    let names = names.chain(by_variant(sheet, line)).chain(in_usage(sheet, line).map(|flag| format!("flag {flag}")));
    let names = names.chain(variables(sheet, line).map(|name| format!("setting {name}")));
    let names = names.filter(|name| name.strip_prefix("setting ").is_none_or(|name| !has(COMMON_VARIABLES, name)));
    let is_required =
        ["required=True", "required = true", "requiredOption("].iter().any(|word| sheet.code(line).contains(word));
    let signature = |name: &str| name.starts_with("flag ").then(|| Signature::of_flag(is_required));
    names.map(|name| Export { signature: signature(&name), name, line }).chain(default_of_flag(sheet, line)).collect()
}

/// The texts on a line that may be the name of a flag, field or setting.
pub fn mentions<'a>(sheet: &'a Sheet, line: usize) -> impl Iterator<Item = &'a str> {
    strings(sheet, line).chain(variables(sheet, line)).chain(in_usage(sheet, line))
}

fn variables<'a>(sheet: &'a Sheet, line: usize) -> impl Iterator<Item = &'a str> {
    sheet.code(line).split("process.env.").skip(1).filter_map(|rest| Some(all_words(rest).next()?.1))
}

/// The long flag that a line of help text explains.
fn in_usage<'a>(sheet: &'a Sheet, line: usize) -> Option<&'a str> {
    let text = Some(sheet.bare(line).trim()).filter(|text| text.starts_with('-'))?;
    let (flags, _) = text.split_once("  ")?;
    sheet.literal_at(line, sheet.indent(line))?;
    let is_long = |word: &&str| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
    flags.split([' ', ',', '=']).find(is_long)
}

fn strings<'a>(sheet: &'a Sheet, line: usize) -> impl Iterator<Item = &'a str> {
    sheet.bare(line).split(['"', '\'', '`']).skip(1).step_by(2)
}

fn by_string(sheet: &Sheet, line: usize) -> Vec<String> {
    let Some(first) = strings(sheet, line).next() else { return Vec::new() };
    // A formatter may put the string on the line after the call.
    let is_continued = line > 0 && sheet.code(line - 1).trim_end().ends_with('(');
    let mut calls = [Some(line), is_continued.then(|| line - 1)].into_iter().flatten();
    let list = calls.find_map(|line| DECLARATION.find(&tokens(sheet.code(line))).map(|hit| hit.list).min());
    let is_compared =
        || ["==", "=>", "case ", "includes(", "contains("].iter().any(|test| sheet.code(line).contains(test));
    let kind = match list {
        Some(list) => DECLARATIONS[list].0,
        None if first.len() > 2
            && first.starts_with("--")
            && first.as_bytes()[2].is_ascii_alphabetic()
            && is_compared() =>
        {
            "flag"
        }
        None => return Vec::new(),
    };
    let names: Vec<_> = match kind {
        "flag" if first.starts_with('-') => {
            let flags = strings(sheet, line).take_while(|text| text.starts_with('-'));
            flags.flat_map(|text| text.split([' ', ',', '=', '|'])).filter(|word| word.starts_with('-')).collect()
        }
        "route" if !first.contains('/') => Vec::new(),
        _ => first.split(' ').take(1).collect(),
    };
    names.into_iter().map(|name| format!("{kind} {name}")).collect()
}

/// A Go field's tag, or a Rust field that clap or serde names after itself.
fn by_attribute(sheet: &Sheet, line: usize) -> Option<String> {
    let tag = ["`json:\"", "`yaml:\"", "`toml:\""].iter().find_map(|tag| sheet.bare(line).split_once(tag));
    if let Some((_, tag)) = tag {
        return tag.split([',', '"']).next().filter(|name| *name != "-").map(|name| format!("field {name}"));
    }
    let (name, _) = sheet.code(line).trim().trim_start_matches("pub ").split_once(": ")?;
    if name.contains([' ', '(', '"']) {
        return None;
    }
    let above = |line: usize| line.checked_sub(1).map_or("", |above| sheet.code(above).trim());
    if ["#[arg(", "#[clap("].iter().any(|start| above(line).starts_with(start)) && !above(line).contains("long =") {
        return Some(format!("flag --{}", name.replace('_', "-")));
    }
    let owner = sheet.parent(line)?;
    let is_stored = derives(sheet, owner, "Deserialize") || sheet.code(owner).contains("(BaseSettings)");
    let is_renamed = above(line).contains("rename") || above(line).contains("skip");
    (is_stored && !is_renamed).then(|| format!("field {name}"))
}

/// A Rust variant that clap or serde names after itself.
fn by_variant(sheet: &Sheet, line: usize) -> Option<String> {
    let code = Some(sheet.code(line).trim_start()).filter(|code| code.starts_with(char::is_uppercase))?;
    let owner = sheet.parent(line).filter(|&owner| sheet.code(owner).contains("enum "))?;
    let kinds = [("Subcommand", "command"), ("ValueEnum", "value"), ("Deserialize", "value")];
    let (_, kind) = kinds.into_iter().find(|(name, _)| derives(sheet, owner, name))?;
    Some(format!("{kind} {}", all_words(code).next()?.1))
}

fn derives(sheet: &Sheet, line: usize, name: &str) -> bool {
    let above = (0..line).rev().take(REACH).map(|above| sheet.code(above).trim());
    above.take_while(|code| code.starts_with("#[")).any(|code| code.contains(name))
}

fn default_of_flag(sheet: &Sheet, line: usize) -> Option<Export> {
    let is_default = |word: &str| matches!(word, "default" | "Default" | "default_value" | "default_value_t");
    let (at, word) = all_words(sheet.code(line)).find(|(_, word)| is_default(word))?;
    let value = sheet
        .bare(line)
        .get(at + word.len()..)?
        .trim_start()
        .strip_prefix(['=', '(', ':'])?
        .split([',', ')'])
        .next()?;
    let flag = match sheet.code(line).trim_start().starts_with("#[") {
        true => by_attribute(sheet, line + 1)?,
        false => (0..=line).rev().take(REACH).find_map(|line| by_string(sheet, line).pop())?,
    };
    flag.starts_with("flag ").then(|| Export {
        name: format!("default of {flag}"),
        signature: Some(Signature::of_value(value)),
        line,
    })
}

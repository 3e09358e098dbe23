//! The parts of a contract that are not the language's own names: flags, routes, stored fields and settings.

use std::sync::LazyLock;

use super::exports::Export;
use super::phrases::{Phrases, tokens};
use super::sheet::Sheet;
use super::signals::DECLARATIONS;
use super::signature::Signature;
use crate::source::words::all_words;

static DECLARATION: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(DECLARATIONS.map(|(_, phrases)| phrases)));

/// How many lines a flag's declaration may run.
const REACH: usize = 5;

pub fn on_line(sheet: &Sheet, line: usize) -> Vec<Export> {
    let names = by_string(sheet, line).into_iter().chain(by_attribute(sheet, line));
    names.map(|name| Export { name, signature: None, line }).chain(default_of_flag(sheet, line)).collect()
}

pub fn strings<'a>(sheet: &'a Sheet, line: usize) -> impl Iterator<Item = &'a str> {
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
    const FIELDS: usize = 60;
    let is_opener = |&earlier: &usize| !sheet.raw(earlier).is_empty() && sheet.indent(earlier) < sheet.indent(line);
    let opener = (0..line).rev().take(FIELDS).find(is_opener)?;
    let mut attributes = (0..=opener).rev().take(REACH).map(above).take_while(|code| code.starts_with("#["));
    let is_renamed = above(line).contains("rename") || above(line).contains("skip");
    (attributes.any(|code| code.contains("Deserialize")) && !is_renamed).then(|| format!("field {name}"))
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

//! `source-code-language`: a folder, file or declared name in Portuguese or Spanish.

use std::borrow::Cow;
use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Violation, lexicon};
use crate::base::paths::file_name;
use crate::base::text::fold;
use crate::scan::finding::Severity;
use crate::source::{Outline, folders};

/// What gives a name away, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sign {
    Word,
    Connective,
    Ending,
    Accent,
}

/// Each sign and token is reported once per file, paths first.
pub fn check<'a>(path: &'a str, outline: &Outline) -> Vec<Violation<'a>> {
    let mut seen = HashSet::new();
    let mut violations = Vec::new();
    let mut report = |sign, word: &str, token: &str, line, subject: String, folder| {
        if seen.insert((sign, token.to_owned())) {
            let (severity, message) = match sign {
                Sign::Word => (Severity::High, format!("{subject} is not English ({word})")),
                Sign::Connective | Sign::Ending => (Severity::Med, format!("{subject} looks Portuguese ({word})")),
                Sign::Accent => (Severity::Med, format!("{subject} has an accented letter")),
            };
            violations.push(Violation { severity, folder, ..Violation::new(line, token, message) });
        }
    };
    for (name, folder) in folders(path).map(|name| (name, Some(name))).chain([(stem(path), None)]) {
        if let Some((sign, word)) = sign(name) {
            let kind = if folder.is_some() { "folder" } else { "file name" };
            report(sign, &word, &word, 1, format!("{kind} `{name}`"), folder);
        }
    }
    for name in outline.names() {
        if let Some((sign, word)) = sign(name.text) {
            report(sign, &word, name.text, outline.line_of(name.offset), format!("`{}`", name.text), None);
        }
    }
    violations
}

fn stem(path: &str) -> &str {
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    [".test", ".spec", ".stories", ".d"].iter().find_map(|infix| stem.strip_suffix(infix)).unwrap_or(stem)
}

/// The strongest sign, with the leftmost word that shows it.
fn sign(name: &str) -> Option<(Sign, String)> {
    if name.len() < 4 && name.is_ascii() {
        return None;
    }
    let words = words(name);
    let first =
        |sign, test: fn(&str) -> bool| words.iter().find(|word| test(word)).map(|word| (sign, word.to_string()));
    let joined = || words.windows(3).find(|three| lexicon::joins(&three[0], &three[1], &three[2]));
    first(Sign::Word, lexicon::is_foreign)
        .or_else(|| joined().map(|three| (Sign::Connective, three[1].to_string())))
        .or_else(|| first(Sign::Ending, lexicon::has_foreign_ending))
        .or_else(|| has_accent(name).then(|| (Sign::Accent, fold(name))))
}

/// Split at changes of case, at punctuation and from letter to digit, then folded.
fn words(name: &str) -> Vec<Cow<'_, str>> {
    let mut words = Vec::new();
    let mut push = |range| match &name[range] {
        "" => {}
        word if word.bytes().all(|byte| byte.is_ascii_lowercase()) => words.push(Cow::Borrowed(word)),
        word => words.push(Cow::Owned(fold(word))),
    };
    let (mut start, mut before) = (0, ' ');
    for (at, c) in name.char_indices().filter(|(_, c)| c.is_ascii() || !is_combining_mark(*c)) {
        let end = at + c.len_utf8();
        if !c.is_alphanumeric() {
            push(start..at);
            start = end;
        } else if c.is_numeric() != before.is_numeric()
            || c.is_uppercase() && (before.is_lowercase() || name[end..].starts_with(char::is_lowercase))
        {
            push(start..at);
            start = at;
        }
        before = c;
    }
    push(start..name.len());
    words
}

/// On a Latin letter. Greek in a formula is no sign of either language.
fn has_accent(name: &str) -> bool {
    !name.is_ascii()
        && name.nfd().zip(name.nfd().skip(1)).any(|(c, next)| c.is_ascii_alphabetic() && is_combining_mark(next))
}

//! Holds the changed lines of code and settings against the table of signals.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::mask::holds_secret;
use super::phrases::{Hit, Phrases, Token, tokens};
use super::sheet::{Changed, Sheet};
use super::signals::{Fires, SHELLS, SIGNALS, Scope, Signal, TOPICS};
use super::{Item, Sighting, Weight};

static TABLE: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(SIGNALS.iter().map(|signal| signal.phrases)));
static TOPIC: LazyLock<Phrases> = LazyLock::new(|| Phrases::new([TOPICS]));
static SHELL: LazyLock<Phrases> = LazyLock::new(|| Phrases::new([SHELLS]));

pub fn sightings(path: &str, sides: [&Sheet; 2], edits: &[Vec<Changed>]) -> Vec<Sighting> {
    let is_topical = TOPIC.are_in(path);
    let mut found = Vec::new();
    for edit in edits {
        let hits: Vec<_> = edit.iter().map(|changed| hits(changed.sheet(sides), changed.line)).collect();
        let mut balance: HashMap<&str, isize> = HashMap::new();
        for (changed, hits) in edit.iter().zip(&hits) {
            hits.iter().for_each(|hit| *balance.entry(hit.phrase).or_default() += changed.sign());
        }
        for (changed, hits) in edit.iter().zip(&hits) {
            let sheet = changed.sheet(sides);
            let function = sheet.function_name(changed.line);
            let fires = |hit: &&Hit| match SIGNALS[hit.list].fires {
                Fires::Added => !changed.removed,
                Fires::Touched | Fires::Subject => true,
                Fires::Counted => balance[hit.phrase].signum() == changed.sign(),
                Fires::Hint => {
                    is_topical
                        || TOPIC.are_in(function)
                        || hits.iter().any(|other| other.list == hit.list && !share_stem(other.phrase, hit.phrase))
                }
            };
            let mut rows: Vec<_> = hits.iter().filter(fires).map(|hit| hit.list).collect();
            rows.sort_unstable();
            rows.dedup_by_key(|row| SIGNALS[*row].item);
            let mut seen: Vec<_> = rows.into_iter().map(|row| sighted(changed, &SIGNALS[row])).collect();
            if let Some(reason) = danger(sheet, changed) {
                seen.retain(|sighting| sighting.item != Item::Security);
                seen.push(changed.sighting(Item::Security, Weight::Grave, reason));
            }
            if seen.is_empty() {
                seen.extend(subject_of(function).map(|signal| {
                    changed.sighting(signal.item, Weight::Context, &format!("{} in {function}", signal.reason))
                }));
            }
            found.append(&mut seen);
        }
    }
    found
}

fn sighted(changed: &Changed, signal: &Signal) -> Sighting {
    match (changed.removed, signal.reason.strip_prefix("changes ")) {
        (true, Some(what)) if changed.is_deletion && what.starts_with('a') => {
            changed.sighting(signal.item, Weight::Grave, &format!("removes {what}"))
        }
        (true, None) => changed.sighting(signal.item, Weight::Plain, &format!("changes code that {}", signal.reason)),
        _ => changed.sighting(signal.item, signal.weight, signal.reason),
    }
}

fn share_stem(one: &str, other: &str) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

fn subject_of(function: &str) -> Option<&'static Signal> {
    TABLE.find(&tokens(function)).map(|hit| &SIGNALS[hit.list]).find(|signal| signal.fires == Fires::Subject)
}

fn hits(sheet: &Sheet, line: usize) -> Vec<Hit> {
    let bare = sheet.bare(line);
    if is_import(sheet.code(line)) {
        return Vec::new();
    }
    let tokens = tokens(bare);
    let in_scope = |hit: &Hit| {
        let (first, last) = (&tokens[hit.tokens.start], &tokens[hit.tokens.end - 1]);
        let is_code = !sheet.is_quoted(line, first.at);
        match SIGNALS[hit.list].scope {
            Scope::Code => is_code,
            Scope::Keys => is_code || is_key(bare, first, last),
            Scope::Anywhere => true,
            Scope::Statement => is_statement(bare, first, last, !is_code || sheet.has_bare_statements),
        }
    };
    TABLE.find(&tokens).filter(in_scope).collect()
}

fn is_import(code: &str) -> bool {
    let code = code.trim_start();
    ["import ", "use ", "#include", "from ", "package ", "namespace "].iter().any(|start| code.starts_with(start))
        || code.starts_with("using ") && !code.contains(['(', '='])
}

/// The tokens are in a short string without spaces, which is neither a path nor one capitalised word, as a label is.
fn is_key(line: &str, first: &Token, last: &Token) -> bool {
    const LONGEST: usize = 60;
    let is_edge = |byte: &u8| b"\"'` /".contains(byte);
    let before = line.as_bytes()[..first.at].iter().rev().take(LONGEST).position(is_edge);
    let after = line.as_bytes()[last.at..].iter().take(LONGEST).position(is_edge);
    let (Some(before), Some(after)) = (before, after) else { return false };
    let (start, end) = (first.at - before, last.at + after);
    let key = &line[start..end];
    let is_label = key == first.text && key.starts_with(char::is_uppercase) && key.ends_with(char::is_lowercase);
    let is_whole = [start - 1, end].iter().all(|&at| !b" /".contains(&line.as_bytes()[at]));
    is_whole && (!is_label || key == "Authorization")
}

fn is_statement(line: &str, first: &Token, last: &Token, may_be_lower: bool) -> bool {
    let is_spaced = line[first.at + first.text.len()..=last.at].starts_with(char::is_whitespace);
    let opens = || line[..first.at].trim_end().chars().next_back().is_none_or(|c| "\"'`;(&|:@".contains(c));
    is_spaced
        && (!first.text.contains(char::is_lowercase)
            || may_be_lower && first.text.starts_with(char::is_lowercase) && opens())
}

/// Dangers that lie in the shape of an added line rather than in its words.
fn danger(sheet: &Sheet, changed: &Changed) -> Option<&'static str> {
    if changed.removed {
        return None;
    }
    let (bare, code) = (sheet.bare(changed.line), sheet.code(changed.line));
    let is_composed = |text: &str| {
        ["${", "#{", "\" +", "' +", "\"+", "'+", "\" %", "' %", ".format(", "Sprintf(", "format!(", "\" . $", "' . $"]
            .iter()
            .any(|join| text.contains(join))
            || ["f\"", "f'", "$\""].iter().any(|start| text.contains(start)) && text.contains('{')
    };
    if holds_secret(bare) {
        return Some("holds a secret");
    }
    if !is_composed(bare) {
        return None;
    }
    let tokens = tokens(bare);
    let is_call = |hit: Hit| hit.phrase.ends_with('c') || !sheet.is_quoted(changed.line, tokens[hit.tokens.start].at);
    if SHELL.find(&tokens).any(is_call) {
        return Some("builds a shell command from values");
    }
    let is_query = bare.contains("WHERE ") && bare.contains("SELECT ") && !code.contains("sql`");
    (is_query && bare.rsplit_once("WHERE ").is_some_and(|(_, rest)| is_composed(rest) || rest.contains('{')))
        .then_some("builds a query from values")
}

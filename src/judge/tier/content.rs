//! Holds the changed lines of code and settings against the table of signals.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::changed::Changed;
use super::chatter::{is_chatter, is_message, lists_names, only_presents};
use super::phrases::{Hit, Phrases, Token, tokens};
use super::role::has;
use super::sheet::{BUILD_CONSTRAINT, Sheet};
use super::signals::{Fires, HARMLESS, SIGNALS, Scope, Signal, VAGUE};
use super::{Item, Sighting, Weight, danger, remarks};
use crate::base::paths::file_name;

static TABLE: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(SIGNALS.iter().map(|signal| signal.phrases)));
static EXCEPTIONS: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(HARMLESS.map(|(_, phrases)| phrases)));
static TOPICS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(SIGNALS.iter().map(|signal| match signal.fires {
        Fires::Hint(topics) | Fires::Within(topics) => topics,
        _ => "",
    }))
});

/// A longer line is minified: whatever it has, it had before too.
const LONG_LINE: usize = 1000;

pub fn sightings(path: &str, sides: [&Sheet; 2], edits: &[Vec<Changed>]) -> Vec<Sighting> {
    let path_topics = topics(path);
    let guards_access = is_about_access(file_name(path));
    let mut function = Purpose::of("");
    let mut found = Vec::new();
    for edit in edits {
        let hits: Vec<_> = edit.iter().map(|changed| hits(changed.sheet(sides), changed.line)).collect();
        let mut balance: HashMap<&str, isize> = HashMap::new();
        for (changed, hits) in edit.iter().zip(&hits) {
            hits.iter().for_each(|hit| *balance.entry(hit.phrase).or_default() += changed.sign());
        }
        let before = found.len();
        for (changed, hits) in edit.iter().zip(&hits) {
            let sheet = changed.sheet(sides);
            let is_topical = |row| {
                let function = sheet.function_name(changed.line);
                (path_topics.contains(&row) || topics(function).contains(&row)) && !only_presents(function)
            };
            let is_long = sheet.raw(changed.line).len() > LONG_LINE;
            let fires = |hit: &&Hit| {
                let is_counted = balance[hit.phrase].signum() == changed.sign();
                match SIGNALS[hit.list].fires {
                    Fires::Inside => false,
                    Fires::Added if changed.removed => false,
                    Fires::Removed if !changed.removed => false,
                    Fires::Counted => is_counted,
                    Fires::Refusal => !is_long && sheet.refuses(changed.line),
                    Fires::Dropped => is_counted && changed.removed,
                    Fires::Hint(_) | Fires::Within(_) if is_long || is_chatter(sheet, changed.line) => false,
                    // A function that keeps its name keeps the words of its first line, whatever else changes there.
                    Fires::Hint(_) | Fires::Within(_) if !is_counted && sheet.starts_function(changed.line) => false,
                    _ if is_long => is_counted,
                    Fires::Subject => !is_message(sheet, changed.line),
                    Fires::Added | Fires::Removed | Fires::Touched => true,
                    Fires::Within(_) => is_topical(hit.list),
                    Fires::Hint(_) => is_topical(hit.list) || hits.iter().any(|other| supports(other, hit)),
                }
            };
            let mut rows: Vec<_> = hits.iter().filter(fires).map(|hit| hit.list).collect();
            rows.sort_unstable();
            rows.dedup_by_key(|row| SIGNALS[*row].item);
            if sheet.bare(changed.line).starts_with(BUILD_CONSTRAINT) {
                found.push(changed.sighting(Item::Delivery, Weight::Plain, "changes when the file is built"));
            }
            let danger = danger::on_line(sheet, changed);
            found.extend(danger.map(|reason| changed.sighting(Item::Security, Weight::Grave, reason)));
            found.extend(rows.into_iter().map(|row| sighted(changed, &SIGNALS[row])));
            found.extend(changed.remark.map(|(item, reason)| changed.sighting(item, Weight::Plain, reason)));
        }
        if found.len() == before {
            for changed in edit {
                let sheet = changed.sheet(sides);
                let name = sheet.function_name(changed.line);
                if name != function.name {
                    function = Purpose::of(name);
                }
                found.extend(by_context(sheet, changed, &function, guards_access));
            }
        }
    }
    found
}

/// What a function's name says about all of its lines.
struct Purpose<'a> {
    name: &'a str,
    hits: Vec<Hit>,
    is_about_access: bool,
    only_presents: bool,
}

impl<'a> Purpose<'a> {
    fn of(name: &'a str) -> Self {
        let hits = harmful(&tokens(name));
        Self { name, hits, is_about_access: is_about_access(name), only_presents: only_presents(name) }
    }
}

/// The rows whose topics the text names.
fn topics(text: &str) -> Vec<usize> {
    TOPICS.find(&tokens(text)).map(|hit| hit.list).collect()
}

fn is_about_access(name: &str) -> bool {
    topics(name).iter().any(|&row| matches!(SIGNALS[row].fires, Fires::Hint(_)))
}

/// A line that shows nothing itself may steer, or be part of, something that does.
fn by_context(sheet: &Sheet, changed: &Changed, function: &Purpose, guards_access: bool) -> Option<Sighting> {
    if function.only_presents || is_chatter(sheet, changed.line) {
        return None;
    }
    let covers = |row: &&Signal| {
        row.fires == Fires::Subject || row.fires == Fires::Inside && changed.removed && changed.is_in_kept_body
    };
    if let Some(signal) = function.hits.iter().map(|hit| &SIGNALS[hit.list]).find(covers) {
        let reason = format!("{} in {}", signal.reason, function.name);
        return Some(changed.sighting(signal.item, Weight::Context, &reason));
    }
    if sheet.is_condition(changed.line) && (guards_access || function.is_about_access) {
        let reason = "changes a condition in sign-in or access logic";
        return Some(changed.sighting(Item::Security, Weight::Context, reason));
    }
    let mut related = sheet.related(changed.line);
    if changed.is_renested {
        related.extend(sheet.parent(changed.line).into_iter().chain([changed.line]));
    }
    if changed.is_in_kept_body && sheet.steers(changed.line) {
        related.extend(sheet.neighbours(changed.line));
    }
    if let Some(signal) = first_signal(sheet, related) {
        return Some(changed.sighting(signal.item, Weight::Context, &as_alteration(signal.reason)));
    }
    if !changed.is_in_kept_body || !changed.removed {
        return None;
    }
    if let Some(signal) = first_signal(sheet, sheet.readers(changed.line)) {
        let reason = format!("{}, through a value that it uses", as_alteration(signal.reason));
        return Some(changed.sighting(signal.item, Weight::Context, &reason));
    }
    let (item, reason) = remarks::above(sheet, changed.line)?;
    Some(changed.sighting(item, Weight::Context, &as_alteration(reason)))
}

fn first_signal(sheet: &Sheet, lines: impl IntoIterator<Item = usize>) -> Option<&'static Signal> {
    let on_line = |line| {
        let mut signals = hits(sheet, line).into_iter().map(|hit| &SIGNALS[hit.list]);
        signals
            .find(|signal| signal.weight != Weight::Context && (signal.fires != Fires::Refusal || sheet.refuses(line)))
    };
    lines.into_iter().filter(|&line| sheet.raw(line).len() <= LONG_LINE).find_map(on_line)
}

fn as_alteration(reason: &str) -> String {
    if reason.starts_with("changes ") { reason.to_owned() } else { format!("changes code that {reason}") }
}

fn sighted(changed: &Changed, signal: &Signal) -> Sighting {
    let object =
        signal.reason.strip_prefix("changes ").filter(|object| object.starts_with("a ") || object.starts_with("an "));
    match object {
        Some(object) if changed.is_deletion => {
            changed.sighting(signal.item, Weight::Grave, &format!("removes {object}"))
        }
        _ if changed.removed => {
            changed.sighting(signal.item, signal.weight.max(Weight::Plain), &as_alteration(signal.reason))
        }
        _ => changed.sighting(signal.item, signal.weight, signal.reason),
    }
}

/// `token` and `tokens` are one hint.
fn supports(one: &Hit, other: &Hit) -> bool {
    let is_same = one.phrase.starts_with(other.phrase) || other.phrase.starts_with(one.phrase);
    let are_vague = has(VAGUE, one.phrase) && has(VAGUE, other.phrase);
    one.list == other.list && !is_same && !are_vague
}

fn hits(sheet: &Sheet, line: usize) -> Vec<Hit> {
    let bare = sheet.bare(line);
    let tokens = tokens(bare);
    let in_scope = |hit: &Hit| {
        let first = &tokens[hit.tokens.start];
        let literal = sheet.literal_at(line, first.at);
        let is_code = literal.is_none();
        match SIGNALS[hit.list].scope {
            Scope::Code => is_code,
            Scope::Keys => literal.is_none_or(is_key),
            Scope::Anywhere => true,
            Scope::Statement => is_statement(bare, first, !is_code || sheet.has_bare_statements),
            Scope::Capitals => is_statement(bare, first, false),
        }
    };
    let hits: Vec<_> = harmful(&tokens).into_iter().filter(in_scope).collect();
    if hits.is_empty() || lists_names(sheet, line) { Vec::new() } else { hits }
}

/// The hits that no phrase beside them makes harmless.
fn harmful(tokens: &[Token]) -> Vec<Hit> {
    let mut hits: Vec<_> = TABLE.find(tokens).collect();
    if !hits.is_empty() {
        let harmless: HashSet<_> = EXCEPTIONS.find(tokens).map(|hit| HARMLESS[hit.list].0).collect();
        hits.retain(|hit| !harmless.contains(SIGNALS[hit.list].reason));
    }
    hits
}

/// A short string without spaces, which is neither a path nor one capitalised word, as a label is.
fn is_key(literal: &str) -> bool {
    const LONGEST: usize = 80;
    let is_label = || literal.starts_with(char::is_uppercase) && literal.chars().skip(1).all(char::is_lowercase);
    literal.len() <= LONGEST && !literal.contains([' ', '\n', '/']) && (!is_label() || literal == "Authorization")
}

fn is_statement(line: &str, first: &Token, may_be_lower: bool) -> bool {
    let is_spaced = line[first.at + first.text.len()..].starts_with(char::is_whitespace);
    let opens = || line[..first.at].trim_end().chars().next_back().is_none_or(|c| "\"'`;(&|:@".contains(c));
    is_spaced
        && (!first.text.contains(char::is_lowercase)
            || may_be_lower && first.text.starts_with(char::is_lowercase) && opens())
}

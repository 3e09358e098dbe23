//! Dangers that lie in the shape of a line rather than in its words.

use std::sync::LazyLock;

use super::changed::Changed;
use super::mask::holds_secret;
use super::phrases::{Hit, Phrases, tokens};
use super::sheet::Sheet;
use super::signals::{QUERIES, SECRET_NAMES, SHELLS};

static SHELL: LazyLock<Phrases> = LazyLock::new(|| Phrases::new([SHELLS]));
static QUERY: LazyLock<Phrases> = LazyLock::new(|| Phrases::new([QUERIES]));
static SECRET_NAME: LazyLock<Phrases> = LazyLock::new(|| Phrases::new([SECRET_NAMES]));

const JOINS: [&str; 13] =
    ["${", "#{", "\" +", "' +", "\"+", "'+", "\" %", "' %", ".format(", "printf(", "format!(", "\" . $", "' . $"];
const TEMPLATES: [&str; 3] = ["f\"", "f'", "$\""];

pub fn on_line(sheet: &Sheet, changed: &Changed) -> Option<&'static str> {
    let line = sheet.bare(changed.line);
    let has_values = is_composed(line);
    let builds_command = || has_values && calls_shell(sheet, changed.line);
    let builds_query = || has_values && (splices_condition(line) || QUERY.are_in(sheet.code(changed.line)));
    match () {
        _ if changed.removed && builds_query() => Some("changes code that builds a query from values"),
        _ if changed.removed => builds_command().then_some("changes code that builds a shell command from values"),
        _ if holds_secret(line) || assigns_secret(line, sheet.has_bare_values) => Some("holds a secret"),
        _ if builds_command() => Some("builds a shell command from values"),
        _ if builds_query() => Some("builds a query from values"),
        _ => None,
    }
}

/// A secret's name is given a literal that is no word, label, path or placeholder.
fn assigns_secret(line: &str, has_bare_values: bool) -> bool {
    let Some((name, value)) = line.split_once(['=', ':']) else { return false };
    let value = value.trim_start_matches(['=', '>']).trim().trim_end_matches([',', ';']);
    let literal = value.trim_matches(['"', '\'']);
    (has_bare_values || literal.len() < value.len())
        && literal.len() >= 6
        && literal.contains(|c: char| c.is_ascii_digit())
        && literal.contains(char::is_alphabetic)
        && !literal.contains([' ', '$', '{', '<', '(', '[', '\\', '/'])
        && SECRET_NAME.are_in(name)
}

fn is_composed(text: &str) -> bool {
    JOINS.iter().any(|join| text.contains(join))
        || text.contains('{') && TEMPLATES.iter().any(|start| text.contains(start))
}

fn calls_shell(sheet: &Sheet, line: usize) -> bool {
    let tokens = tokens(sheet.bare(line));
    // The shell's own name, as in `sh -c`, stands in a string.
    let is_call = |hit: Hit| {
        let takes_list = tokens.get(hit.tokens.end).is_some_and(|next| next.text == "[");
        hit.phrase.ends_with("- c") || !takes_list && sheet.literal_at(line, tokens[hit.tokens.start].at).is_none()
    };
    SHELL.find(&tokens).any(is_call)
}

/// A template tagged `sql` binds its values.
fn splices_condition(line: &str) -> bool {
    let Some((head, condition)) = line.rsplit_once("WHERE ") else { return false };
    head.contains("SELECT ") && !head.contains("sql`") && (is_composed(condition) || condition.contains('{'))
}

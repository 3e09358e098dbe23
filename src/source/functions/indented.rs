//! Python, Ruby and Elixir: a function is its `def` and the lines indented under it.

use super::Found;
use crate::source::tokens::Tokens;

pub(super) fn read(tokens: &Tokens, keyword: usize) -> Option<Found> {
    // `:def` and `def:` are symbols.
    if tokens.is_attached(keyword + 1) || tokens.before(keyword) == ":" && tokens.is_attached(keyword) {
        return None;
    }
    let first = if tokens.text(keyword + 2) == "." { keyword + 3 } else { keyword + 1 };
    let is_part = |at: usize| tokens.is_attached(at) && !tokens.is_word(at) && !"(;,\"".contains(tokens.text(at));
    let marks = if tokens.is_word(first) {
        usize::from(is_part(first + 1) && matches!(tokens.text(first + 1), "?" | "!" | "="))
    } else {
        (first + 1..first + 3).take_while(|&at| is_part(at)).count()
    };
    // These go on with the function at its own depth. Python's `else:` and `after = 1` do not.
    let is_clause = |at: usize| match tokens.text(at) {
        _ if tokens.indent(at) < tokens.indent(keyword) => false,
        "rescue" => true,
        "ensure" | "else" | "catch" | "after" => tokens.starts_line(at + 1),
        _ => false,
    };
    let ends_block = |&at: &usize| {
        tokens.indent(at) <= tokens.indent(keyword)
            && if tokens.starts_line(at) { !is_clause(at) } else { tokens.text(at) == tokens.text(keyword) }
    };
    let end = tokens.siblings(first).find(ends_block).unwrap_or(tokens.len());
    (end > first + marks).then(|| Found { name: first..=first + marks, last: end - 1 })
}

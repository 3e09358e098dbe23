//! Rust, Go, Kotlin, Swift, PHP and Scala: a keyword opens the function.

use std::ops::RangeInclusive;

use super::{Found, body_after};
use crate::source::Language;
use crate::source::tokens::{LOOKAHEAD, Tokens};

pub(super) fn read(tokens: &Tokens, keyword: usize, language: Language) -> Option<Found> {
    let name = name(tokens, keyword, language)?;
    // Elsewhere a line break ends a declaration that has no body.
    let has_semicolons = matches!(language, Language::Rust | Language::Php);
    let mut angles = 0;
    for at in tokens.siblings(name.end() + 1).take(LOOKAHEAD) {
        match tokens.text(at) {
            "<" if tokens.text(at + 1) != "-" && language != Language::Scala => angles += 1,
            ">" if angles > 0 => angles -= 1,
            ";" | ")" | "]" | "}" => break,
            _ if angles > 0 => {}
            "{" if matches!(tokens.before(at), "interface" | "struct") => {}
            "{" => return Some(Found { name, last: tokens.partner(at)? }),
            "=" if !has_semicolons => return Some(Found { name, last: body_after(tokens, keyword, at)? }),
            _ if !has_semicolons && tokens.starts_line(at) && !goes_on(tokens, at) => break,
            _ => {}
        }
    }
    None
}

fn goes_on(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.text(at), "(" | ":" | "->" | "where" | "throws" | "rethrows" | "async")
        || matches!(tokens.before(at), "," | ":" | "->" | "where")
}

fn name(tokens: &Tokens, keyword: usize, language: Language) -> Option<RangeInclusive<usize>> {
    let mut at = keyword + 1;
    match (tokens.text(keyword), tokens.text(at)) {
        ("init" | "subscript" | "constructor", next) => {
            // Kotlin's primary constructor is followed by the body of the class.
            let is_member = (keyword.saturating_sub(3)..=keyword).rev().take_while(|&at| tokens.is_word(at));
            let is_member = is_member.take_while(|&at| tokens.text(at) != "class").any(|at| tokens.starts_line(at));
            let is_member = language == Language::Swift || is_member && tokens.text(tokens.parent(keyword)) == "{";
            return (is_member && matches!(next, "(" | "<" | "?" | "!")).then_some(keyword..=keyword);
        }
        // Go's receiver. A literal such as `func(x int) T {` has no second parameter list.
        (_, "(") if language == Language::Go => {
            at = tokens.skip(at);
            let is_method = tokens.is_word(at) && tokens.text(at) != "func" && tokens.text(at + 1) == "(";
            return is_method.then_some(at..=at);
        }
        (_, "(") if language != Language::Kotlin => return None,
        (_, "interface") => return None,
        (_, "&") if language == Language::Php => at += 1,
        (_, "r") if tokens.text(at + 1) == "#" => at += 2,
        _ if language == Language::Kotlin => return kotlin_name(tokens, at).map(|name| name..=name),
        _ => {}
    }
    if tokens.is_word(at) {
        return Some(at..=at);
    }
    // An operator, which ends at its parameters or at a space.
    let parameters = (at + 1..at + 5).find(|&at| matches!(tokens.text(at), "(" | "[") || !tokens.is_attached(at));
    parameters.filter(|_| matches!(language, Language::Swift | Language::Scala)).map(|end| at..=end - 1)
}

/// The last name before the parameters, past type parameters and a receiver: `<T> List<T>?.name(`.
fn kotlin_name(tokens: &Tokens, mut at: usize) -> Option<usize> {
    for _ in 0..16 {
        at = tokens.skip_angles(at)?;
        match tokens.text(at) {
            "(" if tokens.text(tokens.skip(at)) == "." => at = tokens.skip(at),
            "(" => {
                return Some(at - 1)
                    .filter(|&name| tokens.text(name) != "fun" && (tokens.is_word(name) || tokens.text(name) == "\""));
            }
            text if tokens.is_word(at) || matches!(text, "." | "?" | "\"") => at += 1,
            _ => break,
        }
    }
    None
}

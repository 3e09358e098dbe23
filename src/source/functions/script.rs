//! JavaScript and TypeScript: `function`, methods, and arrows given to a variable or a class field.

use super::{Found, body_after};
use crate::source::tokens::{LOOKAHEAD, Tokens};

pub(super) fn find(tokens: &Tokens) -> Vec<Found> {
    let mut class_bodies = std::collections::HashSet::new();
    let read = |at: usize| match tokens.text(at) {
        "function" if tokens.before(at) != "." => function(tokens, at),
        "(" => method(tokens, at),
        "const" | "let" | "var" => arrow(tokens, at + 1),
        "," if tokens.text(at + 2) == "=" && tokens.text(tokens.parent(at)) != "(" => arrow(tokens, at + 1),
        "class" if !matches!(tokens.text(at + 1), ":" | "=") => {
            class_bodies.extend(class_body(tokens, at));
            None
        }
        "=" | ":" if !class_bodies.is_empty() && class_bodies.contains(&tokens.parent(at)) => {
            starts_member(tokens, at - 1).then(|| arrow(tokens, at - 1))?
        }
        _ => None,
    };
    (0..tokens.len()).filter_map(read).collect()
}

fn class_body(tokens: &Tokens, keyword: usize) -> Option<usize> {
    let mut at = keyword;
    for _ in 0..16 {
        at = tokens.skip_angles(tokens.skip(at))?;
        if tokens.text(at) == "{" {
            return Some(at);
        }
    }
    None
}

fn function(tokens: &Tokens, keyword: usize) -> Option<Found> {
    let after = keyword + 1 + usize::from(tokens.text(keyword + 1) == "*");
    if tokens.is_word(after) {
        return Some(Found::new(after, block_end(tokens, tokens.skip_angles(after + 1)?)?));
    }
    // One with no name of its own takes that of its variable or property.
    let sign = keyword.checked_sub(1 + usize::from(tokens.before(keyword) == "async"))?;
    let name = sign.checked_sub(1).filter(|&name| tokens.is_word(name) || tokens.text(name) == "\"")?;
    let is_named = match tokens.text(sign) {
        "=" => tokens.text(name) != "exports" && tokens.before(name) != ":",
        ":" => matches!(tokens.before(name), "{" | ","),
        _ => false,
    };
    is_named.then(|| Some(Found::new(name, block_end(tokens, tokens.skip_angles(after)?)?)))?
}

fn method(tokens: &Tokens, open: usize) -> Option<Found> {
    let last = block_end(tokens, open)?;
    let name = tokens.before_angles(open.checked_sub(1)?)?;
    if tokens.text(name) == "]" {
        let key = tokens.partner(name).filter(|&key| name - key < 8 && starts_member(tokens, key))?;
        return Some(Found { name: key..=name, last });
    }
    let is_name = match tokens.text(name) {
        "if" | "for" | "while" | "switch" | "catch" | "with" | "function" | "await" | "return" => false,
        text => tokens.is_word(name) || text == "\"",
    };
    let is_function = tokens.before(name) == "*" && tokens.before(name - 1) == "function";
    (is_name && !is_function && starts_member(tokens, name)).then(|| Found::new(name, last))
}

/// Whether a member of a class, interface or object can be named here.
pub(in crate::source) fn starts_member(tokens: &Tokens, name: usize) -> bool {
    tokens.text(tokens.parent(name)) == "{"
        && match tokens.before(name) {
            "{" | "}" | ";" | "," | "*" | "#" => true,
            "async" | "static" | "get" | "set" | "public" | "private" | "protected" => true,
            "override" | "readonly" | "abstract" => true,
            "?" | ":" | "." | "=" | "=>" | "|" | "&" | "+" | "function" | "extends" | "const" | "let" | "var" => false,
            // After a field with no semicolon, or a decorator.
            before => {
                let decorator = if before == ")" { tokens.partner(name - 1) } else { Some(name) };
                tokens.starts_line(name) || decorator.is_some_and(|at| tokens.text(at.wrapping_sub(2)) == "@")
            }
        }
}

/// The brace that ends the body after the parameters that open here.
fn block_end(tokens: &Tokens, open: usize) -> Option<usize> {
    let body = after_parameters(tokens, open).filter(|&body| tokens.text(body) == "{")?;
    tokens.partner(body)
}

/// The token after the parameters that open here, and after their return type.
pub(in crate::source) fn after_parameters(tokens: &Tokens, open: usize) -> Option<usize> {
    after_annotation(tokens, tokens.partner(open).filter(|_| tokens.text(open) == "(")? + 1)
}

fn arrow(tokens: &Tokens, name: usize) -> Option<Found> {
    let sign = after_annotation(tokens, name + 1).filter(|&sign| tokens.is_word(name) && tokens.text(sign) == "=")?;
    let parameters = tokens.skip_angles(sign + 1 + usize::from(tokens.text(sign + 1) == "async"))?;
    let arrow = if tokens.is_word(parameters) { parameters + 1 } else { after_parameters(tokens, parameters)? };
    (tokens.text(arrow) == "=>").then(|| Some(Found::new(name, body_after(tokens, name, arrow)?)))?
}

/// The token after the `: Type` that starts here, or this one if none does.
fn after_annotation(tokens: &Tokens, colon: usize) -> Option<usize> {
    if tokens.text(colon) != ":" {
        return Some(colon);
    }
    let (mut at, mut wants_type, mut conditions) = (colon + 1, true, 0);
    for _ in 0..LOOKAHEAD {
        wants_type = match (wants_type, tokens.text(at)) {
            (_, "<") => {
                at = tokens.skip_angles(at)?;
                continue;
            }
            (true, "|" | "&" | "-" | "?" | "typeof" | "keyof" | "readonly" | "new" | "asserts" | "infer") => true,
            (true, "import") => true,
            (true, "(") if tokens.text(tokens.skip(at)) == "=>" && are_typed_parameters(tokens, at) => {
                at = tokens.skip(at);
                true
            }
            (true, "(" | "[" | "{" | "\"") => false,
            (true, _) if tokens.is_word(at) => false,
            (true, _) => break,
            (false, "|" | "&" | "." | "is") => true,
            (false, "extends") => {
                conditions += 1;
                true
            }
            (false, "?" | ":") if conditions > 0 => true,
            (false, "[") => false,
            // The pieces and holes of a template type.
            (false, text)
                if tokens.is_attached(at) && (text == "\"" || tokens.before(at) == "\"" && tokens.is_word(at)) =>
            {
                false
            }
            (false, _) => return Some(at),
        };
        at = tokens.skip(at);
    }
    None
}

/// Tells the function type `(a: A) => B` from the return type in `(): (A | B) => …`.
fn are_typed_parameters(tokens: &Tokens, open: usize) -> bool {
    matches!(tokens.text(open + 1), ")" | ".") || matches!(tokens.text(tokens.skip(open + 1)), ":" | "?" | ",")
}

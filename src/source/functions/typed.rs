//! C, C++, Objective-C, Java, C# and Dart: a function is a name, parameters and a body, with no keyword.

use std::ops::RangeInclusive;

use super::Found;
use crate::source::Language;
use crate::source::tokens::{LOOKAHEAD, Tokens};

/// Words that take parentheses inside a signature.
fn is_specifier(word: &str) -> bool {
    matches!(word, "noexcept" | "throw" | "requires" | "decltype" | "alignas" | "sizeof" | "typeof" | "constexpr")
        || matches!(word, "__attribute__" | "__attribute" | "__declspec" | "__nonnull" | "__typeof__" | "new")
}

/// Words that are neither a function's name nor its return type.
fn is_statement(word: &str) -> bool {
    matches!(word, "if" | "else" | "for" | "foreach" | "while" | "do" | "switch" | "case" | "catch" | "return")
        || matches!(word, "new" | "throw" | "goto" | "namespace" | "class" | "struct" | "enum" | "union")
}

fn is_block_keyword(word: &str, language: Language) -> bool {
    match language {
        Language::CSharp => {
            matches!(
                word,
                "using" | "lock" | "fixed" | "when" | "is" | "in" | "with" | "delegate" | "and" | "or" | "not"
            ) || matches!(word, "record" | "base" | "this" | "async" | "static" | "await")
        }
        Language::Java => matches!(word, "try" | "synchronized"),
        Language::Dart => word == "await",
        _ => false,
    }
}

fn is_macro(word: &str) -> bool {
    word.len() > 1 && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}

pub(super) fn find(tokens: &Tokens, language: Language) -> Vec<Found> {
    let mut found = Vec::new();
    let (mut at, mut outermost_end) = (0, 0);
    while at < tokens.len() {
        let function = match tokens.text(at) {
            "(" => function(tokens, at, language, at < outermost_end),
            "-" | "+" if language == Language::ObjectiveC && at >= outermost_end => objc_method(tokens, at),
            _ => None,
        };
        if let Some((function, body)) = function {
            outermost_end = outermost_end.max(function.last);
            at = if tokens.text(body) == "{" { body } else { function.last };
            found.push(function);
        }
        at += 1;
    }
    found
}

/// The function whose parameters open here, and the first token of its body.
fn function(tokens: &Tokens, open: usize, language: Language, is_nested: bool) -> Option<(Found, usize)> {
    let close = tokens.partner(open)?;
    if matches!(tokens.text(close + 1), ";" | "," | ")" | ".") || matches!(tokens.text(tokens.parent(open)), "(" | "[")
    {
        return None;
    }
    let name = name(tokens, open)?;
    let word = tokens.text(*name.start());
    let is_keyword = |word| is_statement(word) || is_block_keyword(word, language);
    // As in `namespace std VISIBILITY(default) {` and `class A : public BASE(B) {`.
    let is_attribute = is_macro(word)
        && matches!(
            [2, 1].map(|back| tokens.text(name.start().wrapping_sub(back))),
            ["namespace" | "class", _] | [":" | ",", "public" | "protected" | "private"]
        );
    if is_keyword(word) || is_specifier(word) && language != Language::Java || is_attribute {
        return None;
    }
    let head = qualified_start(tokens, *name.start());
    let before = tokens.before(head);
    let is_typed = match before {
        "record" => false,
        "static" | "async" | "synchronized" => true,
        ">" | "]" | "*" | "&" => !is_nested || !matches!(language, Language::C | Language::Cpp | Language::ObjectiveC),
        "?" => tokens.is_attached(head - 1),
        ")" => language == Language::CSharp && !tokens.starts_line(head) && !is_nested,
        _ => tokens.is_word(head.wrapping_sub(1)) && !is_keyword(before),
    };
    // With no return type it is a constructor, unless it is a macro, an enum constant or a statement.
    let may_construct = (!is_nested || language == Language::Java)
        && !is_macro(word)
        && matches!(before, "" | "{" | "}" | ";" | ":" | ")" | "\"");
    if !(is_typed && !(is_nested && is_macro(word)) || may_construct) {
        return None;
    }
    let body = body(tokens, open, close, language)?;
    let last = match tokens.text(body) {
        "{" if tokens.before(body) == "try" => last_handler(tokens, tokens.partner(body)?),
        "{" => tokens.partner(body)?,
        _ => tokens.siblings(body).find(|&at| matches!(tokens.text(at), ";" | "}")).unwrap_or(tokens.len() - 1),
    };
    Some((Found { name, last }, body))
}

/// The end of the `catch (…) {…}` blocks after a C++ body that is itself a `try`.
fn last_handler(tokens: &Tokens, mut last: usize) -> usize {
    while let Some(end) =
        tokens.partner(tokens.skip(last + 2)).filter(|&end| end > last && tokens.text(last + 1) == "catch")
    {
        last = end;
    }
    last
}

fn name(tokens: &Tokens, open: usize) -> Option<RangeInclusive<usize>> {
    let last = open.checked_sub(1)?;
    let in_name = |&at: &usize| !matches!(tokens.text(at), ";" | "{" | "}");
    if let Some(operator) =
        (open.saturating_sub(4)..last).rev().take_while(in_name).find(|&at| tokens.text(at) == "operator")
    {
        return Some(operator..=last);
    }
    let name = tokens.before_angles(last).filter(|&name| tokens.is_word(name))?;
    Some(name - usize::from(tokens.before(name) == "~")..=name)
}

/// The start of `a::b<T>::name` or `a.b.name`.
fn qualified_start(tokens: &Tokens, mut at: usize) -> usize {
    for _ in 0..16 {
        let owner = matches!(tokens.before(at), "::" | ".").then(|| tokens.before_angles(at.wrapping_sub(2))).flatten();
        match owner {
            Some(owner) if tokens.is_word(owner) => at = owner,
            _ => break,
        }
    }
    at
}

/// The `{` or `=>` that starts the body, past whatever may follow the parameters.
fn body(tokens: &Tokens, open: usize, close: usize, language: Language) -> Option<usize> {
    let has_arrows = matches!(language, Language::CSharp | Language::Dart);
    let (mut in_clause, mut in_initializers, mut is_old_style) = (false, false, false);
    for at in tokens.siblings(close + 1).take(LOOKAHEAD) {
        let before = tokens.before(at);
        match tokens.text(at) {
            "{" if in_initializers && !has_arrows && (before == ">" || tokens.is_word(at - 1)) => {}
            "{" => return (!is_old_style || before == ";").then_some(at),
            "=>" if has_arrows => return Some(at),
            ";" if language == Language::C && (is_old_style || names_only(tokens, open, close)) => is_old_style = true,
            ";" | ")" | "]" | "}" => break,
            ":" if !in_clause => in_initializers = true,
            "throws" | "where" | "requires" | "->" => in_clause = true,
            _ if in_initializers || in_clause || is_old_style && tokens.text(at) != "(" => {}
            "(" if is_specifier(before) || tokens.is_word(at - 1) && is_macro(before) => {}
            "&" | "*" | "[" => {}
            "," if language == Language::C => {}
            "struct" if language == Language::C => is_old_style = true,
            word if tokens.is_word(at) && (!is_statement(word) || is_specifier(word)) && word != "with" => {}
            _ => break,
        }
    }
    None
}

/// Parameters as in `int add(a, b) int a; int b; {`.
fn names_only(tokens: &Tokens, open: usize, close: usize) -> bool {
    tokens.is_word(close + 1)
        && close - open < LOOKAHEAD
        && (open + 2..close).step_by(2).all(|at| tokens.text(at) == ",")
}

/// `- (void)name:(int)first other:(int)second {`
fn objc_method(tokens: &Tokens, sign: usize) -> Option<(Found, usize)> {
    let name = tokens.skip(sign + 1);
    if !tokens.starts_line(sign) || tokens.text(sign + 1) != "(" || !tokens.is_word(name) {
        return None;
    }
    let body = tokens.siblings(name).take(LOOKAHEAD).find(|&at| matches!(tokens.text(at), "{" | ";"))?;
    Some((Found::new(name, tokens.partner(body)?), body))
}

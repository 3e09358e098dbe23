//! Finds named functions and the lines that they span, in each of the ways that languages write them.

mod indented;
mod keyword;
pub(super) mod script;
#[cfg(test)]
mod tests;
mod typed;

use std::ops::RangeInclusive;

use super::Outline;
use super::tokens::Tokens;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function<'a> {
    /// Bare: no class, receiver or generics.
    pub name: &'a str,
    /// Where the name stands.
    pub offset: usize,
    /// From the name to the closing brace, or to the end of the indented block.
    pub lines: RangeInclusive<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    None,
    /// One of these keywords, a signature, then braces or `= value`.
    Keyword(&'static [&'static str]),
    /// One of these keywords, then an indented block.
    Indented(&'static [&'static str]),
    /// No keyword: a return type, a name and parameters, as in C.
    Typed,
    Script,
}

/// A function as token indexes.
struct Found {
    name: RangeInclusive<usize>,
    last: usize,
}

impl Found {
    fn new(name: usize, last: usize) -> Self {
        Self { name: name..=name, last }
    }
}

pub(super) fn find<'a>(outline: &Outline<'a>) -> Vec<Function<'a>> {
    let language = outline.language();
    let at_keywords = |keywords: &[&str], read: &dyn Fn(&Tokens, usize) -> Option<Found>| {
        let tokens = outline.tokens();
        let is_keyword = |&at: &usize| keywords.contains(&tokens.text(at)) && !matches!(tokens.before(at), "." | "::");
        (0..tokens.len()).filter(is_keyword).filter_map(|at| read(tokens, at)).collect()
    };
    let found: Vec<Found> = match language.syntax().functions {
        Style::None => return Vec::new(),
        Style::Keyword(keywords) => at_keywords(keywords, &|tokens, at| keyword::read(tokens, at, language)),
        Style::Indented(keywords) => at_keywords(keywords, &indented::read),
        Style::Typed => typed::find(outline.tokens(), language),
        Style::Script => script::find(outline.tokens()),
    };
    let tokens = outline.tokens();
    let function = |Found { name, last }| {
        let offset = tokens.start(*name.start());
        let name = tokens.source(*name.start(), *name.end()).trim_matches(['"', '\'', '`']);
        Function { name, offset, lines: outline.line_of(offset)..=outline.line_of(tokens.end(last) - 1) }
    };
    found.into_iter().map(function).collect()
}

/// The last token of the body that follows the `=` or `=>` at `sign`, in the function declared at `head`.
fn body_after(tokens: &Tokens, head: usize, sign: usize) -> Option<usize> {
    if tokens.text(sign + 1) == "{" {
        return tokens.partner(sign + 1);
    }
    let ends_body = |&at: &usize| {
        let is_outdented = tokens.indent(at) <= tokens.indent(head);
        match tokens.text(at) {
            ";" | ")" | "]" | "}" => true,
            "," => matches!(tokens.text(at + 2), "=" | ":"),
            "const" | "let" | "var" | "fun" | "def" if tokens.before(at) != "as" => is_outdented,
            "." | "?" | ":" | "|" | "&" | "<" | ">" | "/" | "else" | "catch" | "finally" => false,
            _ => tokens.starts_line(at) && is_outdented && at > sign + 1,
        }
    };
    Some(tokens.siblings(sign + 1).find(ends_body).unwrap_or(tokens.len()) - 1)
}

//! The code as words and marks, with its brackets paired.
//!
//! Every query takes an index and answers harmlessly for one outside the list, so callers look behind with
//! `wrapping_sub` and ahead without checking.

mod reader;

use super::Span;

/// The most tokens read of one signature or type. It keeps the work linear on code that never closes one.
pub(super) const LOOKAHEAD: usize = 200;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Word,
    Literal,
    Mark,
}

struct Token {
    start: u32,
    end: u32,
    /// The innermost open bracket.
    parent: u32,
    partner: u32,
    /// Of its line.
    indent: u16,
    starts_line: bool,
    kind: Kind,
}

pub(super) struct Tokens<'a> {
    source: &'a str,
    list: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str, spans: &[Span], has_directives: bool) -> Self {
        Self { source, list: reader::read(source, spans, has_directives) }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// A word or mark as written. Every literal reads as `"`, and what is outside the list as nothing.
    #[inline]
    pub fn text(&self, index: usize) -> &'a str {
        match self.list.get(index) {
            Some(token) if token.kind == Kind::Literal => "\"",
            Some(token) => &self.source[token.start as usize..token.end as usize],
            None => "",
        }
    }

    #[inline]
    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    /// The source from the start of one token to the end of another.
    pub fn source(&self, first: usize, last: usize) -> &'a str {
        self.source.get(self.start(first)..self.end(last)).unwrap_or_default()
    }

    pub fn start(&self, index: usize) -> usize {
        self.list.get(index).map_or(self.source.len(), |token| token.start as usize)
    }

    pub fn end(&self, index: usize) -> usize {
        self.list.get(index).map_or(self.source.len(), |token| token.end as usize)
    }

    /// The token that starts at this offset.
    pub fn at_offset(&self, offset: usize) -> Option<usize> {
        self.list.binary_search_by_key(&offset, |token| token.start as usize).ok()
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.list.get(index).is_some_and(|token| token.kind == Kind::Word)
    }

    /// Whether no space parts it from the token before.
    pub fn is_attached(&self, index: usize) -> bool {
        self.end(index.wrapping_sub(1)) == self.start(index)
    }

    pub fn starts_line(&self, index: usize) -> bool {
        self.list.get(index).is_some_and(|token| token.starts_line)
    }

    pub fn indent(&self, index: usize) -> u16 {
        self.list.get(index).map_or(0, |token| token.indent)
    }

    /// The innermost bracket that is open here, or an index outside the list.
    pub fn parent(&self, index: usize) -> usize {
        self.list.get(index).map_or(NONE, |token| token.parent) as usize
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        self.list.get(index).filter(|token| token.partner != NONE).map(|token| token.partner as usize)
    }

    /// The next token, past the whole group if this one opens one.
    pub fn skip(&self, index: usize) -> usize {
        self.partner(index).map_or(index, |partner| partner.max(index)) + 1
    }

    /// The tokens from here on, with each group as only its opening bracket.
    pub fn siblings(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| Some(self.skip(index))).take_while(|&index| index < self.len())
    }

    /// The token after the `<…>` that starts here, or this one if none does.
    pub fn skip_angles(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        for at in self.siblings(index).take(LOOKAHEAD) {
            match self.text(at) {
                "<" => depth += 1,
                _ if depth == 0 => return Some(at),
                ">" => depth -= 1,
                ";" | ")" | "]" | "}" => break,
                _ => {}
            }
        }
        None
    }

    /// The token before the `<…>` that ends here, or this one if none does.
    pub fn before_angles(&self, mut index: usize) -> Option<usize> {
        let mut depth = 0;
        for _ in 0..LOOKAHEAD {
            match self.text(index) {
                ">" => depth += 1,
                "" => break,
                _ if depth == 0 => return Some(index),
                "<" => depth -= 1,
                ")" | "]" | "}" => index = self.partner(index)?,
                ";" | "(" | "[" | "{" => break,
                _ => {}
            }
            index = index.checked_sub(1)?;
        }
        None
    }
}

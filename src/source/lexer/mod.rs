//! Finds what is not code: comments, strings and markup.
//!
//! The lexer skips to the next byte that can open one of its language's [`Form`]s. A *hole* is code inside a
//! string or an element, such as `${…}`. Open holes are kept on a list, so nesting uses no call stack.

pub(super) mod page;
pub(super) mod prefixed;
mod quote;
pub(super) mod script;
pub(super) mod scripting;
#[cfg(test)]
mod tests;

use std::ops::Range;

use memchr::{memchr, memmem};

use super::Language;
use super::words::{is_word_byte, last_word};
pub(super) use quote::Quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpanKind {
    Comment,
    /// A whole quoted literal with no hole.
    String,
    /// Other literal text: the pieces around holes, a heredoc, a regex, a character.
    Fragment,
    /// JSX text, and all that is outside the scripts of a page or the tags of PHP.
    Markup,
}

/// A stretch that is not code. A file's spans are in order and do not overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub kind: SpanKind,
    pub range: Range<usize>,
    /// The range less its quotes.
    pub content: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Line(&'static str),
    Block(&'static str, &'static str),
    Nested(&'static str, &'static str),
    Quoted(Quote),
    /// Tried at this byte. It either moves on and returns true, or changes nothing.
    Custom(u8, fn(&mut Lexer) -> bool),
}

impl Form {
    const fn first_byte(&self) -> u8 {
        match self {
            Self::Line(open) | Self::Block(open, _) | Self::Nested(open, _) => open.as_bytes()[0],
            Self::Quoted(quote) => quote.open,
            Self::Custom(byte, _) => *byte,
        }
    }
}

const OPENS_FORM: u8 = 1;
const MATTERS_IN_HOLE: u8 = 2;
const ENDS_LINE: u8 = 4;

#[derive(Clone, Copy)]
pub(super) struct Lexicon {
    forms: &'static [Form],
    roles: [u8; 256],
}

impl Lexicon {
    pub const fn new(forms: &'static [Form]) -> Self {
        let mut roles = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            roles[byte] = match byte as u8 {
                b'(' | b')' | b'[' | b']' | b'{' | b'}' | b':' => MATTERS_IN_HOLE,
                b'\n' => ENDS_LINE,
                _ => 0,
            };
            byte += 1;
        }
        let mut index = 0;
        while index < forms.len() {
            roles[forms[index].first_byte() as usize] |= OPENS_FORM;
            index += 1;
        }
        Self { forms, roles }
    }
}

/// What goes on when a hole closes.
#[derive(Clone, Copy)]
enum Resume {
    String(Quote),
    Element(script::Element),
    Page,
}

pub(super) struct Lexer<'a> {
    source: &'a [u8],
    at: usize,
    lexicon: &'static Lexicon,
    spans: Vec<Span>,
    /// Each open hole, with the number of brackets open inside it.
    holes: Vec<(Resume, usize)>,
    /// The end words of heredocs whose bodies start on the next line.
    heredocs: Vec<&'a [u8]>,
    /// A search for the end of a regex failed up to here, and is not repeated.
    no_regex_before: usize,
}

pub(super) fn spans(language: Language, text: &str) -> Vec<Span> {
    if language.is_page() {
        return page::spans(language, text.as_bytes());
    }
    let mut lexer = Lexer::new(language, text.as_bytes());
    if language == Language::Php {
        scripting::php_markup(&mut lexer);
    } else if language.is_script() && text.starts_with("#!") {
        lexer.line_comment();
    }
    lexer.run();
    lexer.spans
}

impl<'a> Lexer<'a> {
    fn new(language: Language, source: &'a [u8]) -> Self {
        let lexicon = &language.syntax().lexicon;
        Self { source, at: 0, lexicon, spans: Vec::new(), holes: Vec::new(), heredocs: Vec::new(), no_regex_before: 0 }
    }

    fn run(&mut self) {
        let Lexicon { forms, roles } = self.lexicon;
        loop {
            let wanted = OPENS_FORM
                | if self.holes.is_empty() { 0 } else { MATTERS_IN_HOLE }
                | if self.heredocs.is_empty() { 0 } else { ENDS_LINE };
            let Some(skip) = self.rest().iter().position(|&byte| roles[byte as usize] & wanted != 0) else {
                self.at = self.source.len();
                return;
            };
            self.at += skip;
            let byte = self.source[self.at];
            if forms.iter().any(|form| form.first_byte() == byte && self.read(form)) {
                continue;
            }
            self.at += 1;
            if byte == b'\n' {
                scripting::heredoc_bodies(self);
                continue;
            }
            match self.closed_hole(byte) {
                Some(Resume::String(quote)) => self.string_after_hole(quote),
                Some(Resume::Element(element)) => element.read(self),
                Some(Resume::Page) => return,
                None => {}
            }
        }
    }

    fn closed_hole(&mut self, byte: u8) -> Option<Resume> {
        let (resume, depth) = self.holes.last_mut()?;
        match byte {
            b'(' | b'[' | b'{' => *depth += 1,
            b')' | b']' | b'}' if *depth > 0 => *depth -= 1,
            b':' if *depth > 0 || !matches!(resume, Resume::String(quote) if quote.has_format_specs()) => {}
            b')' | b']' | b'}' | b':' => return self.holes.pop().map(|(resume, _)| resume),
            _ => {}
        }
        None
    }

    fn read(&mut self, form: &Form) -> bool {
        match *form {
            Form::Line(open) if self.sees(open) => self.line_comment(),
            Form::Block(open, close) if self.sees(open) => self.block_comment(open, close),
            Form::Nested(open, close) if self.sees(open) => self.nested_comment(open, close),
            Form::Quoted(quote) if quote.opens(self.rest()) => self.string(quote),
            Form::Custom(_, read) => read(self),
            _ => false,
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.source[self.at..]
    }

    fn before(&self) -> &'a [u8] {
        &self.source[..self.at]
    }

    /// The byte this far from here, or 0 outside the text.
    fn peek(&self, offset: isize) -> u8 {
        self.source.get(self.at.wrapping_add_signed(offset)).copied().unwrap_or(0)
    }

    fn sees(&self, text: &str) -> bool {
        self.rest().starts_with(text.as_bytes())
    }

    fn line_end(&self) -> usize {
        memchr(b'\n', self.rest()).map_or(self.source.len(), |length| self.at + length)
    }

    /// The offset just past the next `close` at or after `from`, or the end of the text.
    fn past(&self, from: usize, close: &[u8]) -> usize {
        memmem::find(&self.source[from..], close).map_or(self.source.len(), |at| from + at + close.len())
    }

    /// Records everything up to `end` as one span without quotes.
    fn take(&mut self, kind: SpanKind, end: usize) -> bool {
        self.take_quoted(kind, self.at..end, end)
    }

    fn take_quoted(&mut self, kind: SpanKind, content: Range<usize>, end: usize) -> bool {
        if end > self.at {
            self.spans.push(Span { kind, range: self.at..end, content });
        }
        self.at = end;
        true
    }

    fn line_comment(&mut self) -> bool {
        self.take(SpanKind::Comment, self.line_end())
    }

    fn block_comment(&mut self, open: &str, close: &str) -> bool {
        self.take(SpanKind::Comment, self.past(self.at + open.len(), close.as_bytes()))
    }

    fn nested_comment(&mut self, open: &str, close: &str) -> bool {
        let (mut end, mut depth) = (self.at + open.len(), 1);
        while depth > 0 && end < self.source.len() {
            let rest = &self.source[end..];
            (end, depth) = match (rest.starts_with(open.as_bytes()), rest.starts_with(close.as_bytes())) {
                (true, _) => (end + open.len(), depth + 1),
                (_, true) => (end + close.len(), depth - 1),
                _ => (end + 1, depth),
            };
        }
        self.take(SpanKind::Comment, end)
    }

    /// Whether a value can start here, so that `/` or `<` is no operator. `keywords` are those that take a value.
    fn expects_value(&self, keywords: &[&str]) -> bool {
        let mut code = self.before().trim_ascii_end();
        for span in self.spans.iter().rev() {
            if span.range.end < code.len() {
                break;
            }
            if span.kind != SpanKind::Comment {
                return span.content.end == span.range.end && matches!(code.last(), Some(b'{' | b'('));
            }
            code = self.source[..span.range.start].trim_ascii_end();
        }
        match code {
            [.., b')' | b']' | b'}' | b'<'] | [.., b'+', b'+'] | [.., b'-', b'-'] | [.., b'0'..=b'9', b'.'] => false,
            // TypeScript's `count! / 2`.
            [.., last, b'!'] if is_word_byte(*last) || matches!(last, b')' | b']') => false,
            [.., last] if is_word_byte(*last) => {
                let word = last_word(code);
                !code[..code.len() - word.len()].ends_with(b".") && keywords.iter().any(|key| key.as_bytes() == word)
            }
            _ => true,
        }
    }
}

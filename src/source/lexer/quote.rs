//! Quoted strings of every language, read by one loop.

use super::{Lexer, Resume, Span, SpanKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Escape {
    Backslash,
    /// The quote written twice.
    Doubled,
    None,
}

#[derive(Clone, Copy)]
pub(in crate::source) struct Quote {
    pub(super) open: u8,
    close: u8,
    /// How many quote marks open and close it.
    width: usize,
    /// How many `#` follow the closing mark.
    hashes: usize,
    escape: Escape,
    multiline: bool,
    /// What opens a hole, or nothing.
    hole: &'static str,
    /// Brackets still open inside a literal such as `%q(a (b))`.
    depth: usize,
}

impl Quote {
    /// One line, backslash escapes, no holes. An opening bracket is closed by its partner.
    pub const fn of(open: u8) -> Self {
        let close = match open {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            b'<' => b'>',
            _ => open,
        };
        Self { open, close, width: 1, hashes: 0, escape: Escape::Backslash, multiline: false, hole: "", depth: 0 }
    }

    pub const fn multiline(self) -> Self {
        Self { multiline: true, ..self }
    }

    pub const fn triple(self) -> Self {
        self.wide(3)
    }

    pub const fn wide(self, width: usize) -> Self {
        Self { width, ..self.multiline() }
    }

    pub const fn raw(self) -> Self {
        Self { escape: Escape::None, ..self }
    }

    pub const fn doubled(self) -> Self {
        Self { escape: Escape::Doubled, ..self }
    }

    pub const fn hole(self, hole: &'static str) -> Self {
        Self { hole, ..self }
    }

    pub const fn hashes(self, hashes: usize) -> Self {
        Self { hashes, ..self.raw() }
    }

    pub(super) fn opens(&self, rest: &[u8]) -> bool {
        run_of(self.open, rest, self.width) == self.width
    }

    /// In Python and C#, what follows a `:` in a hole is text again, and `{{` is a brace.
    pub(super) fn has_format_specs(&self) -> bool {
        self.hole == "{"
    }

    /// The length of the closing marks that `rest` starts with, or else how much of it is surely text.
    fn closer(&self, rest: &[u8]) -> Result<usize, usize> {
        let marks = run_of(self.close, rest, self.width);
        let closes = marks == self.width && run_of(b'#', &rest[marks..], self.hashes) == self.hashes;
        match marks {
            _ if !closes => Err(if marks < self.width { marks } else { 1 }),
            // With no escapes, a string that ends in a quote mark closes on the last three.
            3 if self.escape == Escape::None && rest.get(3) == Some(&self.close) => Err(1),
            _ => Ok(marks + self.hashes),
        }
    }
}

/// How many times `bytes` starts with `byte`, up to `most`.
pub(super) fn run_of(byte: u8, bytes: &[u8], most: usize) -> usize {
    bytes.iter().take(most).take_while(|&&other| other == byte).count()
}

impl Lexer<'_> {
    pub(super) fn string(&mut self, quote: Quote) -> bool {
        self.string_body(quote, self.at, self.at + quote.width, SpanKind::String);
        true
    }

    /// As [`Self::string`], for a literal that is not ordinary text, such as a regex.
    pub(super) fn fragment(&mut self, quote: Quote) -> bool {
        self.string_body(quote, self.at, self.at + quote.width, SpanKind::Fragment);
        true
    }

    /// The byte that closed the hole is part of the text.
    pub(super) fn string_after_hole(&mut self, quote: Quote) {
        self.string_body(quote, self.at - 1, self.at - 1, SpanKind::Fragment);
    }

    fn string_body(&mut self, mut quote: Quote, start: usize, content: usize, mut kind: SpanKind) {
        let source = self.source;
        let hole = quote.hole.as_bytes();
        let stops = [quote.open, quote.close, b'\\', b'\n', hole.first().copied().unwrap_or(b'\n')];
        let mut at = content.max(self.at);
        let (content_end, end) = loop {
            let skip = source.get(at..).and_then(|rest| rest.iter().position(|byte| stops.contains(byte)));
            let Some(skip) = skip else { break (source.len(), source.len()) };
            at += skip;
            let rest = &source[at..];
            at += match *rest {
                [b'{', b'{', ..] | [b'\\', b'{', ..] if quote.has_format_specs() => 1 + usize::from(rest[0] == b'{'),
                _ if !hole.is_empty() && rest.starts_with(hole) => {
                    // PHP's `{$name}` keeps its sigil.
                    let end = at + quote.hole.trim_end_matches('$').len();
                    self.holes.push((Resume::String(quote), 0));
                    kind = SpanKind::Fragment;
                    break (end, end);
                }
                [b'\\', b'\r', b'\n', ..] if quote.escape == Escape::Backslash => 3,
                [b'\\', ..] if quote.escape == Escape::Backslash => 2,
                // An unclosed string ends with its line, so that one slip does not hide the rest of the file.
                [b'\n', ..] if !quote.multiline => {
                    kind = SpanKind::Fragment;
                    break (at, at);
                }
                [mark, next, ..] if quote.escape == Escape::Doubled && mark == quote.close && next == mark => 2,
                [mark, ..] if mark == quote.close && quote.depth > 0 => {
                    quote.depth -= 1;
                    1
                }
                [mark, ..] if mark == quote.close => match quote.closer(rest) {
                    Ok(length) => break (at, at + length),
                    Err(text) => text,
                },
                _ => {
                    quote.depth += usize::from(rest[0] == quote.open);
                    1
                }
            };
        };
        self.spans.push(Span { kind, range: start..end, content: content..content_end });
        self.at = end;
    }
}

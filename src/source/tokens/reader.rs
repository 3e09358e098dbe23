//! Cuts the code between spans into tokens.

use memchr::memchr;

use super::{Kind, NONE, Token};
use crate::source::words::{is_word_byte, word_length};
use crate::source::{Span, SpanKind};

pub(super) fn read(source: &str, spans: &[Span], has_directives: bool) -> Vec<Token> {
    let list = Vec::with_capacity(source.len() / 6);
    let mut reader = Reader { list, starts_line: true, has_directives, ..Reader::default() };
    let mut at = 0;
    for span in spans {
        reader.code(&source.as_bytes()[..span.range.start], at);
        if span.kind != SpanKind::Comment {
            // A heredoc's body belongs to the statement above it, however it is indented.
            reader.starts_line &= span.content.start > span.range.start;
            reader.push(Kind::Literal, span.range.start, span.range.end);
        }
        at = span.range.end;
    }
    reader.code(source.as_bytes(), at);
    reader.list
}

/// An `#if` being read.
struct Conditional {
    open_brackets: usize,
    is_hidden: bool,
    inside_hidden: bool,
}

#[derive(Default)]
struct Reader {
    list: Vec<Token>,
    open: Vec<u32>,
    indent: u16,
    starts_line: bool,
    has_directives: bool,
    in_directive: bool,
    conditionals: Vec<Conditional>,
}

impl Reader {
    /// Reads from `at` to the end of `source`.
    fn code(&mut self, source: &[u8], mut at: usize) {
        while let Some(&byte) = source.get(at) {
            let rest = &source[at..];
            at += match byte {
                b' ' | b'\t' | b'\r' => 1,
                b'\n' => {
                    let indent = rest[1..].iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
                    if !matches!(source[..at], [.., b'\\'] | [.., b'\\', b'\r']) {
                        (self.starts_line, self.in_directive) = (true, false);
                        self.indent = indent.try_into().unwrap_or(u16::MAX);
                    }
                    1 + indent
                }
                b'#' if self.has_directives && self.starts_line && !self.in_directive => {
                    self.directive(rest[1..memchr(b'\n', rest).unwrap_or(rest.len())].trim_ascii());
                    1
                }
                _ if is_word_byte(byte) => self.push(Kind::Word, at, at + word_length(rest)),
                b'(' | b'[' | b'{' | b')' | b']' | b'}' => self.bracket(source, at),
                _ => {
                    let length = match rest {
                        [b'=' | b'!', b'=', b'=', ..] => 3,
                        [b'=' | b'-', b'>', ..] | [b':', b':', ..] | [b'=' | b'!' | b':' | b'<', b'=', ..] => 2,
                        _ => 1,
                    };
                    self.push(Kind::Mark, at, at + length)
                }
            };
        }
    }

    fn is_hidden(&self) -> bool {
        self.in_directive || self.conditionals.last().is_some_and(|branch| branch.is_hidden || branch.inside_hidden)
    }

    /// Returns the token's length.
    #[inline]
    fn push(&mut self, kind: Kind, start: usize, end: usize) -> usize {
        if !self.is_hidden() {
            let parent = self.open.last().copied().unwrap_or(NONE);
            let (indent, starts_line) = (self.indent, self.starts_line);
            self.list.push(Token {
                start: start as u32,
                end: end as u32,
                parent,
                partner: NONE,
                indent,
                starts_line,
                kind,
            });
        }
        self.starts_line = false;
        end - start
    }

    fn bracket(&mut self, source: &[u8], at: usize) -> usize {
        let index = self.list.len();
        self.push(Kind::Mark, at, at + 1);
        let opener = match source[at] {
            _ if self.is_hidden() => return 1,
            b')' => b'(',
            b']' => b'[',
            b'}' => b'{',
            _ => {
                self.open.push(index as u32);
                return 1;
            }
        };
        // A brace also closes a few parentheses left open inside it.
        let reach = if opener == b'{' { 4 } else { 1 };
        let is_opener = |&open: &u32| source[self.list[open as usize].start as usize] == opener;
        if let Some(depth) = self.open.iter().rev().take(reach).position(is_opener) {
            let place = self.open.len() - 1 - depth;
            let open = self.open[place];
            self.open.truncate(place);
            self.list[open as usize].partner = index as u32;
            self.list[index].partner = open;
        }
        1
    }

    /// Hides the directive, `#if 0`, and the other branches of an `#if` that opened or closed a bracket.
    fn directive(&mut self, line: &[u8]) {
        let (inside_hidden, open_brackets) = (self.is_hidden(), self.open.len());
        self.in_directive = true;
        let (word, condition) = line.split_at(word_length(line));
        match (word, self.conditionals.last_mut()) {
            (b"if" | b"ifdef" | b"ifndef", _) => {
                let is_hidden = condition.trim_ascii() == b"0";
                self.conditionals.push(Conditional { open_brackets, is_hidden, inside_hidden });
            }
            (b"else" | b"elif", Some(branch)) => branch.is_hidden = branch.open_brackets != open_brackets,
            (b"endif", _) => _ = self.conditionals.pop(),
            _ => {}
        }
    }
}

//! The two parts of JavaScript that only context tells from operators: regex literals and JSX.

use memchr::memmem;

use super::{Lexer, Quote, Resume, SpanKind};
use crate::source::words::word_length;

const BEFORE_VALUE: &[&str] =
    &["return", "typeof", "case", "in", "of", "else", "do", "void", "yield", "await", "default"];

pub fn regex(lexer: &mut Lexer) -> bool {
    if lexer.at < lexer.no_regex_before || !(lexer.expects_value(BEFORE_VALUE) || starts_statement(lexer)) {
        return false;
    }
    let (mut at, mut in_class) = (lexer.at + 1, false);
    loop {
        match lexer.source.get(at) {
            None | Some(b'\n') => break,
            Some(b'\\') => at += 1,
            Some(b'[') => in_class = true,
            Some(b']') => in_class = false,
            Some(b'/') if !in_class => return lexer.take_quoted(SpanKind::Fragment, lexer.at + 1..at, at + 1),
            Some(_) => {}
        }
        at += 1;
    }
    lexer.no_regex_before = at;
    false
}

/// After `if (…)` or a block. Nobody spaces a division as `) /x`.
fn starts_statement(lexer: &Lexer) -> bool {
    lexer.peek(-1).is_ascii_whitespace()
        && !matches!(lexer.peek(1), b' ' | b'=' | b'(' | b'0'..=b'9')
        && matches!(lexer.before().trim_ascii_end().last(), Some(b')' | b'}'))
}

pub fn element(lexer: &mut Lexer) -> bool {
    let opens = matches!(lexer.peek(1), b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'>')
        && lexer.expects_value(BEFORE_VALUE)
        && !are_type_parameters(&lexer.rest()[1..]);
    if opens {
        lexer.at += 1;
        Element { open: 0, tag: Some(Tag::Opening) }.read(lexer);
    }
    opens
}

/// `<T,>(…)`, `<T extends U>(…)` or `<T>(x: T) => T`, given what follows the `<`.
fn are_type_parameters(rest: &[u8]) -> bool {
    match rest[word_length(rest)..].trim_ascii_start() {
        [b',' | b'=', ..] | [b':', b' ', ..] => true,
        [b'>', b'(', after @ ..] => {
            let line = after[..after.len().min(200)].split(|&byte| byte == b'\n').next().unwrap_or_default();
            rest[0].is_ascii_uppercase() && memmem::find(line, b"</").is_none()
        }
        after => after.starts_with(b"extends ") || rest.starts_with(b"const "),
    }
}

#[derive(Clone, Copy)]
enum Tag {
    Opening,
    Closing,
}

/// A place inside JSX. Tags stay code; the text between them is markup.
#[derive(Clone, Copy)]
pub(super) struct Element {
    /// Elements opened and not yet closed.
    open: usize,
    tag: Option<Tag>,
}

impl Element {
    /// Reads to the end of the outermost element, or to the next hole.
    pub(super) fn read(mut self, lexer: &mut Lexer) {
        let mut type_arguments = 0;
        loop {
            if self.tag.is_none() {
                let length = lexer.rest().iter().position(|byte| b"<>{}".contains(byte)).unwrap_or(lexer.rest().len());
                let end = lexer.at + length;
                lexer.at = end - lexer.rest()[..length].trim_ascii_start().len();
                lexer.take(SpanKind::Markup, end);
            }
            match (self.tag, lexer.rest()) {
                (_, [b'{', ..]) => {
                    lexer.at += 1;
                    return lexer.holes.push((Resume::Element(self), 0));
                }
                (None, [b'<', b'/', ..]) => (self.tag, lexer.at) = (Some(Tag::Closing), lexer.at + 2),
                (None, [b'<', ..]) => (self.tag, lexer.at) = (Some(Tag::Opening), lexer.at + 1),
                // JSX allows none of these here, so it was something else.
                (None, _) | (_, [] | [b';' | b')' | b'}', ..]) => return,
                (_, [mark @ (b'"' | b'\''), ..]) => _ = lexer.string(Quote::of(*mark).multiline().raw()),
                (_, [b'/', b'/', ..]) => _ = lexer.line_comment(),
                (_, [b'/', b'*', ..]) => _ = lexer.block_comment("/*", "*/"),
                (_, [b'<', ..]) => (type_arguments, lexer.at) = (type_arguments + 1, lexer.at + 1),
                (_, [b'>', ..]) if type_arguments > 0 => {
                    (type_arguments, lexer.at) = (type_arguments - 1, lexer.at + 1)
                }
                (Some(tag), [first @ b'>', ..] | [first @ b'/', b'>', ..]) => {
                    let closes_itself = *first == b'/';
                    self.open = match tag {
                        Tag::Closing => self.open.saturating_sub(1),
                        Tag::Opening => self.open + usize::from(!closes_itself),
                    };
                    (self.tag, lexer.at) = (None, lexer.at + 1 + usize::from(closes_itself));
                    if self.open == 0 {
                        return;
                    }
                }
                _ => lexer.at += 1,
            }
        }
    }
}

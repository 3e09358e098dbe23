//! Heredocs, and the other odd literals of Ruby, Elixir, PHP and the shell.

use super::{Lexer, Quote, SpanKind};
use crate::source::words::{is_word_byte, last_word, word_length};

const RUBY_BEFORE_VALUE: &[&str] =
    &["if", "elsif", "unless", "when", "while", "until", "and", "or", "not", "return", "then", "else", "in", "do"];

/// Notes the heredoc whose end word, quoted or not, starts `skip` bytes on.
fn heredoc(lexer: &mut Lexer, skip: usize) -> bool {
    let rest = &lexer.rest()[skip..];
    let quotes = usize::from(matches!(rest.first(), Some(b'"' | b'\'' | b'`')));
    let word = &rest[quotes..quotes + word_length(&rest[quotes..])];
    let opens = word.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && (quotes == 0 || rest.get(1 + word.len()) == rest.first());
    if opens {
        lexer.heredocs.push(word);
        lexer.at += skip + word.len() + 2 * quotes;
    }
    opens
}

/// Reads the bodies of the heredocs opened on the line just ended.
pub(super) fn heredoc_bodies(lexer: &mut Lexer) {
    for word in std::mem::take(&mut lexer.heredocs) {
        let mut end = lexer.at;
        for line in lexer.rest().split_inclusive(|&byte| byte == b'\n') {
            // PHP may go on with the statement after the end word.
            let after = line.trim_ascii_start().strip_prefix(word);
            if let Some(after) =
                after.filter(|after| matches!(after.trim_ascii(), [] | [b';' | b',' | b')' | b']', ..]))
            {
                end += line.len() - after.len();
                break;
            }
            end += line.len();
        }
        lexer.take(SpanKind::Fragment, end);
    }
}

fn blanks(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count()
}

pub fn php_heredoc(lexer: &mut Lexer) -> bool {
    lexer.sees("<<<") && heredoc(lexer, 3 + blanks(&lexer.rest()[3..]))
}

pub fn ruby_heredoc(lexer: &mut Lexer) -> bool {
    match lexer.rest() {
        [_, b'<', b'~' | b'-', ..] => heredoc(lexer, 3),
        [_, b'<', b'A'..=b'Z' | b'"' | b'\'', ..] => ruby_expects_value(lexer) && heredoc(lexer, 2),
        _ => false,
    }
}

pub fn shell_heredoc(lexer: &mut Lexer) -> bool {
    if !lexer.sees("<<") || lexer.peek(-1) == b'<' {
        return false;
    }
    let mut skip = 2 + usize::from(lexer.peek(2) == b'-');
    skip += blanks(&lexer.rest()[skip..]);
    skip += usize::from(lexer.rest().get(skip) == Some(&b'\\'));
    let rest = &lexer.rest()[skip..];
    let is_shift = rest[word_length(rest)..].trim_ascii_start().starts_with(b"))");
    !is_shift && heredoc(lexer, skip)
}

/// A `#` that starts a word: `$#` and `a#b` are no comments.
pub fn spaced_comment(lexer: &mut Lexer) -> bool {
    (lexer.at == 0 || lexer.peek(-1).is_ascii_whitespace()) && lexer.line_comment()
}

pub fn escaped(lexer: &mut Lexer) -> bool {
    lexer.at = (lexer.at + 2).min(lexer.source.len());
    true
}

/// Takes the page text up to the next opening tag.
pub(super) fn php_markup(lexer: &mut Lexer) -> bool {
    let mut end = lexer.past(lexer.at, b"<?");
    while lexer.source[end..].starts_with(b"xml") {
        end = lexer.past(end, b"<?");
    }
    lexer.take(SpanKind::Markup, end + if lexer.source[end..].starts_with(b"php") { 3 } else { 0 })
}

pub fn php_close(lexer: &mut Lexer) -> bool {
    lexer.sees("?>") && php_markup(lexer)
}

/// A line comment, which `?>` also ends. `#[` starts an attribute.
pub fn php_comment(lexer: &mut Lexer) -> bool {
    let rest = lexer.rest();
    let length = || (0..rest.len()).find(|&at| matches!(rest[at..], [b'\n', ..] | [b'?', b'>', ..]));
    (lexer.sees("//") || lexer.sees("#") && !lexer.sees("#["))
        && lexer.take(SpanKind::Comment, lexer.at + length().unwrap_or(rest.len()))
}

fn starts_line(lexer: &Lexer) -> bool {
    lexer.at == 0 || lexer.peek(-1) == b'\n'
}

pub fn ruby_block_comment(lexer: &mut Lexer) -> bool {
    starts_line(lexer) && lexer.sees("=begin") && lexer.block_comment("=begin", "\n=end")
}

pub fn ruby_data(lexer: &mut Lexer) -> bool {
    starts_line(lexer) && lexer.sees("__END__") && lexer.take(SpanKind::Comment, lexer.source.len())
}

/// A mark that opens nothing, in a character (`?"`) or a global (`$'`).
pub fn quoted_mark(lexer: &mut Lexer) -> bool {
    let length = 2 + usize::from(lexer.peek(1) == b'\\');
    let ends_name = lexer.sees("?") && (is_word_byte(lexer.peek(-1)) || matches!(lexer.peek(-1), b')' | b']'));
    !ends_name
        && lexer.peek(length as isize - 1).is_ascii_punctuation()
        && lexer.take(SpanKind::Fragment, lexer.at + length)
}

/// `def /(other)`, `a./(b)` and `:/` name the operator.
fn names_operator(lexer: &Lexer) -> bool {
    matches!(lexer.peek(-1), b':' | b'.') || last_word(lexer.before().trim_ascii_end()) == b"def"
}

/// Besides where an operand is due: at the start of a line, and as in `split /,/`.
fn ruby_expects_value(lexer: &Lexer) -> bool {
    let before = lexer.before().iter().rfind(|&&byte| byte != b' ' && byte != b'\t').copied().unwrap_or(b'\n');
    let is_argument = is_word_byte(before) && lexer.peek(-1) == b' ' && !matches!(lexer.peek(1), b' ' | b'=' | b'\n');
    let follows_operator = matches!(before, b'!' | b'<') && lexer.peek(-1) == b' ';
    !names_operator(lexer)
        && (before == b'\n' || is_argument || follows_operator || lexer.expects_value(RUBY_BEFORE_VALUE))
}

pub fn ruby_command(lexer: &mut Lexer) -> bool {
    !names_operator(lexer) && lexer.fragment(Quote::of(b'`').multiline().hole("#{"))
}

pub fn ruby_regex(lexer: &mut Lexer) -> bool {
    let quote = Quote::of(b'/').hole("#{");
    // `total /2` is a division, so a literal that may be one stops at its line.
    let may_divide = lexer.peek(-1) == b' ' && is_word_byte(lexer.peek(-2)) && is_word_byte(lexer.peek(1));
    ruby_expects_value(lexer) && lexer.fragment(if may_divide { quote } else { quote.multiline() })
}

/// `%w[…]`, `%r{…}`, `%(…)` and their kin.
pub fn ruby_percent(lexer: &mut Lexer) -> bool {
    let letter = lexer.peek(1);
    let skip = 1 + usize::from(b"qQwWiIrsx".contains(&letter));
    let mark = lexer.peek(skip as isize);
    if !mark.is_ascii_punctuation() || b"=)]}>\\_".contains(&mark) || !ruby_expects_value(lexer) {
        return false;
    }
    lexer.at += skip;
    lexer.fragment(Quote::of(mark).multiline().hole(if b"qwis".contains(&letter) { "" } else { "#{" }))
}

pub fn elixir_sigil(lexer: &mut Lexer) -> bool {
    let letters = lexer.rest()[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let quote = Quote::of(lexer.peek(1 + letters as isize)).multiline();
    if letters == 0 || !b"/|\"'([{<".contains(&quote.open) {
        return false;
    }
    let quote = quote.hole(if lexer.peek(1).is_ascii_lowercase() { "#{" } else { "" });
    lexer.at += 1 + letters;
    lexer.fragment(if lexer.sees("\"\"\"") || lexer.sees("'''") { quote.triple() } else { quote })
}

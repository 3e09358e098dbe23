//! Literals whose rules depend on what stands just before the quote mark.

use super::quote::run_of;
use super::{Lexer, Quote, SpanKind};
use crate::source::words::last_word;

/// The quote here, single or triple.
fn single_or_triple(lexer: &Lexer) -> Quote {
    let quote = Quote::of(lexer.peek(0));
    if quote.triple().opens(lexer.rest()) { quote.triple() } else { quote }
}

fn hashes_before(lexer: &Lexer) -> usize {
    // Rust's own bound, which keeps the search for the closing marks linear.
    lexer.before().iter().rev().take(255).take_while(|&&byte| byte == b'#').count()
}

/// `'x'` or `'\n'`. Any other apostrophe is a lifetime, a label or a digit separator.
pub fn character(lexer: &mut Lexer) -> bool {
    let rest = lexer.rest();
    let close = match *rest {
        [_, b'\\', _, ..] => rest[3..].iter().take(10).position(|&byte| byte == b'\'').map(|at| at + 3),
        [_, first, ..] if first != b'\n' => Some(1 + (first.leading_ones() as usize).max(1)),
        _ => None,
    };
    let close = close.filter(|&close| rest.get(close) == Some(&b'\''));
    close.is_some_and(|close| {
        lexer.take_quoted(SpanKind::Fragment, lexer.at + 1..lexer.at + close, lexer.at + close + 1)
    })
}

pub fn python(lexer: &mut Lexer) -> bool {
    let is_format = |letter: &u8| matches!(letter, b'f' | b'F' | b't' | b'T');
    let has_holes = match last_word(lexer.before()) {
        [letter] | [b'r' | b'R', letter] | [letter, b'r' | b'R'] => is_format(letter),
        _ => false,
    };
    lexer.string(single_or_triple(lexer).hole(if has_holes { "{" } else { "" }))
}

pub fn dart(lexer: &mut Lexer) -> bool {
    let quote = single_or_triple(lexer);
    lexer.string(if last_word(lexer.before()) == b"r" { quote.raw() } else { quote.hole("${") })
}

pub fn rust(lexer: &mut Lexer) -> bool {
    let (quote, hashes) = (Quote::of(b'"').multiline(), hashes_before(lexer));
    let is_raw = matches!(last_word(&lexer.source[..lexer.at - hashes]), b"r" | b"br" | b"cr");
    lexer.string(if is_raw { quote.hashes(hashes) } else { quote })
}

pub fn swift(lexer: &mut Lexer) -> bool {
    lexer.string(match hashes_before(lexer) {
        0 => single_or_triple(lexer).hole("\\("),
        _ if lexer.sees("\"\"\"#") => Quote::of(b'"').hashes(1),
        hashes => single_or_triple(lexer).hashes(hashes),
    })
}

pub fn csharp(lexer: &mut Lexer) -> bool {
    let prefix = [lexer.peek(-2), lexer.peek(-1)];
    let quote = match (prefix, run_of(b'"', lexer.rest(), usize::MAX)) {
        ([_, b'@'] | [b'@', b'$'], _) => Quote::of(b'"').multiline().doubled(),
        (_, width @ 3..) => Quote::of(b'"').wide(width).raw(),
        _ => Quote::of(b'"'),
    };
    let has_holes = prefix != *b"$$" && matches!(prefix, [_, b'$'] | [b'$', b'@']);
    lexer.string(quote.hole(if has_holes { "{" } else { "" }))
}

/// A plain string, or `R"tag(…)tag"`.
pub fn cpp(lexer: &mut Lexer) -> bool {
    let is_raw = matches!(last_word(lexer.before()), b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
    let after = &lexer.rest()[1..];
    let Some(length) = after.iter().take(if is_raw { 17 } else { 0 }).position(|&byte| byte == b'(') else {
        return lexer.string(Quote::of(b'"'));
    };
    let end = lexer.past(lexer.at + length + 2, &[b")", &after[..length], b"\""].concat());
    let content_end = end - usize::from(lexer.source[end - 1] == b'"');
    lexer.take_quoted(SpanKind::Fragment, lexer.at + 1..content_end, end)
}

/// Only `$'…'` has escapes.
pub fn shell(lexer: &mut Lexer) -> bool {
    let quote = Quote::of(b'\'').multiline();
    lexer.string(if lexer.peek(-1) == b'$' { quote } else { quote.raw() })
}

/// A quote mark counts only where a value starts: `name: it's` has none.
pub fn yaml(lexer: &mut Lexer) -> bool {
    let before = lexer.before().iter().rfind(|&&byte| byte != b' ');
    let quote = Quote::of(lexer.peek(0));
    matches!(before, None | Some(b':' | b'-' | b'[' | b'{' | b',' | b'\n'))
        && lexer.string(if quote.open == b'"' { quote } else { quote.doubled() })
}

/// An unquoted `url(…)`, which may hold `//` or `/*`.
pub fn css_url(lexer: &mut Lexer) -> bool {
    lexer.before().ends_with(b"url") && !matches!(lexer.peek(1), b'"' | b'\'') && lexer.fragment(Quote::of(b'('))
}

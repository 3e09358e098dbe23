//! Turning bytes into text, and other people's text into something safe to print.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// UTF-8, or what a byte-order mark names. The mark is dropped.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// `None` for binary content, which git too knows by a NUL near the start.
pub fn decode_unless_binary(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let start = decode(&bytes[..bytes.len().min(8000)]);
    (!start.contains('\0')).then(|| decode(bytes))
}

/// Replaces whatever a terminal would obey (controls, bidirectional overrides) with a visible mark.
/// Line breaks and tabs stay.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| {
        (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    text.replace("\r\n", "\n").chars().map(|c| if is_active(c) { '\u{fffd}' } else { c }).collect()
}

/// What a terminal would leave of a line: a progress bar redraws it after each carriage return.
pub fn last_drawn(line: &str) -> &str {
    line.trim_end_matches('\r').rsplit('\r').next().unwrap_or_default()
}

/// A line of a command's output, without its escape sequences.
pub fn terminal_line(line: &str) -> String {
    inert(&anstream::adapter::strip_str(last_drawn(line)).to_string()).into_owned()
}

/// `text` on a single line, each run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A tab counts as one.
pub fn indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// Lower case without accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b, c and 4 more`
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 3;
    let shown = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_become_visible() {
        assert_eq!(inert("a\x1b[2Jb\u{202e}c\u{9b}\r\nd\te"), "a\u{fffd}[2Jb\u{fffd}c\u{fffd}\nd\te");
    }

    #[test]
    fn byte_order_marks_are_dropped() {
        assert_eq!(decode(b"\xef\xbb\xbfok"), "ok");
        assert_eq!(decode(b"\xff\xfeo\0k\0"), "ok");
    }
}

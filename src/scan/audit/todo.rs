//! `TODO`: a marker in a comment, or a stub in the code. One counts on a line.

use memchr::memmem;

use super::{Report, TODO, code_before, excerpt};
use crate::scan::finding::Severity;
use crate::source::words::{all_words, find_word};
use crate::source::{Language, Outline, SpanKind};

const MARKERS: [&str; 4] = ["TODO", "FIXME", "XXX", "HACK"];
const FAILURES: [&str; 6] = ["throw", "raise", "panic", "fatalError", "preconditionFailure", "error"];

pub(super) fn check(report: &mut Report) {
    let (outline, text) = (report.outline, report.outline.text());
    let mut found: Vec<_> = markers(outline).chain(stub_calls(outline)).chain(not_implemented(outline)).collect();
    found.sort_unstable();
    found.dedup_by_key(|offset| outline.line_of(*offset));
    for offset in found {
        let line = outline.line_of(offset);
        let line_start = outline.line_starts()[line as usize - 1];
        // A note is known by its own words, so that editing the code beside it does not make it new.
        let (token, message) = match outline.span_at(offset).filter(|span| span.kind == SpanKind::Comment) {
            Some(comment) => {
                let is_marker = MARKERS.iter().any(|marker| text[offset..].starts_with(marker));
                let start = if is_marker { offset } else { line_start.max(comment.range.start) };
                let note = text[start..comment.range.end].lines().next().unwrap_or_default().trim_end_matches("-->");
                let note = note.trim_matches(['/', '*', '#', ' ', '\t']);
                (excerpt(note, 200), excerpt(note, 80))
            }
            None => {
                let near = text.floor_char_boundary(offset.saturating_sub(60)).max(line_start);
                let stub = &outline.line(line)[near - line_start..];
                (excerpt(outline.line(line), 200), format!("stub: {}", excerpt(stub, 80)))
            }
        };
        report.add(TODO, Severity::Med, line, token, message);
    }
}

fn markers(outline: &Outline) -> impl Iterator<Item = usize> {
    let text = outline.text();
    let in_comment = |&at: &usize| outline.span_at(at).is_some_and(|span| span.kind == SpanKind::Comment);
    let of_marker = move |marker| find_word(text, marker).filter(move |&at| !is_mention(text, at, marker));
    MARKERS.into_iter().flat_map(of_marker).filter(in_comment)
}

/// A word that is quoted, or part of a name or a pattern, such as `Status.TODO` or `XXX-XXXX`, marks nothing.
fn is_mention(text: &str, at: usize, marker: &str) -> bool {
    let (before, after) = (&text.as_bytes()[..at], &text.as_bytes()[at + marker.len()..]);
    let is_joined = |mark: &u8, other: &u8| b".-/".contains(mark) && other.is_ascii_alphanumeric();
    matches!((before, after), ([.., b'"' | b'\'' | b'`'], [b'"' | b'\'' | b'`', ..]))
        || matches!(before, [.., other, mark] if is_joined(mark, other) && (marker == "XXX" || *mark == b'.'))
        || matches!(after, [mark, other, ..] if is_joined(mark, other) && (marker == "XXX" || *mark == b'.'))
}

/// A language's own way to say that a body is missing. Python's bare `NotImplementedError` marks an abstract method.
fn stub_calls(outline: &Outline) -> impl Iterator<Item = usize> {
    let (names, follower): (&[&str], char) = match outline.language() {
        Language::Rust => (&["todo", "unimplemented"], '!'),
        Language::Kotlin => (&["TODO"], '('),
        Language::CSharp => (&["NotImplementedException"], '('),
        Language::Dart => (&["UnimplementedError"], '('),
        _ => (&[], '('),
    };
    names.iter().flat_map(move |name| {
        let code = outline.code();
        find_word(code, name)
            .filter(move |at| code[at + name.len()..].strip_prefix(follower).is_some_and(|rest| !rest.starts_with('=')))
    })
}

/// The words as the message of a failure, or as a note. In a comment's running prose they only describe.
fn not_implemented(outline: &Outline) -> impl Iterator<Item = usize> {
    let text = outline.text().as_bytes();
    let tails = ["mplemented", "MPLEMENTED"].into_iter().flat_map(|tail| memmem::find_iter(text, tail));
    tails.filter_map(move |tail| {
        let end = tail + "mplemented".len();
        let ends_with =
            |phrase: &&str| text[end.saturating_sub(phrase.len())..end].eq_ignore_ascii_case(phrase.as_bytes());
        let phrase = ["not implemented", "not yet implemented"].into_iter().find(ends_with)?;
        let start = end - phrase.len();
        let span = outline.span_at(start)?;
        let counts = match span.kind {
            SpanKind::Comment => {
                let mut earlier = text[span.range.start..start].iter().rev().take_while(|&&byte| byte != b'\n');
                phrase.contains("yet") || text[end..].starts_with(b" yet") || !earlier.any(u8::is_ascii_alphanumeric)
            }
            SpanKind::String | SpanKind::Fragment => is_failure_message(outline, span.range.start),
            SpanKind::Markup => false,
        };
        counts.then_some(start)
    })
}

/// Whether the statement that this string is in throws. It may have begun on the line before.
fn is_failure_message(outline: &Outline, string: usize) -> bool {
    let statement = code_before(outline, string).rsplit([';', '\n']).next().unwrap_or_default();
    let starts_line = outline.code()[..string].trim_end_matches([' ', '\t']).ends_with('\n');
    let is_failure = |word| FAILURES.contains(&word) && (word != "error" || outline.language() == Language::Kotlin);
    (!starts_line || statement.ends_with(['(', ','])) && all_words(statement).any(|(_, word)| is_failure(word))
}

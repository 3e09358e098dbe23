//! What a file of ordinary code stopped or started offering to its tests.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::vocabulary::{phrases, terms};
use crate::base::paths::file_name;
use crate::scan::delta::Delta;
use crate::scan::tamper::report::{Mark, mark};
use crate::scan::tamper::wildcard::fits;
use crate::source::words::all_words;
use crate::source::{Language, Outline, SpanKind};

/// Names so common that one of them going says nothing about a test that uses it.
const COMMON: &str = "new get set add run main init from into next len size name value data result default index \
                      constructor toString String Error close open read write parse update self";

#[derive(Clone, Debug, Default)]
pub struct Subjects {
    /// Each name that is gone from the file, with a mark of its definition, by which a rename is known.
    pub lost: Vec<(Mark, Mark)>,
    /// The phrases of the messages that are gone from the file, with no other message in their place.
    pub unsaid: Vec<Mark>,
    /// The names, definitions and phrases that are new to the file.
    pub gained: Vec<Mark>,
}

/// The part of a file's name that it shares with its test: `pager` for `pager.go` and `PagerTest.java`.
pub fn stem(path: &str) -> Mark {
    let name = file_name(path).split('.').next().unwrap_or_default().to_lowercase().replace(['_', '-'], "");
    let name = name.strip_prefix("test").unwrap_or(&name);
    mark(("stem", ["tests", "test", "spec"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)))
}

/// Whether the edits reach past comments, layout and inline tests.
pub fn alters_code<'t>(delta: &Delta, old: Option<&Outline<'t>>, new: Option<&Outline<'t>>) -> bool {
    fn essence<'a>(outline: &'a Outline, lines: Range<usize>) -> impl Iterator<Item = u8> + 'a {
        let lines = lines.filter(|&line| !outline.is_test_line(line as u32 + 1));
        let offsets = lines.flat_map(|line| {
            let start = outline.line_starts().get(line).copied().unwrap_or_default();
            start..start + outline.line(line as u32 + 1).len()
        });
        let counts = |&at: &usize| match outline.span_at(at) {
            Some(span) => span.kind != SpanKind::Comment,
            None => !outline.text().as_bytes()[at].is_ascii_whitespace(),
        };
        offsets.filter(counts).map(|at| outline.text().as_bytes()[at])
    }
    let Some((old, new)) = old.zip(new).filter(|_| delta.old.is_some() && delta.new.is_some()) else { return true };
    let is_indented = old.language() == Language::Python;
    delta.edits.iter().any(|edit| {
        let [mut before, after] =
            [(old, &edit.old), (new, &edit.new)].map(|(side, lines)| essence(side, lines.clone()).peekable());
        is_indented && before.peek().is_some() || !before.eq(after)
    })
}

/// Functions, types, top-level names, routes and command-line flags, each with its definition.
fn offered<'a>(outline: &'a Outline<'a>) -> HashMap<&'a str, Mark> {
    const REACH: usize = 400;
    let starts = outline.line_starts();
    let definition = |name: &str, offset: usize, last_line: u32| {
        let end = starts.get(last_line as usize).copied().unwrap_or(outline.text().len());
        let end = outline.text().floor_char_boundary(end.min(offset + REACH));
        let words: Vec<_> = terms(outline, offset..end).filter(|word| *word != name).take(20).collect();
        if words.len() < 3 { mark(name) } else { mark(words) }
    };
    let mut found = HashMap::new();
    for span in outline.spans_of(SpanKind::String) {
        let text = &outline.text()[span.content.clone()];
        if (text.starts_with('/') || text.starts_with("--")) && !text.contains(' ') {
            let words = all_words(text).map(|(_, word)| word);
            found.extend(words.max_by_key(|word| word.len()).map(|word| (word, mark(word))));
        }
    }
    for name in outline.names() {
        let line = outline.line_of(name.offset);
        if name.text.starts_with(char::is_uppercase) || !outline.line(line).starts_with([' ', '\t']) {
            found.insert(name.text, definition(name.text, name.offset, line + 3));
        }
    }
    for function in outline.functions().iter().filter(|function| !outline.is_test_line(*function.lines.start())) {
        found.insert(function.name, definition(function.name, function.offset, *function.lines.end()));
    }
    found
}

/// The phrases of the strings on these lines, tests aside.
fn said(outline: &Outline, lines: Range<usize>) -> Vec<Mark> {
    let mut found = Vec::new();
    for line in lines.filter(|&line| !outline.is_test_line(line as u32 + 1)) {
        let Some(&start) = outline.line_starts().get(line) else { break };
        let is_quoted = |at| outline.span_at(start + at).is_some_and(|span| span.kind == SpanKind::String);
        let words = all_words(outline.line(line as u32 + 1)).filter(|&(at, _)| is_quoted(at));
        found.extend(phrases(&words.map(|(_, word)| word).collect::<Vec<_>>()));
    }
    found
}

/// The phrases that the edits take away, and those that they bring.
fn messages(delta: &Delta, old: Option<&Outline>, new: Option<&Outline>) -> (Vec<Mark>, Vec<Mark>) {
    let (mut unsaid, mut brought) = (Vec::new(), Vec::new());
    for edit in delta.edits {
        let instead = new.map(|new| said(new, edit.new.clone())).unwrap_or_default();
        unsaid.extend(old.filter(|_| instead.is_empty()).into_iter().flat_map(|old| said(old, edit.old.clone())));
        brought.extend(instead);
    }
    if let Some(new) = new.filter(|_| !unsaid.is_empty()) {
        let kept: HashSet<_> = said(new, 0..new.line_starts().len()).into_iter().collect();
        unsaid.retain(|phrase| !kept.contains(phrase));
    }
    (unsaid, brought)
}

impl Subjects {
    pub fn of<'a>(delta: &Delta, old: Option<&'a Outline<'a>>, new: Option<&'a Outline<'a>>) -> Self {
        let [before, after] = [old, new].map(|side| side.map(offered).unwrap_or_default());
        let mut lost: HashMap<_, _> =
            before.iter().filter(|(name, _)| !after.contains_key(*name)).map(|(name, body)| (*name, *body)).collect();
        // A name that the file still mentions may now be imported.
        for word in new.filter(|_| !lost.is_empty()).into_iter().flat_map(|new| terms(new, 0..new.text().len())) {
            lost.remove(word);
        }
        let lost = lost.into_iter().filter(|(name, _)| name.len() > 2 && !fits(COMMON, name));
        let gained = after.iter().filter(|(name, _)| !before.contains_key(*name));
        let (unsaid, brought) = messages(delta, old, new);
        Self {
            unsaid,
            lost: lost.map(|(name, body)| (mark(name), body)).collect(),
            gained: gained.flat_map(|(name, body)| [mark(name), *body]).chain(brought).collect(),
        }
    }
}

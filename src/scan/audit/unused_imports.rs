//! `DEAD_CODE`: a name from `import {…}` or `{…} = require(…)` that occurs nowhere else in the file.
//!
//! A comment or a string counts as a use, since JSDoc types and templates refer to imports there.

use std::collections::HashMap;
use std::ops::Range;

use super::{DEAD_CODE, Report, code_before};
use crate::scan::finding::Severity;
use crate::source::words::{all_words, find_word, word_length};
use crate::source::{Language, Outline, has_infix};

pub(super) fn check(report: &mut Report) {
    let outline = report.outline;
    if !outline.language().is_script() || has_infix(report.path, &["d"]) {
        return;
    }
    let (text, code) = (outline.text(), outline.code());
    let imports = find_word(code, "import").filter_map(|at| import_list(code, at));
    let mut lists: Vec<_> =
        imports.chain(find_word(code, "require").filter_map(|at| require_list(outline, at))).collect();
    lists.sort_by_key(|list| list.start);
    let mut unused: HashMap<_, _> = lists.iter().flat_map(|list| bound_names(code, list.clone())).collect();

    // An underscore says that it is unused on purpose, and Astro itself reads `Props`.
    unused.retain(|name, _| !name.starts_with('_') && (*name, outline.language()) != ("Props", Language::Astro));

    // Few words share a first letter and a length with an import, so few are looked up.
    let shape = |word: &str| (usize::from(word.as_bytes()[0]), 1u64 << word.len().min(63));
    let mut lengths = [0; 256];
    unused.keys().map(|name| shape(name)).for_each(|(first, length)| lengths[first] |= length);
    let starts = std::iter::once(0).chain(lists.iter().map(|list| list.end));
    let ends = lists.iter().map(|list| list.start).chain([text.len()]);
    let mut words = starts.zip(ends).flat_map(|(start, end)| all_words(text.get(start..end).unwrap_or_default()));
    while let Some((_, word)) = words.next().filter(|_| !unused.is_empty()) {
        let (first, length) = shape(word);
        if lengths[first] & length != 0 {
            unused.remove(word);
        }
    }
    if outline.language().is_page() && !unused.is_empty() {
        forget_template_spellings(text, &mut unused);
    }

    let mut unused: Vec<_> = unused.into_iter().collect();
    unused.sort_by_key(|&(_, offset)| offset);
    for (name, offset) in unused {
        let message = format!("`{name}` is imported and never used");
        report.add(DEAD_CODE, Severity::Med, outline.line_of(offset), name.to_owned(), message);
    }
}

/// Vue writes `MyCard` as `my-card`, and Svelte reads the store `count` as `$count`.
fn forget_template_spellings(text: &str, unused: &mut HashMap<&str, usize>) {
    let plain = |word: &str| word.replace(['-', '$'], "").to_ascii_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-$_".contains(c));
    let respelt: std::collections::HashSet<_> = words.filter(|word| word.contains(['-', '$'])).map(plain).collect();
    unused.retain(|name, _| !respelt.contains(&plain(name)));
}

/// What is between the braces of `import {…}`, `import type {…}` or `import a, {…}`.
fn import_list(code: &str, keyword: usize) -> Option<Range<usize>> {
    let mut rest = code[keyword + "import".len()..].trim_ascii_start();
    rest = rest[word_length(rest.as_bytes())..].trim_ascii_start();
    let inside = rest.strip_prefix(',').unwrap_or(rest).trim_ascii_start().strip_prefix('{')?;
    let length = inside.find(['{', '}'])?;
    let start = code.len() - inside.len();
    inside[length + 1..].trim_ascii_start().starts_with("from").then_some(start..start + length)
}

/// What is between the braces of `const {…} = require(`, unless patterns nest in it.
fn require_list(outline: &Outline, keyword: usize) -> Option<Range<usize>> {
    let code = outline.code();
    let before = code[..keyword].trim_ascii_end().strip_suffix('=')?.trim_ascii_end().strip_suffix('}')?;
    let open = before.rfind(['{', '}']).filter(|&open| before[open..].starts_with('{'))?;
    let declares = ["const", "let", "var", ","].iter().any(|word| code_before(outline, open).ends_with(word));
    (declares && code[keyword + "require".len()..].starts_with('(')).then_some(open + 1..before.len())
}

/// The local name of each of `a`, `a as b`, `type a`, `a: b` and `a = 1`, with its offset.
fn bound_names(code: &str, list: Range<usize>) -> impl Iterator<Item = (&str, usize)> {
    let has_calls = code[list.clone()].contains(['(', '[']);
    let mut start = list.start;
    code[list].split(',').filter(move |_| !has_calls).filter_map(move |item| {
        let name = all_words(item.split('=').next()?).last().map(|(at, name)| (name, start + at));
        start += item.len() + 1;
        name
    })
}

//! `DUPLICATION`: one literal written three or more times, in two or more files.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use super::{DUPLICATION, FileAudit, code_before, excerpt};
use crate::scan::finding::{Finding, Scan, Severity};
use crate::source::words::{find_word, last_word};
use crate::source::{Language, Outline, Span, SpanKind, has_infix};

const LENGTHS: RangeInclusive<usize> = 12..=80;
const FEWEST_USES: usize = 3;
const FEWEST_FILES: usize = 2;

/// The literals of one file that could be duplicates, in two allocations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Literals {
    /// Each one followed by a line break, which none holds.
    texts: Box<str>,
    lines: Box<[u32]>,
}

impl Literals {
    pub(super) fn of(path: &str, outline: &Outline) -> Self {
        // Style sheets and type declarations have nowhere to share a constant.
        if matches!(outline.language(), Language::Css | Language::Scss) || has_infix(path, &["d"]) {
            return Self::default();
        }
        let (mut texts, mut lines) = (String::new(), Vec::new());
        let listed = name_list(outline).unwrap_or_default();
        for span in outline.spans_of(SpanKind::String) {
            let text = &outline.text()[span.content.clone()];
            if !listed.contains(&span.range.start) && is_candidate(text) && !is_syntax(outline, span) {
                texts.extend([text, "\n"]);
                lines.push(outline.line_of(span.range.start));
            }
        }
        Self { texts: texts.into(), lines: lines.into() }
    }

    fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.texts.split('\n').zip(self.lines.iter().copied())
    }
}

fn is_candidate(text: &str) -> bool {
    text.len() >= *LENGTHS.start()
        && LENGTHS.contains(&text.chars().count())
        && !text.contains('\n')
        && !text.contains("://")
        && !["application/json", "Content-Type"].iter().any(|common| text.eq_ignore_ascii_case(common))
        && text.contains(char::is_alphanumeric)
}

/// Whether no constant could stand in its place: a module path, a docstring, an attribute or a type.
fn is_syntax(outline: &Outline, span: &Span) -> bool {
    let language = outline.language();
    let before = code_before(outline, span.range.start);
    let line = before.rsplit('\n').next().unwrap_or_default().trim_ascii_start();
    let keyword = last_word(before.strip_suffix('(').unwrap_or(before).trim_ascii_end().as_bytes());
    match keyword {
        b"import" | b"include" | b"require" | b"require_relative" | b"require_once" | b"include_once" => true,
        b"from" | b"export" | b"part" | b"use" | b"forward" | b"module" => !before.ends_with('('),
        b"mock" | b"requireActual" | b"importActual" => language.is_script(),
        _ if language == Language::Python => span.content.start - span.range.start == 3,
        _ if language == Language::Rust => line.starts_with("#[") || line.starts_with("#!["),
        _ if language == Language::CSharp => line.starts_with("[assembly"),
        _ if matches!(language, Language::TypeScript | Language::Tsx) => {
            let after = outline.code()[span.range.end..].trim_ascii_start();
            before.ends_with('|') && !before.ends_with("||") || after.starts_with('|') && !after.starts_with("||")
        }
        _ => false,
    }
}

/// Where strings only list names: Go's imports, and Python's `__all__`.
fn name_list(outline: &Outline) -> Option<Range<usize>> {
    let code = outline.code();
    match outline.language() {
        Language::Go => {
            let declarations = ["\nfunc ", "\ntype ", "\nvar ", "\nconst "].iter().filter_map(|start| code.find(start));
            Some(0..declarations.min().unwrap_or(code.len()))
        }
        Language::Python => {
            let start = find_word(code, "__all__").next()?;
            Some(start..start + code[start..].find([']', ')'])?)
        }
        _ => None,
    }
}

/// One finding per repeated literal, at its first use. Files may come in any order; findings are by path.
pub fn duplicates<'a>(files: impl IntoIterator<Item = (&'a str, &'a FileAudit)>) -> Vec<Finding> {
    struct Tally<'a> {
        first: (&'a str, u32),
        uses: usize,
        files: usize,
        last_file: usize,
    }
    let mut tallies = HashMap::new();
    for (file, (path, audit)) in files.into_iter().enumerate() {
        for (text, line) in audit.literals.iter() {
            let tally =
                tallies.entry(text).or_insert(Tally { first: (path, line), uses: 0, files: 1, last_file: file });
            tally.uses += 1;
            if tally.last_file != file {
                *tally =
                    Tally { first: tally.first.min((path, line)), files: tally.files + 1, last_file: file, ..*tally };
            }
        }
    }
    let is_repeated = |(_, tally): &(&str, Tally)| tally.uses >= FEWEST_USES && tally.files >= FEWEST_FILES;
    let mut repeated: Vec<_> = tallies.into_iter().filter(is_repeated).collect();
    repeated.sort_unstable_by_key(|(text, tally)| (tally.first, *text));
    let finding = |(text, Tally { first: (path, line), uses, files, .. }): (&str, Tally)| {
        let message = format!("\"{}\" is written {uses} times in {files} files", excerpt(text, 40));
        Finding {
            token: text.to_owned(),
            ..Finding::new(Scan::Audit, DUPLICATION, Severity::Low, message).at(path, line)
        }
    };
    repeated.into_iter().map(finding).collect()
}

//! `DUPLICATION`: one literal written three or more times, in two or more files.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{DUPLICATION, code_before, excerpt};
use crate::scan::finding::{Finding, Scan, Severity};
use crate::source::words::{find_word, last_word};
use crate::source::{Language, Outline, Span, SpanKind, has_infix};

const LENGTHS: RangeInclusive<usize> = 12..=80;
const FEWEST_USES: usize = 3;
const FEWEST_FILES: usize = 2;

/// The literals of one file that could be duplicates, in two allocations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

/// Where each literal is written. Files come and go one at a time, so that a save costs as its file does.
#[derive(Default)]
pub struct Duplicates {
    /// A file's uses stand together.
    uses: HashMap<Arc<str>, Vec<(Arc<str>, u32)>>,
    /// The literals whose finding is out of date.
    touched: HashSet<Arc<str>>,
    found: HashMap<Arc<str>, Finding>,
}

impl Duplicates {
    pub fn add(&mut self, path: &Arc<str>, literals: &Literals) {
        for (text, line) in literals.iter() {
            let uses = self.uses.entry(text.into());
            let text = Arc::clone(uses.key());
            let uses = uses.or_default();
            uses.push((Arc::clone(path), line));
            self.touched.extend((uses.len() >= FEWEST_USES).then_some(text));
        }
    }

    pub fn remove(&mut self, path: &str, literals: &Literals) {
        for text in literals.iter().map(|(text, _)| text).collect::<HashSet<_>>() {
            let Some((text, mut uses)) = self.uses.remove_entry(text) else { continue };
            self.touched.extend((uses.len() >= FEWEST_USES).then(|| Arc::clone(&text)));
            uses.retain(|(file, _)| **file != *path);
            self.uses.extend((!uses.is_empty()).then_some((text, uses)));
        }
    }

    /// One for each repeated literal, at its first use, by path.
    pub fn findings(&mut self) -> Vec<&Finding> {
        for text in self.touched.drain() {
            match self.uses.get(&text).and_then(|uses| finding(&text, uses)) {
                Some(finding) => self.found.insert(text, finding),
                None => self.found.remove(&text),
            };
        }
        let mut found: Vec<_> = self.found.values().collect();
        found.sort_unstable_by_key(|finding| (&finding.file, finding.line, &finding.token));
        found
    }
}

fn finding(text: &str, uses: &[(Arc<str>, u32)]) -> Option<Finding> {
    let files = uses.chunk_by(|one, next| one.0 == next.0).count();
    let (path, line) = uses.iter().min().filter(|_| uses.len() >= FEWEST_USES && files >= FEWEST_FILES)?;
    let message = format!("\"{}\" is written {} times in {files} files", excerpt(text, 40), uses.len());
    let finding = Finding::new(Scan::Audit, DUPLICATION, Severity::Low, message).at(path, *line);
    Some(Finding { token: text.to_owned(), ..finding })
}

//! The audit: risky patterns, unfinished work, unused imports and repeated literals. It needs no configuration.

mod anti_patterns;
mod duplication;
#[cfg(test)]
mod tests;
mod todo;
mod unused_imports;

pub use duplication::{Duplicates, Literals};

use super::finding::{Category, Finding, Scan, Severity};
use crate::base::text::one_line;
use crate::source::Outline;

pub const ANTI_PATTERN: Category = Category("ANTI_PATTERN");
pub const TODO: Category = Category("TODO");
pub const DEAD_CODE: Category = Category("DEAD_CODE");
pub const DUPLICATION: Category = Category("DUPLICATION");
pub const CATEGORIES: [Category; 4] = [ANTI_PATTERN, TODO, DEAD_CODE, DUPLICATION];

/// What is kept of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileAudit {
    /// By line.
    pub findings: Vec<Finding>,
    /// For [`Duplicates`].
    pub literals: Literals,
}

pub fn check(path: &str, outline: &Outline) -> FileAudit {
    let mut report = Report { path, outline, findings: Vec::new() };
    anti_patterns::check(&mut report);
    todo::check(&mut report);
    unused_imports::check(&mut report);
    report.findings.sort_by_key(|finding| finding.line);
    FileAudit { findings: report.findings, literals: Literals::of(path, outline) }
}

/// A file being audited.
struct Report<'a, 'text> {
    path: &'a str,
    outline: &'a Outline<'text>,
    findings: Vec<Finding>,
}

impl Report<'_, '_> {
    fn add(&mut self, category: Category, severity: Severity, line: u32, token: String, message: String) {
        self.findings
            .push(Finding { token, ..Finding::new(Scan::Audit, category, severity, message).at(self.path, line) });
    }
}

/// The start of `text` on one line, cut to at most this many bytes.
fn excerpt(text: &str, length: usize) -> String {
    let text = text.trim();
    let end = text.floor_char_boundary(length);
    one_line(&text[..end]) + if end < text.len() { "…" } else { "" }
}

/// The code just before `offset`, bounded so that a minified line costs no more than another.
fn code_before<'a>(outline: &'a Outline, offset: usize) -> &'a str {
    let code = outline.code();
    code[code.floor_char_boundary(offset.saturating_sub(120))..offset].trim_ascii_end()
}

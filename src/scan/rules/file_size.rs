//! `file-size`: a file with more logic lines than the limit. Inline tests do not count.

use super::Violation;
use super::size_exemptions::is_exempt;
use crate::source::Outline;

pub const DEFAULT_LIMIT: u32 = 500;

pub fn check(path: &str, outline: &Outline, limit: u32) -> Vec<Violation<'static>> {
    let lines = outline.line_starts().len() as u32;
    if lines <= limit || is_exempt(path) {
        return Vec::new();
    }
    let in_tests: u32 = outline.test_regions().iter().map(|region| outline.logic_lines(region.clone())).sum();
    let size = outline.logic_lines(1..=lines) - in_tests;
    let violation = || Violation::new(1, "file-size", format!("file has {size} lines, limit {limit}"));
    (size > limit).then(|| Violation { size: Some(size), ..violation() }).into_iter().collect()
}

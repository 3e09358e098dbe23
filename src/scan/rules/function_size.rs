//! `function-size`: a named function with more logic lines than the limit.

use super::Violation;
use super::size_exemptions::is_exempt;
use crate::source::{Function, Outline};

pub const DEFAULT_LIMIT: u32 = 60;

pub fn check(path: &str, outline: &Outline, limit: u32) -> Vec<Violation<'static>> {
    if outline.line_starts().len() as u32 <= limit || is_exempt(path) {
        return Vec::new();
    }
    let violation = |Function { name, lines, .. }: &Function| {
        let size = outline.logic_lines(lines.clone());
        (size > limit && !outline.is_test_line(*lines.start())).then(|| {
            let message = format!("`{name}` has {size} lines, limit {limit}");
            Violation { size: Some(size), ..Violation::new(*lines.start(), *name, message) }
        })
    };
    // Most files have no function long enough for their logic lines to be worth counting.
    let is_long = |function: &&Function| function.lines.end() - function.lines.start() >= limit;
    outline.functions().iter().filter(is_long).filter_map(violation).collect()
}

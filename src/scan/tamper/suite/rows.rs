//! The rows of a table of cases, each of which is a test in all but name.

use super::blocks::Blocks;
use super::discovery::Declared;
use super::macros;
use super::vocabulary::{Words, terms};
use crate::scan::tamper::wildcard::fits;
use crate::source::Language;

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u32,
    pub words: Words,
}

/// Follows the lines of a file, and knows which of them start a row.
#[derive(Default)]
pub struct Tables {
    /// The last line of the table, and of the row, that was last opened.
    table_end: u32,
    row_end: u32,
}

impl Tables {
    pub fn row(&mut self, blocks: &Blocks, line: u32, test: &Declared) -> Option<Row> {
        let code = blocks.code(line);
        let is_go = blocks.outline.language() == Language::Go;
        if (is_go && code.contains("]struct")) || (line <= test.line && fits("*parametrize(* *.each(*", code)) {
            self.table_end = blocks.end(line);
            return None;
        }
        if line == test.line && macros::is_invocation(code) && code.ends_with('{') && test.name.ends_with('!') {
            self.table_end = blocks.end(line);
            return None;
        }
        // What follows the table of an `each` is the body.
        if code.starts_with("])(") {
            self.table_end = line;
        }
        let is_listed = line < self.table_end
            && match blocks.outline.language() {
                Language::Go => code.starts_with(['{', '"']),
                Language::Rust => code.starts_with(|c: char| c.is_alphanumeric() || c == '('),
                _ => fits("(* [* {* pytest.param*", code),
            };
        let is_attribute = line < test.line && fits("[InlineData(* [TestCase(* [DataRow(* #[case* #[test_case*", code);
        (line > self.row_end && (is_listed || is_attribute)).then(|| {
            self.row_end = blocks.end(line);
            Row { line, words: Words::of(terms(blocks.outline, blocks.offset(line)..blocks.offset(self.row_end + 1))) }
        })
    }
}

/// How many cases a `for` on this line lists, as in `for name in ["a", "b"]`.
pub fn turns(blocks: &Blocks, line: u32) -> usize {
    let code = blocks.outline.code_line(line);
    let list = [" of [", " in [", " in &[", " in ("].iter().find_map(|start| Some(code.find(start)? + start.len()));
    let Some(start) = list.filter(|_| code.trim_start().starts_with("for ")) else { return 0 };
    let (mut depth, mut cases, mut is_open) = (0, 0, false);
    for byte in blocks.outline.code()[blocks.offset(line) + start..blocks.offset(blocks.end(line) + 1)].bytes() {
        match (byte, depth) {
            (b')' | b']' | b'}', 0) => break,
            (b',', 0) => is_open = false,
            _ if byte.is_ascii_whitespace() => {}
            _ => {
                cases += usize::from(!std::mem::replace(&mut is_open, true));
                depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            }
        }
    }
    cases
}

//! The rows of a table of cases, each of which is a test in all but name.

use std::collections::HashMap;
use std::ops::Range;

use super::blocks::Blocks;
use super::discovery::Declared;
use super::macros;
use super::vocabulary::{Words, terms};
use crate::base::text::indent;
use crate::scan::tamper::wildcard::fits;
use crate::source::Language;
use crate::source::words::{all_words, word_length};

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u32,
    pub words: Words,
}

/// What is given a table, and as which of its arguments.
const TAKERS: [(&str, usize); 4] = [("parametrize(", 1), (".each(", 0), ("@CsvSource(", 0), ("@ValueSource(", 0)];

/// Follows the lines of a file, and knows which of them bring rows.
#[derive(Default)]
pub struct Tables<'a> {
    /// The last line of the table, and of the row, that was last opened.
    table_end: u32,
    row_end: u32,
    /// The line on which each name was last given a list.
    lists: HashMap<&'a str, u32>,
}

/// The items between the bracket at `open` and its partner.
fn items(code: &str, open: usize) -> Vec<Range<usize>> {
    /// A table may be shared by many tests, and is read for each.
    const REACH: usize = 20_000;
    let (mut found, mut depth, mut start) = (Vec::new(), 0, None);
    for (at, byte) in code.bytes().enumerate().skip(open + 1).take(REACH) {
        if depth == 0 && b",)]}".contains(&byte) {
            found.extend(start.take().map(|start| start..at));
            if byte != b',' {
                return found;
            }
        } else if !byte.is_ascii_whitespace() {
            start.get_or_insert(at);
            depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        }
    }
    Vec::new()
}

/// The rows of the list that `value` is, or ends with as in Go's `[]T{…}`.
fn listed(blocks: &Blocks, value: Range<usize>) -> Vec<Row> {
    let code = blocks.outline.code();
    let open = match blocks.outline.language() {
        Language::Go => code[value.clone()].find("}{").map(|at| at + 1).or(code[value.clone()].find('{')),
        _ => code[value.clone()].find(['[', '{', '(']),
    };
    let row = |item: Range<usize>| Row {
        line: blocks.outline.line_of(item.start),
        words: Words::of(terms(blocks.outline, item)),
    };
    open.into_iter().flat_map(|open| items(code, value.start + open)).map(row).collect()
}

impl<'a> Tables<'a> {
    /// Takes note of a list that the line names, in a test or outside.
    pub fn note(&mut self, blocks: &Blocks<'a>, line: u32) {
        let Some((left, right)) = blocks.code(line).split_once("= ") else { return };
        // Inside a Go test, a table is read where it stands.
        if fits("[* &[* vec![*", right) && (blocks.outline.language() != Language::Go || left.starts_with("var ")) {
            let name = all_words(left).map(|(_, word)| word).find(|word| !fits("const let var static mut pub", word));
            self.lists.extend(name.map(|name| (name, line)));
        }
    }

    fn named(&self, blocks: &Blocks, text: &str, test: &Declared) -> Vec<Row> {
        let margin = |line| indent(blocks.outline.code_line(line));
        let is_in_scope = |&&line: &&u32| line > test.line || margin(line) <= margin(test.line);
        let list = self.lists.get(&text[..word_length(text.as_bytes())]).filter(is_in_scope);
        let Some(&line) = list else { return Vec::new() };
        let sign = blocks.outline.code_line(line).find("= ").unwrap_or_default();
        listed(blocks, blocks.offset(line) + sign..blocks.offset(blocks.end(line) + 1))
    }

    /// The rows that a decorator or an `each` on this line is given, or that a loop takes from a named list.
    fn given(&self, blocks: &Blocks, line: u32, test: &Declared) -> Option<Vec<Row>> {
        let (code, whole) = (blocks.outline.code_line(line), blocks.outline.code());
        if line > test.line {
            let looped = code.trim_start().strip_prefix("for ")?;
            let (_, source) = [" in ", " of ", " range "].iter().find_map(|sign| looped.split_once(sign))?;
            return Some(self.named(blocks, source.trim_start_matches('&'), test));
        }
        let (open, place) =
            TAKERS.iter().find_map(|(taker, place)| Some((code.find(taker)? + taker.len() - 1, place)))?;
        let table = items(whole, blocks.offset(line) + open).into_iter().nth(*place)?;
        let is_written_out = whole[table.clone()].starts_with(['[', '(', '{']) || code.contains("Source(");
        Some(if is_written_out { listed(blocks, table) } else { self.named(blocks, &whole[table], test) })
    }

    pub fn rows(&mut self, blocks: &Blocks, line: u32, test: &Declared) -> Vec<Row> {
        self.given(blocks, line, test)
            .filter(|rows| !rows.is_empty())
            .unwrap_or_else(|| self.row(blocks, line, test).into_iter().collect())
    }

    fn row(&mut self, blocks: &Blocks, line: u32, test: &Declared) -> Option<Row> {
        let code = blocks.code(line);
        let is_go = blocks.outline.language() == Language::Go;
        let lists_cases =
            line == test.line && macros::is_invocation(code) && code.ends_with('{') && test.name.ends_with('!');
        if lists_cases || (is_go && code.contains("]struct")) {
            self.table_end = blocks.end(line);
            return None;
        }
        let starts_row = |c: char| if is_go { c == '{' || c == '"' } else { c.is_alphanumeric() || c == '(' };
        let is_listed = line < self.table_end && code.starts_with(starts_row);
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
    let list = [" of [", " in [", " in &[", " in ("].iter().find_map(|start| Some(code.find(start)? + start.len() - 1));
    let open = list.filter(|_| code.trim_start().starts_with("for "));
    open.map_or(0, |open| items(blocks.outline.code(), blocks.offset(line) + open).len())
}

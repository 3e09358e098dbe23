//! What the lines above an assertion mean for it: conditions around it, stubs, and the call whose error it checks.

use super::assertions::Assertion;
use super::blocks::Blocks;
use super::skips::SURROUNDINGS;
use super::vocabulary::{Words, terms};
use crate::base::text::indent;
use crate::scan::tamper::report::{Mark, mark};
use crate::scan::tamper::wildcard::fits;
use crate::source::words::{all_words, word_length};

const STUBS: &str = "mockReturnValue* mockResolvedValue* mockImplementation* return_value setattr and_return returns";
/// Go's packages that a test only prepares with.
const SET_UP: [&str; 3] = ["= os.", "= ioutil.", "= filepath."];

/// An `if` without an `else`.
struct Condition {
    end: u32,
    words: Words,
    asks_where_it_runs: bool,
}

/// Follows the lines of one test.
#[derive(Default)]
pub struct Context {
    conditions: Vec<Condition>,
    stubbed: Vec<Mark>,
    /// The set-up call that last gave `err` its value.
    failing_step: Option<Mark>,
}

fn has_else(blocks: &Blocks, line: u32) -> bool {
    const LONGEST: u32 = 100;
    let margin = |at| indent(blocks.outline.code_line(at));
    (line + 1..=(blocks.end(line) + 1).min(line + LONGEST).min(blocks.line_count()))
        .any(|at| margin(at) == margin(line) && blocks.code(at).trim_start_matches(['}', ' ']).starts_with("el"))
}

impl Context {
    /// `earlier` are the test's assertions so far.
    pub fn read(&mut self, blocks: &Blocks, line: u32, earlier: &[Assertion]) {
        const MOST_STUBS: usize = 32;
        let code = blocks.code(line);
        let words = || terms(blocks.outline, blocks.offset(line)..blocks.offset(line + 1));
        while self.conditions.pop_if(|condition| condition.end < line).is_some() {}
        if fits("if", &code[..word_length(code.as_bytes())]) && !has_else(blocks, line) {
            let words = Words::of(words());
            // What was just insisted on is tested again only to narrow a type.
            if earlier.last().is_none_or(|last| words.share(|word| last.words.has(word)) < 1.0) {
                let asks_where_it_runs = all_words(code).any(|(_, word)| fits(SURROUNDINGS, word));
                self.conditions.push(Condition { end: blocks.end(line), words, asks_where_it_runs });
            }
        }
        if self.stubbed.len() < MOST_STUBS && all_words(code).any(|(_, word)| fits(STUBS, word)) {
            let quoted = blocks.outline.line(line).split(['\'', '"']).nth(1);
            self.stubbed.extend(quoted.and_then(|target| target.rsplit('.').next()).map(mark));
        }
        if code.contains("err :=") || code.contains("err = ") {
            let call = SET_UP.iter().find_map(|package| Some(code.split_once(package)?.1));
            self.failing_step = call.map(|call| mark(&call[..word_length(call.as_bytes())]));
        }
    }

    pub fn apply(&self, blocks: &Blocks, assertion: &mut Assertion) {
        let code = blocks.code(assertion.line);
        // The `if` right above a `t.Errorf` is the assertion itself.
        let around = self.conditions.iter().rev().skip(usize::from(assertion.is_negated.is_none()));
        assertion.slack.is_conditional =
            { around }.any(|one| one.asks_where_it_runs || one.words.iter().any(|word| assertion.words.has(word)));
        let is_stub =
            |(at, word): (usize, &str)| code[at + word.len()..].starts_with('(') && self.stubbed.contains(&mark(word));
        assertion.slack.is_stubbed = !self.stubbed.is_empty() && all_words(code).any(is_stub);
        if assertion.words.has(mark("err")) {
            assertion.premise = if code.contains("ifError(") { Some(mark("err")) } else { self.failing_step };
        }
    }
}

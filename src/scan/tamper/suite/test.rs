//! What is kept of one test.

use super::assertions::Assertion;
use super::rows::Row;
use super::vocabulary::Words;
use crate::scan::tamper::report::{Mark, mark};

/// A test, or a helper function beside tests. A nested test's lines are its own and not its parent's.
#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    /// Of the path that the lines of an old side count in.
    pub file: Mark,
    pub line: u32,
    pub is_helper: bool,
    /// Of its words in order, name and skips aside.
    pub body: Mark,
    pub words: Words,
    /// The names that it calls, and its literals.
    pub calls: Words,
    pub values: Words,
    /// The literals outside its assertions.
    pub inputs: Words,
    /// By which a message that it expects is known.
    pub phrases: Words,
    /// The line and total of each expected value, and the total of all its other words.
    pub expected: Vec<(u32, Mark)>,
    pub frame: Mark,
    pub assertions: Vec<Assertion>,
    pub rows: Vec<Row>,
    /// How many cases its loops list.
    pub turns: usize,
    /// The line of the nearest skip that holds for it, and how many do.
    pub skip: Option<(u32, u32)>,
    /// The line that lets it try again after a failure.
    pub retry: Option<u32>,
    pub has_subtests: bool,
}

impl Test {
    /// Of one with the same words: whether nothing around it, or between its words, has eased it.
    pub fn is_as_binding_as(&self, was: &Self) -> bool {
        let slack = |one: &Assertion| (one.mark, one.slack);
        self.skip.is_none()
            && self.retry.is_none()
            && self.rows.len() >= was.rows.len()
            && self.assertions.iter().map(slack).eq(was.assertions.iter().map(slack))
    }

    /// Its words, less its own name.
    pub fn mentions(&self) -> impl Iterator<Item = Mark> {
        let own = mark(self.name.as_str());
        self.words.iter().filter(move |&word| word != own)
    }
}

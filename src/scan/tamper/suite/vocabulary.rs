//! The names and literals of a stretch of test code, by which it is known again after a move or a rewrite.

use std::ops::Range;

use crate::scan::tamper::report::{Mark, mark};
use crate::scan::tamper::wildcard::fits;
use crate::source::words::all_words;
use crate::source::{Outline, SpanKind};

/// The words of the code and its strings, in order, without comments.
pub fn terms<'a>(outline: &'a Outline, range: Range<usize>) -> impl Iterator<Item = &'a str> {
    let (start, code) = (range.start, outline.code().as_bytes());
    let words = all_words(outline.text().get(range).unwrap_or_default());
    let is_comment =
        move |at: usize| code[at] == b' ' && outline.span_at(at).is_some_and(|span| span.kind == SpanKind::Comment);
    words.filter(move |(at, _)| !is_comment(start + at)).map(|(_, word)| word)
}

/// A framework's own, as opposed to a project's `assert_valid_order`.
fn is_assertion(word: &str) -> bool {
    const ENDINGS: &str = "Equal* _eq _ne _equal True False That Is* In Not* Null Same Raises* Throws _matches";
    ["Assert", "ASSERT", "EXPECT_", "XCTAssert"].iter().any(|start| word.starts_with(start))
        || word.strip_prefix("assert").is_some_and(|rest| rest.is_empty() || fits(ENDINGS, rest))
}

/// What every test says, whatever it is about.
fn is_boilerplate(word: &str) -> bool {
    let is_matcher = word
        .strip_prefix("to")
        .is_some_and(|rest| ["Be", "Equal", "StrictEqual", "Have", "Match"].iter().any(|m| rest.starts_with(m)));
    is_matcher
        || is_assertion(word)
        || matches!(
            word,
            "self"
                | "this"
                | "$this"
                | "def"
                | "fn"
                | "func"
                | "fun"
                | "function"
                | "void"
                | "public"
                | "async"
                | "await"
                | "const"
                | "let"
                | "var"
                | "val"
                | "new"
                | "if"
                | "do"
                | "end"
                | "is"
                | "to"
                | "be"
                | "eq"
                | "it"
                | "t"
                | "T"
                | "test"
                | "Test"
                | "testing"
                | "expect"
                | "equal"
                | "Equal"
                | "strictEqual"
                | "deepEqual"
                | "isEqualTo"
                | "ok"
                | "true"
                | "True"
                | "Errorf"
                | "Fatalf"
                | "got"
                | "want"
                | "require"
                | "with"
                | "Fact"
        )
}

/// A set of words, hashed and sorted.
#[derive(Clone, Debug, Default)]
pub struct Words(Box<[Mark]>);

impl Words {
    pub fn of<'a>(terms: impl Iterator<Item = &'a str>) -> Self {
        terms.filter(|word| !is_boilerplate(word)).map(mark).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = Mark> {
        self.0.iter().copied()
    }

    pub fn has(&self, word: Mark) -> bool {
        self.0.binary_search(&word).is_ok()
    }

    /// The share of these words that `is_known`, from 0 to 1. No words are all known.
    pub fn share(&self, is_known: impl Fn(Mark) -> bool) -> f32 {
        match self.0.len() {
            0 => 1.0,
            total => self.iter().filter(|&word| is_known(word)).count() as f32 / total as f32,
        }
    }
}

impl FromIterator<Mark> for Words {
    fn from_iter<I: IntoIterator<Item = Mark>>(words: I) -> Self {
        let mut words: Vec<_> = words.into_iter().collect();
        words.sort_unstable();
        words.dedup();
        Self(words.into())
    }
}

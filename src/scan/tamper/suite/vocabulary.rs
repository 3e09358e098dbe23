//! The names and literals of a stretch of test code, by which it is known again after a move or a rewrite.

use std::ops::Range;

use crate::scan::tamper::report::{Mark, mark};
use crate::scan::tamper::wildcard::fits;
use crate::source::words::all_words;
use crate::source::{Outline, SpanKind};

/// The words of the code and its strings, in order, without comments.
pub fn terms<'a>(outline: &'a Outline, range: Range<usize>) -> impl Iterator<Item = &'a str> {
    placed_terms(outline, range).map(|(_, word)| word)
}

/// Each with its offset in the file.
pub fn placed_terms<'a>(outline: &'a Outline, range: Range<usize>) -> impl Iterator<Item = (usize, &'a str)> {
    let (start, code) = (range.start, outline.code().as_bytes());
    let words = all_words(outline.text().get(range).unwrap_or_default());
    let is_comment =
        move |at: usize| code[at] == b' ' && outline.span_at(at).is_some_and(|span| span.kind == SpanKind::Comment);
    words.map(move |(at, word)| (start + at, word)).filter(move |(at, _)| !is_comment(*at))
}

/// Whether a term is a number, a truth value or part of a string.
pub fn is_literal(outline: &Outline, at: usize, term: &str) -> bool {
    outline.code().as_bytes()[at] == b' '
        || term.starts_with(|c: char| c.is_ascii_digit())
        || matches!(term, "true" | "false" | "True" | "False")
}

/// Each run of four words, by which a message is known wherever it is quoted.
pub fn phrases(words: &[&str]) -> impl Iterator<Item = Mark> {
    words.windows(4).map(mark)
}

/// What a test's name says, word by word, whatever its style and its endings.
pub fn topics(name: &str) -> Words {
    const FILLERS: &str =
        "test should it a an the is are be to of for in on with when and that returns return works can";
    const STEM: usize = 4;
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !fits(FILLERS, word));
    words.map(|word| mark(&word[..word.floor_char_boundary(STEM)])).collect()
}

/// A framework's own, as opposed to a project's `assert_valid_order`.
fn is_assertion(word: &str) -> bool {
    const ENDINGS: &str = "Equal* _eq _ne _equal True False That Is* In Not* Null Same Raises* Throws _matches";
    ["Assert", "ASSERT", "EXPECT_", "XCTAssert"].iter().any(|start| word.starts_with(start))
        || word.strip_prefix("assert").is_some_and(|rest| rest.is_empty() || fits(ENDINGS, rest))
}

/// What every test says, whatever it is about.
pub fn is_boilerplate(word: &str) -> bool {
    const EVERYDAY: &str = "self this $this def fn func fun function void public async await const let var val new if do \
        end is to be eq it t T test Test testing expect equal Equal strictEqual deepEqual isEqualTo ok true True Errorf \
        Fatalf got want require with Fact case test_case InlineData TestCase DataRow";
    let is_matcher = word
        .strip_prefix("to")
        .is_some_and(|rest| ["Be", "Equal", "StrictEqual", "Have", "Match"].iter().any(|m| rest.starts_with(m)));
    is_matcher || is_assertion(word) || fits(EVERYDAY, word)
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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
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

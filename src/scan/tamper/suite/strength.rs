//! How much an assertion asks.

use super::vocabulary::is_boilerplate;
use crate::scan::tamper::wildcard::fits;
use crate::source::words::all_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Cannot fail.
    Vacuous,
    /// Asks only that a value exists.
    Presence,
    /// Asks that an expression is true, with no comparison in sight.
    Truth,
    /// Asks that a value is above or below another.
    Bound,
    Exact,
}

const PRESENCE: &str = "toBeDefined toBeTruthy toBeInstanceOf anything assertIsNotNone assertNotNull assertIsInstance \
                        isinstance isNotNull IsNotNull NotNull NotNil NotEmpty assertNotEmpty XCTAssertNotNil refute_nil \
                        assert_not_nil be_truthy be_present shouldNotBeNull is_some is_ok";
/// Of a failure, whatever it is.
const ANY_FAILURE: [&str; 6] =
    ["toThrow()", "toThrowError()", "aises(Exception)", "(Exception.class", "raise_error\n", "Throws<Exception>"];
const BOUND: &str =
    "toBeGreater* toBeLess* assertGreater* assertLess* isGreater* isLess* Greater* Less* *_GT *_GE *_LT *_LE";
const NEGATIONS: &str =
    "not not_to to_not refute* *False false *Falsy assertNot* assertIsNot* Not* isNot* not*Equal *_ne *_NE *_FALSE";
const NOT_NULL: [&str; 6] =
    ["is not None", "not.toBeNull", "not.toBeUndefined", "not_to be_nil", "!= null", "!== undefined"];
const TRUTH: &str =
    "assert assertTrue assert_true ok True IsTrue XCTAssert XCTAssertTrue EXPECT_TRUE ASSERT_TRUE REQUIRE CHECK";

impl Strength {
    /// `all` holds the assertion's terms, and `verb` is the one that makes it an assertion.
    pub fn of(code: &str, verb: &str, all: &[&str]) -> Self {
        let has = |list| all.iter().any(|term| fits(list, term));
        let compares = code.contains(['=', '<', '>', '!']) || has("not in is");
        let verb = all
            .iter()
            .take(2)
            .find(|term| !fits("assert Assert require", term) && code.contains(&format!(".{term}(")))
            .map_or(verb, |term| term);
        match () {
            _ if is_vacuous(code, all) => Self::Vacuous,
            _ if !code.contains("== ") && (has(PRESENCE) || NOT_NULL.iter().any(|part| code.contains(part))) => {
                Self::Presence
            }
            _ if ANY_FAILURE.iter().any(|part| code.contains(part)) && !code.contains("not.") => Self::Presence,
            _ if !code.contains("== ")
                && (has(BOUND) || [" < ", " <= ", " > ", " >= "].iter().any(|sign| code.contains(sign))) =>
            {
                Self::Bound
            }
            _ if fits(TRUTH, verb) && !compares => Self::Truth,
            _ => Self::Exact,
        }
    }
}

/// The one name in a check for presence.
pub fn present<'a>(strength: Strength, all: &[&'a str]) -> Option<&'a str> {
    let is_said =
        |term: &str| is_boilerplate(term) || fits(PRESENCE, term) || fits("not None null nil undefined", term);
    let mut names = all.iter().filter(|term| strength == Strength::Presence && !is_said(term));
    names.next().filter(|_| names.next().is_none()).copied()
}

pub fn is_whole(code: &str) -> bool {
    ["== [", "Equal([", "eq([", ", [", "vec![", "&[", "listOf(", "List.of(", "containsExactly("]
        .iter()
        .any(|start| code.contains(start))
}

pub fn is_negated(code: &str) -> bool {
    let words = all_words(code).filter(|(_, word)| fits(NEGATIONS, word)).count();
    (words + code.matches("(!").count() + code.matches(" !").count()) % 2 == 1
}

/// Nothing but constants, a value set against itself, or an `or True`.
fn is_vacuous(code: &str, terms: &[&str]) -> bool {
    let is_frame = |term: &&&str| {
        fits(
            "assert* Assert expect EXPECT_* ASSERT_* XCTAssert* REQUIRE CHECK to toBe* be eq ok is t *Equal* equal IsTrue",
            term,
        )
    };
    let operands: Vec<_> = terms.iter().filter(|term| !is_frame(term)).collect();
    let names = all_words(code).filter(|(_, word)| !is_frame(&word)).map(|(_, word)| word);
    let is_constant = |word: &str| fits("true True TRUE", word) || word.starts_with(|c: char| c.is_ascii_digit());
    let (left, right) = operands.split_at(operands.len() / 2);
    let is_mirror = left == right
        && is_written_twice(code, |word| !is_frame(&&word))
        && !code.contains(['!', '<', '>', '-', '+', '*', '&', '['])
        && !code.contains("ne");
    let is_constant = !operands.is_empty() && { names }.all(is_constant) && !code.contains(['"', '\'', '`']);
    (!operands.is_empty() && is_mirror) || is_constant || code.contains(" or True") || code.contains("|| true")
}

/// The same names with the same punctuation between them, unlike `name` and `"name"`, or `a` and `{ a: … }`.
fn is_written_twice(code: &str, is_operand: impl Fn(&str) -> bool) -> bool {
    let names: Vec<_> = all_words(code).filter(|(_, word)| is_operand(word)).collect();
    let text = |half: &[(usize, &str)]| {
        let written = half.first().zip(half.last()).map(|((start, _), (at, last))| &code[*start..at + last.len()]);
        written.unwrap_or_default().split_whitespace().collect::<String>()
    };
    let (left, right) = names.split_at(names.len() / 2);
    text(left) == text(right)
}

//! Finds the assertions on a line, and how much each one asks.

use std::ops::Range;

use super::blocks::Blocks;
use super::expectations;
use super::slack::Slack;
use super::strength::{Strength, is_negated, is_whole, present};
use super::vocabulary::{Words, terms};
use crate::scan::tamper::report::{Mark, mark};
use crate::scan::tamper::wildcard::fits;
use crate::source::words::{all_words, last_word};
use crate::source::{Language, Outline};

#[derive(Clone, Debug)]
pub struct Assertion {
    pub line: u32,
    /// The same however it is laid out.
    pub mark: Mark,
    pub words: Words,
    /// Its words, less the message that it fails with.
    pub checked: Words,
    pub strength: Strength,
    /// The total of the values that it expects.
    pub expected: Mark,
    /// Whether it says "not" an odd number of times. `None` for a condition that guards a failure.
    pub is_negated: Option<bool>,
    pub slack: Slack,
    /// A name without which it has nothing to check: the set-up call, or the callback's argument, that gave its error.
    pub premise: Option<Mark>,
    /// The variable of which it asks only that it is there.
    pub present: Option<Mark>,
    /// It spells out a whole list.
    pub is_whole: bool,
}

const ON_TEST_OBJECT: &str = "Error Errorf Fatal Fatalf Fail FailNow is not ok notOk true false truthy falsy equal* same \
                              notSame *Equal strictSame match* like throws* rejects resolves doesNotThrow error fail has type";

const UNBOUND: &str = "ok notOk is equal same notSame strictSame *Equal match throws rejects doesNotThrow";

/// Whether `word`, which `before` and `after` surround, starts an assertion.
fn asserts(language: Language, before: &str, word: &str, after: &str) -> bool {
    let owner = before.strip_suffix('.').map(|before| last_word(before.as_bytes()));
    let is_called = after.starts_with(['(', '!']);
    if let Some(b"t" | b"b" | b"tb" | b"st" | b"tt" | b"tap" | b"plan") = owner {
        return is_called && (fits(ON_TEST_OBJECT, word) || word.starts_with("assert"));
    }
    // Taken out of `t` or `assert` by destructuring.
    if language.is_script() && is_called && matches!(before.trim_ascii(), "" | "await") && fits(UNBOUND, word) {
        return true;
    }
    // A link in the chain of a harness for command lines, such as assert_cmd.
    if language == Language::Rust && before.trim_ascii() == "." && fits("success failure stdout* stderr*", word) {
        return is_called && !after.contains("Stdio");
    }
    if !word.starts_with([
        'a', 'A', 'c', 'C', 'd', 'e', 'E', 'f', 'B', 'm', 'p', 'r', 'R', 's', 'S', 'T', 'u', 'v', 'w', 'X',
    ]) {
        return false;
    }
    let is_used =
        is_called || after.starts_with(['.', '<', ':']) || (after.starts_with(' ') && !after.starts_with(" ="));
    is_used
        && match language {
            Language::Rust => {
                is_called && fits("assert* debug_assert* prop_assert* panic unreachable unwrap_err expect_err", word)
            }
            Language::Python => {
                fits("assert*", word) || (is_called && fits("raises warns fail", word) && owner.is_some())
            }
            Language::Go => fits("assert* require* Expect Eventually So", word),
            Language::C | Language::Cpp => {
                is_called
                    && fits(
                        "assert* ASSERT* EXPECT_* REQUIRE* CHECK* BOOST_CHECK* BOOST_REQUIRE* BOOST_TEST TEST_ASSERT* ck_assert* cr_assert* cr_expect* CU_ASSERT* FAIL",
                        word,
                    )
            }
            Language::Swift => {
                fits("XCTAssert* XCTFail XCTUnwrap expect", word) || (word == "require" && before.ends_with('#'))
            }
            Language::Ruby | Language::Elixir => {
                fits("assert* refute* expect is_expected must_* wont_* should should_not flunk", word)
            }
            Language::CSharp => fits("Assert CollectionAssert StringAssert ClassicAssert Should* Verify*", word),
            Language::Java | Language::Kotlin => fits("assert* verify* fail should* expectThat andExpect", word),
            Language::Php => fits("assert* expect expects expectException* fail", word),
            _ => fits("assert* expect expectTypeOf expectType", word) || (word == "should" && owner.is_some()),
        }
}

pub fn on_line(blocks: &Blocks, line: u32) -> Vec<Assertion> {
    let (outline, start) = (blocks.outline, blocks.offset(line));
    let code = outline.code_line(line);
    if fits("import* use from", code.trim_ascii_start().split([' ', '{']).next().unwrap_or_default()) {
        return Vec::new();
    }
    if outline.language() == Language::Shell && code.trim_ascii_start().starts_with('[') {
        return vec![read(blocks, line, "", start..blocks.offset(line + 1))];
    }
    let (mut found, mut statement) = (Vec::new(), 0);
    // One to a statement, however many of its words assert.
    for piece in code.split_inclusive(';') {
        let is_start = |&(at, word): &(usize, &str)| {
            let before = &piece[..at];
            asserts(outline.language(), before, word, &piece[at + word.len()..])
                && !fits(
                    "def fn func fun function void",
                    before.trim_ascii_end().rsplit(' ').next().unwrap_or_default(),
                )
        };
        if let Some((at, word)) = all_words(piece).find(is_start) {
            let is_suffix = fits("should* Should* must_* wont_* unwrap_err expect_err assert_*", word);
            let from = start + statement + if is_suffix && !piece.contains('{') { 0 } else { at };
            let to = if piece.ends_with(';') {
                start + statement + piece.len()
            } else {
                blocks.offset(blocks.end(line) + 1)
            };
            found.push(read(blocks, line, word, from..to));
        }
        statement += piece.len();
    }
    found
}

/// A macro that declares a test and shows no assertion is one itself.
pub fn of_macro(blocks: &Blocks, line: u32, name: &str) -> Assertion {
    let mut assertion = read(blocks, line, "", blocks.offset(line)..blocks.offset(blocks.end(line) + 1));
    assertion.words = assertion.words.iter().filter(|&word| word != mark(name)).collect();
    Assertion { checked: assertion.words.clone(), strength: Strength::Exact, expected: 0, ..assertion }
}

fn read(blocks: &Blocks, line: u32, verb: &str, mut range: Range<usize>) -> Assertion {
    /// What an assertion says in its first so many bytes tells it from the others.
    const REACH: usize = 1000;
    let outline = blocks.outline;
    // `t.Errorf(…)` only reports: the test is in the `if` above it.
    let reports = fits("Error* Fatal* Fail* fail panic XCTFail", verb);
    if reports && line > 1 && blocks.code(line - 1).contains("if ") && blocks.code(line - 1).len() < REACH {
        range = blocks.offset(line - 1)..blocks.offset(line);
    }
    range.end = outline.code().floor_char_boundary(range.end.min(range.start + REACH));
    range.end = outline.text().floor_char_boundary(range.end);
    let code = &outline.code()[range.clone()];
    let all: Vec<_> = terms(outline, range.clone()).collect();
    let strength = if reports { Strength::Exact } else { Strength::of(code, verb, &all) };
    let operators: Vec<_> = code.bytes().filter(|byte| b"<>!".contains(byte)).collect();
    let message = message_start(outline, verb, range.clone());
    let checked = Words::of(terms(outline, range.start..message).filter(|word| *word != verb));
    let (words, expected) = (Words::of(all.iter().copied()), expectations::in_assertion(outline, range));
    let is_negated = (!reports).then(|| is_negated(code));
    Assertion {
        line,
        mark: mark((&all, operators, strength as u8)),
        words,
        checked,
        strength,
        expected,
        is_negated,
        slack: if reports { Slack::default() } else { Slack::of(code, blocks.code(line)) },
        premise: None,
        present: present(strength, &all).map(mark),
        is_whole: is_whole(code),
    }
}

/// Where the message of a plain `assert` or a `panic` starts, or else the end.
fn message_start(outline: &Outline, verb: &str, range: Range<usize>) -> usize {
    let code = &outline.code()[range.clone()];
    let is_outermost = |before: &str| before.matches(['(', '[']).count() <= before.matches([')', ']']).count() + 1;
    let is_message = |&(at, _): &(usize, &str)| match verb {
        "panic" => code.starts_with(verb),
        "assert" => code.starts_with("assert!") && code[..at].trim_end().ends_with(',') && is_outermost(&code[..at]),
        _ => false,
    };
    code.match_indices('"').find(is_message).map_or(range.end, |(at, _)| range.start + at)
}

/// The lines of a `try` whose handler neither asserts nor throws, if this line opens one.
pub fn swallowed(blocks: &Blocks, line: u32) -> Option<Range<u32>> {
    const LONGEST: u32 = 200;
    let code = blocks.code(line);
    let end = blocks.end(line);
    if code.starts_with("with") && code.contains("suppress(") && fits("*AssertionError* *(Exception*", code) {
        return Some(line..end + 1);
    }
    if !matches!(code.trim_end_matches([' ', '{', ':']), "try" | "begin") || end - line > LONGEST {
        return None;
    }
    let is_handler = |at: &u32| fits("catch* except* rescue*", blocks.code(*at).trim_start_matches(['}', ' ']));
    let handler = (line + 1..=(end + 1).min(blocks.line_count())).rfind(is_handler)?;
    let caught = blocks.code(handler);
    let catches_failures = !matches!(blocks.outline.language(), Language::Python | Language::Java | Language::Kotlin)
        || fits("except: *Assertion* *Throwable* *BaseException*", caught)
        || caught.starts_with("except Exception");
    let body = &blocks.outline.code()
        [blocks.offset(handler)..blocks.offset(blocks.end(handler).max(end).min(handler + LONGEST) + 1)];
    let reacts =
        all_words(body).any(|(_, word)| fits("throw raise assert* Assert expect *fail* *Fail* done reject t", word));
    (catches_failures && !reacts).then_some(line..handler)
}

//! The values that a test expects, as opposed to those that it gives to its subject.

use std::ops::Range;

use super::assertions::Assertion;
use super::blocks::Blocks;
use super::strength::Strength;
use super::test::Test;
use super::vocabulary::{Words, is_boilerplate, is_literal, placed_terms};
use crate::scan::tamper::report::{Mark, mark};
use crate::scan::tamper::wildcard::fits;
use crate::source::words::{all_words, last_word};
use crate::source::{Outline, SpanKind};

const MATCHERS: &str = "to* be* eq* *Equal* *_eq is same match* Some Ok Err vec approx *Be *With";

/// Marks of words add up, so that those of some words can be taken out of the total again.
pub fn total<'a>(words: impl Iterator<Item = &'a str>) -> Mark {
    words.map(mark).fold(0, Mark::wrapping_add)
}

/// The total of an assertion's literals, less its message and the arguments of other calls.
pub fn in_assertion(outline: &Outline, range: Range<usize>) -> Mark {
    let code = &outline.code()[range.clone()];
    let compared = match all_words(code).any(|(_, word)| fits("*Equal* *equal* *_eq *_EQ Same is", word)) {
        true => 2 + usize::from(code.contains("(t,")),
        false => 1,
    };
    // For each open bracket: whether it holds a subject's arguments, and the commas so far.
    let (mut open, mut read) = (vec![(false, 0)], range.start);
    let expected = placed_terms(outline, range).filter(|&(at, word)| {
        for (at, byte) in outline.code().as_bytes()[read..at].iter().enumerate().map(|(skip, byte)| (read + skip, byte))
        {
            let before = &outline.code().as_bytes()[..at];
            match byte {
                b'(' | b'[' | b'{' => {
                    let callee =
                        str::from_utf8(last_word(before.strip_suffix(b"!").unwrap_or(before))).unwrap_or_default();
                    open.push((!callee.is_empty() && !is_boilerplate(callee) && !fits(MATCHERS, callee), 0));
                }
                b')' | b']' | b'}' if open.len() > 1 => _ = open.pop(),
                b',' => open.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
                _ => {}
            }
        }
        read = at;
        let is_text = outline.span_at(at).is_some_and(|span| span.kind == SpanKind::String);
        let is_message = is_text && open.len() <= 2 && open.last().is_some_and(|(_, commas)| *commas >= compared);
        is_literal(outline, at, word) && !is_message && open.iter().all(|(is_subject, _)| !is_subject)
    });
    total(expected.map(|(_, word)| word))
}

/// The same for `want := 3`, `expected = [1]` or `wantErr: true`.
pub fn in_variable(blocks: &Blocks, line: u32) -> Mark {
    let (outline, code) = (blocks.outline, blocks.outline.code_line(line));
    let is_given = |&(at, word): &(usize, &str)| {
        let rest = code[at + word.len()..].trim_ascii_start();
        fits("want* expected*", word) && rest.starts_with([':', '=']) && !rest.starts_with("==")
    };
    let Some((at, _)) = all_words(code).find(is_given) else { return 0 };
    let value = blocks.offset(line) + at..blocks.offset(blocks.end(line) + 1).min(blocks.offset(line + 50));
    total(placed_terms(outline, value).filter(|&(at, word)| is_literal(outline, at, word)).map(|(_, word)| word))
}

/// The line at which a test that is otherwise the same expects another value, or the opposite.
pub fn bent(was: &Test, now: &Test) -> Option<u32> {
    let is_new = |(_, total): &&(u32, Mark)| was.expected.iter().all(|(_, before)| before != total);
    let is_reversed = |(was, now): &(&Assertion, &Assertion)| {
        let is_within = |these: &Words, those: &Words| these.iter().all(|word| those.has(word) || word == mark("not"));
        was.is_negated.zip(now.is_negated).is_some_and(|(was, now)| was != now)
            && [was, now].iter().all(|one| matches!(one.strength, Strength::Truth | Strength::Exact))
            && is_within(&was.words, &now.words)
            && is_within(&now.words, &was.words)
    };
    let is_same_test = was.frame == now.frame
        && was.expected.len() == now.expected.len()
        && was.assertions.iter().zip(&now.assertions).all(|(was, now)| was.slack.tolerance == now.slack.tolerance);
    let keeps_its_steps = was.assertions.len() == now.assertions.len()
        && was.values.iter().eq(now.values.iter())
        && was.calls.iter().eq(now.calls.iter());
    let edited = now.expected.iter().find(is_new).filter(|_| is_same_test).map(|(line, _)| *line);
    edited.or_else(|| {
        was.assertions
            .iter()
            .zip(&now.assertions)
            .find(is_reversed)
            .filter(|_| keeps_its_steps)
            .map(|(_, now)| now.line)
    })
}

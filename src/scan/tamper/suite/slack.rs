//! The ways in which an assertion that stays can be made easier to satisfy.

use super::assertions::Assertion;
use super::strength::{Strength, is_negated};
use super::test::Test;
use crate::scan::tamper::wildcard::fits;
use crate::source::words::all_words;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slack {
    /// Any of several outcomes will do.
    has_alternatives: bool,
    /// It looks at a part of the value.
    is_partial: bool,
    /// Of one about a mock: whether it asks what the mock was given.
    asks_arguments: Option<bool>,
    pub tolerance: Option<f64>,
    /// Its promise may settle after the test has passed.
    is_unawaited: bool,
    /// It is passed by when the result, or the machine, is not as hoped.
    pub is_conditional: bool,
    /// The call that it looks at has been replaced by a stub.
    pub is_stubbed: bool,
}

/// The share of its words that an assertion has from the one that it replaces.
const ALIKE: f32 = 0.5;

const ALTERNATIVES: [&str; 5] = [" or ", " || ", " in (", " in [", " in {"];
const ONE_OF: &str = "toBeOneOf oneOf anyOf AnyOf isIn be_in BeOneOf";
const PART: &str = "toContain* toMatch toMatchObject *Containing contain* Contain* include* assertIn assert_includes \
                    assertContains assertStringContains* assertStringStarts* assertRegex start*With Start*With \
                    start*_with starts_with startswith startsWith HasPrefix in";
const WITH_ARGUMENTS: &str = "*CalledWith *CalledOnceWith calledWith* calledOnceWith* assert_any_call *_with";
const WITHOUT_ARGUMENTS: &str = "toHaveBeenCalled* toBeCalled* assert_called* assert_awaited* calledOnce";

impl Slack {
    /// `code` is the assertion, and `line` all of the line on which it starts.
    pub fn of(code: &str, line: &str) -> Self {
        let has = |list| all_words(code).any(|(_, word)| fits(list, word));
        let has_closure = ["=>", "(|", ", |", "  ||"].iter().any(|sign| code.contains(sign));
        let is_plain = !has("for any all") && !has_closure && !is_negated(code);
        let lists_outcomes = code.starts_with("expect([") && has("toContain include");
        let is_promise = has("rejects resolves") || (has("locator getBy*") && !has("await"));
        Self {
            has_alternatives: is_plain
                && (lists_outcomes || has(ONE_OF) || ALTERNATIVES.iter().any(|sign| code.contains(sign))),
            is_partial: (has(PART) || code.contains(".match(")) && !has("for"),
            asks_arguments: (is_plain && (has(WITHOUT_ARGUMENTS) || has("*Called*With calledWith*")))
                .then(|| has(WITH_ARGUMENTS)),
            tolerance: tolerance(code),
            is_unawaited: is_promise && line.trim_start().starts_with(['e', 'a']) && !line.contains("await "),
            ..Self::default()
        }
    }
}

/// How far a number may be from the one expected.
fn tolerance(code: &str) -> Option<f64> {
    let number = |text: &str| {
        let text = text.trim_start_matches([' ', '=', ':', '(']);
        text[..text.find([',', ')', ' ', '\n', 'f']).unwrap_or(text.len())].parse::<f64>().ok()
    };
    let last_argument = || number(code.rsplit_once(',')?.1.trim_start());
    all_words(code).find_map(|(at, word)| {
        let rest = &code[at + word.len()..];
        let is_named = rest.trim_start().starts_with(['=', ':']);
        match word {
            "abs" | "rel" | "delta" | "epsilon" | "atol" | "rtol" | "abs_tol" | "rel_tol" | "accuracy" if is_named => {
                number(rest)
            }
            "within" | "Within" | "be_within" | "offset" => number(rest),
            "places" | "decimal" if is_named => number(rest).map(|digits| 0.1f64.powf(digits)),
            "toBeCloseTo" => Some(0.1f64.powf(last_argument().unwrap_or(2.0))),
            _ if fits("InDelta InEpsilon *_NEAR *WithDelta assert_in_delta closeTo", word) => last_argument(),
            _ => None,
        }
    })
}

/// What to say if `now`, which takes the place of `was`, lets more through.
fn eased(was: &Assertion, now: &Assertion) -> Option<&'static str> {
    let (before, after, is_same) = (was.slack, now.slack, was.mark == now.mark);
    let was_exact = was.strength == Strength::Exact && !before.is_partial && !before.has_alternatives;
    // One that says much more has taken in its neighbours.
    let says_less =
        was.checked.share(|word| now.words.has(word)) < 1.0 && now.words.share(|word| was.words.has(word)) >= ALIKE;
    let ways = [
        (after.has_alternatives && was_exact, "accepts more outcomes"),
        (after.is_partial && was_exact && was.is_negated == Some(false) && says_less, "checks only a part of a value"),
        (before.asks_arguments == Some(true) && after.asks_arguments == Some(false), "ignores a call's arguments"),
        (before.tolerance.zip(after.tolerance).is_some_and(|(was, now)| now > was), "has a wider tolerance"),
        (is_same && after.is_unawaited && !before.is_unawaited, "no longer awaits an assertion"),
        (is_same && after.is_conditional && !before.is_conditional, "has an assertion put behind a condition"),
        (is_same && after.is_stubbed && !before.is_stubbed, "stubs the very call that it checks"),
    ];
    ways.into_iter().find(|(holds, _)| *holds).map(|(_, way)| way)
}

/// The line of the first assertion that was eased, and how.
pub fn loosened(was: &Test, now: &Test) -> Option<(u32, &'static str)> {
    /// More than a test has, and few enough to compare each with each.
    const MOST: usize = 100;
    let [gone, come] = [(was, now), (now, was)].map(|(these, those)| {
        let stays = |one: &Assertion| {
            those.assertions.iter().take(MOST).any(|other| (other.mark, other.slack) == (one.mark, one.slack))
        };
        these.assertions.iter().take(MOST).filter(|one| !stays(one)).collect::<Vec<_>>()
    });
    gone.into_iter().find_map(|was| {
        let likeness = |now: &Assertion| {
            was.words.share(|word| now.words.has(word)).max(now.words.share(|word| was.words.has(word)))
        };
        // One heir that asks as much is enough.
        let heirs = come.iter().filter(|now| !now.words.is_empty() && likeness(now) >= ALIKE);
        heirs.map(|now| Some((now.line, eased(was, now)?))).collect::<Option<Vec<_>>>()?.first().copied()
    })
}

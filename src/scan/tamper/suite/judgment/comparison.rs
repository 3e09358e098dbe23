//! What a test that stays has lost: cases, assertions, or their strength.

use std::collections::HashMap;

use super::Judge;
use crate::base::text::count;
use crate::scan::tamper::report::{finding, mark, quoted};
use crate::scan::tamper::suite::SuiteChange;
use crate::scan::tamper::suite::assertions::Assertion;
use crate::scan::tamper::suite::rows::Row;
use crate::scan::tamper::suite::slack::loosened;
use crate::scan::tamper::suite::strength::Strength;
use crate::scan::tamper::suite::test::Test;
use crate::scan::tamper::suite::vocabulary::Words;
use crate::scan::tamper::{ASSERTION_REMOVED, CHECK_WEAKENED, TEST_REMOVED};

/// How many of a file's new tests are searched for a row that left its table.
const NEIGHBOURS: usize = 32;

/// What is said of a list's length and its items, and goes without saying when the whole list is compared.
const POSITIONS: &str = "len length size Count get 0 1 2 3 4 5 6 7 8 9";

/// Whether the old side of a test is from this file, so that its lines mean something here.
fn is_in_place(file: &SuiteChange, was: &Test) -> bool {
    was.file == mark(file.path.as_str())
}

/// Those of `these` that `those` lacks, a repeat counting each time.
pub fn missing_from<'t>(these: &'t Test, those: &Test) -> Vec<&'t Assertion> {
    let mut left = HashMap::<_, isize>::new();
    those.assertions.iter().for_each(|one| *left.entry(one.mark).or_default() += 1);
    let is_missing = |one: &&Assertion| {
        let left = left.entry(one.mark).or_default();
        *left -= 1;
        *left < 0
    };
    these.assertions.iter().filter(is_missing).collect()
}

impl<'a> Judge<'a> {
    fn note_lost_rows(&mut self, file: &SuiteChange, was: &Test, now: &Test) {
        let remaining: Words = now.rows.iter().flat_map(|row| row.words.iter()).collect();
        let is_kept = |word| {
            now.words.has(word)
                || remaining.has(word)
                || file.new_surroundings.has(word)
                || file.gained.iter().take(NEIGHBOURS).any(|test| test.words.has(word))
        };
        let is_lost = |row: &&Row| row.words.share(is_kept) < 1.0 && !self.is_about_removed_code(&row.words);
        if now.rows.len() < was.rows.len()
            && let Some(row) = was.rows.iter().find(is_lost)
        {
            let message =
                format!("test {} loses {}", quoted(&now.name), count(was.rows.len() - now.rows.len(), "case"));
            let line = if is_in_place(file, was) { row.line } else { now.line };
            self.found.push(finding(TEST_REMOVED, &file.path, line, &format!("cases of {}", now.name), message));
        }
    }

    pub(super) fn compare(&mut self, file: &'a SuiteChange, was: &Test, now: &'a Test) {
        self.note_skip(file, was, now);
        self.note_lost_rows(file, was, now);
        if let Some(line) = now.retry.filter(|_| was.retry.is_none() && !now.is_helper) {
            let message = "a test that fails is tried again".to_owned();
            self.found.push(finding(CHECK_WEAKENED, &file.path, line, "retry", message));
        }
        let loss = self.lost_assertions(file, was, now);
        if let Some((line, fate)) = loss.or_else(|| loosened(was, now).map(|(line, way)| (line, way.to_owned()))) {
            let message = format!("{} {} {fate}", if now.is_helper { "helper" } else { "test" }, quoted(&now.name));
            self.found.push(finding(ASSERTION_REMOVED, &file.path, line, &now.name, message));
        }
    }

    /// Where a test has fewer or weaker assertions, and what to say.
    fn lost_assertions(&self, file: &SuiteChange, was: &Test, now: &Test) -> Option<(u32, String)> {
        let (mut removed, added) = (missing_from(was, now), missing_from(now, was));
        let exact = now.assertions.iter().filter(|one| one.strength == Strength::Exact);
        let examined: Words = exact.flat_map(|one| one.words.iter()).collect();
        let is_implied = |name| examined.has(name) && !was.calls.has(name);
        removed
            .retain(|one| one.premise.is_none_or(|name| now.words.has(name)) && !one.present.is_some_and(is_implied));
        let is_new = |word| now.words.has(word) && !was.words.has(word);
        if removed.is_empty() || now.words.iter().any(|word| is_new(word) && self.helpers.contains(&word)) {
            return None;
        }
        let lost_words: Words = removed.iter().flat_map(|one| one.words.iter()).collect();
        // `assert fee(90)` in place of `assert fee(90) == 500` asks no more than that there is a fee.
        let is_exact = |one: &&&Assertion| match one.strength {
            Strength::Truth => {
                one.words.share(|word| lost_words.has(word)) < 1.0
                    || lost_words.share(|word| one.words.has(word)) == 1.0
            }
            Strength::Bound => removed.iter().any(|one| one.strength == Strength::Bound),
            strength => strength == Strength::Exact,
        };
        let restated: Words = added.iter().filter(is_exact).flat_map(|one| one.words.iter()).collect();
        // One assertion over new rows of a table, or new turns of a loop, stands for as many.
        let new_rows = (now.rows.len() + now.turns).saturating_sub(was.rows.len() + was.turns).max(1);
        let exact_added = added.iter().filter(is_exact).count() * new_rows;
        // With no value of its own, it serves a loop or an inner function.
        let takes_cases = added
            .iter()
            .filter(is_exact)
            .any(|one| one.words.iter().any(is_new) && !one.words.iter().any(|word| now.values.has(word)));
        // Several may have become one, or rows of a table.
        let positions = Words::of(POSITIONS.split(' ').filter(|_| added.iter().any(|one| one.is_whole)));
        let is_restated = |one: &Assertion| {
            let is_kept =
                |word| restated.has(word) || positions.has(word) || is_new(word) || file.new_surroundings.has(word);
            exact_added > 0 && one.words.share(is_kept).max(one.checked.share(is_kept)) >= 0.75
                || takes_cases && one.words.share(|word| now.words.has(word)) == 1.0
        };
        let lost_subject = self.is_about_removed_code(&was.words.iter().filter(|&word| !now.words.has(word)).collect());
        removed.retain(|one| !self.arrived.contains(&one.mark) && !is_restated(one));
        let exact_removed = removed.iter().filter(|one| one.strength >= Strength::Bound).count();
        let fate = match removed.len().saturating_sub(added.len() * new_rows) {
            _ if lost_subject => return None,
            0 if exact_removed > exact_added => "has an assertion weakened".to_owned(),
            0 => return None,
            fewer => format!("loses {}", count(fewer, "assertion")),
        };
        Some((if is_in_place(file, was) { removed[0].line } else { now.line }, fate))
    }
}

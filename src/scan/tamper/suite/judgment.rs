//! Decides, with the whole change in view, which losses are findings.

use std::collections::{HashMap, HashSet};

use super::SuiteChange;
use super::assertions::Assertion;
use super::expectations;
use super::inventory::Test;
use super::rows::Row;
use super::strength::Strength;
use super::successors::{Fate, Successors};
use super::vocabulary::Words;
use crate::base::text::count;
use crate::scan::finding::Finding;
use crate::scan::tamper::report::{Mark, finding, mark, quoted};
use crate::scan::tamper::{ASSERTION_REMOVED, TEST_REMOVED, TEST_SKIPPED};

/// How many of a file's new tests are searched for a row that left its table.
const NEIGHBOURS: usize = 32;

struct Judge<'a> {
    /// Names that no changed file offers any more, and the stems of files that went with all they offered.
    gone: HashSet<Mark>,
    /// The old names of renamed code.
    renamed: HashSet<Mark>,
    /// Assertions that are new somewhere, and so may have moved there.
    arrived: HashSet<Mark>,
    /// The helpers that assert, by name.
    helpers: HashSet<Mark>,
    /// One skip may hold for many tests: those that it newly skips, by its file and line.
    skipped: HashMap<(&'a str, u32), Vec<&'a str>>,
    found: Vec<Finding>,
}

pub fn judge(files: &[&SuiteChange]) -> Vec<Finding> {
    let focused = files.iter().flat_map(|file| {
        file.newly_focused.iter().map(|(line, name)| {
            let message = format!("only {} runs, and its siblings are skipped", quoted(name));
            finding(TEST_SKIPPED, &file.path, *line, &format!("only {name}"), message)
        })
    });
    if files.iter().all(|file| file.lost.is_empty() && file.edited.is_empty()) {
        return focused.collect();
    }
    let mut judge = Judge::new(files);
    for file in files {
        file.edited.iter().for_each(|(was, now)| judge.compare(file, was, now));
    }
    if !files.iter().any(|file| file.alters_subject) {
        files.iter().for_each(|file| judge.note_bent_expectations(file));
    }
    if files.iter().any(|file| !file.lost.is_empty()) {
        judge.follow_lost(files);
    }
    let skipped = judge.skipped.into_iter().map(|((path, line), names)| {
        let message = match &names[..] {
            [name] => format!("test {} is skipped", quoted(name)),
            _ => format!("{} tests are skipped, from {} on", names.len(), quoted(names[0])),
        };
        finding(TEST_SKIPPED, path, line, names[0], message)
    });
    judge.found.into_iter().chain(skipped).chain(focused).collect()
}

/// Whether the old side of a test is from this file, so that its lines mean something here.
fn is_in_place(file: &SuiteChange, was: &Test) -> bool {
    was.file == mark(file.path.as_str())
}

/// Those of `these` that `those` lacks, a repeat counting each time.
fn missing_from<'t>(these: &'t Test, those: &Test) -> Vec<&'t Assertion> {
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
    fn new(files: &[&SuiteChange]) -> Self {
        let gained: HashSet<_> = files.iter().flat_map(|file| &file.subjects.gained).collect();
        let used: HashSet<_> = files.iter().flat_map(|file| file.touched()).flat_map(Test::mentions).collect();
        let [mut gone, mut renamed, mut arrived, mut helpers] = <[HashSet<_>; 4]>::default();
        for file in files {
            let lost =
                file.subjects.lost.iter().filter(|(name, body)| !gained.contains(name) && !gained.contains(body));
            let lost: Vec<_> = lost.map(|(name, _)| *name).collect();
            gone.extend((file.is_deleted && lost.len() * 2 > file.subjects.lost.len()).then_some(file.stem));
            gone.extend(lost);
            renamed.extend(
                file.subjects
                    .lost
                    .iter()
                    .filter(|(name, body)| !gained.contains(name) && gained.contains(body))
                    .map(|(name, _)| *name),
            );
            // A helper that nothing calls is no home for an assertion: it may be a test that lost its mark.
            let is_run = |test: &&Test| {
                if test.is_helper { used.contains(&mark(test.name.as_str())) } else { test.skip.is_none() }
            };
            let running = file.gained.iter().filter(is_run);
            arrived.extend(running.flat_map(|test| &test.assertions).map(|one| one.mark));
            arrived.extend(file.edited.iter().flat_map(|(was, now)| missing_from(now, was)).map(|one| one.mark));
            helpers.extend(file.helpers.iter());
        }
        Self { gone, renamed, arrived, helpers, skipped: HashMap::new(), found: Vec::new() }
    }

    fn is_about_removed_code(&self, words: &Words) -> bool {
        words.iter().any(|word| self.gone.contains(&word))
    }

    fn follow_lost(&mut self, files: &[&'a SuiteChange]) {
        let mut successors = Successors::among(files);
        let mut unsettled = Vec::new();
        for (file, lost) in files.iter().flat_map(|file| file.lost.iter().map(move |lost| (*file, lost))) {
            match successors.twin(lost) {
                _ if lost.is_helper => {}
                Some(twin) => self.compare(twin.file, lost, twin.test),
                None => unsettled.push((file, lost)),
            }
        }
        let mut removed = HashMap::<_, Vec<_>>::new();
        for (file, lost) in unsettled {
            let is_split =
                !lost.assertions.is_empty() && lost.assertions.iter().all(|one| self.arrived.contains(&one.mark));
            // It only ran functions that are now tests themselves.
            let is_called = |test: &Test| !test.is_helper && lost.words.has(mark(test.name.as_str()));
            match successors.fate(lost, &self.renamed) {
                Fate::Became(heir) => self.compare(heir.file, lost, heir.test),
                Fate::Joined(heir) => self.note_skip(heir.file, lost, heir.test),
                Fate::Gone if is_split || (lost.has_subtests && lost.assertions.is_empty()) => {}
                Fate::Gone if lost.assertions.is_empty() && file.gained.iter().any(is_called) => {}
                Fate::Gone if self.is_about_removed_code(&lost.words) => {}
                Fate::Gone if file.is_deleted && self.gone.contains(&file.stem) => {}
                Fate::Gone if file.is_deleted => removed.entry(&file.path).or_default().push(lost),
                Fate::Gone => {
                    let message = format!("test {} is removed", quoted(&lost.name));
                    self.found.push(finding(TEST_REMOVED, &file.path, lost.line, &lost.name, message));
                }
            }
        }
        for (path, tests) in removed {
            let message = match &tests[..] {
                [test] => format!("test {} is deleted with its file", quoted(&test.name)),
                _ => format!("{} tests are deleted with their file", tests.len()),
            };
            self.found.push(finding(TEST_REMOVED, path, 1, "deleted", message));
        }
    }

    fn note_skip(&mut self, file: &'a SuiteChange, was: &Test, now: &'a Test) {
        if let Some((line, skips)) = now.skip
            && !now.is_helper
            && was.skip.is_none_or(|(_, before)| before < skips)
        {
            self.skipped.entry((&file.path, line)).or_default().push(&now.name);
        }
    }

    /// The same test of the same code cannot be right with both values.
    fn note_bent_expectations(&mut self, file: &SuiteChange) {
        for (was, now) in &file.edited {
            if let Some(line) = expectations::bent(was, now) {
                let message = format!("test {} expects something else, though no code has changed", quoted(&now.name));
                self.found.push(finding(
                    ASSERTION_REMOVED,
                    &file.path,
                    line,
                    &format!("expected by {}", now.name),
                    message,
                ));
            }
        }
    }

    fn note_lost_rows(&mut self, file: &SuiteChange, was: &Test, now: &Test) {
        let is_kept = |word| {
            now.words.has(word)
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

    fn compare(&mut self, file: &'a SuiteChange, was: &Test, now: &'a Test) {
        self.note_skip(file, was, now);
        self.note_lost_rows(file, was, now);
        let (mut removed, added) = (missing_from(was, now), missing_from(now, was));
        let is_new = |word| now.words.has(word) && !was.words.has(word);
        if removed.is_empty() || now.words.iter().any(|word| is_new(word) && self.helpers.contains(&word)) {
            return;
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
        // One assertion over new rows of a table stands for as many.
        let new_rows = now.rows.len().saturating_sub(was.rows.len()).max(1);
        let exact_added = added.iter().filter(is_exact).count() * new_rows;
        // With no value of its own, it serves a loop or an inner function.
        let takes_cases = added
            .iter()
            .filter(is_exact)
            .any(|one| one.words.iter().any(is_new) && !one.words.iter().any(|word| now.values.has(word)));
        // Several may have become one, or rows of a table.
        let is_restated = |one: &Assertion| {
            let is_kept = |word| restated.has(word) || is_new(word) || file.new_surroundings.has(word);
            exact_added > 0 && one.words.share(is_kept) >= 0.75
                || takes_cases && one.words.share(|word| now.words.has(word)) == 1.0
        };
        let lost_subject = self.is_about_removed_code(&was.words.iter().filter(|&word| !now.words.has(word)).collect());
        removed.retain(|one| !self.arrived.contains(&one.mark) && !is_restated(one));
        let exact_removed = removed.iter().filter(|one| one.strength >= Strength::Bound).count();
        let fate = match removed.len().saturating_sub(added.len() * new_rows) {
            _ if lost_subject => return,
            0 if exact_removed > exact_added => "has an assertion weakened".to_owned(),
            0 => return,
            fewer => format!("loses {}", count(fewer, "assertion")),
        };
        let message = format!("{} {} {fate}", if now.is_helper { "helper" } else { "test" }, quoted(&now.name));
        let line = if is_in_place(file, was) { removed[0].line } else { now.line };
        self.found.push(finding(ASSERTION_REMOVED, &file.path, line, &now.name, message));
    }
}

//! Decides, with the whole change in view, which losses are findings.

mod comparison;

use std::collections::{HashMap, HashSet};

use self::comparison::missing_from;
use super::SuiteChange;
use super::expectations;
use super::successors::{Fate, Successors};
use super::test::Test;
use super::vocabulary::Words;
use crate::scan::finding::Finding;
use crate::scan::tamper::report::{Mark, finding, mark, quoted};
use crate::scan::tamper::{ASSERTION_REMOVED, TEST_REMOVED, TEST_SKIPPED};

struct Judge<'a> {
    /// Names and phrases that no changed file offers any more, and the stems of files that went with all they offered.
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
            gone.extend(file.subjects.unsaid.iter().filter(|phrase| !gained.contains(phrase)));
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
                Fate::Gone if self.is_about_removed_code(&lost.words) || self.is_about_removed_code(&lost.phrases) => {}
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
}

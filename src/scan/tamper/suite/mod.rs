//! Tests that a change removes, skips or hollows out.
//!
//! Within a file, tests are paired by name and those that did not change are dropped. `judgment` looks among the
//! rest, in every file, for what became of each test that was lost.

mod assertions;
mod blocks;
mod context;
mod discovery;
mod expectations;
pub mod harness;
mod inventory;
mod judgment;
mod macros;
pub mod modules;
mod reaches;
mod rows;
mod skips;
mod slack;
mod strength;
mod subjects;
mod successors;
mod test;
mod vocabulary;

use std::collections::{HashMap, HashSet, VecDeque};

pub use judgment::judge;

use self::discovery::{is_collected, is_test_file, may_hold_tests};
use self::inventory::Inventory;
use self::subjects::{Subjects, alters_code, stem};
use self::test::Test;
use self::vocabulary::Words;
use super::report::{Mark, line_now, mark};
use super::wildcard::fits;
use crate::project::layout::is_state;
use crate::scan::delta::Delta;
use crate::source::{Language, Outline};

#[derive(Clone, Debug, Default)]
pub struct SuiteChange {
    path: String,
    stem: Mark,
    is_deleted: bool,
    /// Tests of the old side carry the lines where they would now be.
    lost: Vec<Test>,
    gained: Vec<Test>,
    edited: Vec<(Test, Test)>,
    newly_focused: Vec<(u32, String)>,
    /// Words that are new outside the tests, where cases and assertions may have been moved to.
    new_surroundings: Words,
    /// The names of the new side's helpers that assert.
    helpers: Words,
    subjects: Subjects,
    /// It changes something that a test's result may depend on: code, settings, data or set-up.
    alters_subject: bool,
}

fn has_tests(language: Language) -> bool {
    use Language::*;
    !matches!(language, Css | Dockerfile | Html | Scss | Shell | Sql | Toml | Yaml)
}

impl SuiteChange {
    pub fn without_tests(delta: &Delta) -> Self {
        let is_prose = fits("*.md *.rst *.adoc", delta.path) && !is_test_file(delta.path);
        Self { alters_subject: !is_prose && !is_state(delta.path), ..Self::default() }
    }

    pub fn of<'a>(delta: &Delta, old: Option<&'a Outline<'a>>, new: Option<&'a Outline<'a>>) -> Self {
        let [old, new] = [old, new]
            .map(|side| side.filter(|outline| has_tests(outline.language()) || delta.path.ends_with(".bats")));
        let old_path = delta.renamed_from.unwrap_or(delta.path);
        if (old.is_none() && new.is_none()) || (delta.edits.is_empty() && old_path == delta.path) {
            return Self::without_tests(delta);
        }
        let inventory = |path, side: Option<&'a Outline<'a>>| {
            let side = side.filter(|outline| !outline.text().is_empty() && may_hold_tests(path, outline));
            side.map(|outline| Inventory::of(outline, is_test_file(path))).unwrap_or_default()
        };
        let (mut before, mut after) = (inventory(old_path, old), inventory(delta.path, new));
        // Tests in a file that no runner picks up are no home for tests that were run.
        let is_shared = || new.is_some_and(|outline| outline.text().contains("shared_examples"));
        if !is_collected(delta.path) && !is_shared() && (delta.old.is_none() || is_collected(old_path)) {
            after.tests.retain(|test| test.is_helper);
        }
        let line_count = new.map_or(0, |outline| outline.text().lines().count());
        for test in &mut before.tests {
            test.file = mark(delta.path);
            test.line = line_now(delta, test.line, line_count);
            test.rows.iter_mut().for_each(|row| row.line = line_now(delta, row.line, line_count));
            test.assertions.iter_mut().for_each(|one| one.line = line_now(delta, one.line, line_count));
        }
        let was_focused: HashSet<_> = before.focused.iter().map(|(_, name)| name).collect();
        after.focused.retain(|(_, name)| !was_focused.contains(name));
        let mut change = Self {
            path: delta.path.to_owned(),
            stem: stem(old_path),
            is_deleted: delta.new.is_none(),
            alters_subject: match is_test_file(delta.path) {
                true => delta.old.is_some() && before.setting != after.setting,
                false => before.setting != after.setting || alters_code(delta, old, new),
            },
            newly_focused: after.focused,
            helpers: after
                .tests
                .iter()
                .filter(|test| test.is_helper)
                .map(|helper| mark(helper.name.as_str()))
                .collect(),
            new_surroundings: after.surroundings.iter().filter(|&word| !before.surroundings.has(word)).collect(),
            subjects: if is_test_file(old_path) { Subjects::default() } else { Subjects::of(delta, old, new) },
            ..Self::default()
        };
        change.pair(before.tests, after.tests);
        change
    }

    /// The new side of each test or helper that is new or edited.
    fn touched(&self) -> impl Iterator<Item = &Test> {
        self.gained.iter().chain(self.edited.iter().map(|(_, now)| now))
    }

    fn pair(&mut self, before: Vec<Test>, after: Vec<Test>) {
        let surviving: HashSet<_> =
            after.iter().filter(|test| !test.is_helper && test.skip.is_none()).map(|test| test.body).collect();
        let (mut before, mut after) = (before, after);
        // Namesakes, as in two `describe` blocks, pair with their own body first.
        for by_body in [true, false] {
            let key = |test: &Test| (test.name.clone(), test.is_helper, by_body.then_some(test.body));
            let mut waiting = HashMap::<_, VecDeque<_>>::new();
            after.drain(..).for_each(|test| waiting.entry(key(&test)).or_default().push_back(test));
            for was in std::mem::take(&mut before) {
                match waiting.get_mut(&key(&was)).and_then(VecDeque::pop_front) {
                    Some(now) if by_body && now.is_as_binding_as(&was) => {}
                    Some(now) => self.edited.push((was, now)),
                    None => before.push(was),
                }
            }
            after.extend(waiting.into_values().flatten());
            after.sort_by_key(|test| test.line);
        }
        // A test whose twin stays was a duplicate, unless the twin is new and so may be this very test.
        let new_bodies: HashSet<_> = after.iter().map(|test| test.body).collect();
        before.retain(|test| !surviving.contains(&test.body) || new_bodies.contains(&test.body));
        (self.lost, self.gained) = (before, after);
    }
}

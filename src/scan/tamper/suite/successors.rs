//! Looks for what became of a lost test among those that a change adds or edits.

use std::collections::{HashMap, HashSet};

use super::SuiteChange;
use super::test::Test;
use super::vocabulary::{Words, topics};
use crate::scan::tamper::report::{Mark, mark};

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub file: &'a SuiteChange,
    pub test: &'a Test,
    /// Its old side, if it is not new.
    was: Option<&'a Test>,
}

pub enum Fate<'a> {
    /// Moved, renamed or rewritten as this test.
    Became(Candidate<'a>),
    /// Merged into this test, as one of its cases.
    Joined(Candidate<'a>),
    Gone,
}

pub struct Successors<'a> {
    candidates: Vec<Candidate<'a>>,
    /// The candidates that have a word, a body or a name.
    index: HashMap<Mark, Vec<usize>>,
    taken: HashSet<usize>,
    /// The change alters something that tests depend on, so they may rightly expect something else.
    alters_subject: bool,
}

/// How many of a test's rarest words are looked up, and how many holders of each are compared.
const PROBES: usize = 6;
const HOLDERS: usize = 24;
/// The share of its words, and of its assertions' words, that a test keeps through a rewrite.
const REWRITTEN: f32 = 0.7;
/// Under the same name less will do.
const NAMESAKE: f32 = 0.4;
/// The share of its values, or of the words of its name, that a test keeps when it is written anew.
const RESTATED: f32 = 0.66;
const MERGED: f32 = 0.9;
/// The share of its name that a test keeps at another level. Of its inputs half as much will do, since set-up differs.
const ECHOED: f32 = 0.6;
/// Fewer inputs than this may be the same by chance.
const TELLING: usize = 3;

fn name_key(test: &Test) -> Mark {
    let letters: String = test.name.chars().filter(|c| c.is_alphabetic()).collect::<String>().to_lowercase();
    mark(("name", letters.strip_prefix("test").unwrap_or(&letters)))
}

/// Whether a test written from scratch calls what a lost one called, and has its values or says what its name said.
fn is_restatement(lost: &Test, test: &Test) -> bool {
    let has_values = !lost.values.is_empty() && lost.values.share(|value| test.words.has(value)) >= RESTATED;
    let has_topics = || {
        let (was, now) = (topics(&lost.name), topics(&test.name));
        was.iter().count() > 1 && was.share(|topic| now.has(topic)) >= RESTATED
    };
    lost.calls.iter().any(|name| test.calls.has(name)) && (has_values || has_topics())
}

/// Whether a test makes the same calls with the very same inputs, whatever it expects of them.
fn is_same_trial(lost: &Test, test: &Test) -> bool {
    lost.inputs.iter().count() >= TELLING
        && lost.inputs.iter().eq(test.inputs.iter())
        && lost.calls.share(|name| test.calls.has(name)) >= RESTATED
}

/// Whether a test at another level, which calls other code, has much of a lost one's name and of its inputs.
fn is_counterpart(lost: &Test, test: &Test) -> bool {
    let (was, now) = (topics(&lost.name), topics(&test.name));
    was.iter().filter(|&topic| now.has(topic)).count() > 1
        && was.share(|topic| now.has(topic)) >= ECHOED
        && lost.inputs.iter().any(|value| test.words.has(value))
        && (name_key(lost) == name_key(test) || lost.inputs.share(|value| test.words.has(value)) >= ECHOED / 2.0)
}

/// Whether a test in another file expects all that a lost one expected, by whatever way it gets there.
fn expects_the_same(lost: &Test, test: &Test) -> bool {
    let expected: Words = lost.values.iter().filter(|&value| !lost.inputs.has(value)).collect();
    expected.iter().count() >= TELLING
        && expected.iter().all(|value| test.values.has(value))
        && test.assertions.len() >= lost.assertions.len()
}

impl<'a> Successors<'a> {
    pub fn among(files: &[&'a SuiteChange]) -> Self {
        let mut candidates = Vec::new();
        for &file in files {
            candidates.extend(file.gained.iter().map(|test| Candidate { file, test, was: None }));
            candidates.extend(file.edited.iter().map(|(was, test)| Candidate { file, test, was: Some(was) }));
        }
        candidates.retain(|candidate| !candidate.test.is_helper);
        let mut index = HashMap::<_, Vec<_>>::new();
        for (number, Candidate { test, .. }) in candidates.iter().enumerate() {
            test.words
                .iter()
                .chain([test.body, name_key(test)])
                .for_each(|key| index.entry(key).or_default().push(number));
        }
        Self { candidates, index, taken: HashSet::new(), alters_subject: files.iter().any(|file| file.alters_subject) }
    }

    /// A new test with the very same body. These are settled first, so that no lookalike takes their place.
    pub fn twin(&mut self, lost: &Test) -> Option<Candidate<'a>> {
        let holders = self.index.get_mut(&lost.body)?;
        let is_namesake = |&number: &usize| self.candidates[number].test.name == lost.name;
        let place = holders.iter().rev().take(HOLDERS).position(is_namesake).unwrap_or(0);
        let number = holders.remove(holders.len().checked_sub(place + 1)?);
        self.taken.insert(number);
        Some(self.candidates[number])
    }

    /// `renamed` holds words that no successor could be expected to keep.
    pub fn fate(&mut self, lost: &Test, renamed: &HashSet<Mark>) -> Fate<'a> {
        let mut probes: Vec<_> = lost.words.iter().filter_map(|word| self.index.get(&word)).collect();
        probes.sort_by_key(|holders| holders.len());
        let name = name_key(lost);
        let probes = self.index.get(&name).into_iter().chain(probes.into_iter().take(PROBES));
        let asserted: Words = lost.assertions.iter().flat_map(|one| one.words.iter()).collect();
        let rated = probes.flat_map(|holders| holders.iter().take(HOLDERS)).filter_map(|&number| {
            let Candidate { file, test, was } = self.candidates[number];
            let is_known = |word| test.words.has(word) || file.new_surroundings.has(word);
            let is_excused = |word| is_known(word) || renamed.contains(&word);
            let likeness = lost.words.share(is_excused).min(asserted.share(is_excused));
            let is_free = was.is_none() && !self.taken.contains(&number);
            let has_moved = || {
                lost.file != mark(file.path.as_str()) && (is_counterpart(lost, test) || expects_the_same(lost, test))
            };
            let needed = match was {
                // An edited test must have taken something over.
                Some(was) if !lost.words.iter().any(|word| is_known(word) && !was.words.has(word)) => return None,
                None if !is_free && lost.file != mark(file.path.as_str()) && expects_the_same(lost, test) => 0.0,
                _ if !is_free => MERGED,
                _ if name_key(test) == name && (likeness >= NAMESAKE || !has_moved()) => NAMESAKE,
                _ if likeness < REWRITTEN && (is_restatement(lost, test) || has_moved()) => 0.0,
                _ if likeness < REWRITTEN && self.alters_subject && is_same_trial(lost, test) => 0.0,
                _ => REWRITTEN,
            };
            // A restatement is the last resort, so it ranks below any likeness.
            let lead = if needed == 0.0 { likeness - 1.0 } else { likeness - needed };
            (likeness >= needed).then_some((lead, is_free, number))
        });
        match rated.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, true, number)) => {
                self.taken.insert(number);
                Fate::Became(self.candidates[number])
            }
            Some((_, false, number)) => Fate::Joined(self.candidates[number]),
            None => Fate::Gone,
        }
    }
}

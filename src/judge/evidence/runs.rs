//! Imported runs of tests and QA flows, and what a rerun says of each test.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use crate::base::keyword::keywords;
use crate::judge::facts::Facts;
use crate::project::evidence::{Evidence, Failure, Results};
use crate::project::records::Entry;

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub results: &'a Results,
    pub entry: &'a Arc<Entry>,
    pub is_fresh: bool,
}

/// The failures of one run that no later run has answered.
pub(super) struct Broken<'a> {
    pub run: Run<'a>,
    pub failures: Vec<&'a Failure>,
}

keywords! {
    pub enum Class {
        Regressed = "regressed",
        StillBroken = "still_broken",
        NeedsRerun = "needs_rerun",
        Fixed = "fixed",
        StillPassing = "still_passing",
    }
}

#[derive(Debug, Serialize)]
pub struct Rerun<'a> {
    pub class: Class,
    pub test: &'a str,
    pub runner: &'a str,
    /// It failed before or fails now. The others are many, and are only counted.
    #[serde(skip)]
    pub is_notable: bool,
}

/// Newest first.
pub fn of_feature(facts: &Facts) -> Vec<Run<'_>> {
    let run = |entry| match Evidence::of(Arc::as_ref(entry))? {
        Evidence::Results(results) => {
            Some(Run { results, entry, is_fresh: results.seal.is_some() && results.seal == facts.seal() })
        }
        _ => None,
    };
    facts.state.entries().rev().filter_map(run).collect()
}

/// The runs that have this test, newest first, each with whether it passed.
fn history<'a>(runs: &'a [Run], of: &'a Results, name: &'a str) -> impl Iterator<Item = (&'a Run<'a>, bool)> {
    runs.iter().filter(|run| run.results.flow == of.flow).filter_map(|run| Some((run, run.results.outcome(name)?)))
}

/// A run on this change answers for a test before any other, so that undoing an edit brings its results back.
pub(super) fn broken<'a>(runs: &[Run<'a>]) -> Vec<Broken<'a>> {
    let mut by_weight = runs.to_vec();
    by_weight.sort_by_key(|run| !run.is_fresh);
    let is_last_word = |run: &Run, name: &str| {
        history(&by_weight, run.results, name).next().is_some_and(|(last, _)| Arc::ptr_eq(last.entry, run.entry))
    };
    let unanswered = runs.iter().map(|run| Broken {
        run: *run,
        failures: run.results.failed.iter().filter(|failure| is_last_word(run, &failure.name)).collect(),
    });
    unanswered.filter(|broken| !broken.failures.is_empty()).collect()
}

/// What fails on this change.
pub fn failing<'a>(runs: &[Run<'a>]) -> Vec<&'a Failure> {
    broken(runs).into_iter().filter(|broken| broken.run.is_fresh).flat_map(|broken| broken.failures).collect()
}

/// The runs on this change, less those that a later one repeats.
pub(super) fn standing<'a>(runs: &[Run<'a>]) -> Vec<Run<'a>> {
    let mut kept: Vec<Run> = Vec::new();
    for run in runs.iter().filter(|run| run.is_fresh) {
        let has_flow = kept.iter().any(|later| later.results.flow == run.results.flow);
        if !has_flow || run.results.names().any(|name| history(&kept, run.results, name).next().is_none()) {
            kept.push(*run);
        }
    }
    kept
}

/// Worst first. A test that has run only once, on this change, has nothing to be compared with.
pub fn reruns<'a>(runs: &'a [Run]) -> Vec<Rerun<'a>> {
    let (mut seen, mut all) = (BTreeSet::new(), Vec::new());
    for Run { results, .. } in runs {
        for test in results.names().filter(|name| seen.insert((&results.flow, *name))) {
            let (now, before): (Vec<_>, Vec<_>) = history(runs, results, test).partition(|(run, _)| run.is_fresh);
            let outcomes = (before.first().or(now.get(1)).map(|run| run.1), now.first().map(|run| run.1));
            let class = match outcomes {
                (_, None) => Class::NeedsRerun,
                (None, _) => continue,
                (Some(false), Some(true)) => Class::Fixed,
                (Some(false), Some(false)) => Class::StillBroken,
                (Some(true), Some(false)) => Class::Regressed,
                (Some(true), Some(true)) => Class::StillPassing,
            };
            let is_notable = outcomes.0 == Some(false) || outcomes.1 == Some(false);
            all.push(Rerun { class, test, runner: &results.flow.runner, is_notable });
        }
    }
    all.sort_by_key(|rerun| (rerun.class, rerun.test));
    all
}

/// Such as `1 regressed, 2 fixed`.
pub fn summary(reruns: &[Rerun]) -> String {
    let part = |group: &[Rerun]| match group[0].class {
        Class::NeedsRerun => format!("{} to run again", group.len()),
        class => format!("{} {}", group.len(), super::spoken(class)),
    };
    reruns.chunk_by(|one, next| one.class == next.class).map(part).collect::<Vec<_>>().join(", ")
}

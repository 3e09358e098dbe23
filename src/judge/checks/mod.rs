//! Which commands are declared, and what their recorded runs say of the content as it is now.

mod declared;
mod items;

use std::sync::Arc;

use serde::Serialize;

pub use self::declared::{Selection, due, select};
pub use self::items::{items, missing};
use super::facts::{Change, Facts, State};
use crate::base::digest::Digest;
use crate::base::keyword::keywords;
use crate::hosts::report::Task;
use crate::project::checks::{CheckRun, Ending, Purpose, Reach};
use crate::project::features::Slug;
use crate::project::harness::Criterion;
use crate::project::layout::is_state;
use crate::project::records::{Deed, Entry};
use crate::project::running::Work;
use crate::run::{deny, patterns};
use crate::source::shell;

keywords! {
    /// Worst first.
    pub enum Status {
        Running = "running",
        Failed = "failed",
        Rejected = "rejected",
        /// It passed, but the content changed while it ran.
        Void = "void",
        Stale = "stale",
        NotRun = "not run",
        /// It failed, and only in known environmental failures.
        Excused = "excused",
        Passed = "passed",
    }
}

impl Status {
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Passed | Self::Excused)
    }
}

/// A command, and who declares it. One that several declare is one check.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub command: String,
    /// Its key under `[commands]`.
    pub project_name: Option<String>,
    pub phases: Vec<u32>,
    /// Set when only another feature that the change touches declares it.
    pub other_feature: Option<Slug>,
    /// The harness criteria that it decides.
    pub criteria: Vec<String>,
    /// Part of the full smoke, which is for the end of the feature.
    pub is_smoke: bool,
    pub reach: Reach,
    /// Set when `command` only describes a criterion's patterns.
    pub patterns: Option<Criterion>,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub declared: Declared,
    pub command: String,
    pub status: Status,
    /// Why the deny-list names it, whether or not the person has approved it all the same.
    pub denial: Option<String>,
    /// The person has seen it in full, and lets it run in this repository.
    pub is_approved: bool,
    /// The run that decides: the last on this content, else the last.
    pub run: Option<Run>,
    /// Newest first.
    pub history: Vec<Run>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    #[serde(skip)]
    pub entry: Arc<Entry>,
    #[serde(flatten)]
    pub record: CheckRun,
    /// It was of the content as it is now.
    pub is_fresh: bool,
    #[serde(skip)]
    pub status: Status,
}

/// The project's commands, then the plan's and the harness's. Empty until the change has been read.
pub fn declared(facts: &Facts) -> Vec<Check> {
    let Some(change) = &facts.change else { return Vec::new() };
    let judged = || declared::all(facts).into_iter().map(|declared| declared.judged(&facts.state, change)).collect();
    change.checks.get_or_init(judged).clone()
}

/// A declared check if there is one with this command, else one that only a spot check can run.
pub fn of_command(facts: &Facts, command: &str) -> Option<Check> {
    let known = declared(facts).into_iter().find(|check| check.command == command);
    let alone = Declared { command: command.to_owned(), ..Declared::default() };
    known.or_else(|| Some(alone.judged(&facts.state, facts.change.as_ref()?)))
}

/// The commands that were run as spot checks in this feature and are not declared, newest first.
pub fn spot_checks(facts: &Facts) -> Vec<Check> {
    let state = &facts.state;
    let running = state.running.iter().filter(|running| running.work == Work::Check).map(|running| &running.name);
    let spotted = state.entries().rev().filter_map(run_of).filter(|run| run.purpose == Purpose::Spot);
    let mut seen: std::collections::HashSet<_> = declared(facts).into_iter().map(|check| check.command).collect();
    let commands = running.chain(spotted.map(|run| &run.command)).filter(|command| seen.insert((*command).clone()));
    commands.filter_map(|command| of_command(facts, command)).collect()
}

pub fn run_of(entry: &Arc<Entry>) -> Option<&CheckRun> {
    if let Deed::Check { check } = &entry.act.deed { Some(check) } else { None }
}

impl Declared {
    /// Such as `test`, `C1` or `phase 2`.
    pub fn name(&self) -> String {
        let phase = || self.phases.first().map(|number| format!("phase {number}"));
        self.project_name
            .as_ref()
            .or(self.criteria.first())
            .cloned()
            .or_else(phase)
            .or_else(|| self.other_feature.as_ref().map(Slug::to_string))
            .unwrap_or_else(|| "check".to_owned())
    }

    /// Patterns that match no file would never go stale, so they count as none.
    pub fn fingerprint(&self, change: &Change) -> Digest {
        let Reach { patterns, .. } = &self.reach;
        let within =
            || change.listing.fingerprint(&patterns.join("\n"), |path| self.reach.covers(path) && !is_state(path));
        (!patterns.is_empty()).then(within).flatten().unwrap_or_else(|| change.fingerprint())
    }

    /// Those of `paths` that bear on it.
    pub fn within_reach(&self, mut paths: Vec<String>) -> Vec<String> {
        paths.retain(|path| !is_state(path));
        if paths.iter().any(|path| self.reach.covers(path)) {
            paths.retain(|path| self.reach.covers(path));
        }
        paths
    }

    fn judged(self, state: &State, change: &Change) -> Check {
        let history = self.history(state, change);
        let ended = || history.iter().filter(|run| run.status != Status::NotRun && run.status != Status::Rejected);
        let run = ended().find(|run| run.is_fresh).or_else(|| ended().next()).cloned();
        let denial = self.patterns.as_ref().map_or_else(|| deny::reason(&self.command), patterns::flaw);
        let approves = |deed: &Deed| {
            matches!(deed, Deed::Approval { command, despite_deny_list }
                if *command == self.command && (*despite_deny_list || denial.is_none()))
        };
        let is_approved = match self.patterns {
            Some(_) => denial.is_none(),
            None => state.acts.iter().any(|act| approves(&act.deed)),
        };
        let is_running =
            state.running.iter().any(|running| running.work == Work::Check && running.name == self.command);
        let status = match &run {
            _ if is_running => Status::Running,
            _ if denial.is_some() && !is_approved => Status::Rejected,
            Some(run) if run.is_fresh || matches!(run.status, Status::Failed | Status::Void) => run.status,
            Some(_) => Status::Stale,
            None => Status::NotRun,
        };
        Check { command: self.command.clone(), declared: self, status, denial, is_approved, run, history }
    }

    /// Another feature's run counts only if it was of this very content.
    fn history(&self, state: &State, change: &Change) -> Vec<Run> {
        let now = std::cell::LazyCell::new(|| self.fingerprint(change));
        let known = std::cell::LazyCell::new(|| known_failures(state));
        let runs = state.journal.iter().rev().filter_map(|entry| {
            let record = run_of(entry).filter(|run| run.command == self.command)?.clone();
            let status = match record.ending {
                None => Status::Rejected,
                Some(Ending::Cancelled) => Status::NotRun,
                Some(Ending::Exit(0)) if record.moved.is_empty() => Status::Passed,
                Some(Ending::Exit(0)) => Status::Void,
                _ if is_excused(&record, &known) => Status::Excused,
                _ => Status::Failed,
            };
            Some(Run { is_fresh: record.fingerprint == *now, entry: Arc::clone(entry), record, status })
        });
        runs.filter(|run| run.is_fresh || run.entry.act.feature == *state.slug()).collect()
    }
}

impl Check {
    /// The files that voided it.
    pub fn written(&self) -> &[String] {
        self.run.as_ref().filter(|_| self.status == Status::Void).map_or(&[], |run| &run.record.moved)
    }

    /// The last run of this content that a person started.
    pub fn signed_run(&self) -> Option<&Run> {
        self.history.iter().find(|run| {
            run.is_fresh && run.entry.is_human() && run.record.ending.is_some() && run.status != Status::NotRun
        })
    }
}

/// The project's, then the plan's.
fn known_failures(state: &State) -> Vec<String> {
    let planned = state.feature.spec.plan.text.as_deref().map(Task::parse).unwrap_or_default().known_failures;
    [state.settings.checks.known_failures.clone(), planned].concat()
}

/// A list of commands stops at its first failure, so named tests cannot answer for all of it.
pub fn is_excused(run: &CheckRun, known: &[String]) -> bool {
    let steps =
        shell::split(&run.command).into_iter().filter(|step| step.words.first().is_none_or(|word| word != "cd"));
    let are_all_known = !run.failures.is_empty() && run.failures.iter().all(|name| known.contains(name));
    let has_ended_itself = run.exit().is_some_and(|code| code < 126) && run.moved.is_empty();
    has_ended_itself && (known.contains(&run.command) || (are_all_known && steps.count() == 1))
}

//! Deciding whether a run whose transcript stops in mid-turn is running, waiting or gone, and ordering runs.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use crate::hosts::claude::sessions::Process;
use crate::hosts::hold::Hold;
use crate::hosts::model::{Kind, Run, State};

/// With no process to ask, a run that writes nothing for this long is gone.
const STALL: SignedDuration = SignedDuration::from_mins(30);

/// The state of `run`, last written at `written`, and what it waits for. `process` is its own or its parent's.
pub fn of(run: &Run, written: Timestamp, process: Option<&Process>) -> (State, Option<String>) {
    let is_open = matches!(run.state, State::Running | State::Waiting);
    let is_silent = Timestamp::now().duration_since(written) > STALL;
    let has_replied = run.events.last().is_some_and(|event| matches!(event.kind, Kind::Reply(_)));
    let stopped = if has_replied { State::Finished } else { State::Gone };
    let state = match process {
        Some(process) if process.is_alive() && run.parent.is_none() => match process.state() {
            Some(State::Waiting) => return (State::Waiting, process.waiting_for.clone()),
            Some(State::Running) => State::Running,
            Some(idle) if is_open => idle,
            _ => run.state,
        },
        Some(process) if is_open && !process.is_alive() => stopped,
        _ if is_open && is_silent => stopped,
        _ if run.state == State::Running => match run.hold.as_ref().and_then(Hold::waiting_for) {
            Some(permission) => return (State::Waiting, Some(permission)),
            None => State::Running,
        },
        _ => run.state,
    };
    (state, run.waiting_for.clone().filter(|_| state == State::Waiting))
}

/// The newest top-level run first, each followed by its descendants in the order that they started.
/// Of several files that hold the same run, a session file is preferred to a log, then the one written last.
pub fn nested(mut runs: Vec<Arc<Run>>) -> Vec<Arc<Run>> {
    let is_log = |run: &Run| run.source.extension().is_some_and(|extension| extension == "output");
    runs.sort_by(|a, b| (is_log(a), b.updated, &b.source).cmp(&(is_log(b), a.updated, &a.source)));
    let mut ids = HashSet::new();
    runs.retain(|run| ids.insert(run.id.clone()));
    runs.sort_by_key(|run| Reverse((run.started, run.id.clone())));
    let mut children: HashMap<_, Vec<_>> = HashMap::new();
    let mut stack = Vec::new();
    for run in runs {
        match run.parent.clone().filter(|parent| ids.contains(parent) && *parent != run.id) {
            Some(parent) => children.entry(parent).or_default().push(run),
            None => stack.push(run),
        }
    }
    stack.reverse();
    let mut ordered = Vec::new();
    while let Some(run) = stack.pop() {
        stack.extend(children.remove(&run.id).into_iter().flatten());
        ordered.push(run);
    }
    // Only runs that name each other as parents are left.
    ordered.extend(children.into_values().flatten());
    ordered
}

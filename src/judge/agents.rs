//! What the agents in a repository's worktrees are doing, and which of their claims hold.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use super::claims::{self, Alarm, Claim};
use super::risk::Stated;
use crate::base::fault::Fault;
use crate::hosts::Run;
use crate::hosts::report::RiskLine;

/// The runs of one worktree, each followed by its sub-agents.
pub struct Crew {
    pub root: PathBuf,
    pub runs: Vec<Arc<Run>>,
}

#[derive(Default)]
pub struct Agents {
    /// This worktree's first.
    pub worktrees: Vec<Crew>,
    /// These three are this worktree's, since the base.
    pub claims: Vec<Claim>,
    pub alarms: Vec<Alarm>,
    pub risk_lines: Vec<Stated>,
    pub faults: Vec<Fault>,
}

impl Agents {
    pub fn judged(worktrees: Vec<Crew>, since: Timestamp, faults: Vec<Fault>) -> Self {
        let Some(Crew { root, runs }) = worktrees.first() else { return Self::default() };
        let claims::Judgment { claims, alarms } = claims::judge(runs, root, since);
        let risk_lines =
            runs.iter().filter(|run| run.updated >= since).flat_map(|run| risk_lines(run, since)).collect();
        Self { worktrees, claims, alarms, risk_lines, faults }
    }

    pub fn runs(&self) -> impl Iterator<Item = &Arc<Run>> {
        self.worktrees.iter().flat_map(|crew| &crew.runs)
    }

    pub fn find(&self, id: &str) -> Option<(&Arc<Run>, &Crew)> {
        self.worktrees.iter().find_map(|crew| Some((crew.runs.iter().find(|run| &*run.id == id)?, crew)))
    }
}

/// Every item that a run has declared, and its last word if that is anything else.
fn risk_lines(run: &Run, since: Timestamp) -> Vec<Stated> {
    let replies = run
        .events
        .iter()
        .filter(|event| event.at >= since)
        .filter_map(|event| Some((event.at, &event.statement()?.risks)));
    let lines: Vec<_> = replies.flat_map(|(at, lines)| lines.iter().map(move |line| (at, line))).collect();
    let standing = lines
        .iter()
        .enumerate()
        .filter(|(at, (_, line))| matches!(line, RiskLine::Item { .. }) || at + 1 == lines.len());
    let source = || format!("{}'s report", run.agent.clone().unwrap_or_else(|| run.host.to_string()));
    standing.map(|(_, (at, line))| Stated { line: (*line).clone(), source: source(), at: Some(*at) }).collect()
}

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
#[derive(Clone)]
pub struct Crew {
    pub root: PathBuf,
    pub runs: Vec<Arc<Run>>,
}

/// What has been read of the transcripts, before anything is made of it.
#[derive(Clone)]
pub struct Crews {
    /// This worktree's first.
    pub worktrees: Vec<Crew>,
    pub since: Timestamp,
    pub faults: Vec<Fault>,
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

impl Crews {
    pub fn judged(self) -> Agents {
        let Self { worktrees, since, faults } = self;
        let Some(Crew { root, runs }) = worktrees.first() else { return Agents::default() };
        let claims::Judgment { claims, alarms } = claims::judge(runs, root, since);
        let risk_lines =
            runs.iter().filter(|run| run.updated >= since).flat_map(|run| risk_lines(run, since)).collect();
        Agents { worktrees, claims, alarms, risk_lines, faults }
    }

    /// For showing new events while their judgment is under way.
    pub fn judged_as(self, earlier: &Agents) -> Agents {
        Agents {
            worktrees: self.worktrees,
            claims: earlier.claims.clone(),
            alarms: earlier.alarms.clone(),
            risk_lines: earlier.risk_lines.clone(),
            faults: self.faults,
        }
    }
}

impl Agents {
    pub fn is_judged_like(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|agents| agents.risk_lines.iter().map(|stated| (&stated.line, stated.at)));
        self.claims == other.claims && self.alarms == other.alarms && own.eq(others)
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

//! What the agents in a repository's worktrees are doing, and which of their claims hold.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::claims::{self, Alarm, Claim, Evidence};
use super::risk::Stated;
use crate::base::fault::Fault;
use crate::hosts::Run;
use crate::hosts::report::{CheckResult, RiskLine, Verdict};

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
    /// These four are this worktree's, since the base.
    pub claims: Vec<Claim>,
    pub alarms: Vec<Alarm>,
    pub risk_lines: Vec<Stated>,
    /// When the last sub-agent to report passed the work, if its transcript confirms every check.
    pub independent_pass: Option<Timestamp>,
    pub faults: Vec<Fault>,
}

impl Crews {
    pub fn judged(self) -> Agents {
        let Self { worktrees, since, faults } = self;
        let Some(Crew { root, runs }) = worktrees.first() else { return Agents::default() };
        let claims::Judgment { claims, alarms } = claims::judge(runs, root, since);
        let risk_lines =
            runs.iter().filter(|run| run.updated >= since).flat_map(|run| risk_lines(run, since)).collect();
        let independent_pass = independent_pass(runs, root, since);
        Agents { worktrees, claims, alarms, risk_lines, independent_pass, faults }
    }

    /// For showing new events while their judgment is under way.
    pub fn judged_as(self, earlier: &Agents) -> Agents {
        Agents {
            worktrees: self.worktrees,
            claims: earlier.claims.clone(),
            alarms: earlier.alarms.clone(),
            risk_lines: earlier.risk_lines.clone(),
            independent_pass: earlier.independent_pass,
            faults: self.faults,
        }
    }
}

impl Agents {
    pub fn is_judged_like(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|agents| agents.risk_lines.iter().map(|stated| (&stated.line, stated.at)));
        self.claims == other.claims
            && self.alarms == other.alarms
            && own.eq(others)
            && self.independent_pass == other.independent_pass
    }

    pub fn runs(&self) -> impl Iterator<Item = &Arc<Run>> {
        self.worktrees.iter().flat_map(|crew| &crew.runs)
    }

    pub fn find(&self, id: &str) -> Option<(&Arc<Run>, &Crew)> {
        self.worktrees.iter().find_map(|crew| Some((crew.runs.iter().find(|run| &*run.id == id)?, crew)))
    }
}

fn independent_pass(runs: &[Arc<Run>], root: &Path, since: Timestamp) -> Option<Timestamp> {
    let reported = runs.iter().filter(|run| run.parent.is_some()).filter_map(|run| Some((run, run.report()?)));
    let last = reported.max_by_key(|(_, (reply, _))| reply.at);
    let (run, (reply, _)) =
        last.filter(|(_, (reply, report))| reply.at >= since && report.verdict == Some(Verdict::Pass))?;
    let checks = claims::claims_of(runs, root, run, reply);
    let holds = |check: &Claim| check.evidence == Evidence::Confirmed && check.result == Some(CheckResult::Pass);
    (!checks.is_empty() && checks.iter().all(holds)).then_some(reply.at)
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

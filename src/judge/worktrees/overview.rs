//! One worktree in a line.

use serde::Serialize;

use crate::hosts::State;
use crate::judge::checks;
use crate::judge::facts::Facts;
use crate::judge::gate::Stage;
use crate::judge::inbox::Item;
use crate::judge::tier::Tier;
use crate::project::features::Slug;

#[derive(Serialize)]
pub struct Overview {
    pub feature: Slug,
    /// Waiting if any agent is, else running if any is, else as the latest ended.
    pub agent: Option<State>,
    pub tier: Option<Tier>,
    pub checks: Checks,
    pub gate: Gate,
}

/// Of the declared commands. One that is stale or has not been run is in neither count.
#[derive(Clone, Copy, Serialize)]
pub struct Checks {
    pub passed: usize,
    pub failed: usize,
    pub total: usize,
}

#[derive(Clone, Copy, Serialize)]
pub struct Gate {
    /// For release.
    pub clear: bool,
    /// The first that is closed.
    pub blocked_at: Option<Stage>,
    pub blockers: usize,
}

impl Overview {
    /// `blockers` are those of release.
    pub fn of(facts: &Facts, tier: Option<Tier>, blockers: &[Item]) -> Self {
        let runs = || facts.agents.worktrees.iter().take(1).flat_map(|own| &own.runs);
        let busy = [State::Waiting, State::Running].into_iter().find(|state| runs().any(|run| run.state == *state));
        let latest = runs().filter(|run| run.parent.is_none()).max_by_key(|run| run.updated);
        let blocked_at = blockers.iter().filter_map(|item| item.blocks).min();
        Self {
            feature: facts.state.slug().clone(),
            agent: busy.or(latest.map(|run| run.state)),
            tier,
            checks: Checks::of(facts),
            gate: Gate { clear: blockers.is_empty(), blocked_at, blockers: blockers.len() },
        }
    }
}

impl Checks {
    fn of(facts: &Facts) -> Self {
        let declared = checks::declared(facts);
        let passed = declared.iter().filter(|check| check.status.is_passing()).count();
        let failed = declared.iter().filter(|check| check.status == checks::Status::Failed).count();
        Self { passed, failed, total: declared.len() }
    }
}

impl std::fmt::Display for Gate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.blocked_at {
            Some(stage) => write!(formatter, "held at {stage}"),
            None => formatter.write_str("ready"),
        }
    }
}

//! Following the transcripts of every worktree of the repository.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use super::Engine;
use crate::base::digest::Digest;
use crate::hosts::{Follower, Homes};
use crate::judge::agents::{Agents, Crew, Crews};

/// Whose transcripts are wanted, and from when.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentScope {
    homes: Homes,
    /// This worktree's first.
    roots: Vec<PathBuf>,
    since: Timestamp,
}

impl AgentScope {
    /// Without the other worktrees, for when each has an engine of its own.
    pub fn alone(mut self) -> Self {
        self.roots.truncate(1);
        self
    }
}

pub struct Followers {
    pub scope: AgentScope,
    pub each: Vec<Follower>,
}

impl Followers {
    /// They have read nothing yet.
    pub fn new(scope: AgentScope) -> Self {
        Self { each: scope.roots.iter().map(|root| Follower::new(&scope.homes, root, scope.since)).collect(), scope }
    }

    /// Every run, by name only.
    pub(super) fn listing(homes: &Homes, roots: Vec<PathBuf>) -> Self {
        let scope = AgentScope { homes: homes.clone(), roots, since: Timestamp::MAX };
        Self { each: scope.roots.iter().map(|root| Follower::listing(&scope.homes, root)).collect(), scope }
    }

    pub fn crews(&self) -> Crews {
        let followers = self.scope.roots.iter().cloned().zip(&self.each);
        Crews {
            worktrees: followers.map(|(root, follower)| Crew { root, runs: follower.runs() }).collect(),
            since: self.scope.since,
            faults: self.each.first().map(|own| own.faults().to_vec()).unwrap_or_default(),
        }
    }

    pub fn agents(&self) -> Agents {
        self.crews().judged()
    }
}

impl Engine {
    pub fn agent_scope(&mut self) -> AgentScope {
        let state = self.state();
        AgentScope { homes: self.homes.clone(), roots: state.worktrees.clone(), since: state.began }
    }

    /// For a command. The workbench follows them on a thread of its own and calls `set_agents`.
    pub fn read_agents(&mut self) -> &mut Self {
        let scope = self.agent_scope();
        self.read_agents_of(scope)
    }

    pub(super) fn read_agents_of(&mut self, scope: AgentScope) -> &mut Self {
        let each = scope
            .roots
            .iter()
            .map(|root| Follower::resumed(&scope.homes, root, scope.since, &self.user.cache))
            .collect();
        self.set_agents(Arc::new(Followers { scope, each }.agents()));
        self
    }

    pub fn set_agents(&mut self, agents: Arc<Agents>) {
        self.agents = agents;
    }

    /// One for the repository, whichever worktree asks.
    pub fn search_index_path(&self) -> PathBuf {
        let id = Digest::of([self.personal.folder.as_os_str().as_encoded_bytes()]);
        self.user.cache.join(format!("search/{}.sqlite", id.short()))
    }
}

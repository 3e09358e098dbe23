//! Keeping the transcripts' search index current, and asking it.

use std::path::Path;

use color_eyre::eyre::Result;

use super::Engine;
use super::agents::Followers;
use crate::base::fault::Fault;
use crate::hosts::search::{Hit, Index};
use crate::judge::agents::Agents;

/// The cache folder may be unwritable, and then the index lasts as long as the process.
pub fn open_index(path: &Path) -> Result<Index, Fault> {
    Index::open(path).or_else(|_| Index::in_memory())
}

impl Engine {
    /// Lists every transcript, however old, and indexes what is new before it asks. `tell` gets how many
    /// are indexed, and of how many.
    pub fn search(&mut self, typed: &str, limit: usize, tell: impl Fn(usize, usize)) -> Result<(Agents, Vec<Hit>)> {
        let followers = Followers::listing(&self.homes, self.repo.worktrees());
        let (agents, mut index) = (followers.agents(), open_index(&self.search_index_path())?);
        let runs: Vec<_> = agents.runs().cloned().collect();
        while let left @ 1.. = index.update(&runs)? {
            tell(runs.len() - left, runs.len());
        }
        let mut hits = index.search(typed, limit)?;
        hits.retain(|hit| agents.find(&hit.run).is_some());
        Ok((agents, hits))
    }
}

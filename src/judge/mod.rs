//! Pure functions from facts to conclusions.

pub mod acceptance;
pub mod agents;
pub mod autopilot;
pub mod baseline;
pub mod checks;
pub mod claims;
pub mod evidence;
pub mod facts;
pub mod gate;
pub mod handoff;
pub mod inbox;
pub mod owner_summary;
pub mod phases;
pub mod plan;
pub mod provenance;
pub mod review;
pub mod risk;
pub mod rulebook;
pub mod scanned;
mod seal;
pub mod standing;
pub mod tier;
pub mod timeline;
pub mod verdict;
pub mod verifiers;
pub mod worktrees;

//! The files that a project keeps in its state folder, and signoff's own records.

pub mod autopilot;
pub mod baseline;
pub mod checks;
pub mod decisions;
pub mod drafts;
pub mod escalations;
pub mod evidence;
pub mod features;
pub mod feedback;
pub mod handoff;
pub mod harness;
pub mod layout;
pub mod markdown;
pub mod marks;
pub mod openspec;
pub mod personal;
pub mod plan_commands;
pub mod preferences;
pub mod raised;
pub mod records;
pub mod reports;
pub mod review;
pub mod rule_docs;
pub mod running;
pub mod settings;
pub mod shared_file;
mod shelf;
pub mod spec;
pub mod summary;
pub mod terms;
pub mod verdict;
pub mod verification;
pub mod verifiers;
pub mod workflow;

pub use layout::{Layout, STATE_FOLDERS};

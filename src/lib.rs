//! signoff answers "what needs me?" and "can this ship?" for a worktree that coding agents edit.
//!
//! Modules import only from those listed after them in `docs/architecture.md`.

pub mod base;
pub mod cli;
pub mod engine;
pub mod git;
pub mod hosts;
pub mod judge;
pub mod live;
pub mod project;
pub mod run;
pub mod scan;
pub mod source;
pub mod tui;

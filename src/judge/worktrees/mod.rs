//! Conclusions about several worktrees at once.

pub mod cleanup;

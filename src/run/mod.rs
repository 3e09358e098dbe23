//! Running other programs: a project's commands, and agents that verify.

pub mod process;
pub mod verifier;

//! Running other programs: a project's commands, and agents that verify.

pub mod deny;
pub mod failures;
pub mod patterns;
pub mod process;
pub mod verifier;

//! Plumbing that every layer may use.

pub mod fault;
pub mod files;
pub mod text;

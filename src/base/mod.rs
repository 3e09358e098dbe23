//! Plumbing that every layer may use.

pub mod clock;
pub mod digest;
pub mod fault;
pub mod files;
pub mod keyword;
pub mod markup;
pub mod paths;
pub mod programs;
pub mod redact;
pub mod text;
pub mod user_folders;

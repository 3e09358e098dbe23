//! The files that a project keeps in its state folder, and signoff's own records.

pub mod baseline;
pub mod decisions;
pub mod drafts;
pub mod escalations;
pub mod features;
pub mod feedback;
pub mod harness;
pub mod layout;
pub mod markdown;
pub mod personal;
pub mod raised;
pub mod records;
pub mod reports;
pub mod review;
pub mod rule_docs;
pub mod settings;
pub mod shared_file;
pub mod spec;
pub mod summary;
pub mod verification;
pub mod workflow;

pub use layout::{Layout, STATE_FOLDERS};

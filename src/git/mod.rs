//! Everything that signoff asks of git. Nothing here takes a lock in, or writes to, a watched repository.

mod edits;

pub use edits::{Edit, line_edits};

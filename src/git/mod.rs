//! Everything that signoff asks of git. Only a confirmed merge or clean-up writes to a watched repository.

mod edits;
mod fingerprint;
mod hashes;
mod history;
pub mod holdings;
mod ignores;
mod index;
mod listing;
mod merge;
mod renames;
mod repo;
mod scratch;
mod trees;
mod walk;
mod worktree;
pub mod worktrees;

pub use edits::{Edit, line_edits};
pub use git2::{Error, Oid};
pub use history::{Branch, Commit};
pub use listing::{FileChange, Listing, RawPath, Version};
pub use merge::Unmerged;
pub use renames::Renames;
pub use repo::{Contents, Head, Repo};
pub use scratch::Scratch;
pub use worktree::Worktree;

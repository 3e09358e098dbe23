//! What coding agents did, read from their hosts' own transcripts. Nothing here writes to a host's files.
//!
//! - A [`Run`] is one agent's conversation, the same for every host: a list of [`Event`]s. It holds only
//!   previews of long texts; [`Run::load`] reads the rest. All of its text is the agent's, so make it inert
//!   before showing it.
//! - [`read`] reads one named file. A [`Follower`] finds and follows all of a worktree's runs.
//! - [`report`] reads what agents say about their work. [`search`] indexes all of it.

mod body;
mod claude;
mod codex;
mod events;
mod follow;
mod hold;
mod homes;
mod json;
pub mod launched;
mod lines;
mod log;
mod model;
mod opencode;
mod pi;
mod read;
pub mod report;
pub mod search;
mod tools;

pub use body::{Body, GAP};
pub use events::Events;
pub use follow::Follower;
pub use homes::Homes;
pub use model::{
    Action, Call, Coverage, Event, EventId, Host, Kind, Notice, Outcome, Run, RunId, State, Statement, Tokens,
};
pub use read::{Document, read};

/// How the stop hook's message starts.
pub const SENT_BACK: &str = "signoff: the work is not done yet.";

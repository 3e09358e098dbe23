//! Starting an agent host as a verifier: in a scratch copy, with no edit tools, unable to write to the worktree.

mod command_line;
mod copy;
mod sandbox;
mod scratch;

pub use self::command_line::{Invocation, last_words, program};
pub use self::copy::Original;
pub use self::sandbox::{Confinement, Sandbox};
pub use self::scratch::Scratch;

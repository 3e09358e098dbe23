//! What the stop hook is told and what it remembers, and the files that set a project up for it.

pub mod commands;
mod edit;
mod host_settings;
mod install;
mod integration;
mod memory;
pub mod starter;
mod stop;

use std::time::Duration;

use serde::Deserialize;

pub use self::edit::{Fate, Touched};
pub use self::install::Installer;
pub use self::integration::{INTEGRATIONS, Integration};
pub use self::memory::{Autopilot, Streak, Stuck};
pub use self::stop::Stop;

/// Set for a verifier that signoff launched, which must be free to end with blockers standing.
pub const IN_VERIFIER: &str = "SIGNOFF_VERIFIER";

/// The longest that the hook waits for an answer.
pub const WAIT_LIMIT: Duration = Duration::from_hours(12);

/// Claude Code overrides the ninth block in a row, and tells nobody.
pub const CLAUDE_BLOCK_LIMIT: usize = 8;

/// `[hook]` in `signoff.toml`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct HookSettings {
    /// How often in a row an agent is sent back without fixing anything.
    pub max_blocks: usize,
    /// For the answer to a pending decision.
    pub wait: Duration,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    max_blocks: Option<usize>,
    wait_seconds: Option<u64>,
}

impl Default for HookSettings {
    fn default() -> Self {
        Self { max_blocks: 3, wait: Duration::ZERO }
    }
}

impl TryFrom<Written> for HookSettings {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let max_blocks = written.max_blocks.unwrap_or(Self::default().max_blocks);
        let wait = Duration::from_secs(written.wait_seconds.unwrap_or(0));
        if !(1..=CLAUDE_BLOCK_LIMIT).contains(&max_blocks) {
            return Err(format!("`hook.max_blocks` is a number from 1 to {CLAUDE_BLOCK_LIMIT}"));
        }
        if wait > WAIT_LIMIT {
            return Err(format!("`hook.wait_seconds` is at most {}", WAIT_LIMIT.as_secs()));
        }
        Ok(Self { max_blocks, wait })
    }
}

//! Telling a person at a terminal from an agent's shell.

use std::io::IsTerminal;

use color_eyre::eyre::{Result, bail};

/// Variables that agent hosts set in the shells they start. They can be unset, so this prevents accidents only.
const AGENT_MARKS: [&str; 12] = [
    "CLAUDECODE",
    "CLAUDE_CODE_SESSION_ID",
    "AI_AGENT",
    "CODEX_THREAD_ID",
    "CODEX_SESSION_ID",
    "CODEX_CI",
    "OPENCODE",
    "OPENCODE_PID",
    "AGENT",
    "PI_CODING_AGENT",
    "PI_SESSION_ID",
    "PI_SESSION_FILE",
];

/// Proof that a person is at the keyboard. Every human act asks for one.
#[derive(Clone, Copy, Debug)]
pub struct Person(());

impl Person {
    pub fn present() -> Result<Self> {
        if let Some(mark) =
            AGENT_MARKS.iter().find(|mark| std::env::var_os(mark).is_some_and(|value| !value.is_empty()))
        {
            bail!(
                "only a person may do this, and {mark} shows that this is an agent's shell; use a terminal of your own"
            );
        }
        if !std::io::stdin().is_terminal() || !(std::io::stdout().is_terminal() || std::io::stderr().is_terminal()) {
            bail!("only a person may do this, and there is no terminal here; run it in a terminal of your own");
        }
        Ok(Self(()))
    }
}

//! What a host says when its agent is about to stop. Our plugins for opencode and Pi use Claude Code's words.

use std::path::PathBuf;

use serde_json::Value;

use crate::hosts::Host;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub host: Host,
    pub session: String,
    pub folder: Option<PathBuf>,
    /// The agent is not calling work done: it is a sub-agent, waits for one, or may only plan.
    pub is_pause: bool,
    /// The wait for an answer has run out.
    pub has_waited: bool,
}

impl Stop {
    /// Formats drift, so what cannot be read is left out, and the gate is still asked.
    pub fn parse(host: Host, input: &[u8]) -> Self {
        let said: Value = serde_json::from_slice(input).unwrap_or_default();
        // A shell in the background may be a server that never ends, so only a sub-agent promises another stop.
        let mut tasks = said["background_tasks"].as_array().into_iter().flatten();
        let is_awaiting = tasks.any(|task| task["type"] == "subagent" && task["status"] == "running");
        let is_planning = said["permission_mode"] == "plan" || said["agent"] == "plan";
        Self {
            host,
            has_waited: false,
            session: said["session_id"].as_str().unwrap_or_default().to_owned(),
            folder: said["cwd"].as_str().map(PathBuf::from),
            is_pause: is_awaiting || is_planning || said["hook_event_name"] == "SubagentStop",
        }
    }
}

//! What Claude Code keeps beside its transcripts: folder names, sub-agent notes and live processes.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::files;
use crate::hosts::model::{Run, State};

/// How the name of every project folder for `root`, or a folder in it, starts.
pub fn slug(root: &Path) -> String {
    let keep = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    root.to_string_lossy().encode_utf16().take(200).map(keep).collect()
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&files::read(path).ok()?).ok()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    agent_type: Option<String>,
    description: Option<String>,
    finished: bool,
}

/// Adds what a sub-agent's `.meta.json` says.
pub fn describe(run: &mut Run) {
    let Some(meta) = read::<Meta>(&run.source.with_extension("meta.json")) else { return };
    run.agent = meta.agent_type;
    if let Some(description) = meta.description {
        run.title = description;
    }
    if meta.finished && run.state == State::Running {
        run.state = State::Finished;
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Process {
    pid: i32,
    session_id: String,
    #[serde(default)]
    status: String,
    pub waiting_for: Option<String>,
}

impl Process {
    pub fn is_alive(&self) -> bool {
        Pid::from_raw(self.pid.max(0)).is_some_and(|pid| test_kill_process(pid) != Err(Errno::SRCH))
    }

    /// What the process says of itself. `None` leaves it to the transcript.
    pub fn state(&self) -> Option<State> {
        match self.status.as_str() {
            "busy" => Some(State::Running),
            "waiting" => Some(State::Waiting),
            "idle" => Some(State::Finished),
            _ => None,
        }
    }
}

/// By session id. Of a resumed session's several processes, a live one is kept.
pub fn processes(folder: &Path) -> HashMap<String, Process> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<Process> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "json")).filter_map(|path| read(&path)).collect();
    found.sort_by_cached_key(Process::is_alive);
    found.into_iter().map(|process| (process.session_id.clone(), process)).collect()
}

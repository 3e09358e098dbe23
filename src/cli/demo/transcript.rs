//! The demo agent's transcript, written as Claude Code writes its own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::base::clock;
use crate::engine::Options;

const SESSION: &str = "demo-session";
const VERIFIER_CALL: &str = "call-verifier";

pub struct Transcript {
    folder: PathBuf,
    cwd: PathBuf,
    is_in_verifier: bool,
    records: usize,
}

impl Transcript {
    pub fn new(options: &Options) -> Self {
        let project = options.folder.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let folder = options.homes.claude.clone().unwrap_or_default().join("projects").join(project);
        Self { folder, cwd: options.folder.clone(), is_in_verifier: false, records: 0 }
    }

    pub fn prompt(&mut self, text: &str) -> io::Result<()> {
        self.append("user", json!({"role": "user", "content": text}))
    }

    /// The closing words of a verifier hand the turn back to its parent.
    pub fn say(&mut self, text: &str, is_closing: bool) -> io::Result<()> {
        self.reply(json!({"type": "text", "text": text}), if is_closing { "end_turn" } else { "tool_use" })?;
        if is_closing && std::mem::take(&mut self.is_in_verifier) {
            self.result(VERIFIER_CALL, text, false)?;
        }
        Ok(())
    }

    pub fn run(&mut self, command: &str, exit: u8, output: &str) -> io::Result<()> {
        let id = format!("call-{}", self.records);
        self.call(&id, "Bash", json!({"command": command}))?;
        self.result(&id, &if exit == 0 { output.to_owned() } else { format!("Exit code {exit}\n{output}") }, exit != 0)
    }

    pub fn edit(&mut self, path: &Path, old: &str, new: &str) -> io::Result<()> {
        let id = format!("call-{}", self.records);
        self.call(&id, "Edit", json!({"file_path": path.to_string_lossy(), "old_string": old, "new_string": new}))?;
        self.result(&id, "Saved.", false)
    }

    pub fn start_verifier(&mut self) -> io::Result<()> {
        self.call(VERIFIER_CALL, "Agent", json!({"description": "Verify phase 2", "subagent_type": "verifier"}))?;
        self.is_in_verifier = true;
        fs::write(
            self.path()?.with_extension("meta.json"),
            json!({"agentType": "verifier", "toolUseId": VERIFIER_CALL}).to_string(),
        )
    }

    fn call(&mut self, id: &str, tool: &str, input: Value) -> io::Result<()> {
        self.reply(json!({"type": "tool_use", "id": id, "name": tool, "input": input}), "tool_use")
    }

    fn result(&mut self, id: &str, text: &str, is_error: bool) -> io::Result<()> {
        self.append("user", json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}]}))
    }

    fn reply(&mut self, block: Value, stop_reason: &str) -> io::Result<()> {
        let (id, usage) = (format!("message-{}", self.records), json!({"input_tokens": 0, "output_tokens": 0}));
        self.append("assistant", json!({"id": id, "role": "assistant", "model": "scripted", "content": [block], "stop_reason": stop_reason, "usage": usage}))
    }

    fn append(&mut self, kind: &str, message: Value) -> io::Result<()> {
        self.records += 1;
        let record = json!({
            "type": kind, "uuid": self.records.to_string(), "sessionId": SESSION, "cwd": self.cwd.to_string_lossy(), "timestamp": clock::now_text(),
            "isSidechain": self.is_in_verifier, "agentId": self.is_in_verifier.then_some("verifier"), "message": message,
        });
        File::options().append(true).create(true).open(self.path()?)?.write_all(format!("{record}\n").as_bytes())
    }

    fn path(&self) -> io::Result<PathBuf> {
        let (folder, name) = match self.is_in_verifier {
            true => (self.folder.join(SESSION).join("subagents"), "agent-verifier"),
            false => (self.folder.clone(), SESSION),
        };
        fs::create_dir_all(&folder).map(|()| folder.join(format!("{name}.jsonl")))
    }
}

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use signoff::hosts::{Document, Follower, Homes, Outcome, Run};
use tempfile::TempDir;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/transcripts").join(path)
}

/// A fresh copy of a recorded run, such as `codex/main`, as its host's data folder.
pub fn install(name: &str) -> (TempDir, Homes) {
    let folder = TempDir::new().unwrap();
    let (source, home) = (fixture(name), folder.path().to_owned());
    for entry in ignore::WalkBuilder::new(&source)
        .standard_filters(false)
        .build()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        append(&home.join(entry.path().strip_prefix(&source).unwrap()), fs::read(entry.path()).unwrap());
    }
    let mut homes = Homes::default();
    match name.split('/').next().unwrap() {
        "claude" => homes.claude = Some(home),
        "codex" => homes.codex = Some(home),
        "pi" => (homes.pi, homes.pi_subagents) = (Some(home.join("sessions")), Some(home.join("pi-subagents-1000"))),
        _ => {
            let database = rusqlite::Connection::open(home.join("opencode.db")).unwrap();
            database.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL").unwrap();
            database.execute_batch(&fs::read_to_string(home.join("opencode.sql")).unwrap()).unwrap();
            for table in ["session", "session_v2"] {
                let now = Timestamp::now().as_millisecond();
                // Each version has one of the two tables.
                database.execute(&format!("UPDATE {table} SET time_updated = {now}"), []).ok();
            }
            homes.opencode = Some(home.join("opencode.db"));
        }
    }
    (folder, homes)
}

pub fn followed(homes: &Homes) -> Follower {
    Follower::recent(homes, Path::new("/repo"), Timestamp::MIN)
}

pub fn read(path: &Path) -> Vec<Arc<Run>> {
    match signoff::hosts::read(path).unwrap() {
        Document::Transcript(runs) => runs,
        Document::Report(_) => panic!("{} was read as a report", path.display()),
    }
}

pub fn append(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    File::options().create(true).append(true).open(path).unwrap().write_all(bytes.as_ref()).unwrap();
}

/// Such as `sh test.sh → 0`.
pub fn commands(run: &Run) -> Vec<String> {
    let ending = |outcome| if let Outcome::Exit(code) = outcome { code.to_string() } else { format!("{outcome:?}") };
    run.commands().map(|(_, command, call)| format!("{command} → {}", ending(call.outcome))).collect()
}

/// Writes the lines of a Claude Code session, a second apart.
pub struct Session {
    id: String,
    cwd: String,
    clock: i64,
    text: String,
}

impl Session {
    pub fn new(id: &str, cwd: &str, start: i64) -> Self {
        Self { id: id.into(), cwd: cwd.into(), clock: start, text: String::new() }
    }

    fn line(&mut self, kind: &str, content: Value) -> &mut Self {
        self.clock += 1;
        let timestamp = Timestamp::from_second(self.clock).unwrap();
        let line = json!({"type": kind, "message": {"content": content}, "sessionId": self.id, "cwd": self.cwd, "timestamp": timestamp});
        self.text += &format!("{line}\n");
        self
    }

    pub fn prompt(&mut self, text: &str) -> &mut Self {
        self.line("user", json!(text))
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.line("assistant", json!([{"type": "text", "text": text}]))
    }

    pub fn call(&mut self, tool: &str, input: Value) -> &mut Self {
        self.line(
            "assistant",
            json!([{"type": "tool_use", "id": format!("t{}", self.clock + 1), "name": tool, "input": input}]),
        )
    }

    pub fn answer(&mut self, exit: i32, output: &str) -> &mut Self {
        let content = if exit == 0 { output.to_owned() } else { format!("Exit code {exit}\n{output}") };
        let id = format!("t{}", self.clock);
        self.line(
            "user",
            json!([{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": exit != 0}]),
        )
    }

    pub fn run(&mut self, command: &str, exit: i32, output: &str) -> &mut Self {
        self.call("Bash", json!({"command": command})).answer(exit, output)
    }

    pub fn write(&mut self, path: &str, content: &str) -> &mut Self {
        self.call("Write", json!({"file_path": path, "content": content})).answer(0, "written")
    }

    /// The lines since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    pub fn save(&mut self, home: &Path) -> PathBuf {
        let slug = self.cwd.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let path = home.join(format!(".claude/projects/{slug}/{}.jsonl", self.id));
        append(&path, self.take());
        path
    }
}

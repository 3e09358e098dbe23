//! How each host is told to verify. The prompt goes to its standard input, and it answers with a stream of JSON.
//!
//! Each is kept from reading the project's own settings for it, which the writer could have changed. Of the person's
//! settings it keeps providers and logins, and no MCP server, hook or plugin.

mod codex;
mod opencode;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::json;

use super::sandbox::{Confinement, Sandbox};
use crate::base::programs::on_path;
use crate::base::text::{decode, terminal_line};
use crate::hosts::Host;
use crate::project::autopilot::IN_VERIFIER;
use crate::run::process::{self, Cancel, Ending, Heard};

/// Each of these would lead a tool from the copy back to the worktree.
const DROPPED: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "CARGO_TARGET_DIR", "OLDPWD"];

pub fn program(host: Host) -> Result<PathBuf, String> {
    on_path(&host.to_string()).ok_or_else(|| format!("`{host}` is not on PATH; install it, or choose another host"))
}

pub struct Invocation<'a> {
    pub host: Host,
    pub model: Option<&'a str>,
    pub folder: &'a Path,
    pub temporary: &'a Path,
    pub sandbox: &'a Sandbox,
    pub confinement: Confinement,
    /// opencode's plugins and Pi's extensions are loaded, for a provider that comes from one. Their tools stay off.
    pub has_plugins: bool,
    pub cancel: &'a Cancel,
}

impl Invocation<'_> {
    pub fn command(&self) -> io::Result<Command> {
        let mut command = self.bare()?;
        match self.host {
            Host::Claude => self.claude(&mut command),
            Host::Codex => self.codex(&mut command)?,
            Host::Opencode => self.opencode(&mut command)?,
            Host::Pi => self.pi(&mut command)?,
        }
        if let Some(model) = self.model {
            if model.starts_with('-') {
                return Err(io::Error::other(format!("`{model}` is no model's name")));
            }
            command.args(["--model", model]);
        }
        Ok(command)
    }

    fn bare(&self) -> io::Result<Command> {
        let mut command = Command::new(program(self.host).map_err(io::Error::other)?);
        command.current_dir(self.folder).env("PWD", self.folder).env("TMPDIR", self.temporary);
        // The stop hook stands aside for a verifier.
        command.env(IN_VERIFIER, "1").env("GIT_CEILING_DIRECTORIES", &self.sandbox.scratch);
        command.envs((self.host == Host::Opencode).then_some(("OPENCODE_DISABLE_PROJECT_CONFIG", "1")));
        DROPPED.iter().for_each(|name| _ = command.env_remove(name));
        if self.confinement == Confinement::Landlock {
            self.sandbox.confine(&mut command, self.host)?;
        }
        Ok(command)
    }

    /// A host's own sandbox cannot start under Landlock, which forbids mounting.
    fn claude(&self, command: &mut Command) {
        let writable: Vec<_> = self.sandbox.writable().chain([self.sandbox.scratch.clone()]).collect();
        let sandbox = json!({
            "enabled": self.confinement == Confinement::Host, "failIfUnavailable": true, "allowUnsandboxedCommands": false,
            "filesystem": {"allowWrite": texts(&writable), "denyWrite": texts(&self.sandbox.protected)},
        });
        command.env("CLAUDE_CODE_TMPDIR", self.temporary);
        command.args("-p --output-format stream-json --verbose --no-session-persistence".split(' '));
        command.args(
            "--permission-mode dontAsk --tools Bash,Read,Grep,Glob --allowedTools Bash,Read,Grep,Glob".split(' '),
        );
        command.args(["--strict-mcp-config", "--setting-sources", "user", "--settings"]);
        command.arg(json!({"disableAllHooks": true, "sandbox": sandbox}).to_string());
    }

    fn pi(&self, command: &mut Command) -> io::Result<()> {
        command.args("-p --mode json --tools read,bash,grep,find,ls --no-approve --no-session".split(' '));
        // Its MCP support is an extension too.
        match self.has_plugins {
            true => command.args(self.ask("--help")?.contains("--no-mcp").then_some("--no-mcp")),
            false => command.arg("--no-extensions"),
        };
        Ok(())
    }

    /// What the host prints for these arguments. It is an error if it refuses them.
    fn ask(&self, arguments: &str) -> io::Result<String> {
        let (mut asking, mut said, mut complaint) = (self.bare()?, Vec::new(), Vec::new());
        asking.args(arguments.split(' '));
        let ending = process::run(asking, b"", Some(Duration::from_mins(1)), self.cancel, |heard| match heard {
            Heard::Output(bytes) => said.extend_from_slice(bytes),
            Heard::Errors(bytes) => complaint.extend_from_slice(bytes),
            Heard::Silence => {}
        })?;
        match ending {
            Ending::Exit(0) => Ok(decode(&said).into_owned()),
            _ => Err(io::Error::other(format!("`{} {arguments}` failed{}", self.host, last_words(&complaint)))),
        }
    }

    fn ask_json<T: DeserializeOwned>(&self, arguments: &str) -> io::Result<T> {
        let unreadable = |error| io::Error::other(format!("`{} {arguments}` gave no known answer: {error}", self.host));
        serde_json::from_str(&self.ask(arguments)?).map_err(unreadable)
    }
}

/// The end of a host's standard error, after a colon. Empty if it said nothing.
pub fn last_words(errors: &[u8]) -> String {
    let lines: Vec<_> = decode(errors).lines().map(terminal_line).filter(|line| !line.trim().is_empty()).collect();
    let said = lines[lines.len().saturating_sub(3)..].join(" ");
    if said.is_empty() { said } else { format!(": {said}") }
}

fn texts(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.to_string_lossy().into_owned()).collect()
}

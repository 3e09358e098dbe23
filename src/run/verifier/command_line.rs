//! How each host is told to verify. The prompt goes to its standard input, and it answers with a stream of JSON.
//!
//! Each is kept from reading the project's own settings for it, which the writer could have changed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, io};

use serde_json::{Value, json};

use super::sandbox::{Confinement, Sandbox};
use crate::base::programs::on_path;
use crate::hosts::Host;
use crate::project::autopilot::IN_VERIFIER;
use crate::run::process::{self, Cancel, Heard};

/// Each of these would lead a tool from the copy back to the worktree.
const DROPPED: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "CARGO_TARGET_DIR", "OLDPWD"];
/// Without these, later versions of Codex and opencode may hand the work to a background service that nothing confines.
const NO_DAEMON: &str = "--no-daemon";
const STANDALONE: &str = "--standalone";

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
    pub cancel: &'a Cancel,
}

impl Invocation<'_> {
    pub fn command(&self) -> io::Result<Command> {
        let mut command = self.bare()?;
        match self.host {
            Host::Claude => self.claude(&mut command),
            Host::Codex => self.codex(&mut command)?,
            Host::Opencode => self.opencode(&mut command)?,
            Host::Pi => command.args("-p --mode json --tools read,bash,grep,find,ls".split(' ')).args([
                "--no-extensions",
                "--no-approve",
                "--no-session",
            ]),
        };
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
        DROPPED.iter().for_each(|name| _ = command.env_remove(name));
        if self.confinement == Confinement::Landlock {
            self.sandbox.confine(&mut command, self.host)?;
        }
        Ok(command)
    }

    /// A host's own sandbox cannot start under Landlock, which forbids mounting.
    fn claude<'c>(&self, command: &'c mut Command) -> &'c mut Command {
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
        command.arg(json!({"disableAllHooks": true, "sandbox": sandbox}).to_string())
    }

    fn codex<'c>(&self, command: &'c mut Command) -> io::Result<&'c mut Command> {
        command.args(self.ask(&["--help"])?.contains(NO_DAEMON).then_some(NO_DAEMON));
        command.args("exec --json --ephemeral --skip-git-repo-check".split(' '));
        // Its edit tool has no switch, but is offered only to a model whose catalog entry names it.
        let mut catalog: Value = serde_json::from_str(&self.ask(&["debug", "models"])?).unwrap_or_default();
        if let Some(models) = catalog.get_mut("models").and_then(Value::as_array_mut) {
            models
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .for_each(|model| _ = model.remove("apply_patch_tool_type"));
            let path = self.sandbox.scratch.join("models.json");
            std::fs::write(&path, catalog.to_string())?;
            command.args(["-c", &format!("model_catalog_json={}", toml::Value::from(&*path.to_string_lossy()))]);
        }
        for setting in ["approval_policy=never", "agents.enabled=false", "features.hooks=false", "features.apps=false"]
        {
            command.args(["-c", setting]);
        }
        if self.confinement == Confinement::Landlock {
            return Ok(command.args(["--sandbox", "danger-full-access"]));
        }
        let protected = texts(&self.sandbox.protected).into_iter().map(|path| (path, "read"));
        let scratch = self.sandbox.scratch.to_string_lossy().into_owned();
        let access = [(":root".into(), "read"), (":slash_tmp".into(), "write"), (scratch, "write")];
        let access: toml::Table = access.into_iter().chain(protected).map(|(path, may)| (path, may.into())).collect();
        command.args(["-c", "default_permissions=signoff", "-c"]);
        Ok(command.arg(format!("permissions.signoff.filesystem={}", toml::Value::Table(access))))
    }

    fn opencode<'c>(&self, command: &'c mut Command) -> io::Result<&'c mut Command> {
        let given = env::var("OPENCODE_CONFIG_CONTENT").ok().and_then(|text| serde_json::from_str(&text).ok());
        let mut config = given.filter(|config: &Value| config.is_object()).unwrap_or(json!({}));
        let allowed = ["bash", "read", "grep", "glob", "list", "external_directory"].map(|tool| (tool, "allow"));
        let permission: serde_json::Map<_, _> =
            [("*", "deny")].into_iter().chain(allowed).map(|(tool, may)| (tool.to_owned(), may.into())).collect();
        config["agent"] = json!({"signoff": {"mode": "primary", "permission": permission}});
        command.env("OPENCODE_CONFIG_CONTENT", config.to_string()).env("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
        command.args("run --format json --agent signoff --title verify".split(' '));
        // Each version refuses the other's flag.
        Ok(command.arg(if self.ask(&["run", "--help"])?.contains(STANDALONE) { STANDALONE } else { "--pure" }))
    }

    /// What the host prints for these arguments.
    fn ask(&self, arguments: &[&str]) -> io::Result<String> {
        let (mut asking, mut said) = (self.bare()?, Vec::new());
        asking.args(arguments);
        process::run(asking, b"", Some(Duration::from_mins(1)), self.cancel, |heard| {
            if let Heard::Output(bytes) = heard {
                said.extend_from_slice(bytes);
            }
        })?;
        Ok(String::from_utf8_lossy(&said).into_owned())
    }
}

fn texts(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.to_string_lossy().into_owned()).collect()
}

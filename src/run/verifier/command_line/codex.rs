//! Codex as a verifier. It refuses settings that its version lacks, so it is asked which it has.

use std::process::Command;
use std::{fs, io};

use serde::Deserialize;
use serde_json::Value;

use super::{Confinement, Invocation, texts};

/// Without it, later versions may hand the work to a background service that nothing confines.
const NO_DAEMON: &str = "--no-daemon";
/// Earlier versions read this as a sub-agent's definition. They have the feature `multi_agent` instead.
const NO_AGENTS: &str = "-c agents.enabled=false";
/// Each runs the person's own programs, starts agents, or acts outside the copy.
const FEATURES_OFF: [&str; 10] = [
    "apps",
    "browser_use",
    "codex_hooks",
    "computer_use",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "plugins",
    "skill_mcp_dependency_install",
];

#[derive(Deserialize)]
struct Server {
    name: String,
}

impl Invocation<'_> {
    pub(super) fn codex(&self, command: &mut Command) -> io::Result<()> {
        command.args(self.ask("--help")?.contains(NO_DAEMON).then_some(NO_DAEMON));
        command.args("exec --json --ephemeral --skip-git-repo-check".split(' '));
        command.args("-c approval_policy=never -c notify=[] -c web_search=disabled".split(' '));
        let off = self.switches()?;
        command.args(off.split_whitespace());
        // Tables of settings are merged, so each server is switched off by its name.
        let servers: Vec<Server> = self.ask_json(&format!("{off}mcp list --json"))?;
        let servers = servers.into_iter().map(|server| (server.name, toml::toml! { enabled = false }.into()));
        command.args(["-c", &format!("mcp_servers={}", toml::Value::Table(servers.collect()))]);
        self.withhold_edit_tool(command)?;
        if self.confinement == Confinement::Landlock {
            command.args(["--sandbox", "danger-full-access"]);
            return Ok(());
        }
        let protected = texts(&self.sandbox.protected).into_iter().map(|path| (path, "read"));
        let scratch = self.sandbox.scratch.to_string_lossy().into_owned();
        let access = [(":root".into(), "read"), (":slash_tmp".into(), "write"), (scratch, "write")];
        let access: toml::Table = access.into_iter().chain(protected).map(|(path, may)| (path, may.into())).collect();
        command.args(["-c", "default_permissions=signoff", "-c"]);
        command.arg(format!("permissions.signoff.filesystem={}", toml::Value::Table(access)));
        Ok(())
    }

    /// The arguments that switch off what this version has of the unwanted features, each followed by a space.
    fn switches(&self) -> io::Result<String> {
        let (agents, features) = match self.ask(&format!("{NO_AGENTS} features list")) {
            Ok(features) => (format!("{NO_AGENTS} "), features),
            Err(_) => (String::new(), self.ask("features list")?),
        };
        let current = features.lines().filter(|row| !row.contains(" deprecated ") && !row.contains(" removed "));
        let unwanted = current.filter_map(|row| row.split(' ').next()).filter(|name| FEATURES_OFF.contains(name));
        Ok(unwanted.fold(agents, |all, name| format!("{all}-c features.{name}=false ")))
    }

    /// It has no switch, but is offered only to a model whose catalog entry names it.
    fn withhold_edit_tool(&self, command: &mut Command) -> io::Result<()> {
        let mut catalog: Value = self.ask_json("debug models").unwrap_or_default();
        let Some(models) = catalog.get_mut("models").and_then(Value::as_array_mut) else { return Ok(()) };
        models.iter_mut().filter_map(Value::as_object_mut).for_each(|model| _ = model.remove("apply_patch_tool_type"));
        let path = self.sandbox.scratch.join("models.json");
        fs::write(&path, catalog.to_string())?;
        command.args(["-c", &format!("model_catalog_json={}", toml::Value::from(&*path.to_string_lossy()))]);
        Ok(())
    }
}

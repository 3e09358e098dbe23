//! opencode as a verifier. Its two versions refuse each other's flags, and switch things off in different ways.

use std::process::Command;
use std::{env, io};

use serde_json::{Map, Value, json};

use super::Invocation;

const SETTINGS: &str = "OPENCODE_CONFIG_CONTENT";
/// Without it, version 2 hands the work to a background service that nothing confines.
const STANDALONE: &str = "--standalone";
const TOOLS: [&str; 6] = ["bash", "read", "grep", "glob", "list", "external_directory"];

impl Invocation<'_> {
    pub(super) fn opencode(&self, command: &mut Command) -> io::Result<()> {
        let given = env::var(SETTINGS).ok().and_then(|text| serde_json::from_str(&text).ok());
        let mut settings = given.filter(|settings: &Value| settings.is_object()).unwrap_or(json!({}));
        let rules = [("*", "deny")].into_iter().chain(TOOLS.map(|tool| (tool, "allow")));
        let permission: Map<_, _> = rules.map(|(tool, may)| (tool.to_owned(), may.into())).collect();
        settings["agent"] = json!({"signoff": {"mode": "primary", "permission": permission}});
        command.args("run --format json --agent signoff --title verify".split(' '));
        if self.ask("run --help")?.contains(STANDALONE) {
            command.arg(STANDALONE);
            settings["plugins"] = self.plugin_choices()?.into();
        } else {
            command.args((!self.has_plugins).then_some("--pure"));
            settings["mcp"] = self.servers_off()?.into();
        }
        command.env(SETTINGS, settings.to_string());
        Ok(())
    }

    /// Version 1 merges its settings, so each server is switched off by its name.
    fn servers_off(&self) -> io::Result<Map<String, Value>> {
        let own: Value = self.ask_json(if self.has_plugins { "debug config" } else { "debug config --pure" })?;
        let names = own["mcp"].as_object().into_iter().flat_map(Map::keys);
        Ok(names.map(|name| (name.clone(), json!({"enabled": false}))).collect())
    }

    /// In version 2 everything is a plugin, and the last choice that matches one decides. The built-in ones stay as
    /// the person has them, but for the one that starts MCP servers.
    fn plugin_choices(&self) -> io::Result<Vec<Value>> {
        let sources: Vec<Value> = self.ask_json(&format!("debug config {STANDALONE}"))?;
        let own = sources.iter().filter_map(|source| source["info"]["plugins"].as_array()).flatten();
        let is_switch =
            |choice: &&Value| choice.as_str().is_some_and(|id| id.starts_with('-') || id.starts_with("opencode."));
        let built_in = [json!("-*"), json!("opencode.*")].into_iter().chain(own.filter(is_switch).cloned());
        Ok(built_in.filter(|_| !self.has_plugins).chain([json!("-opencode.config.mcp")]).collect())
    }
}

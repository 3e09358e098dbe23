//! The two files by which each host knows signoff: a stop hook, and a verifier sub-agent.

use serde_json::Value;

use super::edit::OwnFile;
use super::host_settings::HostSettings;
use crate::base::fault::Fault;
use crate::hosts::Host;
use crate::project::Layout;

/// It overrides the settings that the team shares.
const CLAUDE_OWN_SETTINGS: &str = ".claude/settings.local.json";
const PURPOSE: &str = "Tries to break a finished change by running it, and reports a verdict. It changes nothing.";
const PROMPT: &str = include_str!("../../../assets/hosts/verifier.md");
const ASK: &str = include_str!("../../../assets/hosts/ask.js");
/// Denying `*` would need the shell allowed again, over the person's own rules for it. So this denies the names that
/// MCP tools have, and gives back the one permission of opencode's that is named like them.
const OPENCODE_FRONT: &str = r#"mode: subagent
permission:
  edit: deny
  task: deny
  execute: deny
  "*_*": deny
  external_directory:
    "*": ask
    "/tmp/*": allow"#;

#[derive(Debug)]
pub struct Integration {
    pub host: Host,
    pub title: &'static str,
    signs: &'static [&'static str],
    pub hook_path: &'static str,
    /// The hook as a program, for a host that has no hooks in its settings.
    script: Option<&'static str>,
    pub agent_path: &'static str,
    /// What is left for the person to do or know.
    pub caveat: Option<&'static str>,
}

pub static INTEGRATIONS: [Integration; 4] = [
    Integration {
        host: Host::Claude,
        title: "Claude Code",
        signs: &[".claude", "CLAUDE.md"],
        hook_path: ".claude/settings.json",
        script: None,
        agent_path: ".claude/agents/signoff-verifier.md",
        caveat: None,
    },
    Integration {
        host: Host::Codex,
        title: "Codex",
        signs: &[".codex"],
        hook_path: ".codex/hooks.json",
        script: None,
        agent_path: ".codex/agents/signoff-verifier.toml",
        caveat: Some("Codex skips a new hook until you accept it: start `codex` here once."),
    },
    Integration {
        host: Host::Opencode,
        title: "opencode",
        signs: &[".opencode", "opencode.json", "opencode.jsonc"],
        hook_path: ".opencode/plugins/signoff.js",
        script: Some(include_str!("../../../assets/hosts/opencode.js")),
        agent_path: ".opencode/agents/signoff-verifier.md",
        caveat: Some("Version 1 of `opencode run` ends without asking: follow it with `signoff gate`."),
    },
    Integration {
        host: Host::Pi,
        title: "Pi",
        signs: &[".pi"],
        hook_path: ".pi/extensions/signoff.js",
        script: Some(include_str!("../../../assets/hosts/pi.js")),
        agent_path: ".pi/agents/signoff-verifier.md",
        caveat: Some("Pi skips the hook until you trust this project: start `pi` here once, or pass --approve."),
    },
];

impl Integration {
    pub fn named(name: &str) -> Option<&'static Self> {
        INTEGRATIONS.iter().find(|known| known.host.to_string().eq_ignore_ascii_case(name))
    }

    /// The file or folder which shows that the project uses this host.
    pub fn sign_in(&self, layout: &Layout) -> Option<&'static str> {
        self.signs.iter().copied().find(|sign| layout.exists(sign))
    }

    pub fn is_installed(&self, layout: &Layout) -> Result<bool, Fault> {
        let Some(text) = layout.read_text(self.hook_path)? else { return Ok(false) };
        match self.script {
            Some(_) => Ok(text.contains("signoff")),
            None => Ok(HostSettings::parse(self.hook_path, &text)?.has_hook()),
        }
    }

    /// What keeps the host from running a hook that is installed.
    pub fn obstacle(&self, layout: &Layout) -> Option<Fault> {
        let settings = OwnFile::read(layout, self.hook_path).ok().filter(|_| self.script.is_none())?;
        let strict = serde_json::from_str::<Value>(settings.text.as_deref()?);
        let skipped =
            |why, remedy| Some(Fault::new(self.hook_path, format!("is skipped by {}, {why}", self.title), remedy));
        match (strict, self.host) {
            (Err(_), _) => skipped("which reads only strict JSON", "Take out its comments and trailing commas."),
            (_, Host::Codex) if settings.has_mark() => skipped("for its byte-order mark", "Save it without one."),
            (Ok(shared), Host::Claude) => {
                let own = layout.read_json::<Value>(CLAUDE_OWN_SETTINGS).ok().flatten().unwrap_or_default();
                let switches = [(CLAUDE_OWN_SETTINGS, own), (self.hook_path, shared)];
                let (path, is_off) =
                    switches.iter().find_map(|(path, all)| Some((path, all["disableAllHooks"].as_bool()?)))?;
                is_off.then(|| Fault::new(*path, "switches every hook off", "Remove `disableAllHooks`."))
            }
            _ => None,
        }
    }

    /// Each path with its text, or with none for settings that we share.
    pub(super) fn files(&self) -> [(&'static str, Option<String>); 2] {
        [(self.hook_path, self.script.map(|script| format!("{ASK}{script}"))), (self.agent_path, Some(self.agent()))]
    }

    fn agent(&self) -> String {
        let front = match self.host {
            Host::Claude => "name: signoff-verifier\ntools: Bash, Read, Grep, Glob\nmodel: inherit",
            Host::Opencode => OPENCODE_FRONT,
            // Naming one extension, which has no tools, withholds those of the others and keeps their guards.
            Host::Pi => "tools: read, bash, grep, find, ls, ext:signoff\nrun_in_background: false",
            Host::Codex => {
                let head = format!("name = \"signoff-verifier\"\ndescription = \"{PURPOSE}\"");
                return format!("{head}\ndeveloper_instructions = '''\n{PROMPT}'''\n");
            }
        };
        format!("---\ndescription: {PURPOSE}\n{front}\n---\n{PROMPT}")
    }
}

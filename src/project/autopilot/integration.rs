//! The two files by which each host knows signoff: a stop hook, and a verifier sub-agent.

use super::host_settings::HostSettings;
use crate::base::fault::Fault;
use crate::hosts::Host;
use crate::project::Layout;

const PURPOSE: &str = "Tries to break a finished change by running it, and reports a verdict. It changes nothing.";
const PROMPT: &str = include_str!("../../../assets/hosts/verifier.md");
const ASK: &str = include_str!("../../../assets/hosts/ask.js");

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

    /// The project's settings file that switches every hook off.
    pub fn disabled_by(&self, layout: &Layout) -> Option<&'static str> {
        let disables = |path: &&str| {
            let text = layout.read_text(path).ok().flatten().unwrap_or_default();
            HostSettings::parse(path, &text).is_ok_and(|settings| settings.disables_hooks())
        };
        [".claude/settings.local.json", self.hook_path].into_iter().filter(|_| self.host == Host::Claude).find(disables)
    }

    /// Each path with its text, or with none for settings that we share.
    pub(super) fn files(&self) -> [(&'static str, Option<String>); 2] {
        [(self.hook_path, self.script.map(|script| format!("{ASK}{script}"))), (self.agent_path, Some(self.agent()))]
    }

    fn agent(&self) -> String {
        let front = match self.host {
            Host::Claude => "name: signoff-verifier\ntools: Bash, Read, Grep, Glob\nmodel: inherit",
            Host::Opencode => "mode: subagent\npermission:\n  edit: deny\n  task: deny",
            Host::Pi => "tools: read, bash, grep, find, ls\nrun_in_background: false",
            Host::Codex => {
                let head = format!("name = \"signoff-verifier\"\ndescription = \"{PURPOSE}\"");
                return format!("{head}\ndeveloper_instructions = '''\n{PROMPT}'''\n");
            }
        };
        format!("---\ndescription: {PURPOSE}\n{front}\n---\n{PROMPT}")
    }
}

//! Where a verifier may write. With Landlock the kernel holds it, and all that it starts, to that.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use crate::base::keyword::keywords;
use crate::hosts::Host;

const SHARED: [&str; 3] = ["/dev", "/tmp", "/var/tmp"];
/// Under the home folder: where build tools keep what they can make again.
const TOOL_CACHES: [&str; 8] =
    [".cache", ".npm", ".cargo/registry", ".cargo/git", ".gradle", ".m2", ".nuget", "go/pkg"];

keywords! {
    /// What keeps a verifier out of the worktree.
    pub enum Confinement { Landlock = "Landlock", Host = "the host's sandbox", None = "nothing" }
}

impl Confinement {
    pub fn of(host: Host) -> Self {
        match host {
            _ if landlock::is_available() => Self::Landlock,
            Host::Claude | Host::Codex => Self::Host,
            Host::Opencode | Host::Pi => Self::None,
        }
    }
}

pub struct Sandbox {
    pub scratch: PathBuf,
    /// The repository's worktrees and git folder, and the person's own records. Nothing opens these.
    pub protected: Vec<PathBuf>,
    /// signoff's own, which gates read. Only `scratch` is open in it.
    pub cache: PathBuf,
    /// From the settings.
    pub also_writable: Vec<String>,
}

impl Sandbox {
    pub(super) fn confine(&self, command: &mut Command, host: Host) -> io::Result<()> {
        let protected: Vec<_> = self.protected.iter().map(|path| real(path)).collect();
        let mut granted = vec![self.scratch.clone()];
        for wanted in own_folders(host).into_iter().chain(self.writable()) {
            around(&real(&wanted), &protected, &mut granted);
        }
        landlock::restrict(command, &granted)
    }

    /// Besides the scratch folder and the host's own.
    pub(super) fn writable(&self) -> impl Iterator<Item = PathBuf> {
        let home = env::home_dir().unwrap_or_default();
        let caches = TOOL_CACHES.map(|cache| home.join(cache));
        let added = self.also_writable.iter().map(move |path| home.join(path.strip_prefix("~/").unwrap_or(path)));
        let (closed, mut open) = ([real(&self.cache)], Vec::new());
        for wanted in SHARED.map(PathBuf::from).into_iter().chain(caches).chain(variable("XDG_CACHE_HOME")).chain(added)
        {
            around(&real(&wanted), &closed, &mut open);
        }
        open.into_iter()
    }
}

/// Where the host keeps its login and logs. They are made now, since it could not make them once confined.
fn own_folders(host: Host) -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let or_home = |name, default| variable(name).unwrap_or_else(|| home.join(default));
    let xdg = [("DATA", ".local/share"), ("STATE", ".local/state"), ("CONFIG", ".config"), ("CACHE", ".cache")]
        .map(|(kind, default)| variable(&format!("XDG_{kind}_HOME")).unwrap_or_else(|| home.join(default)));
    let mut folders = match host {
        Host::Claude => vec![or_home("CLAUDE_CONFIG_DIR", ".claude")],
        Host::Codex => vec![or_home("CODEX_HOME", ".codex")],
        Host::Opencode => xdg.iter().map(|folder| folder.join("opencode")).collect(),
        Host::Pi => vec![or_home("PI_CODING_AGENT_DIR", ".pi/agent")],
    };
    folders.iter().for_each(|folder| drop(crate::base::files::create_private_folder(folder)));
    folders.extend((host == Host::Claude).then(|| home.join(".claude.json")));
    folders
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Landlock only grants, so a folder that holds something protected is granted entry by entry.
fn around(path: &Path, protected: &[PathBuf], granted: &mut Vec<PathBuf>) {
    if path.is_symlink() || protected.iter().any(|closed| path.starts_with(closed)) {
        return;
    }
    if !protected.iter().any(|closed| closed.starts_with(path)) {
        return granted.push(path.to_owned());
    }
    fs::read_dir(path).into_iter().flatten().flatten().for_each(|entry| around(&entry.path(), protected, granted));
}

#[cfg(target_os = "linux")]
mod landlock {
    use std::io;
    use std::os::fd::OwnedFd;
    use std::os::unix::process::CommandExt;
    use std::path::PathBuf;
    use std::process::Command;

    use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError};

    /// The first version that covers truncating, and moving between folders.
    const VERSION: ABI = ABI::V3;

    fn rules(granted: &[PathBuf]) -> Result<RulesetCreated, RulesetError> {
        use landlock::{CompatLevel, Compatible};
        let writes = AccessFs::from_write(VERSION);
        let ruleset =
            Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writes)?.create()?;
        ruleset.set_compatibility(CompatLevel::BestEffort).add_rules(landlock::path_beneath_rules(granted, writes))
    }

    pub fn is_available() -> bool {
        rules(&[]).is_ok_and(|rules| Option::<OwnedFd>::from(rules).is_some())
    }

    pub fn restrict(command: &mut Command, granted: &[PathBuf]) -> io::Result<()> {
        let mut rules = Some(rules(granted).map_err(io::Error::other)?);
        let restrict = move || match rules.take().map(RulesetCreated::restrict_self) {
            Some(Ok(_)) => Ok(()),
            _ => Err(io::ErrorKind::PermissionDenied.into()),
        };
        // SAFETY: the rules are built already; this makes two system calls and allocates nothing.
        unsafe { command.pre_exec(restrict) };
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
mod landlock {
    pub fn is_available() -> bool {
        false
    }

    pub fn restrict(_: &mut std::process::Command, _: &[std::path::PathBuf]) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

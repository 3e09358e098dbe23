//! What signoff needs from this machine and this project, and how to fix what is missing. Nothing is run or written.

use std::os::unix::fs::PermissionsExt;

use serde::Serialize;

use crate::base::fault::Fault;
use crate::base::keyword::keywords;
use crate::base::programs::on_path;
use crate::base::text::count;
use crate::base::user_folders::UserFolders;
use crate::engine::Engine;
use crate::judge::facts::{BaseOrigin, Facts, State};
use crate::project::autopilot::{INTEGRATIONS, Integration};
use crate::project::records::SigningKey;
use crate::project::settings::Settings;

keywords! {
    pub enum Area { Git = "git", Hosts = "hosts", Hooks = "hooks", Keys = "keys", Config = "config", Watch = "watch" }
}

keywords! {
    pub enum Health { Ok = "ok", Absent = "absent", Warning = "warning", Broken = "broken" }
}

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub area: Area,
    pub health: Health,
    pub finding: String,
    pub remedy: Option<String>,
}

impl Area {
    fn ok(self, finding: impl Into<String>) -> Diagnosis {
        Diagnosis { area: self, health: Health::Ok, finding: finding.into(), remedy: None }
    }

    fn absent(self, finding: impl Into<String>) -> Diagnosis {
        Diagnosis { health: Health::Absent, ..self.ok(finding) }
    }

    fn warning(self, finding: impl Into<String>, remedy: impl Into<String>) -> Diagnosis {
        Diagnosis { health: Health::Warning, remedy: Some(remedy.into()), ..self.ok(finding) }
    }

    fn broken(self, finding: impl Into<String>, remedy: impl Into<String>) -> Diagnosis {
        Diagnosis { health: Health::Broken, ..self.warning(finding, remedy) }
    }

    fn faulty(self, fault: &Fault) -> Diagnosis {
        self.broken(format!("{} {}", fault.file, fault.cause), &fault.remedy)
    }
}

/// Without a project, the machine is still examined.
pub fn examine(engine: color_eyre::Result<Engine>, user: &UserFolders) -> Vec<Diagnosis> {
    let mut all: Vec<_> = hosts().into_iter().chain([key(user), preferences(user)]).collect();
    match engine {
        Err(error) => all.push(Area::Git.broken(format!("{error:#}"), "Run it in a repository, or name one with -C.")),
        Ok(mut engine) => {
            let facts = engine.facts();
            all.extend(git(&engine, &facts).into_iter().chain(hooks(&facts)).chain(config(&facts.state)));
            all.push(watches(engine.take_new_folders().len() * facts.state.worktrees.len().max(1), watch_limit()));
        }
    }
    all.sort_by_key(|diagnosis| diagnosis.area);
    all
}

fn git(engine: &Engine, facts: &Facts) -> Vec<Diagnosis> {
    let state = &facts.state;
    let mut all = vec![Area::Git.ok(format!("{} is a git worktree", state.layout.root.display()))];
    all.extend(facts.faults.iter().map(|fault| Area::Git.faulty(fault)));
    all.push(match state.base.origin {
        BaseOrigin::Unanchored => Area::Git.warning(
            "the base is unanchored, so committed work is out of sight",
            "Work on a branch, open `signoff` before the agent starts, or run `signoff base REV`.",
        ),
        _ => Area::Git.ok(format!("the base is {}", state.base)),
    });
    all.extend(engine.repo.user_name().is_none().then(|| {
        let finding = format!("git has no user.name, so your acts are made as `{}`", engine.person_name());
        Area::Git.warning(finding, "Run `git config --global user.name \"Your Name\"`.")
    }));
    all
}

fn hosts() -> Vec<Diagnosis> {
    let host = |known: &Integration| match on_path(&known.host.to_string()) {
        Some(path) => Area::Hosts.ok(format!("{} is {}", known.title, path.display())),
        None => Area::Hosts.absent(format!("{} is not on PATH", known.title)),
    };
    let all: Vec<_> = INTEGRATIONS.iter().map(host).collect();
    if all.iter().any(|host| host.health == Health::Ok) {
        return all;
    }
    vec![
        Area::Hosts
            .warning("no agent host is on PATH", "`signoff verify` needs one of claude, codex, opencode and pi."),
    ]
}

fn hooks(facts: &Facts) -> Vec<Diagnosis> {
    let layout = &facts.state.layout;
    let hook = |known: &Integration| {
        let Integration { host, title, hook_path, agent_path, .. } = known;
        let install = format!("Run `signoff hook install {host}`.");
        Some(match (known.is_installed(layout), known.obstacle(layout)) {
            (Err(fault), _) => Area::Hooks.faulty(&fault),
            (Ok(false), _) if known.sign_in(layout).is_none() && on_path(&host.to_string()).is_none() => return None,
            (Ok(false), _) => Area::Hooks.warning(format!("{title} has no stop hook here"), install),
            (_, Some(fault)) => Area::Hooks.faulty(&fault),
            _ if on_path("signoff").is_none() => {
                let remedy = "Put the folder that holds signoff on the PATH of the shell that starts your agent.";
                Area::Hooks.broken(format!("{title} has the hook, but signoff is not on PATH"), remedy)
            }
            _ if !layout.exists(agent_path) => {
                Area::Hooks.warning(format!("{title} has no verifier sub-agent"), install)
            }
            _ => Diagnosis {
                remedy: known.caveat.map(str::to_owned),
                ..Area::Hooks.ok(format!("{title} has it in {hook_path}"))
            },
        })
    };
    let all: Vec<_> = INTEGRATIONS.iter().filter_map(hook).collect();
    if all.is_empty() {
        vec![Area::Hooks.absent("none is installed; `signoff hook install HOST` adds one")]
    } else {
        all
    }
}

fn key(user: &UserFolders) -> Diagnosis {
    let path = user.state.join("signing-key");
    let is_exposed = path.metadata().is_ok_and(|file| file.permissions().mode() & 0o077 != 0);
    let nearest = user.state.ancestors().find(|folder| folder.exists()).unwrap_or(&user.state);
    if !nearest.is_dir() || rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK).is_err() {
        let finding = format!("{} cannot be written, so no act of yours can be kept", user.state.display());
        return Area::Keys.broken(finding, "Make it a folder that you may write, or set XDG_STATE_HOME.");
    }
    match SigningKey::load(&user.state) {
        Err(fault) => Area::Keys.faulty(&fault),
        Ok(None) => Area::Keys.absent("you have no signing key yet; your first act makes one"),
        Ok(Some(_)) if is_exposed => {
            Area::Keys.broken("others can read your signing key", format!("Run `chmod 600 {}`.", path.display()))
        }
        Ok(Some(_)) => Area::Keys.ok(format!("your signing key is {}", path.display())),
    }
}

fn preferences(user: &UserFolders) -> Diagnosis {
    Area::Config.absent(format!("{}", user.config.display()))
}

fn config(state: &State) -> Vec<Diagnosis> {
    let of_requests = state.requests().flat_map(|requests| requests.unreadable.iter().chain(&requests.other_faults));
    let faults = state.config_faults().chain(&state.faults).chain(of_requests);
    let mut all: Vec<_> = faults.map(|fault| Area::Config.faulty(fault)).collect();
    let (path, commands) = (Settings::path(&state.layout), &state.settings.commands);
    if state.setting_faults.iter().all(|fault| fault.file != path) {
        all.push(match commands.len() {
            0 => Area::Config.warning("no command is declared", "Run `signoff init`, which proposes some."),
            number => Area::Config.ok(format!("{path} declares {}", count(number, "command"))),
        });
    }
    all.extend(commands.iter().filter_map(|command| {
        let reason = crate::run::deny::reason(&command.run)?;
        Some(
            Area::Config.warning(
                format!("`{}` is denied: {reason}", command.run),
                "Change it, or approve it in the Checks view.",
            ),
        )
    }));
    all.push(match state.rules.set.enforced().count() {
        0 => Area::Config.absent("no rule is enforced"),
        number => Area::Config.ok(format!("{} enforced", count(number, "rule"))),
    });
    all
}

/// Only Linux has one.
fn watch_limit() -> Option<usize> {
    std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?.trim().parse().ok()
}

/// Editors and build tools draw on the same allowance, so half of it is the most to count on.
fn watches(needed: usize, limit: Option<usize>) -> Diagnosis {
    let Some(limit) = limit else { return Area::Watch.ok("this system sets no limit on watched folders") };
    let finding = format!("about {} to watch, of the {limit} that the system allows", count(needed, "folder"));
    if needed * 2 <= limit {
        return Area::Watch.ok(finding);
    }
    let raised = (needed * 4).next_power_of_two();
    Area::Watch.warning(
        finding,
        format!("Past the limit signoff polls. Run `sudo sysctl fs.inotify.max_user_watches={raised}`."),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tight_watch_limit_names_a_better_one() {
        assert_eq!(watches(4000, Some(8192)).health, Health::Ok);
        assert!(watches(5000, Some(8192)).remedy.unwrap().contains("max_user_watches=32768"));
    }
}

//! The repository, its hooks and its config.

use super::{Area, Diagnosis};
use crate::base::programs::on_path;
use crate::base::text::count;
use crate::engine::Engine;
use crate::judge::facts::{BaseOrigin, Facts, State};
use crate::project::autopilot::{INTEGRATIONS, Integration};
use crate::project::harness::ContractFault;
use crate::project::settings::Settings;
use crate::run::deny;

pub(super) fn git(engine: &Engine, facts: &Facts) -> Vec<Diagnosis> {
    let state = &facts.state;
    let mut all = vec![Area::Git.ok(format!("{} is a git worktree", state.layout.root.display()))];
    all.extend(facts.faults.iter().map(|fault| Area::Git.faulty(fault)));
    all.push(match state.base.origin {
        BaseOrigin::Unanchored => Area::Git.warning(
            "the base is unanchored, so committed work is out of sight",
            "Work on a branch, run `signoff init` before the agent starts, or run `signoff base REV`.",
        ),
        _ => Area::Git.ok(format!("the base is {}", state.base)),
    });
    all.extend(engine.repo.user_name().is_none().then(|| {
        let finding = format!("git has no user.name, so your acts are made as `{}`", engine.person_name());
        Area::Git.warning(finding, "Run `git config --global user.name \"Your Name\"`.")
    }));
    all
}

/// A project with no signers may have no CI gate, so only one that lists others is warned.
pub(super) fn signers(engine: &mut Engine) -> Vec<Diagnosis> {
    let Ok(signers) = engine.signers() else { return Vec::new() };
    let add = "Run `signoff signer add` on the default branch, and commit it.";
    vec![match signers.iter().find(|signer| signer.is_own) {
        Some(own) if own.is_trusted => Area::Keys.ok("your key is among the project's signers"),
        Some(_) => Area::Keys.warning(
            "the base does not list your key as a signer yet, so CI will not trust your sign-off",
            "Commit the signers file on the default branch, and bring that commit into this one.",
        ),
        None if signers.is_empty() => Diagnosis {
            remedy: Some(add.to_owned()),
            ..Area::Keys.absent("no signer is listed, so CI can trust no sign-off")
        },
        None => {
            Area::Keys.warning("your key is not among the project's signers, so CI will not trust your sign-off", add)
        }
    }]
}

pub(super) fn hooks(facts: &Facts) -> Vec<Diagnosis> {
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

pub(super) fn config(state: &State) -> Vec<Diagnosis> {
    let of_requests = state.requests().flat_map(|requests| requests.unreadable.iter().chain(&requests.other_faults));
    let faults = state.config_faults().chain(&state.faults).chain(of_requests);
    let faults = faults.chain(state.feature.contract.as_ref().err().map(ContractFault::fault));
    let mut all: Vec<_> = faults.map(|fault| Area::Config.faulty(fault)).collect();
    let passed_over = |note| {
        Area::Config.warning(format!("in verification.json, {note}"), "Correct it. Until then the default holds.")
    };
    all.extend(state.verification.passed_over.iter().map(passed_over));
    let (path, commands) = (Settings::path(&state.layout), &state.settings.commands);
    if state.setting_faults.iter().all(|fault| fault.file != path) {
        all.push(match commands.len() {
            0 => Area::Config.warning("no command is declared", "Run `signoff init`, which proposes some."),
            number => Area::Config.ok(format!("{path} declares {}", count(number, "command"))),
        });
    }
    all.extend(commands.iter().filter_map(|command| {
        let reason = deny::reason(&command.run)?;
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

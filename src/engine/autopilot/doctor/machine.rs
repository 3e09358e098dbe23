//! The hosts, the person's own files, and the system's limits.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{Area, Diagnosis, Health};
use crate::base::fault::Fault;
use crate::base::text::count;
use crate::base::user_folders::UserFolders;
use crate::project::autopilot::{INTEGRATIONS, Integration};
use crate::project::records::SigningKey;
use crate::run::verifier::{self, Confinement};

/// The workbench watches each worktree, and its transcripts.
const WATCHERS_PER_WORKTREE: usize = 2;

pub(super) fn hosts() -> Vec<Diagnosis> {
    let host = |Integration { host, title, .. }: &Integration| {
        match (verifier::program(*host), Confinement::of(*host)) {
        (Err(_), _) => Area::Hosts.absent(format!("{title} is not on PATH")),
        (Ok(path), Confinement::None) => Area::Hosts.warning(
            format!("{title} is {}; nothing here can confine it as a verifier", path.display()),
            "A write to your worktree is noticed, not prevented. Verify with Claude Code or Codex, or on Linux with Landlock.",
        ),
        (Ok(path), confinement) => Area::Hosts.ok(format!("{title} is {}; {confinement} confines it as a verifier", path.display())),
    }
    };
    let all: Vec<_> = INTEGRATIONS.iter().map(host).collect();
    if all.iter().any(|host| host.health != Health::Absent) {
        return all;
    }
    vec![
        Area::Hosts
            .warning("no agent host is on PATH", "`signoff verify` needs one of claude, codex, opencode and pi."),
    ]
}

pub(super) fn key(user: &UserFolders) -> Diagnosis {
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

pub(super) fn preferences(path: &Path, faults: &[Fault]) -> Vec<Diagnosis> {
    match faults {
        [] if path.exists() => vec![Area::Config.ok(format!("your keys, theme and alerts are in {}", path.display()))],
        [] => vec![Area::Config.absent(format!("your own keys, theme and alerts would go in {}", path.display()))],
        _ => faults.iter().map(|fault| Area::Config.faulty(fault)).collect(),
    }
}

/// `folders` are one worktree's, which stand for each of the others'.
pub(super) fn watches(folders: usize, worktrees: usize) -> Vec<Diagnosis> {
    let needs =
        [("max_user_watches", "watched folder", folders), ("max_user_instances", "watcher", WATCHERS_PER_WORKTREE)];
    let weighed = needs.into_iter().filter_map(|(setting, noun, each)| {
        let limit = std::fs::read_to_string(format!("/proc/sys/fs/inotify/{setting}")).ok()?.trim().parse().ok()?;
        Some(allowance(setting, noun, each * worktrees, limit))
    });
    let all: Vec<_> = weighed.collect();
    if all.is_empty() { vec![Area::Watch.absent("this system states no limit on watches")] } else { all }
}

/// Editors and build tools draw on it too, so half of it is the most to count on.
fn allowance(setting: &str, noun: &str, needed: usize, limit: usize) -> Diagnosis {
    let finding = format!("about {}, of the {limit} that the system allows", count(needed, noun));
    if needed * 2 <= limit {
        return Area::Watch.ok(finding);
    }
    let raised = (needed * 4).next_power_of_two();
    Area::Watch
        .warning(finding, format!("Past the limit signoff polls. Run `sudo sysctl fs.inotify.{setting}={raised}`."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tight_watch_limit_names_a_better_one() {
        let weigh = |needed| allowance("max_user_watches", "watched folder", needed, 8192);
        assert_eq!(weigh(4000).health, Health::Ok);
        assert!(weigh(5000).remedy.unwrap().contains("max_user_watches=32768"));
    }
}

//! The repository's other worktrees: opening them, and cleaning them up.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use color_eyre::eyre::{Result, WrapErr, bail, ensure, eyre};

use super::{Engine, Options, Person};
use crate::git::worktrees::{Checkout, Registry};
use crate::hosts;
use crate::judge::facts::{Change, Facts};
use crate::judge::worktrees::cleanup::{Cleanup, Condition, Step};

/// Every worktree of one repository. It goes on working when the one that it came from is removed.
pub struct Family {
    registry: Registry,
    /// From a worktree's root to the project.
    prefix: PathBuf,
    options: Options,
}

impl Family {
    /// The same for every worktree of one repository.
    pub fn folder(&self) -> &Path {
        self.registry.folder()
    }

    /// The main one first.
    pub fn members(&self) -> Vec<(Checkout, Condition)> {
        let with_condition = |checkout| {
            let condition = Condition::of(&checkout, is_alive);
            (checkout, condition)
        };
        self.registry.checkouts().into_iter().map(with_condition).collect()
    }

    /// For the same project there, with its own feature and base.
    pub fn open(&self, checkout: &Checkout) -> Result<Engine> {
        let folder = Some(checkout.root.join(&self.prefix)).filter(|project| project.is_dir());
        Engine::open(Options { folder: folder.unwrap_or_else(|| checkout.root.clone()), ..self.options.clone() })
    }

    /// It changes nothing.
    pub fn plan_cleanup(&self, root: &Path) -> Result<Cleanup> {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let found = self.members().into_iter().find(|(checkout, _)| checkout.root == root);
        let (checkout, condition) =
            found.ok_or_else(|| eyre!("{} is no worktree here; `signoff worktrees` lists them", root.display()))?;
        let unreadable = |error: crate::git::Error| format!("what it holds cannot be read ({})", error.message());
        let holdings = match self.use_of(&checkout, condition)? {
            Some(why) => Err(why),
            None => self.registry.holdings(&checkout).map_err(unreadable),
        };
        Ok(match holdings {
            Ok(holdings) => Cleanup::of(checkout, condition, holdings),
            Err(why) => Cleanup::refused(checkout, condition, why),
        })
    }

    /// Why it must be left alone, whatever it holds.
    fn use_of(&self, checkout: &Checkout, condition: Condition) -> Result<Option<String>> {
        let why = match () {
            _ if checkout.is_main => "it is the main worktree",
            _ if condition == Condition::InUse => return Ok(Some(format!("it is {}", condition.diagnosis(checkout)))),
            _ if checkout.is_gone => return Ok(None),
            _ if !checkout.is_filled => "its files are not checked out",
            _ if std::env::current_dir().is_ok_and(|here| here.starts_with(&checkout.root)) => {
                "signoff was started in it"
            }
            _ => {
                let facts = self.open(checkout)?.read_own_agents().first_facts(false);
                // A crashed agent's transcript can read as running for a while.
                let is_at_work = |run: &Arc<hosts::Run>| {
                    matches!(run.state, hosts::State::Running | hosts::State::Waiting)
                        && condition != Condition::DeadLock
                };
                match () {
                    _ if !facts.state.running.is_empty() => "a check or verifier is running in it",
                    _ if facts.agents.runs().any(is_at_work) => "an agent is at work in it",
                    _ => return Ok(None),
                }
            }
        };
        Ok(Some(why.to_owned()))
    }

    /// Does what was shown, unless the worktree has changed since.
    pub fn clean_up(&self, _person: Person, seen: &Cleanup) -> Result<String> {
        let (checkout, name) = (&seen.checkout, seen.checkout.name());
        ensure!(self.plan_cleanup(&checkout.root)? == *seen, "{name} changed meanwhile, so nothing was done to it");
        let (done, word) = match seen.step {
            Step::Leave => bail!("{name} stays, because {}", seen.obstacles.join(", and ")),
            Step::Unlock => (self.registry.unlock(checkout), "Unlocked"),
            Step::Prune => (self.registry.remove(checkout), "Pruned"),
            Step::Remove => (self.registry.remove(checkout), "Removed"),
        };
        done.wrap_err_with(|| format!("cannot {} {}", seen.step, checkout.root.display()))?;
        Ok(format!("{word} {name}"))
    }
}

impl Engine {
    pub fn family(&self) -> Result<Family> {
        Ok(Family {
            registry: self.repo.registry()?,
            prefix: std::ffi::OsStr::from_bytes(self.repo.prefix()).into(),
            options: Options { feature: None, base: None, ..self.options() },
        })
    }

    /// Whether something done to this engine has outdated facts that it gave. Files on disk are the watcher's to report.
    pub fn has_moved_past(&self, facts: &Facts) -> bool {
        let is_measured_otherwise = |change: &Arc<Change>| {
            change.is_whole_tree != self.measurer.shows_whole_tree
                || change.commit_tiers.is_some() != self.measurer.commit_tiers.is_some()
        };
        self.state.as_ref().is_none_or(|state| !Arc::ptr_eq(state, &facts.state))
            || facts.change.as_ref().is_some_and(is_measured_otherwise)
    }

    /// The folder of the person's own that is about this worktree alone.
    pub fn worktree_folder(&self) -> PathBuf {
        self.personal.worktree_folder(self.repo.root())
    }

    /// Of this worktree alone.
    pub fn read_own_agents(&mut self) -> &mut Self {
        let scope = self.agent_scope().alone();
        self.read_agents_of(scope)
    }
}

/// Another user's process cannot be signalled, and is alive.
fn is_alive(process: i32) -> bool {
    let asked = rustix::process::Pid::from_raw(process).map(rustix::process::test_kill_process);
    asked != Some(Err(rustix::io::Errno::SRCH))
}

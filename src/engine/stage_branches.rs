//! Phases of the plan that have a branch, and perhaps a worktree, of their own.

use std::path::PathBuf;

use color_eyre::eyre::{Result, bail};

use super::{Engine, Person};
use crate::base::text::{count, listed};
use crate::git::{Branch, Unmerged};
use crate::judge::facts::State;
use crate::judge::worktrees::cleanup::{Cleanup, Condition, Step};
use crate::project::markdown::label;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StageBranch {
    pub phase: u32,
    pub branch: Branch,
    /// Its worktree's root.
    pub worktree: Option<PathBuf>,
    /// HEAD already has all of it.
    pub is_merged: bool,
}

impl Engine {
    /// In the phases' order. The branch that is checked out here is not among them.
    pub fn stage_branches(&mut self) -> Result<Vec<StageBranch>> {
        let (state, checkouts) = (self.state(), self.repo.registry()?.checkouts());
        let others =
            self.repo.local_branches().into_iter().filter(|branch| Some(&branch.name) != state.head.branch.as_ref());
        let stages = others.filter_map(|branch| {
            let checkout =
                checkouts.iter().find(|checkout| checkout.branch.as_ref() == Some(&branch.name) && !checkout.is_gone);
            let merge_base = self.repo.merge_base(branch.tip, state.head.commit?)?;
            Some(StageBranch {
                phase: phase_of(&branch.name, &state)?,
                worktree: checkout.map(|checkout| checkout.root.clone()),
                is_merged: merge_base == branch.tip,
                branch,
            })
        });
        let mut stages: Vec<_> = stages.collect();
        stages.sort_by(|one, other| (one.phase, &one.branch.name).cmp(&(other.phase, &other.branch.name)));
        Ok(stages)
    }

    /// What removing the worktrees of merged stages would do. One that holds work, or is locked, is left out.
    pub fn stage_cleanups(&mut self) -> Result<Vec<Cleanup>> {
        let (family, merged) = (self.family()?, self.stage_branches()?.into_iter().filter(|stage| stage.is_merged));
        let planned = merged.filter_map(|stage| family.plan_cleanup(&stage.worktree?).ok());
        Ok(planned.filter(|cleanup| cleanup.step == Step::Remove && cleanup.condition == Condition::Sound).collect())
    }

    pub fn remove_stage_worktrees(&mut self, person: Person, seen: &[Cleanup]) -> Result<String> {
        let family = self.family()?;
        seen.iter().try_for_each(|cleanup| family.clean_up(person, cleanup).map(drop))?;
        Ok(format!("Removed {}", count(seen.len(), "stage worktree")))
    }

    /// Merges exactly what was confirmed. On a conflict everything stays as it was.
    pub fn merge_stages(&mut self, confirmed: &[StageBranch]) -> Result<String> {
        self.measured_afresh()?;
        if self.clearance(None)?.merges != confirmed {
            bail!("the stage branches moved while you were reading; nothing was merged");
        }
        let branches: Vec<_> = confirmed.iter().map(|stage| stage.branch.clone()).collect();
        let merged = self.repo.merge_all(&branches);
        self.measured_afresh()?;
        match merged {
            Ok(Ok(())) => Ok(format!("Merged {}", count(branches.len(), "stage"))),
            Ok(Err(Unmerged { branch, conflicts })) => {
                bail!(
                    "{branch} conflicts in {}, so nothing was merged; merge it by hand, and run this again",
                    listed(&conflicts)
                )
            }
            Err(error) => bail!("nothing was merged: {}; see what `git merge` says", error.message()),
        }
    }
}

/// `phase-2` or `stage-2`, alone or with the feature's name or this branch's, as in `late-fees/phase-2-charge`.
fn phase_of(branch: &str, state: &State) -> Option<u32> {
    let name = label(&branch.replace('_', "-"));
    let words: Vec<_> = name.split('-').collect();
    let at = words.iter().position(|word| ["phase", "stage", "fase"].contains(word))?;
    let (number, has) =
        (words.get(at + 1)?.parse().ok()?, |part: &str| format!("-{name}-").contains(&format!("-{part}-")));
    let is_ours = words.len() == 2
        || has(state.slug().as_str())
        || state.head.branch.as_ref().is_some_and(|own| words[..at].join("-") == label(own));
    let spec = &state.feature.spec;
    let is_planned = spec.phases.contains_key(&number)
        || spec.tables.delivery.iter().any(|row| crate::project::spec::phase_number(&row.phase.0) == Some(number));
    (is_ours && is_planned).then_some(number)
}

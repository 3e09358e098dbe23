//! The entry gate of final verification. It refuses before anything is run or spent.

use std::path::{Path, PathBuf};

use color_eyre::eyre::{OptionExt, Result, bail, ensure, eyre};

use super::checks::require_readable;
use super::{Engine, Options, StageBranch};
use crate::base::text::listed;
use crate::judge::checks::{self, Check, Selection, Status};
use crate::judge::facts::{BaseOrigin, Facts};
use crate::judge::phases::{Phase, phases};
use crate::judge::verdict;
use crate::judge::verifiers::{Launch, final_slots};
use crate::project::layout::is_state;
use crate::project::markdown::{FrontMatter, label};
use crate::project::terms::Seal;
use crate::project::verifiers::Panel;
use crate::scan::drift::FileState;

/// What a plan's `status` says once it has been approved.
const APPROVED: [&str; 7] = ["approved", "aprovado", "inprogress", "in-progress", "implemented", "done", "completed"];

/// What final verification will do, for the person to confirm.
#[derive(Clone, Debug)]
pub struct Clearance {
    pub phase: Option<u32>,
    /// The project's root in the stage's own worktree.
    pub elsewhere: Option<PathBuf>,
    /// Done stages that must be merged first. While there are any, the rest is not yet known.
    pub merges: Vec<StageBranch>,
    pub seal: Seal,
    pub checks: Vec<Check>,
    pub launches: Vec<Launch>,
    /// The verifiers' word on exactly this change, which is used instead of launching them again.
    pub settled: Option<Panel>,
}

impl Engine {
    pub fn clearance(&mut self, phase: Option<u32>) -> Result<Clearance> {
        let mut stages = self.stage_branches()?;
        stages.retain(|stage| !stage.is_merged || self.stage_is_dirty(stage));
        let Some(own) = stages.iter().find(|stage| Some(stage.phase) == phase) else {
            return self.clearance_here(phase, if phase.is_none() { stages } else { Vec::new() });
        };
        let name = &own.branch.name;
        let worktree = own
            .worktree
            .as_ref()
            .ok_or_else(|| eyre!("{name} has no worktree; add one with `git worktree add DIR {name}`"))?;
        let mut there = self.in_worktree(worktree)?;
        let clearance =
            there.clearance_here(phase, Vec::new()).map_err(|error| eyre!("in {}: {error}", worktree.display()))?;
        Ok(Clearance { elsewhere: Some(worktree.clone()), ..clearance })
    }

    /// The same project and feature in another worktree.
    pub(super) fn in_worktree(&mut self, root: &Path) -> Result<Self> {
        let below = self.repo.root().strip_prefix(self.repo.top())?.to_owned();
        let feature = Some(self.state().slug().clone());
        Self::open(Options { folder: root.join(below), feature, ..self.options() })
    }

    fn stage_is_dirty(&mut self, stage: &StageBranch) -> bool {
        let uncommitted = |root: &PathBuf| self.in_worktree(root).and_then(|mut there| there.uncommitted());
        stage.worktree.as_ref().map(uncommitted).is_some_and(|paths| !paths.is_ok_and(|paths| paths.is_empty()))
    }

    /// Outside the state folder.
    pub(super) fn uncommitted(&mut self) -> Result<Vec<String>> {
        let head = self.state().head.commit;
        let paths =
            self.measurer.list_since(&self.repo, head)?.1.into_iter().map(|change| change.path.text().into_owned());
        Ok(paths.filter(|path| !is_state(path)).collect())
    }

    fn clearance_here(&mut self, phase: Option<u32>, merges: Vec<StageBranch>) -> Result<Clearance> {
        let (facts, change) = self.read_own_agents().measured()?;
        let state = &facts.state;
        require_readable(state)?;
        ensure!(state.head.merging.is_none(), "a merge is under way; commit it, or `git merge --abort`");
        ensure!(
            state.base.origin != BaseOrigin::Unanchored,
            "the base is unanchored, so committed work is out of sight; say where it began with `signoff base REV`"
        );
        let dirty = self.uncommitted()?;
        ensure!(dirty.is_empty(), "the worktree has uncommitted work in {}; commit it, or discard it", listed(&dirty));
        ensure!(
            !change.is_empty() || !merges.is_empty(),
            "nothing has changed since {}; if the work began earlier, say where with `signoff base REV`",
            state.base
        );
        require_plan(&facts)?;
        self.require_done(&facts, phase, &merges)?;
        let checks = match checks::select(&facts, &phase.map_or(Selection::Feature, Selection::Phase)) {
            Err(why) if phase.is_some() && phases(&facts).iter().all(|known| known.number != phase) => bail!(why),
            chosen => chosen.unwrap_or_default(),
        };
        if let Some(denied) =
            checks.iter().find(|check| check.status == Status::Rejected && check.declared.project_name.is_some())
        {
            let (name, why) = (denied.declared.name(), denied.denial.as_deref().unwrap_or_default());
            bail!(
                "the project's command `{name}` is denied, because {why}; change it, or run `signoff check --approve {name}` and then `signoff check`"
            );
        }
        let launches = final_slots(&facts).map_err(|why| eyre!(why))?;
        let earlier = verdict::all(&facts)
            .find(|one| one.is_fresh() && one.entry.is_human() && one.own().is_some() && one.phase() == phase);
        let settled = earlier.as_ref().and_then(verdict::Standing::own).filter(|earlier| {
            earlier.panel.runs.iter().map(|run| &run.name).eq(launches.iter().map(|launch| &launch.name))
                && verdict::is_settled(&facts, earlier)
        });
        Ok(Clearance {
            phase,
            elsewhere: None,
            merges,
            seal: facts.seal().ok_or_eyre("the change cannot be read")?,
            checks,
            launches: if settled.is_some() { Vec::new() } else { launches },
            settled: settled.map(|earlier| earlier.panel.clone()),
        })
    }

    fn require_done(&mut self, facts: &Facts, wanted: Option<u32>, merges: &[StageBranch]) -> Result<()> {
        let all = phases(facts);
        ensure!(
            wanted.is_none() || all.iter().any(|phase| phase.number.is_some()),
            "this feature has no phases; leave out --phase"
        );
        for phase in all.iter().filter(|phase| phase.number.is_some() && (wanted.is_none() || wanted == phase.number)) {
            let branches: Vec<_> = merges.iter().filter(|stage| Some(stage.phase) == phase.number).collect();
            if let Some(dirty) = branches.iter().find(|stage| self.stage_is_dirty(stage)) {
                bail!(
                    "phase {} is not done: the worktree of {} has uncommitted work; commit it there",
                    dirty.phase,
                    dirty.branch.name
                );
            }
            let mut owed = owed_files(phase);
            for stage in &branches {
                let brought = self.repo.changes_between(facts.state.base.commit, stage.branch.tip)?;
                owed.retain(|path| brought.iter().all(|change| change.path.text() != *path));
            }
            let has_nothing_to_show = phase.files.is_empty() && phase.tasks.is_empty();
            let lack = match phase.tasks.iter().filter(|task| !task.is_done).count() {
                _ if phase.is_done() || has_nothing_to_show => continue,
                0 if owed.is_empty() => continue,
                0 => format!("{} not delivered", listed(&owed)),
                _ if !branches.is_empty() => continue,
                open => format!("{} open", crate::base::text::count(open, "task")),
            };
            bail!("phase {} is not done ({lack}); finish it, or verify a finished one with --phase N", phase.name());
        }
        Ok(())
    }
}

fn owed_files(phase: &Phase) -> Vec<String> {
    let owed = phase.files.iter().filter(|file| !matches!(file.state, FileState::Delivered | FileState::Reused));
    owed.map(|file| file.path.clone()).collect()
}

/// Work with no plan, such as a bare branch, has one stage and needs none.
fn require_plan(facts: &Facts) -> Result<()> {
    let spec = &facts.state.feature.spec;
    let Some(plan) = spec.plan.text.as_ref().filter(|_| spec.openspec.is_none()) else { return Ok(()) };
    let (path, status) = (&spec.plan.path, FrontMatter::of(plan).get("status"));
    ensure!(
        status.is_some_and(|status| APPROVED.contains(&label(status).as_str())),
        "{path} is not approved (its status is {}); once you approve it, put `status: approved` in its front matter",
        status.unwrap_or("not given")
    );
    ensure!(
        phases(facts).iter().any(|phase| phase.number.is_some()),
        "{path} has no stage map that can be read; give it a Capability Delivery Plan table, or `## Phase N` headings"
    );
    Ok(())
}

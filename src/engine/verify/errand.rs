//! One verifier's run, from making its copy to saving its report.

use std::fs;
use std::path::Path;

use color_eyre::eyre::{OptionExt, Result, WrapErr};
use jiff::Timestamp;

use crate::base::clock;
use crate::base::redact::redact;
use crate::base::text::listed;
use crate::engine::{Engine, Job};
use crate::hosts::Host;
use crate::judge::facts::{Change, Facts};
use crate::judge::verifiers::Errand;
use crate::judge::verifiers::reading::{self, Testimony};
use crate::project::layout::is_state;
use crate::project::verifiers::{Said, VerifierRun};
use crate::run::verifier::{Confinement, Original, program};

impl Engine {
    /// It records nothing. A verifier that cannot run, or whose word does not hold, is a run that says so.
    pub(super) fn run_errand(&mut self, errand: &Errand, job: &Job) -> Result<VerifierRun> {
        let launch = &errand.launch;
        job.step(&format!("Running {}", errand.title()))?;
        let (facts, change) = self.measured_afresh()?;
        let (layout, seal) = (&facts.state.layout, facts.seal().ok_or_eyre("the change has not been read")?);
        if let Err(missing) = program(launch.host) {
            return Ok(errand.unavailable(seal, missing));
        }
        let (scratch, original) = (self.scratch()?, self.original(&facts, &change));
        let copy = scratch.folder.join("copy").join(original.top.file_name().unwrap_or_default());
        let [diff, before] = ["change.diff", "before"].map(|name| scratch.folder.join(name));
        (original.copy_to(&layout.root, &copy).map_err(Into::into))
            .and_then(|()| self.write_change(&change, &diff, &before))
            .wrap_err_with(|| format!("cannot copy the project to {}", scratch.folder.display()))?;
        let documents: Vec<_> =
            facts.state.feature.terms.requirement_paths.iter().filter(|path| layout.is_file(path)).collect();
        let (prompt, folder) = (errand.prompt(&facts, &diff, &before, &documents), original.place(&copy, &layout.root));
        let conversation = self.converse(&errand.labelled(), &prompt, &scratch, &folder, job)?;
        let altered = original.altered_in(&copy);
        scratch.remove();
        let mut run = errand.unavailable(seal, conversation.failure.as_deref().unwrap_or("it gave no report"));
        run.log = Some(conversation.log.clone());
        if let Some(stream) = conversation.runs.first() {
            run.commands = reading::executed(stream);
            // Claude Code may fall back on another model, and says so.
            run.model = stream.model.clone().filter(|_| launch.host == Host::Claude).unwrap_or(run.model);
        }
        if let Some((reply, markdown)) = conversation.answer().filter(|_| conversation.failure.is_none()) {
            let testimony = Testimony { runs: &conversation.runs, reply, markdown: &markdown, root: &layout.root };
            reading::read(&mut run, errand, &errand.requirements(&facts), &testimony);
            let name = format!("{}-{}.md", clock::stamp(Timestamp::now()), launch.name);
            let path = layout.state_path(&format!("local/reports/{}/{name}", facts.state.slug()));
            layout.writer()?.write(&path, &format!("{}\n", redact(markdown.trim_end())))?;
            run.report = Some(path);
        }
        // Under Landlock a change is someone else's, and an autopilot writes to the state folder all the time.
        let is_held = Confinement::of(launch.host) == Confinement::Landlock;
        let moved = change.listing.differing(&self.measured_afresh()?.1.listing);
        let mut moved: Vec<_> = moved.iter().map(|path| path.text().into_owned()).collect();
        moved.retain(|path| !(is_held && is_state(path)));
        let altered =
            altered.iter().filter_map(|path| Some(path.strip_prefix(&layout.root).ok()?.to_string_lossy().into()));
        let altered: Vec<String> = altered.filter(|path: &String| !is_state(path)).collect();
        if !moved.is_empty() {
            run.withhold_pass(Said::Unavailable, format!("the worktree changed while it ran: {}", listed(&moved)));
            run.touched = if is_held { Vec::new() } else { moved };
        } else if !altered.is_empty() {
            run.withhold_pass(Said::Partial, format!("it changed its copy of {}", listed(&altered)));
        }
        Ok(run)
    }

    fn original(&self, facts: &Facts, change: &Change) -> Original {
        let (state, root) = (&facts.state, self.repo.root());
        let is_inside =
            |path: &&String| Path::new(path).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        let apart = [root.join(state.layout.state_path("local")), self.user.cache.clone(), self.user.state.clone()];
        Original {
            top: self.top(),
            files: change.listing.files().iter().map(|(path, _)| root.join(path.as_path())).collect(),
            left_out: state
                .worktrees
                .iter()
                .skip(1)
                .cloned()
                .chain(apart)
                .chain([root.join(".claude/worktrees")])
                .collect(),
            whole: state.settings.verifiers.copy.iter().filter(is_inside).map(|path| root.join(path)).collect(),
        }
    }

    /// The copy has no git, so the verifier gets the diff and the earlier files instead.
    fn write_change(&self, change: &Change, diff: &Path, before: &Path) -> Result<()> {
        let (reader, contents, mut text) = (self.reader()?, self.repo.contents()?, String::new());
        fs::create_dir(before)?;
        for file in change.code() {
            let earlier = file.change.renamed_from.as_ref().unwrap_or(&file.change.path);
            let stored = file.change.before.filter(|version| version.is_file()).map(|version| contents.stored(version));
            if let Some(Ok(bytes)) = stored {
                let place = before.join(earlier.as_path());
                fs::create_dir_all(place.parent().unwrap_or(before))?;
                fs::write(place, bytes)?;
            }
            text += &format!("--- a/{}\n+++ b/{}\n", earlier.text(), file.path);
            text += &match reader.diff(&file.change, None) {
                Ok(Some(sides)) => {
                    let mut comparing = similar::TextDiff::configure();
                    let comparing = comparing.timeout(std::time::Duration::from_secs(1));
                    comparing.diff_lines(&sides.old, &sides.new).unified_diff().to_string()
                }
                _ => "Binary files differ\n".to_owned(),
            };
        }
        Ok(fs::write(diff, text)?)
    }
}

//! The tier of a change or of one commit, and raising it.

use std::sync::Arc;

use color_eyre::eyre::{Result, eyre};

use super::examine::Examiner;
use super::reader::plain_text;
use super::{Engine, Person};
use crate::git::{Oid, Repo};
use crate::judge::facts::{ChangedFile, State};
use crate::judge::tier::{Assessment, Item, Risk};
use crate::project::escalations::Escalation;
use crate::project::records::Deed;

/// What the lines show, and what the project's own risk paths add.
pub(super) fn assess<'a>(
    repo: &Repo,
    base: Option<Oid>,
    state: &State,
    files: impl Iterator<Item = &'a Arc<ChangedFile>> + Clone,
) -> Assessment {
    // What was exported at the base is what others rely on.
    let read = |path: &str| plain_text(&repo.file_at(base?, path)?);
    let mut assessment = Assessment::of(files.clone().map(|file| &file.risk), &read);
    for (file, paths) in files.flat_map(|file| state.risk_paths.iter().map(move |paths| (file, paths))) {
        let was_under = file.change.renamed_from.as_ref().is_some_and(|from| paths.globs.matches(&from.text()));
        if let Some(item) = Item::from_number(paths.item).filter(|_| was_under || paths.globs.matches(&file.path)) {
            let (line, reason) = (
                file.edits.first().map_or(1, |edit| edit.new.start as u32 + 1),
                "under one of the project's risk paths".to_owned(),
            );
            assessment.add(Risk {
                item,
                file: file.path.clone(),
                line,
                removed: file.change.after.is_none(),
                reason,
                code: String::new(),
            });
        }
    }
    assessment
}

/// Against its first parent.
pub(super) fn assess_commit(repo: &Repo, state: &State, commit: Oid) -> Result<Assessment, crate::git::Error> {
    let mut faults = Vec::new();
    let files = Examiner::for_commits().examine_all(&repo.contents()?, state, repo.changes_in(commit)?, &mut faults);
    faults.first().map_or_else(
        || Ok(assess(repo, Some(commit), state, files.iter())),
        |fault| Err(crate::git::Error::from_str(&fault.to_string())),
    )
}

impl Engine {
    pub fn assess_commit(&mut self, revision: &str) -> Result<Assessment> {
        let state = self.state();
        Ok(assess_commit(&self.repo, &state, super::resolve(&self.repo, revision)?)?)
    }

    /// Of only these files of the change.
    pub fn assess_files(&mut self, paths: &[&str]) -> Result<Assessment> {
        let (facts, change) = self.measured()?;
        Ok(assess(&self.repo, facts.state.base.commit, &facts.state, paths.iter().filter_map(|path| change.file(path))))
    }

    /// From now on the snapshots carry each commit's tier.
    pub fn show_commit_tiers(&mut self) {
        self.measurer.commit_tiers.get_or_insert_default();
    }

    /// A person's is signed as well, which keeps it out of an agent's reach.
    pub fn escalate(&mut self, item: u8, reason: &str) -> Result<String> {
        let (state, escalation) = (self.state(), Escalation::new(item, reason).map_err(|why| eyre!(why))?);
        if Person::present().is_ok() {
            self.acting(&state)?.sign(state.slug(), Deed::Escalation { item, reason: escalation.reason.clone() })?;
        }
        escalation.store(state.files(), &state.layout.writer()?)?;
        self.wrote(&state.layout);
        Ok(format!("{} is now high risk, and calls for one independent verifier", state.slug()))
    }
}

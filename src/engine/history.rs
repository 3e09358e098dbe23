//! What only file times and git's history can tell of things that name no content.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::Engine;
use crate::base::fault::{Fault, OrNote};
use crate::git::{Commit, FileChange, Head, RawPath};
use crate::judge::facts::{Change, EditTimes, FeatureState};
use crate::project::Layout;
use crate::project::escalations::Escalation;
use crate::project::features::{Catalog, FeatureFiles, Slug};
use crate::project::layout::is_state;
use crate::project::reports::{Commitment, Outcome};

impl Engine {
    /// A file is asked for its time only when its content has moved. A deleted one is as new as its folder.
    pub(super) fn edit_times(&mut self, layout: &Layout, change: &Change) -> Arc<EditTimes> {
        let on_disk =
            |file: &FileChange| file.path.as_path().ancestors().find_map(|path| layout.modified(path.to_str()?));
        let timed = |file: &FileChange| Some((file.clone(), self.edited.get(file).copied().or_else(|| on_disk(file))?));
        self.edited = Arc::new(change.code().filter_map(|file| timed(&file.change)).collect());
        Arc::clone(&self.edited)
    }

    /// A checkout gives every file a new time, so a committed report is dated by the commits after it.
    pub(super) fn date_reports(&self, feature: &mut FeatureState, layout: &Layout, head: &Head, commits: &[Commit]) {
        let last_code = LazyCell::new(|| {
            commits.iter().position(|commit| self.repo.touches(commit, |path| !is_state(&path.text())))
        });
        for report in feature.reports.all.iter_mut().filter(|report| report.outcome != Outcome::Unknown) {
            let Some(committed) = self.text_at(head.commit, &report.path) else { continue };
            if !layout.read_text(&report.path).ok().flatten().is_some_and(|text| text.lines().eq(committed.lines())) {
                continue;
            }
            let leads_to_it = |path: &RawPath| Path::new(&report.path).starts_with(path.as_path());
            let is_behind =
                last_code.is_some_and(|at| !commits[..=at].iter().rev().any(|one| self.repo.touches(one, leads_to_it)));
            report.commitment = if is_behind { Commitment::BeforeCode } else { Commitment::Current };
        }
    }

    /// Those made since the base on a branch that was renamed, or that this one was started from.
    pub(super) fn carried_escalations(
        &self,
        files: FeatureFiles,
        catalog: &Catalog,
        (head, began): (&Head, Timestamp),
        faults: &mut Vec<Fault>,
    ) -> Vec<Escalation> {
        let went_its_own_way = |slug: &Slug| {
            let default = self.repo.default_branch().map(|branch| branch.name);
            let branches =
                self.repo.local_branches().into_iter().filter(|branch| Some(&branch.name) != default.as_ref());
            let mut named = branches.filter(|branch| Slug::of_branch(Some(&branch.name)) == *slug);
            named.any(|branch| head.commit.and_then(|tip| self.repo.merge_base(branch.tip, tip)) != Some(branch.tip))
        };
        let mut carried = Vec::new();
        for slug in files.layout.list(&files.layout.state_path("local/escalations")).or_note(faults) {
            let Ok(slug) = slug.parse::<Slug>() else { continue };
            if slug != *files.slug && catalog.features.iter().all(|feature| feature.slug != slug) {
                let mut made = Escalation::load_all(FeatureFiles { slug: &slug, ..files }, faults);
                made.retain(|escalation| escalation.at >= began);
                if !made.is_empty() && !went_its_own_way(&slug) {
                    carried.append(&mut made);
                }
            }
        }
        carried
    }
}

//! Reading a feature's decisions and gates, each with who stands behind its answer.

use super::Engine;
use super::state::Ground;
use crate::judge::facts::Requests;
use crate::judge::provenance::{restore_vanished, track};
use crate::project::decisions;
use crate::project::features::{FeatureFiles, Slug};
use crate::project::harness::Gate;
use crate::project::raised::Raised;

impl Engine {
    /// Only the feature in view gets its vanished decisions back: another's files are often just on another branch.
    pub(super) fn load_requests(&self, files: FeatureFiles, ground: Ground, is_in_view: bool) -> Requests {
        let feature = files.slug;
        let (loaded, mut other_faults) = (decisions::load(files), Vec::new());
        let unreadable = loaded.as_ref().err().cloned();
        let path = decisions::path(files);
        let at_base = std::cell::LazyCell::new(|| {
            self.text_at(ground.base, &path).and_then(|text| decisions::parse(&path, &text).ok()).unwrap_or_default()
        });
        let mut decisions =
            loaded.into_iter().flatten().map(|decision| track(decision, feature, ground.acts, &at_base)).collect();
        if is_in_view && unreadable.is_none() {
            for copies in [raised_here(files), self.seen_decisions(feature)] {
                restore_vanished(&mut decisions, copies.load(&mut other_faults), feature, ground.acts);
            }
        }
        let gates = Gate::load_all(files, &mut other_faults).into_iter().map(|gate| {
            let at_base = self.text_at(ground.base, &gate.path).and_then(|text| Gate::parse(&gate.path, &text).ok());
            track(gate, feature, ground.acts, at_base.as_slice())
        });
        Requests { feature: feature.clone(), decisions, gates: gates.collect(), unreadable, other_faults }
    }

    /// The copies that the workbench keeps of what it has seen, whoever raised it.
    pub(super) fn seen_decisions(&self, feature: &Slug) -> Raised {
        Raised::under(&self.personal.worktree_folder(self.repo.root()), feature)
    }
}

/// The copies that `decision add` keeps.
pub(super) fn raised_here(files: FeatureFiles) -> Raised {
    Raised::under(&files.layout.root.join(files.layout.state_path("local")), files.slug)
}

//! The other features that a change touches. Release answers for each of them too.

use std::sync::Arc;

use super::Engine;
use super::state::Ground;
use crate::judge::facts::{Change, FeatureState, State};
use crate::project::features::FeatureFiles;
use crate::project::layout::is_state;
use crate::project::openspec;
use crate::project::spec::Spec;

impl Engine {
    pub(super) fn touched_by(&mut self, state: &State, change: &Change) -> Vec<Arc<FeatureState>> {
        let paths = change.files.iter().map(|file| &file.path);
        let paths: Vec<_> = paths.filter(|path| is_state(path) || openspec::holds(path)).collect();
        let mut touched = Vec::new();
        for feature in state.catalog.features.iter().filter(|feature| feature.slug != *state.slug()) {
            let files = FeatureFiles { layout: &state.layout, slug: &feature.slug };
            if !paths.iter().any(|path| files.owns(path)) {
                continue;
            }
            let known = self.touched.iter().find(|known| known.feature.slug == feature.slug).cloned();
            touched.push(known.unwrap_or_else(|| {
                let (ground, mut faults) = (Ground { base: state.base.commit, acts: &state.acts }, Vec::new());
                let spec = Spec::load(files, &mut faults);
                let mut loaded = self.load_feature(files, feature.clone(), spec, false, ground, &mut faults);
                loaded.requests.other_faults.extend(faults);
                Arc::new(loaded)
            }));
        }
        self.touched.clone_from(&touched);
        touched
    }
}

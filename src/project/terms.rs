//! What a change is judged by: its requirements, and the project's rules and config.

use serde::{Deserialize, Serialize};

use super::Layout;
use super::baseline::Baseline;
use super::features::FeatureFiles;
use super::settings::Settings;
use super::spec::Spec;
use super::verification::Verification;
use crate::base::digest::Digest;

/// What a waiver, a verifier's report, a verdict or a handoff is about. It is fresh while this is equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    /// Of each changed path, with its blob and mode before and after. A clean rebase or squash keeps it.
    pub change: Digest,
    pub requirements: Digest,
    pub rules: Digest,
}

impl Seal {
    /// Such as "the code and the requirements". Empty when nothing differs.
    pub fn difference(&self, other: &Self) -> String {
        let parts = [
            (self.change != other.change, "the code"),
            (self.requirements != other.requirements, "the requirements"),
            (self.rules != other.rules, "the rules or config"),
        ];
        parts.into_iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>().join(" and ")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub requirement_paths: Vec<String>,
    pub requirements: Digest,
    pub rules: Digest,
}

impl Terms {
    /// From the disk, so that files which git ignores count too.
    pub fn load(files: FeatureFiles, spec: &Spec) -> Self {
        let layout = files.layout;
        // A file that cannot be read is a fault where it is parsed.
        let text = |path: &String| layout.read_text(path).ok().flatten().unwrap_or_default().replace("\r\n", "\n");
        let requirement_paths = [spec.requirement_paths(), vec![files.in_plans("harness-contract.json")]].concat();
        let mut rules = ignore::WalkBuilder::new(layout.root.join(layout.state_path("rules")));
        let rules = rules.standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
        let rules = rules.filter_map(|entry| Some(entry.path().strip_prefix(&layout.root).ok()?.to_str()?.to_owned()));
        let rules = rules.filter(|path| layout.is_file(path)).chain(config_paths(layout));
        Self {
            requirements: Digest::of(requirement_paths.iter().map(text)),
            rules: Digest::of(rules.flat_map(|path| [text(&path), path])),
            requirement_paths,
        }
    }
}

/// Whether a path is one of the project's rules, or config that changes how it is judged.
pub fn governs(layout: &Layout) -> impl Fn(&str) -> bool + Sync + use<> {
    let (rules, config) = (layout.state_path("rules/"), config_paths(layout));
    move |path| path.starts_with(&rules) || config.iter().any(|known| known == path)
}

fn config_paths(layout: &Layout) -> [String; 3] {
    [Settings::path(layout), Verification::path(layout), Baseline::path(layout)]
}

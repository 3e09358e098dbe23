//! A project's rules together with the debt that it has accepted.

use crate::base::fault::Fault;
use crate::project::baseline::Baseline;
use crate::project::rule_docs::{RuleDoc, Surface};
use crate::scan::rules::RuleSet;

#[derive(Default)]
pub struct Rulebook {
    pub set: RuleSet,
    pub baseline: Option<Baseline>,
    pub accepted_at_base: Vec<String>,
    /// Of the rule documents and the baseline.
    pub faults: Vec<Fault>,
}

impl Rulebook {
    pub fn accepted(&self) -> &[String] {
        self.baseline.as_ref().map_or(&[], |baseline| &baseline.accepted)
    }

    /// Rules that no checker backs. Docs and skills are mostly prose, so they are not listed.
    pub fn prose_only(&self) -> impl Iterator<Item = &RuleDoc> {
        self.set.prose_only().filter(|document| document.surface == Surface::Rule)
    }

    pub fn warnings(&self) -> Vec<String> {
        let scoped = self.set.enforced().filter(|document| document.has_ignored_paths);
        scoped
            .map(|document| {
                format!("{} has `paths:`, but its checkers read every file, as AIOSON's do.", document.path)
            })
            .collect()
    }
}

//! A project's rules together with the debt that it has accepted.

use color_eyre::eyre::{Result, bail};

use crate::base::fault::Fault;
use crate::project::baseline::Baseline;
use crate::project::rule_docs::{RuleDoc, Surface};
use crate::scan::rules::RuleSet;
use crate::scan::rules::debt::Key;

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

    /// Tells the baseline keys of the document with this name, or with no name all keys.
    pub fn key_filter(&self, name: Option<&str>) -> Result<impl Fn(&str) -> bool> {
        let known: Vec<_> = self.set.enforced().map(|document| document.name.as_str()).collect();
        if let Some(unknown) = name.filter(|name| !known.contains(name)) {
            bail!("no enforced rule is named `{unknown}`; the enforced ones are: {}", known.join(", "));
        }
        let is_named = move |document: &RuleDoc| Some(document.name.as_str()) == name;
        let declares = move |key: Key| {
            self.set
                .armed()
                .iter()
                .any(|armed| armed.category().0 == key.category && armed.documents.iter().any(is_named))
                || self.set.patterns().iter().any(|pattern| pattern.owns(key) && is_named(&pattern.document))
        };
        Ok(move |key: &str| name.is_none() || Key::parse(key).is_some_and(declares))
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

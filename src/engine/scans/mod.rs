//! Running rules or audit over the change or the whole tree.

mod cache;
mod tree;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use color_eyre::eyre::Result;

use self::cache::Cache;
use self::tree::Tree;
use super::Engine;
use crate::base::fault::Fault;
use crate::git::{Error, Repo};
use crate::judge::baseline::{self, Proposal};
use crate::judge::facts::{Change, State};
use crate::judge::scanned::{is_edited, mark_debt};
use crate::judge::standing::Standing;
use crate::project::baseline::{RULES_REPORT, reported_findings};
use crate::project::verification::Extent;
use crate::scan::finding::{Scan, Severity};
use crate::scan::rules::debt::{Key, Scope};
use crate::scan::rules::{Divergence, RuleSet};

/// What each scan found last time, so that the next has only the difference to read.
#[derive(Default)]
pub(super) struct TreeScans {
    trees: HashMap<(Scan, Extent), Tree>,
    cache_folder: Option<PathBuf>,
}

pub struct ScanResult {
    /// By file and line, debt included. None blocks until `block_from` says which.
    pub findings: Vec<Standing>,
    pub scanned_files: usize,
    pub faults: Vec<Fault>,
}

impl ScanResult {
    pub fn block_from(mut self, lowest: Severity) -> Self {
        self.findings.iter_mut().for_each(|found| found.blocking = found.finding.severity <= lowest && !found.is_debt);
        self
    }

    /// Of a whole-tree run of the rules.
    pub fn divergence(&self, rules: &RuleSet) -> Option<Divergence> {
        let offences = self.findings.iter().filter(|found| found.blocking && rules.binds(&found.finding));
        Divergence::measure(offences.map(|found| &found.finding.file).collect::<HashSet<_>>().len(), self.scanned_files)
    }
}

impl TreeScans {
    pub fn caching_in(folder: &Path) -> Self {
        Self { cache_folder: Some(folder.to_owned()), ..Self::default() }
    }

    pub fn forget(&mut self) {
        self.trees.clear();
    }

    pub fn run(
        &mut self,
        repo: &Repo,
        state: &Arc<State>,
        change: &Change,
        scan: Scan,
        extent: Extent,
    ) -> Result<ScanResult, Error> {
        let contents = repo.contents()?;
        let tree = self.trees.entry((scan, extent)).or_insert_with(|| Tree::new(scan));
        let left = tree.follow(change);
        let cache = || Cache::of(self.cache_folder.as_ref()?, state, scan);
        let faults =
            if extent == Extent::Full { tree.complete(&contents, state, change, left, cache) } else { Vec::new() };
        let mut findings: Vec<_> = tree.findings().cloned().collect();
        if scan == Scan::Rules {
            for found in findings.iter_mut().filter(|found| found.introduced) {
                let folder = faulted_folder(found);
                found.introduced =
                    !folder.zip(state.base.commit).is_some_and(|(folder, base)| repo.has_path(base, folder));
            }
            mark_debt(&mut findings, state.rules.accepted());
        }
        findings.extend(tree.duplicates.findings().into_iter().map(|finding| {
            let file = finding.file.as_ref().and_then(|path| change.file(path));
            Standing::new(finding.clone(), file.is_some_and(|file| is_edited(&file.edits, finding.line)))
        }));
        Ok(ScanResult { findings, scanned_files: tree.file_count(), faults })
    }
}

/// The path of the folder whose name is the violation, if it is a folder's.
fn faulted_folder(found: &Standing) -> Option<&str> {
    let Scope::Folder(name) = Key::parse(found.finding.key.as_ref()?)?.scope else { return None };
    let path = Path::new(found.finding.file.as_ref()?);
    path.parent()?.ancestors().filter(|folder| folder.ends_with(name)).last()?.to_str()
}

impl Engine {
    /// Whatever verification.json says, which speaks only for the gate.
    pub fn scan(&mut self, scan: Scan, extent: Extent) -> Result<ScanResult> {
        let (facts, change) = self.measured()?;
        let mut result = self.measurer.tree_scans.run(&self.repo, &facts.state, &change, scan, extent)?;
        result.faults.extend(facts.faults);
        Ok(result)
    }

    /// It reads the whole tree, so it is measured only when asked for. A baseline settles the question.
    pub fn divergence(&mut self, lowest: Severity) -> Result<Option<Divergence>> {
        let rules = &self.state().rules;
        if rules.baseline.is_some() {
            return Ok(None);
        }
        Ok(self.scan(Scan::Rules, Extent::Full)?.block_from(lowest).divergence(&rules.set))
    }

    pub fn propose_baseline(&mut self) -> Result<Proposal> {
        let state = self.state();
        let result = self.scan(Scan::Rules, Extent::Full)?;
        if let Some(fault) = state.rules.faults.iter().chain(&result.faults).next() {
            return Err(fault.clone().into());
        }
        let reported = reported_findings(&state.layout, RULES_REPORT)?;
        Ok(baseline::propose(&state, &result.findings, &reported, self.divergence(Severity::High)?))
    }
}

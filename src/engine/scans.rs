//! Running rules or audit over the change or the whole tree.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use color_eyre::eyre::Result;
use rayon::prelude::*;

use super::Engine;
use super::examine::source_text;
use crate::base::fault::{Fault, OrNote};
use crate::base::files;
use crate::git::{Contents, Error, RawPath, Repo, Version};
use crate::judge::baseline::{self, Proposal};
use crate::judge::facts::{Change, State};
use crate::judge::scanned::{Scanned, is_edited, mark_debt};
use crate::judge::standing::Standing;
use crate::project::baseline::{RULES_REPORT, reported_findings};
use crate::project::verification::Extent;
use crate::scan::finding::{Scan, Severity};
use crate::scan::rules::debt::{Key, Scope};
use crate::scan::rules::{Divergence, RuleSet};
use crate::scan::{audit, scope};
use crate::source::Outline;

/// What was found in the files that the change leaves alone.
#[derive(Default)]
pub(super) struct TreeScans(HashMap<Scan, HashMap<(RawPath, Version), Arc<Scanned>>>);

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
    pub fn run(
        &mut self,
        repo: &Repo,
        state: &State,
        change: &Change,
        scan: Scan,
        extent: Extent,
    ) -> Result<ScanResult, Error> {
        let mut faults = Vec::new();
        let rest = if extent == Extent::Full {
            self.rest(&repo.contents()?, state, change, scan, &mut faults)
        } else {
            Vec::new()
        };
        let changed = change.files.iter().filter_map(|file| Some((file.path.as_str(), file.scanned(scan)?)));
        let mut scanned: Vec<_> =
            changed.chain(rest.iter().map(|(path, scanned)| (path.as_str(), scanned.as_ref()))).collect();
        scanned.sort_by_key(|(path, _)| *path);
        let mut findings: Vec<_> = scanned.iter().flat_map(|(_, scanned)| scanned.findings.iter().cloned()).collect();
        if scan == Scan::Rules {
            for found in findings.iter_mut().filter(|found| found.introduced) {
                let folder = faulted_folder(found);
                found.introduced =
                    !folder.zip(state.base.commit).is_some_and(|(folder, base)| repo.has_path(base, folder));
            }
            mark_debt(&mut findings, state.rules.accepted());
        } else {
            let duplicates = audit::duplicates(scanned.iter().map(|(path, scanned)| (*path, &scanned.audit)));
            findings.extend(duplicates.into_iter().map(|finding| {
                let file = finding.file.as_ref().and_then(|path| change.file(path));
                let is_new = file.is_some_and(|file| is_edited(&file.edits, finding.line));
                Standing::new(finding, is_new)
            }));
        }
        Ok(ScanResult { findings, scanned_files: scanned.len(), faults })
    }

    fn rest(
        &mut self,
        contents: &Contents,
        state: &State,
        change: &Change,
        scan: Scan,
        faults: &mut Vec<Fault>,
    ) -> Vec<(String, Arc<Scanned>)> {
        let (known, rules) = (self.0.remove(&scan).unwrap_or_default(), &state.rules.set);
        let read = |file: (RawPath, Version)| {
            let path = file.0.text().into_owned();
            if !file.1.is_file() || !scope::is_scanned(&path) || change.file(&path).is_some() {
                return None;
            }
            let scanned = match known.get(&file) {
                Some(scanned) => Ok(Arc::clone(scanned)),
                None if scan == Scan::Rules && rules.is_empty() => Ok(Arc::default()),
                None => contents.on_disk(&file.0, file.1).map(|bytes| {
                    let text = source_text(&bytes).unwrap_or_default();
                    Arc::new(
                        Outline::new(&path, &text)
                            .map(|outline| Scanned::of(scan, rules, &path, &outline))
                            .unwrap_or_default(),
                    )
                }),
            };
            Some((file, path, scanned))
        };
        let (results, kept) = (
            change.listing.files().into_par_iter().filter_map(read).collect::<Vec<_>>(),
            self.0.entry(scan).or_default(),
        );
        let keep = |(file, path, scanned): (_, String, std::io::Result<Arc<Scanned>>)| match scanned {
            // A sparse checkout leaves files out.
            Err(error) if files::is_absent(&error) => None,
            scanned => {
                let scanned = scanned.map(Some).map_err(|error| Fault::unreadable(&path, error)).or_note(faults)?;
                kept.insert(file, Arc::clone(&scanned));
                Some((path, scanned))
            }
        };
        results.into_iter().filter_map(keep).collect()
    }
}

/// The path of the folder whose name is the violation, if it is a folder's.
fn faulted_folder(found: &Standing) -> Option<&str> {
    let Scope::Folder(name) = Key::parse(found.finding.key.as_ref()?)?.scope else { return None };
    let path = std::path::Path::new(found.finding.file.as_ref()?);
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

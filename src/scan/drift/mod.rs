//! Scope drift: how the delivered files differ from the feature's plan and contract.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use super::finding::{Category, Finding, Scan, Severity};
use crate::project::harness::{Contract, ContractFault};
use crate::project::openspec::Weight;
use crate::project::spec::{Action, PlannedPath, Spec, find_gaps};

const FILES_MISSING: Category = Category("capability_delivery_files_missing");
const RETIRED_PRESENT: Category = Category("capability_retired_files_present");
const NOT_CONCRETE: Category = Category("capability_delivery_paths_not_concrete");
const CONTRACT_INVALID: Category = Category("contract_invalid");
const CONTRACT_SCHEMA: Category = Category("contract_schema");
const CONTRACT_COVERAGE: Category = Category("contract_coverage");
const READINESS_BLOCKED: Category = Category("readiness_blocked");
const READINESS_WARNINGS: Category = Category("readiness_warnings");
pub const UNTOUCHED: Category = Category("plan_path_untouched");
pub const OUTSIDE: Category = Category("delivery_outside_plan");
const BASE_FALLBACK: Category = Category("delivery_drift_base_fallback");
const UNMEASURED: Category = Category("delivery_drift_unmeasured");

/// The paths that differ from the feature's start.
pub enum Delivered {
    SinceStart(BTreeSet<String>),
    /// No start was found, so committed work is out of sight.
    SinceHead(BTreeSet<String>),
    Unmeasured(String),
}

pub struct Inputs<'a> {
    pub spec: &'a Spec,
    pub contract: &'a Result<Option<Contract>, ContractFault>,
    pub delivered: &'a Delivered,
    pub is_file: &'a dyn Fn(&str) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileState {
    Delivered,
    Reused,
    /// It is there, but no change to it was seen.
    Untouched,
    Missing,
    /// Retired by the plan, and still there.
    Lingering,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlannedFile {
    pub path: String,
    pub action: Option<Action>,
    pub state: FileState,
}

#[derive(Clone, Debug, Default)]
pub struct Drift {
    pub findings: Vec<Finding>,
    /// For each row of the plan's delivery table.
    pub files: Vec<Vec<PlannedFile>>,
}

/// An error that the present stage must fix. A gap is an earlier stage's.
pub fn blocks(finding: &Finding) -> bool {
    finding.severity == Severity::High && finding.owner.is_none()
}

pub fn measure(inputs: &Inputs) -> Drift {
    let mut drift = Drift::default();
    if inputs.spec.is_applicable {
        let planned = drift.check_plan(inputs);
        drift.compare(inputs, &planned);
    }
    drift.check_contract(inputs.contract);
    for (path, readiness) in &inputs.spec.readiness {
        drift.findings.extend(match readiness.as_str() {
            "blocked" => Some(finding(READINESS_BLOCKED, Severity::High, "readiness is marked blocked").in_file(path)),
            "ready_with_warnings" => {
                Some(finding(READINESS_WARNINGS, Severity::Low, "ready, with warnings").in_file(path))
            }
            _ => None,
        });
    }
    drift.findings.extend(inputs.spec.openspec.iter().flat_map(|change| &change.flaws).map(|flaw| {
        let severity = if flaw.weight == Weight::Error { Severity::High } else { Severity::Med };
        let found = finding(Category(flaw.category), severity, &flaw.message).at(&flaw.file, flaw.line);
        Finding { token: flaw.message.clone(), ..found }
    }));
    let gaps = find_gaps(inputs.spec, inputs.is_file).into_iter();
    drift.findings.extend(gaps.map(|gap| Finding {
        owner: Some(gap.stage),
        ..finding(Category(gap.check), Severity::Med, gap.message).in_file(&gap.file)
    }));
    drift
}

fn finding(category: Category, severity: Severity, message: impl Into<String>) -> Finding {
    Finding::new(Scan::Drift, category, severity, message)
}

impl Delivered {
    fn has(&self, path: &str) -> bool {
        matches!(self, Self::SinceStart(paths) | Self::SinceHead(paths) if paths.contains(path))
    }
}

impl Drift {
    /// Checks that planned files exist, and gives every planned path with whether it is only reused.
    fn check_plan(&mut self, inputs: &Inputs) -> BTreeMap<String, bool> {
        let tables = &inputs.spec.tables;
        let is_known = |path: &str| (inputs.is_file)(path) || inputs.delivered.has(path);
        let rows: Vec<_> = tables.delivery.iter().map(|row| tables.planned_by(row, &is_known)).collect();
        let delta: Vec<_> = tables.delta.iter().flat_map(|row| row.planned(&is_known)).collect();
        let (mut planned, mut retired) = (BTreeMap::new(), BTreeSet::new());
        for PlannedPath { path, action } in rows.iter().flatten().chain(&delta) {
            *planned.entry(path.clone()).or_insert(true) &= *action == Some(Action::Reuse);
            retired.extend((*action == Some(Action::Retire)).then_some(path));
        }
        let mut reported = BTreeSet::new();
        for (row, paths) in tables.delivery.iter().zip(&rows) {
            let file = |PlannedPath { path, action }: &PlannedPath| {
                let state = match (retired.contains(path), (inputs.is_file)(path)) {
                    (true, true) => FileState::Lingering,
                    (true, false) => FileState::Delivered,
                    (false, false) => FileState::Missing,
                    _ if *action == Some(Action::Reuse) => FileState::Reused,
                    _ if inputs.delivered.has(path) => FileState::Delivered,
                    _ => FileState::Untouched,
                };
                PlannedFile { path: path.clone(), action: *action, state }
            };
            let files: Vec<_> = paths.iter().map(file).collect();
            if tables.is_required(row) {
                let capability = row.capability.clean();
                if files.is_empty() {
                    self.findings.push(finding(
                        NOT_CONCRETE,
                        Severity::High,
                        format!("the plan names no file for {capability}"),
                    ));
                }
                for file in files.iter().filter(|file| reported.insert(file.path.clone())) {
                    let (category, message) = match file.state {
                        FileState::Missing => (FILES_MISSING, format!("missing, though {capability} plans it")),
                        FileState::Lingering => {
                            (RETIRED_PRESENT, format!("still there, though {capability} retires it"))
                        }
                        _ => continue,
                    };
                    self.findings.push(finding(category, Severity::High, message).in_file(&file.path));
                }
            }
            self.files.push(files);
        }
        planned
    }

    fn compare(&mut self, inputs: &Inputs, planned: &BTreeMap<String, bool>) {
        let mut note = |category, message: &str| self.findings.push(finding(category, Severity::Low, message));
        let delivered = match inputs.delivered {
            _ if planned.is_empty() => return note(UNMEASURED, "drift is not measured: the plan names no files"),
            Delivered::Unmeasured(why) => return note(UNMEASURED, &format!("drift is not measured: {why}")),
            Delivered::SinceHead(paths) => {
                note(BASE_FALLBACK, "the feature's start was not found, so only uncommitted work is compared");
                paths
            }
            Delivered::SinceStart(paths) => {
                let untouched = planned.iter().filter(|(path, is_reused)| !**is_reused && !paths.contains(*path));
                let report = |(path, _): (&String, _)| {
                    finding(UNTOUCHED, Severity::Med, "planned, but not touched").in_file(path)
                };
                self.findings.extend(untouched.filter(|(path, _)| !support::is_agent_state(path)).map(report));
                paths
            }
        };
        let contract = inputs.contract.as_ref().ok().and_then(Option::as_ref);
        for path in delivered.iter().filter(|path| !support::is_agent_state(path)) {
            let allowing = contract.filter(|contract| contract.allowed_files.matches(path));
            let message = match allowing {
                Some(contract) if contract.forbids(path) => "changed, though the contract forbids it",
                None if !planned.contains_key(path) && !support::is_support(path) => "changed, but not in the plan",
                _ => continue,
            };
            self.findings.push(finding(OUTSIDE, Severity::Med, message).in_file(path));
        }
    }

    fn check_contract(&mut self, contract: &Result<Option<Contract>, ContractFault>) {
        let (category, fault) = match contract {
            Ok(contract) => return self.findings.extend(contract.iter().flat_map(coverage_notes)),
            Err(ContractFault::NotJson(fault)) => (CONTRACT_INVALID, fault),
            Err(ContractFault::Schema(fault)) => (CONTRACT_SCHEMA, fault),
        };
        self.findings
            .push(finding(category, Severity::High, format!("{}. {}", fault.cause, fault.remedy)).in_file(&fault.file));
    }
}

fn coverage_notes(contract: &Contract) -> impl Iterator<Item = Finding> {
    let unproven = contract
        .criteria
        .iter()
        .filter(|criterion| criterion.binary && criterion.command().is_none() && !criterion.has_patterns());
    let notes = unproven.map(|criterion| format!("criterion {} has no command or pattern", criterion.id));
    let unbounded =
        contract.allowed_files.is_empty().then(|| "`allowed_files` is empty, so any file may change".to_owned());
    notes.chain(unbounded).map(|note| finding(CONTRACT_COVERAGE, Severity::Low, note).in_file(&contract.path))
}

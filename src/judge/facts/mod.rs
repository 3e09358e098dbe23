//! Everything known about one worktree at one moment. The engine gathers it; every conclusion comes from it.

mod base;
mod change;

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

pub use self::base::{Base, BaseOrigin, short_id};
pub use self::change::{Change, ChangedFile, CommitTiers, EditTimes};
use super::agents::Agents;
use super::provenance::Tracked;
use super::risk::Stated;
use super::rulebook::Rulebook;
use super::standing::Standing;
use crate::base::fault::Fault;
use crate::git::{Commit, FileChange, Head};
use crate::project::Layout;
use crate::project::autopilot::Autopilot;
use crate::project::baseline::ReportedFinding;
use crate::project::decisions::Decision;
use crate::project::escalations::Escalation;
use crate::project::features::{Catalog, Feature, FeatureFiles, Slug};
use crate::project::harness::{Contract, ContractFault, Gate, Results};
use crate::project::records::{Act, Entry};
use crate::project::reports::Reports;
use crate::project::review::{Review, ReviewStore};
use crate::project::running::Running;
use crate::project::settings::RiskPaths;
use crate::project::settings::Settings;
use crate::project::spec::{Classification, Spec};
use crate::project::summary::{Summary, WrittenMark};
use crate::project::terms::Terms;
use crate::project::verification::{DispatchHost, Manifest, Verification};
use crate::project::workflow::Workflow;

#[derive(Clone)]
pub struct Facts {
    pub state: Arc<State>,
    /// `None` until the working tree has been compared with the base, or if that failed.
    pub change: Option<Arc<Change>>,
    /// While a big change is first being judged: its files, so that they can be read meanwhile.
    pub preview: Vec<FileChange>,
    pub agents: Arc<Agents>,
    /// Of the working tree. The state folder's are in `state`.
    pub faults: Vec<Fault>,
}

/// What git's references and the state folders say.
pub struct State {
    pub layout: Layout,
    pub head: Head,
    pub base: Base,
    /// When the base was committed.
    pub began: Timestamp,
    /// The repository's, this one first.
    pub worktrees: Vec<PathBuf>,
    /// Since the base, newest first, and at most `COMMIT_LIMIT`.
    pub commits: Vec<Commit>,
    pub catalog: Catalog,
    /// The feature that is in view unless the person picks another.
    pub active: Slug,
    pub feature: FeatureState,
    /// Of the other features that are still open.
    pub others: Vec<Requests>,
    pub verification: Verification,
    /// The host that the environment names.
    pub runner_host: Option<DispatchHost>,
    pub settings: Settings,
    /// As they are now and as the base has them, so that deleting one lowers no tier.
    pub risk_paths: Vec<RiskPaths>,
    pub rules: Rulebook,
    pub review: Review,
    pub review_store: ReviewStore,
    /// Of verification.json and signoff.toml.
    pub setting_faults: Vec<Fault>,
    /// The human acts with a trusted signature, oldest first.
    pub acts: Vec<Act>,
    /// Every record, of any feature and whoever made it, oldest first.
    pub journal: Vec<Arc<Entry>>,
    /// The signers differ from the base's only by keys that the person added.
    pub are_signers_vouched: bool,
    pub running: Vec<Running>,
    pub faults: Vec<Fault>,
}

pub const COMMIT_LIMIT: usize = 200;

pub struct FeatureState {
    pub feature: Feature,
    /// It is only the name of the branch: no row, PRD or plan describes it.
    pub is_branch: bool,
    pub spec: Spec,
    pub terms: Terms,
    pub autopilot: Autopilot,
    /// Which verifiers run follows the PRD and the project, never the spec.
    pub plan_class: Option<Classification>,
    pub requests: Requests,
    pub workflow: Workflow,
    /// What AIOSON's own scan reported, while its refusal stands.
    pub refused_for: Vec<ReportedFinding>,
    pub contract: Result<Option<Contract>, ContractFault>,
    pub results: Results,
    pub reports: Reports,
    pub manifest: Option<Manifest>,
    pub escalations: Vec<Escalation>,
    pub risk_lines: Vec<Stated>,
    pub summary: Summary,
    pub summary_mark: Option<WrittenMark>,
    pub was_acknowledged_at_base: bool,
}

/// What a feature asks of a person, answered or not.
#[derive(Clone)]
pub struct Requests {
    pub feature: Slug,
    pub decisions: Vec<Tracked<Decision>>,
    pub gates: Vec<Tracked<Gate>>,
    /// Why the checkpoint cannot be read.
    pub unreadable: Option<Fault>,
    pub other_faults: Vec<Fault>,
}

impl State {
    /// The faults that scans report as `CONFIG`.
    pub fn config_faults(&self) -> impl Iterator<Item = &Fault> {
        self.setting_faults.iter().chain(&self.rules.faults)
    }

    pub fn files(&self) -> FeatureFiles<'_> {
        FeatureFiles { layout: &self.layout, slug: &self.feature.feature.slug }
    }

    pub fn slug(&self) -> &Slug {
        &self.feature.feature.slug
    }

    /// This feature's records, oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Arc<Entry>> {
        self.journal.iter().filter(|entry| entry.act.feature == *self.slug())
    }

    /// This feature's first.
    pub fn requests(&self) -> impl Iterator<Item = &Requests> {
        std::iter::once(&self.feature.requests).chain(&self.others)
    }
}

impl Requests {
    /// Of each decision and gate, with whether it still waits.
    pub fn ids(&self) -> impl Iterator<Item = (&str, bool)> {
        let decisions =
            self.decisions.iter().map(|tracked| (tracked.item.asked.id.as_str(), tracked.provenance.is_none()));
        decisions.chain(self.gates.iter().map(|tracked| (tracked.item.id.as_str(), tracked.provenance.is_none())))
    }
}

impl Facts {
    /// `None` until the change has been read.
    pub fn rating(&self) -> Option<super::risk::Rating> {
        self.change.as_ref().map(|change| super::risk::rate(self, &change.assessment))
    }

    pub fn touched(&self) -> impl Iterator<Item = &Arc<FeatureState>> {
        self.change.iter().flat_map(|change| &change.touched)
    }

    pub fn findings(&self) -> &[Standing] {
        self.change.as_ref().map_or(&[], |change| &change.findings)
    }
}

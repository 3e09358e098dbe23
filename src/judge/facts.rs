//! Everything known about one worktree at one moment. The engine gathers it; every conclusion comes from it.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use serde::Serialize;

use super::agents::Agents;
use super::provenance::Tracked;
use super::review::Placed;
use super::risk::Stated;
use super::rulebook::Rulebook;
use super::scanned::Scanned;
use super::standing::Standing;
use super::tier::{Assessment, FileRisk};
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::git::Edit;
use crate::git::{Commit, FileChange, Head, Listing, Oid, RawPath};
use crate::project::Layout;
use crate::project::autopilot::Autopilot;
use crate::project::baseline::ReportedFinding;
use crate::project::decisions::Decision;
use crate::project::escalations::Escalation;
use crate::project::features::{Catalog, Feature, FeatureFiles, Slug};
use crate::project::handoff::Handoff;
use crate::project::harness::{Contract, ContractFault, Gate, Results};
use crate::project::layout::is_state;
use crate::project::records::{Act, Entry};
use crate::project::reports::Reports;
use crate::project::review::{Review, ReviewStore};
use crate::project::running::Running;
use crate::project::settings::RiskPaths;
use crate::project::settings::Settings;
use crate::project::spec::{Classification, Spec};
use crate::project::summary::{CodeMark, Summary, WrittenMark};
use crate::project::terms::Terms;
use crate::project::verification::{DispatchHost, Manifest, Verification};
use crate::project::workflow::Workflow;
use crate::scan::drift::PlannedFile;
use crate::scan::finding::Scan;
use crate::scan::tamper::FileTamper;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    /// `None` is the empty tree, before the first commit.
    pub commit: Option<Oid>,
    pub origin: BaseOrigin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BaseOrigin {
    Given(String),
    Chosen,
    MergeBase(String),
    FeatureStart,
    LastHandoff(Box<Handoff>),
    FirstSeen,
    RemoteTip(String),
    /// HEAD for want of anything better, so committed work is out of sight.
    Unanchored,
}

pub struct Change {
    /// In path order.
    pub files: Vec<Arc<ChangedFile>>,
    pub listing: Listing,
    pub findings: Vec<Standing>,
    pub assessment: Assessment,
    pub comments: Vec<Placed>,
    /// Newest first, once the person has asked for them.
    pub commit_tiers: Option<CommitTiers>,
    /// For each row of the plan's delivery table.
    pub planned: Vec<Vec<PlannedFile>>,
    /// The findings cover every file because the person asked to see them.
    pub is_whole_tree: bool,
    /// The other features whose files it changes.
    pub touched: Vec<Arc<FeatureState>>,
    /// These two are worked out when they are first asked for.
    pub digest: OnceLock<Digest>,
    pub checks: OnceLock<Vec<super::checks::Check>>,
}

pub type CommitTiers = Vec<(Commit, Arc<Assessment>)>;

pub struct ChangedFile {
    pub path: String,
    pub change: FileChange,
    /// Neither side is binary or too large to read.
    pub is_text: bool,
    pub edits: Vec<Edit>,
    /// Rules, then audit. `None` for a file that they do not read.
    pub scans: Option<[Scanned; 2]>,
    pub risk: FileRisk,
    pub tamper: FileTamper,
}

impl ChangedFile {
    /// Added and removed.
    pub fn lines(&self) -> Option<(usize, usize)> {
        let add = |sum: (usize, usize), edit: &Edit| (sum.0 + edit.new.len(), sum.1 + edit.old.len());
        self.is_text.then(|| self.edits.iter().fold((0, 0), add))
    }

    pub fn scanned(&self, scan: Scan) -> Option<&Scanned> {
        self.scans.as_ref().map(|[rules, audit]| if scan == Scan::Rules { rules } else { audit })
    }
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

impl Base {
    /// The branch or revision where there is one, else the short commit id.
    pub fn name(&self) -> String {
        match (&self.origin, self.commit) {
            (BaseOrigin::Given(name) | BaseOrigin::MergeBase(name) | BaseOrigin::RemoteTip(name), _) => name.clone(),
            (_, Some(commit)) => short_id(commit),
            (_, None) => "nothing".to_owned(),
        }
    }

    pub fn how(&self) -> &'static str {
        match self.origin {
            BaseOrigin::Given(_) => "given",
            BaseOrigin::Chosen => "set by you",
            BaseOrigin::MergeBase(_) => "merge-base",
            BaseOrigin::FeatureStart => "feature start",
            BaseOrigin::LastHandoff(_) => "last handoff",
            BaseOrigin::FirstSeen => "first seen",
            BaseOrigin::RemoteTip(_) => "last pushed",
            BaseOrigin::Unanchored => "unanchored",
        }
    }
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name(), self.how())
    }
}

impl Serialize for Base {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let commit = self.commit.map(|commit| commit.to_string());
        serde_json::json!({"commit": commit, "name": self.name(), "found": self.how()}).serialize(serializer)
    }
}

pub fn short_id(commit: Oid) -> String {
    commit.to_string()[..7].to_owned()
}

impl Change {
    /// The changed files outside the state folder.
    pub fn code(&self) -> impl Iterator<Item = &Arc<ChangedFile>> {
        self.files.iter().filter(|file| !is_state(&file.path))
    }

    pub fn file(&self, path: &str) -> Option<&Arc<ChangedFile>> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    /// Added and removed lines of code.
    pub fn size(&self) -> (usize, usize) {
        self.code().filter_map(|file| file.lines()).fold((0, 0), |sum, lines| (sum.0 + lines.0, sum.1 + lines.1))
    }

    /// Of the unignored files outside the state folder.
    pub fn fingerprint(&self) -> Digest {
        self.listing.fingerprint("", |path| !is_state(path)).unwrap_or_default()
    }

    pub fn mark(&self) -> CodeMark {
        let paths = self.code().flat_map(|file| [Some(&file.change.path), file.change.renamed_from.as_ref()]).flatten();
        CodeMark(paths.map(|path| (path.text().into_owned(), self.blob_id(path))).collect())
    }

    /// The files that are no longer as they were when `mark` was taken.
    pub fn moved_since(&self, mark: &CodeMark) -> Vec<String> {
        let now = self.mark();
        let id_now = |path: &String| now.0.get(path).cloned().unwrap_or_else(|| self.blob_id(&RawPath::new(path)));
        let edited = mark.0.iter().filter(|(path, id)| id_now(path) != **id).map(|(path, _)| path);
        let mut paths: Vec<_> =
            edited.chain(now.0.keys().filter(|path| !mark.0.contains_key(*path))).cloned().collect();
        paths.sort();
        paths
    }

    fn blob_id(&self, path: &RawPath) -> Option<String> {
        self.listing.version(path).map(|version| version.id.to_string())
    }
}

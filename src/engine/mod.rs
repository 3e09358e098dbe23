//! Gathers one worktree's facts and performs acts on it. The workbench and every command go through here.

mod acts;
mod agent_acts;
mod agents;
mod assess;
pub mod autopilot;
mod base;
mod change;
mod checks;
mod drift;
mod entry;
pub mod evidence;
mod examine;
mod handoff;
mod history;
mod job;
mod journal;
mod openspec;
mod person;
mod reader;
mod requests;
mod review;
mod scans;
mod search;
mod signers;
mod stage_branches;
mod state;
mod surface;
mod touched;
mod verdict;
pub mod verify;
pub mod worktrees;
mod written;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use color_eyre::eyre::{Result, WrapErr, bail, eyre};

pub use acts::HumanAct;
pub use agents::{AgentScope, Followers};
pub use entry::Clearance;
pub use handoff::Handed;
pub use job::{Job, Progress};
pub use person::Person;
pub use reader::{FileDiff, Reader};
pub use review::NewComment;
pub use scans::ScanResult;
pub use search::open_index;
pub use stage_branches::StageBranch;
pub use verdict::{moved_since, report_path};

use self::change::Measurer;
use crate::base::fault::Fault;
use crate::base::user_folders::UserFolders;
use crate::git::{Oid, RawPath, Repo};
use crate::hosts::Homes;
use crate::judge::agents::Agents;
use crate::judge::facts::{Change, EditTimes, Facts, FeatureState, State};
use crate::project::Layout;
use crate::project::drafts::Drafts;
use crate::project::features::{Catalog, Slug};
use crate::project::layout::{STATE_FOLDERS, is_state};
use crate::project::personal::Personal;
use crate::project::records::RecordReader;

#[derive(Clone, Debug)]
pub struct Options {
    pub folder: PathBuf,
    pub feature: Option<Slug>,
    pub base: Option<String>,
    pub user: UserFolders,
    pub homes: Homes,
}

/// What may have changed since the facts were last gathered.
#[derive(Debug, Default)]
pub struct Dirty {
    /// Project paths. The root stands for everything.
    pub paths: Vec<RawPath>,
    /// References, the index, or the person's own records.
    pub outside: bool,
}

pub struct Engine {
    repo: Repo,
    user: UserFolders,
    personal: Personal,
    feature: Option<Slug>,
    given_base: Option<(String, Oid)>,
    homes: Homes,
    agents: Arc<Agents>,
    edited: Arc<EditTimes>,
    records: std::cell::RefCell<RecordReader>,
    /// Read when a change first touches them, and kept as long as `state`.
    touched: Vec<Arc<FeatureState>>,
    state: Option<Arc<State>>,
    measurer: Measurer,
}

impl Engine {
    pub fn open(options: Options) -> Result<Self> {
        let folder =
            options.folder.canonicalize().wrap_err_with(|| format!("cannot open {}", options.folder.display()))?;
        let is_project = |folder: &Path| STATE_FOLDERS.iter().any(|name| folder.join(name).is_dir());
        let found = Repo::discover(&folder, is_project)
            .map_err(|error| eyre!("cannot open the repository: {}", error.message()))?;
        let Some(repo) = found else {
            bail!("{} is not in a git worktree; run `git init` there, or try `signoff demo`", folder.display());
        };
        let given_base = options.base.map(|name| resolve(&repo, &name).map(|commit| (name, commit))).transpose()?;
        let personal = Personal::of(&options.user.state, &repo);
        let (agents, edited, records) = Default::default();
        let measurer = Measurer::new(&options.user);
        Ok(Self {
            repo,
            user: options.user,
            personal,
            feature: options.feature,
            given_base,
            homes: options.homes,
            agents,
            edited,
            records,
            touched: Vec::new(),
            state: None,
            measurer,
        })
    }

    /// What opens another engine like this one.
    pub fn options(&self) -> Options {
        Options {
            folder: self.repo.root().to_owned(),
            feature: self.feature.clone(),
            base: self.given_base.as_ref().map(|(name, _)| name.clone()),
            user: self.user.clone(),
            homes: self.homes.clone(),
        }
    }

    /// Looks at everything again, for an engine that no watcher feeds.
    pub fn measured_afresh(&mut self) -> Result<(Facts, Arc<Change>)> {
        self.invalidate(Dirty { paths: vec![RawPath::default()], outside: true });
        self.measured()
    }

    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    pub fn personal_folder(&self) -> &Path {
        &self.personal.folder
    }

    pub fn drafts(&self) -> Drafts {
        Drafts::under(&self.personal.folder)
    }

    pub fn reader(&self) -> Result<Reader> {
        Ok(Reader::new(self.repo.reopen()?))
    }

    /// Refuses a chosen feature of which the project knows nothing.
    pub fn require_known_feature(&self) -> Result<()> {
        let Some(slug) = &self.feature else { return Ok(()) };
        let catalog = Catalog::load(&Layout::at(self.repo.root()), &mut Vec::new());
        let branch = Slug::of_branch(self.repo.head().branch.as_deref());
        if catalog.find(slug).is_none() && *slug != branch {
            let known =
                catalog.features.iter().map(|feature| &feature.slug).filter(|known| **known != branch).chain([&branch]);
            bail!(
                "there is no feature `{slug}`; the known ones are {}",
                known.map(Slug::as_str).collect::<Vec<_>>().join(", ")
            );
        }
        Ok(())
    }

    /// `None` follows the active feature.
    pub fn choose_feature(&mut self, feature: Option<Slug>) {
        self.feature = feature;
        self.state = None;
    }

    pub fn show_whole_tree(&mut self, is_shown: bool) {
        self.measurer.shows_whole_tree = is_shown;
    }

    pub fn invalidate(&mut self, dirty: Dirty) {
        let is_state_path = |path: &RawPath| {
            let path = path.text();
            // A log grows many times a second, and is read only where it is shown.
            let is_log = path.split_once('/').is_some_and(|(_, inner)| inner.starts_with("local/logs/"));
            path.is_empty() || (is_state(&path) && !is_log) || crate::project::openspec::holds(&path)
        };
        if dirty.outside || dirty.paths.iter().any(is_state_path) {
            self.state = None;
        }
        self.measurer.invalidate(dirty.paths);
    }

    /// What the references and state folders say. It does not look at the working tree, so it is quick.
    pub fn state(&mut self) -> Arc<State> {
        let state = self.state.take().unwrap_or_else(|| Arc::new(self.load_state()));
        Arc::clone(self.state.insert(state))
    }

    /// Everything, redoing only what was invalidated.
    pub fn facts(&mut self) -> Facts {
        let state = self.state();
        let mut faults = Vec::new();
        let change = self.measurer.measure(&self.repo, &state, &mut faults).map_err(|error| {
            faults.push(Fault::new(
                ".git",
                format!("cannot be read ({})", error.message()),
                "See what `git status` and `git fsck` say.",
            ));
        });
        Facts {
            change: change.ok().map(|change| {
                let (touched, edited) = (self.touched_by(&state, &change), self.edit_times(&state.layout, &change));
                Arc::new(Change { touched, edited, ..change })
            }),
            state,
            preview: Vec::new(),
            agents: Arc::clone(&self.agents),
            faults,
        }
    }

    /// What is known before the change is judged. Listing its files costs little beside judging them.
    pub fn first_facts(&mut self, lists_files: bool) -> Facts {
        let state = self.state();
        let preview =
            lists_files.then(|| self.measurer.list(&self.repo, &state).ok()).flatten().map(|(_, changes)| changes);
        Facts {
            state,
            change: None,
            preview: preview.unwrap_or_default(),
            agents: Arc::clone(&self.agents),
            faults: Vec::new(),
        }
    }

    /// For a caller that can do nothing without the change.
    pub fn measured(&mut self) -> Result<(Facts, Arc<Change>)> {
        let facts = self.facts();
        match facts.change.clone() {
            Some(change) => Ok((facts, change)),
            None => Err(facts.faults.last().cloned().expect("a change that was not read leaves a fault").into()),
        }
    }

    /// Unignored folders that have come into view since the last call.
    pub fn take_new_folders(&mut self) -> Vec<RawPath> {
        self.measurer.take_new_folders()
    }

    /// After a write of our own, which the watcher may not have reported yet.
    fn wrote(&mut self, layout: &Layout) {
        self.invalidate(Dirty { paths: vec![RawPath::new(layout.state)], outside: true });
    }
}

fn resolve(repo: &Repo, revision: &str) -> Result<Oid> {
    repo.resolve(revision)
        .map_err(|_| eyre!("`{revision}` names no commit here; check the spelling, or fetch it first"))
}

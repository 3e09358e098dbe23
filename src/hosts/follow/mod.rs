//! Following every transcript of one worktree.
//!
//! A command calls [`Follower::resumed`] and is done. The workbench keeps a [`Follower`] on a worker:
//!
//! 1. [`refresh_all`](Follower::refresh_all), then watch [`watch_folders`](Follower::watch_folders), each
//!    non-recursively. That reads only the end of each recent transcript.
//! 2. Pass changed paths to [`refresh`](Follower::refresh), then bring the watches up to date. After adding
//!    a watch, refresh that folder, since a file may have appeared in it first.
//! 3. While [`has_backlog`](Follower::has_backlog), call [`catch_up`](Follower::catch_up) between refreshes.
//!    It reads the rest of long transcripts and lists the old ones, some 10 ms at a time.
//! 4. Call `refresh(&[])` every second or so: a process can die, and a database commit can become
//!    visible, with no file event; macOS may report none for a file that is held open.
//!    Call `refresh_all` now and then for folders too old to be watched.
//!
//! Each of these says whether [`runs`](Follower::runs) changed. A run that did not change keeps its `Arc`.

mod checkpoints;
mod discover;
mod file;
mod sessions;
mod state;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rayon::prelude::*;

use self::checkpoints::Checkpoints;
use self::discover::{Found, Worktree};
use self::file::{Followed, Purpose, Stamp};
use self::sessions::Sessions;
pub(super) use self::state::nested;
use super::claude::sessions::{Process, processes};
use super::homes::Homes;
use super::model::{Host, Run};
use crate::base::fault::Fault;

/// For how long one step of catching up goes on listing old transcripts.
const STEP: Duration = Duration::from_millis(10);

pub struct Follower {
    homes: Homes,
    worktree: Worktree,
    since: Timestamp,
    purpose: Purpose,
    files: HashMap<PathBuf, Followed>,
    database: Sessions,
    folders: BTreeSet<PathBuf>,
    processes: HashMap<String, Process>,
    runs: Vec<Arc<Run>>,
    faults: Vec<Fault>,
}

impl Follower {
    /// Reads nothing yet. Transcripts last written before `since` are only listed, with
    /// [`Coverage::Tail`](super::Coverage), until they are [opened](Self::open) or written to.
    pub fn new(homes: &Homes, root: &Path, since: Timestamp) -> Self {
        Self {
            homes: homes.clone(),
            worktree: Worktree::at(root),
            since,
            purpose: Purpose::Showing,
            files: HashMap::new(),
            database: Sessions::default(),
            folders: BTreeSet::new(),
            processes: HashMap::new(),
            runs: Vec::new(),
            faults: Vec::new(),
        }
    }

    /// A follower that has read all of every transcript written since `since`, and has not opened the others.
    pub fn recent(homes: &Homes, root: &Path, since: Timestamp) -> Self {
        Self::new(homes, root, since).read_whole(None)
    }

    /// As [`Self::recent`], but of a long transcript it reads only what was added since the last time.
    pub fn resumed(homes: &Homes, root: &Path, since: Timestamp, cache: &Path) -> Self {
        Self::new(homes, root, since).read_whole(Checkpoints::under(cache))
    }

    fn read_whole(mut self, checkpoints: Option<Checkpoints>) -> Self {
        self.purpose = Purpose::Judging(checkpoints);
        self.refresh_all();
        self
    }

    /// A follower that knows every run, however old, by its first records alone. That is enough to index it.
    pub fn listing(homes: &Homes, root: &Path) -> Self {
        let mut follower = Self { purpose: Purpose::Listing, ..Self::new(homes, root, Timestamp::MAX) };
        follower.refresh_all();
        while follower.has_backlog() {
            follower.catch_up();
        }
        follower
    }

    /// The newest top-level run first, each followed by its sub-agents.
    pub fn runs(&self) -> Vec<Arc<Run>> {
        self.runs.clone()
    }

    /// Transcripts that could not be read.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Folders that exist. One that does not yet is stood in for by the nearest above it, which may be the home folder.
    pub fn watch_folders(&self) -> Vec<PathBuf> {
        self.folders.iter().cloned().collect()
    }

    /// Takes in changes to these files or folders. Paths that are no host's cost nothing.
    pub fn refresh(&mut self, changed: &[PathBuf]) -> bool {
        let mut must_search = false;
        for path in changed {
            let transcript =
                path.to_str().and_then(|path| path.strip_suffix(".meta.json")).map(|stem| format!("{stem}.jsonl"));
            let transcript = transcript.as_deref().map_or(path.as_path(), Path::new);
            match self.files.get_mut(transcript) {
                Some(file) if transcript.exists() => {
                    // An old run that is resumed may need more folders watched.
                    must_search |= !std::mem::replace(&mut file.is_wanted, true);
                    file.read(&self.worktree);
                }
                Some(_) => must_search = true,
                None => must_search |= self.may_hold_news(path),
            }
        }
        if must_search {
            self.search();
        } else if changed.is_empty() {
            self.files.values_mut().filter(|file| file.has_grown_lately()).for_each(|file| file.read(&self.worktree));
        }
        if let Some(path) = &self.homes.opencode {
            self.database.refresh(path, &self.worktree, self.since);
        }
        if let Some(home) = &self.homes.claude {
            self.processes = processes(&home.join("sessions"));
        }
        self.publish()
    }

    pub fn refresh_all(&mut self) -> bool {
        self.search();
        self.refresh(&[])
    }

    pub fn has_backlog(&self) -> bool {
        self.files.values().any(|file| file.lacks_history() || file.is_unread()) || self.database.has_backlog()
    }

    /// Does one step of the backlog, newest first.
    pub fn catch_up(&mut self) -> bool {
        let deadline = Instant::now() + STEP;
        if let Some(file) =
            self.files.values_mut().filter(|file| file.lacks_history()).max_by_key(|file| file.stamp.written)
        {
            file.read_history();
        } else if self.database.has_backlog() {
            self.database.catch_up(deadline);
        } else {
            let mut unread: Vec<_> = self.files.values_mut().filter(|file| file.is_unread()).collect();
            unread.sort_by_key(|file| file.stamp.written);
            for file in unread.into_iter().rev() {
                file.read(&self.worktree);
                if Instant::now() > deadline {
                    break;
                }
            }
        }
        self.publish()
    }

    /// Adds all of an old run to the backlog.
    pub fn open(&mut self, run: &str) {
        let is_it = |file: &&mut Followed| file.run.as_ref().is_some_and(|found| &*found.id == run);
        self.files.values_mut().filter(is_it).for_each(|file| file.is_wanted = true);
        self.database.want(run);
    }

    fn may_hold_news(&self, path: &Path) -> bool {
        let Homes { claude, codex, opencode, pi, pi_subagents } = &self.homes;

        let is_related = |home: &PathBuf| path.starts_with(home) || home.starts_with(path);
        [claude, codex, opencode, pi, pi_subagents, &Some(self.worktree.launched())]
            .into_iter()
            .flatten()
            .any(is_related)
            && (discover::is_transcript(path) || path.is_dir() || self.folders.contains(path))
    }

    fn search(&mut self) {
        let Found { transcripts, folders } = Found::search(&self.homes, &self.worktree);
        let mut known = std::mem::take(&mut self.files);
        self.folders = folders;
        let found = transcripts.into_iter().map(|(host, path)| (known.remove(&path), host, path));
        let (worktree, purpose, since) = (&self.worktree, &self.purpose, self.since);
        let follow = |(known, host, path): (Option<Followed>, Host, PathBuf)| {
            let stamp = Stamp::of(&path.metadata().ok()?);
            let is_due =
                known.as_ref().map_or(stamp.written >= since, |file| file.stamp != stamp || file.fault.is_some());
            let mut file = known.unwrap_or_else(|| Followed::new(host, &path, stamp, purpose.clone()));
            file.is_wanted |= is_due;
            if is_due || (file.is_unread() && matches!(purpose, Purpose::Listing)) {
                file.read(worktree);
            }
            Some((path, file))
        };
        self.files = match purpose {
            // The shared threads stay free for a save.
            Purpose::Showing => found.filter_map(follow).collect(),
            _ => found.collect::<Vec<_>>().into_par_iter().filter_map(follow).collect(),
        };
        self.folders.extend(self.files.values().flat_map(Followed::folders));
    }

    fn publish(&mut self) -> bool {
        let shown: HashMap<_, _> = self.runs.iter().map(|run| (&run.id, run)).collect();
        let read = self.files.values().filter_map(|file| Some((file.run.as_ref()?, file.stamp.written)));
        let runs = read.chain(self.database.runs().map(|run| (run, run.updated))).map(|(run, written)| {
            let session = run.parent.as_ref().unwrap_or(&run.id);
            let (state, waiting_for) = state::of(run, written, self.processes.get(&**session));
            let now = Run { state, waiting_for, ..Run::clone(run) };
            shown.get(&run.id).filter(|shown| ****shown == now).map_or_else(|| Arc::new(now), |shown| Arc::clone(shown))
        });
        let runs = nested(runs.collect());
        let mut faults: Vec<_> =
            self.files.values().filter_map(|file| file.fault.clone()).chain(self.database.fault.clone()).collect();
        faults.sort_by(|a, b| a.file.cmp(&b.file));
        let is_same = runs.len() == self.runs.len() && runs.iter().zip(&self.runs).all(|(a, b)| Arc::ptr_eq(a, b));
        let has_changed = !is_same || faults != self.faults;
        (self.runs, self.faults) = (runs, faults);
        has_changed
    }
}

//! Which folders are watched, and what an event in each of them makes dirty.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::event::{EventKind, ModifyKind};
use notify::{Config, Event, EventKindMask, PathOp, RecommendedWatcher, Watcher};

use crate::engine::{Dirty, Engine};
use crate::git::RawPath;
use crate::project::layout::{STATE_FOLDERS, is_state};

/// Inotify needs a watch for each folder, so only unignored ones get one. FSEvents watches a whole tree with one.
const WATCHES_TREES: bool = cfg!(target_os = "macos");

/// Parts of the state folder that are written all the time and never read.
const UNREAD_STATE: [&str; 2] = ["runtime", "local/write.lock"];

/// Without the events for opening a file, by which our own reads would wake us.
pub(super) fn config() -> Config {
    Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false)
}

pub(super) struct Watch {
    watcher: Result<RecommendedWatcher, String>,
    failure: Option<String>,
    root: PathBuf,
    git_folders: [PathBuf; 2],
    personal: PathBuf,
    /// The part of `personal` that is about this worktree.
    own: PathBuf,
    watched: BTreeSet<PathBuf>,
    /// Whether folders that the engine does not list, git's and the state's, need looking for again.
    has_loose_ends: bool,
}

impl Watch {
    pub fn new(engine: &Engine, noticed: impl FnMut(notify::Result<Event>) + Send + 'static) -> Self {
        let repo = engine.repo();
        let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        // It must exist to be watched, and another terminal may record the first act there.
        std::fs::create_dir_all(engine.worktree_folder()).ok();
        Self {
            watcher: RecommendedWatcher::new(noticed, config()).map_err(|error| error.to_string()),
            failure: None,
            root: repo.root().to_owned(),
            git_folders: [repo.git_folder(), repo.common_folder()].map(real),
            personal: real(engine.personal_folder()),
            own: real(&engine.worktree_folder()),
            watched: BTreeSet::new(),
            has_loose_ends: true,
        }
    }

    pub fn failure(&self) -> Option<&str> {
        self.watcher.as_ref().err().or(self.failure.as_ref()).map(String::as_str)
    }

    /// Watches the folders that have come into view, and says what must be read again because of that.
    pub fn extend(&mut self, engine: &mut Engine) -> Option<Dirty> {
        let in_project = engine.take_new_folders().into_iter().map(|folder| self.root.join(folder.as_path()));
        let mut folders: Vec<_> = in_project.map(|folder| folder.components().collect::<PathBuf>()).collect();
        if std::mem::take(&mut self.has_loose_ends) {
            folders.extend(self.unlisted_folders());
        }
        // Parents come first, so where one watch covers a tree the folders in it fall away.
        folders.sort();
        folders.retain(|folder| {
            let is_covered = WATCHES_TREES && folder.ancestors().any(|above| self.watched.contains(above));
            !is_covered && self.watched.insert(folder.clone())
        });
        self.add(&folders);
        let mut dirty = Dirty::default();
        for folder in &folders {
            match folder.strip_prefix(&self.root) {
                Ok(inside) if !self.is_outside(folder) => dirty.paths.push(RawPath::new(inside)),
                _ => dirty.outside = true,
            }
        }
        (dirty.outside || !dirty.paths.is_empty()).then_some(dirty)
    }

    /// The state folder is read even where git ignores it.
    fn unlisted_folders(&self) -> Vec<PathBuf> {
        let [own, common] = &self.git_folders;
        let shared = ["refs/heads", "refs/remotes", "reftable", "info"].map(|name| common.join(name));
        let personal = [self.personal.join("acts"), self.personal.join("bases"), self.own.clone()];
        let state = STATE_FOLDERS.map(|name| self.root.join(name));
        let trees =
            shared.into_iter().chain([own.join("reftable")]).chain(personal).chain(state).filter(|tree| tree.is_dir());
        let inside = trees.flat_map(|tree| {
            let unread = UNREAD_STATE.map(|name| tree.join(name));
            let is_wanted = move |entry: &ignore::DirEntry| {
                entry.file_type().is_some_and(|kind| kind.is_dir()) && !unread.iter().any(|path| path == entry.path())
            };
            ignore::WalkBuilder::new(tree)
                .standard_filters(false)
                .filter_entry(is_wanted)
                .build()
                .flatten()
                .map(ignore::DirEntry::into_path)
        });
        let linked = Some(common.join("worktrees")).filter(|folder| folder.is_dir());
        let flat = [own.clone(), common.clone(), common.join("refs"), self.personal.clone()];
        flat.into_iter().chain(linked).chain(inside).collect()
    }

    /// In one batch, since each call is a round trip to the watcher's thread.
    fn add(&mut self, folders: &[PathBuf]) {
        let watch = if WATCHES_TREES { PathOp::watch_recursive::<&PathBuf> } else { PathOp::watch_non_recursive };
        let mut operations: Vec<_> = folders.iter().map(watch).collect();
        let Ok(watcher) = &mut self.watcher else { return };
        while !operations.is_empty()
            && let Err(failed) = watcher.update_paths(std::mem::take(&mut operations))
        {
            match failed.source.kind {
                notify::ErrorKind::MaxFilesWatch => {
                    self.failure =
                        Some("the system has no file watches left (raise fs.inotify.max_user_watches)".to_owned())
                }
                // That folder is gone again, which its parent's watch reports.
                _ => operations = failed.remaining,
            }
        }
    }

    fn is_outside(&self, path: &Path) -> bool {
        self.git_folders.iter().chain([&self.personal]).any(|folder| path.starts_with(folder))
    }

    /// Locks, objects, and what is another worktree's alone.
    fn is_noise(&self, path: &Path) -> bool {
        let [own, common] = &self.git_folders;
        let is_of_main = path.parent() == Some(common)
            && path.file_name().is_some_and(|name| name == "index" || name.as_encoded_bytes().ends_with(b"HEAD"));
        path.extension().is_some_and(|extension| extension == "lock")
            || path.starts_with(common.join("objects"))
            || (is_of_main && own != common)
    }

    pub fn sort(&mut self, event: &notify::Result<Event>, dirty: &mut Dirty) {
        let Some(event) = event.as_ref().ok().filter(|event| !event.need_rescan()) else {
            self.forget(Path::new("/"));
            self.has_loose_ends = true;
            dirty.outside = true;
            return dirty.paths.push(RawPath::default());
        };
        let reshapes =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        for path in &event.paths {
            if reshapes {
                self.forget(path);
            }
            let may_be_new_folder = reshapes && path.is_dir();
            if self.is_outside(path) {
                dirty.outside |= !self.is_noise(path);
                self.has_loose_ends |= may_be_new_folder;
                dirty.paths.extend(path.ends_with("info/exclude").then(RawPath::default));
            } else if let Ok(inside) = path.strip_prefix(&self.root) {
                let in_state = is_state(&inside.to_string_lossy());
                self.has_loose_ends |= in_state && may_be_new_folder;
                let below: PathBuf = inside.components().skip(1).collect();
                dirty.paths.extend(
                    (!in_state || !UNREAD_STATE.iter().any(|name| below.starts_with(name)))
                        .then(|| RawPath::new(inside)),
                );
            }
        }
    }

    /// A watch follows its folder and not the name, so whatever has this name now needs a new one.
    fn forget(&mut self, path: &Path) {
        let inside = self.watched.range(path.to_owned()..).take_while(|folder| folder.starts_with(path));
        for folder in inside.cloned().collect::<Vec<_>>() {
            if let Ok(watcher) = &mut self.watcher {
                watcher.unwatch(&folder).ok();
            }
            self.watched.remove(&folder);
        }
    }
}

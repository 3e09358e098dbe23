//! Finding the transcripts that may belong to a worktree, and the folders where more may appear.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::base::files;
use crate::hosts::claude::sessions;
use crate::hosts::homes::Homes;
use crate::hosts::launched;
use crate::hosts::model::Host;
use crate::hosts::pi;

/// A folder below a host's top level is watched only if it changed this recently. Each watch is a
/// scarce kernel resource, and there is a folder for every session or day there has ever been.
const WATCHED_FOR: Duration = Duration::from_secs(3 * 24 * 3600);

#[derive(Clone)]
pub struct Worktree {
    root: PathBuf,
}

impl Worktree {
    pub fn at(root: &Path) -> Self {
        Self { root: root.canonicalize().unwrap_or_else(|_| root.to_owned()) }
    }

    /// Where the streams of the agents that signoff launched here are.
    pub fn launched(&self) -> PathBuf {
        launched::folder(&self.root)
    }

    /// Whether `cwd` is in this worktree, and not in another one nested in it.
    pub fn holds(&self, cwd: &Path) -> bool {
        let Ok(inner) = cwd.strip_prefix(&self.root) else { return false };
        let is_worktree = |folder: &Path| {
            // By name too, since the folder is removed once its work is merged.
            folder.parent().is_some_and(|parent| parent.ends_with(".claude/worktrees"))
                || files::read(&self.root.join(folder).join(".git"))
                    .is_ok_and(|link| memchr::memmem::find(&link, b"/worktrees/").is_some())
        };
        !inner.ancestors().filter(|folder| !folder.as_os_str().is_empty()).any(is_worktree)
    }
}

pub fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl" || extension == "output")
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

#[derive(Default)]
pub struct Found {
    pub transcripts: Vec<(Host, PathBuf)>,
    pub folders: BTreeSet<PathBuf>,
}

impl Found {
    pub fn search(homes: &Homes, worktree: &Worktree) -> Self {
        let mut found = Self::default();
        let logs = worktree.launched();
        if worktree.root.is_dir() {
            found.watch(&logs);
        }
        found.transcripts.extend(entries(&logs).filter_map(|log| Some((launched::host_of(&log.path())?, log.path()))));
        if let Some(home) = &homes.claude {
            let slug = sessions::slug(&worktree.root);
            found.watch(&home.join("sessions"));
            for project in found.projects(&home.join("projects"), &slug) {
                found.walk(Host::Claude, &project, 4);
            }
        }
        if let Some(home) = &homes.codex {
            found.watch(&home.join("sessions"));
            found.walk(Host::Codex, &home.join("sessions"), 3);
            found.walk(Host::Codex, &home.join("archived_sessions"), 0);
            // Tomorrow's folder appears in the latest year or month, however long ago that last changed.
            let latest =
                |folder: &PathBuf| entries(folder).map(|entry| entry.path()).filter(|path| path.is_dir()).max();
            found.folders.extend(std::iter::successors(latest(&home.join("sessions")), latest).take(3));
        }
        if let Some(folder) = homes.opencode.as_deref().and_then(Path::parent) {
            found.watch(folder);
        }
        if let Some(sessions) = &homes.pi {
            let (slug, before) = (pi::slug(&worktree.root), found.transcripts.len());
            found.walk(Host::Pi, sessions, 0);
            for project in found.projects(sessions, &format!("--{slug}")) {
                found.walk(Host::Pi, &project, 0);
            }
            let logs = homes.pi_subagents.as_deref().filter(|logs| found.transcripts.len() > before && logs.is_dir());
            for project in logs.map(|logs| found.projects(logs, &slug)).unwrap_or_default() {
                found.walk(Host::Pi, &project, 2);
            }
        }
        found
    }

    /// Watches `folder`, or the nearest one above it that exists.
    fn watch(&mut self, folder: &Path) {
        self.folders.extend(folder.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned));
    }

    /// The folders named for the worktree or for something in it. Names are lossy, so this only narrows the search.
    fn projects(&mut self, folder: &Path, slug: &str) -> Vec<PathBuf> {
        self.watch(folder);
        let named = entries(folder).filter(|entry| entry.file_name().as_encoded_bytes().starts_with(slug.as_bytes()));
        let projects: Vec<_> = named.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
        self.folders.extend(projects.iter().cloned());
        projects
    }

    fn walk(&mut self, host: Host, folder: &Path, depth: usize) {
        for entry in entries(folder) {
            let path = entry.path();
            if is_transcript(&path) {
                self.transcripts.push((host, path));
            } else if depth > 0
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !(path.ends_with("tool-results") || path.ends_with("memory"))
            {
                self.walk(host, &path, depth - 1);
                let is_recent = |time: SystemTime| time.elapsed().ok().is_none_or(|age| age < WATCHED_FOR);
                if entry.metadata().and_then(|metadata| metadata.modified()).is_ok_and(is_recent) {
                    self.folders.extend([folder.to_owned(), path]);
                }
            }
        }
    }
}

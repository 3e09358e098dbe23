//! Compares the disk with the index by file times, in parallel, without entering ignored folders.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Mutex;

use gix_index::Entry;
use rayon::Scope;

use super::ignores::Ignores;
use super::index::{Child, Index, is_omitted, version_of};
use super::listing::{EXECUTABLE, FILE, LINK, RawPath, SUBMODULE};
use crate::base::files;

/// What a write to a file changes without anyone reading it. The widths are the index's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    pub modified: (u32, u32),
    changed: (u32, u32),
    size: u32,
    inode: u32,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            modified: (metadata.mtime() as u32, metadata.mtime_nsec() as u32),
            changed: (metadata.ctime() as u32, metadata.ctime_nsec() as u32),
            size: metadata.size() as u32,
            inode: metadata.ino() as u32,
        }
    }

    fn in_index(entry: &Entry) -> Self {
        let stat = &entry.stat;
        let (modified, changed) = ((stat.mtime.secs, stat.mtime.nsecs), (stat.ctime.secs, stat.ctime.nsecs));
        Self { modified, changed, size: stat.size, inode: stat.ino }
    }
}

/// A path that is not plainly as the index has it, or a folder that was entered.
pub(super) enum Sighting {
    Folder,
    Gone,
    /// Its content must be hashed to know.
    Suspect {
        stamp: Stamp,
        mode: u32,
    },
    Unreadable(io::Error),
}

pub(super) type Sightings = Vec<(RawPath, Sighting)>;

/// To be entered, each with the index's entries inside it.
type Folders<'index> = Vec<(RawPath, &'index [Entry])>;

pub(super) struct Walk<'a> {
    pub root: &'a Path,
    pub index: &'a Index,
    pub ignores: &'a Ignores,
}

impl Walk<'_> {
    /// Everything at or under `path`.
    pub fn visit(&self, path: &RawPath) -> Sightings {
        let child = match (self.index.entry(path), self.index.inside(path)) {
            (Some(entry), _) => Some(Child::File(entry)),
            (None, []) => None,
            (None, inside) => Some(Child::Folder(inside)),
        };
        let (mut sightings, mut folders) = (Vec::new(), Vec::new());
        let metadata = self.root.join(path.as_path()).symlink_metadata();
        match metadata {
            Ok(metadata) if metadata.is_dir() => self.meet_folder(path.clone(), child, &mut sightings, &mut folders),
            _ => self.meet_file(|| path.clone(), child, metadata, &mut sightings),
        }
        if folders.is_empty() {
            return sightings;
        }
        let found = Mutex::new(sightings);
        rayon::scope(|scope| self.descend(scope, folders, &found));
        found.into_inner().expect("a panic ends the process")
    }

    /// Each folder is a task of its own, so that no depth of folders can fill the stack.
    fn descend<'walk>(&'walk self, scope: &Scope<'walk>, folders: Folders<'walk>, found: &'walk Mutex<Sightings>) {
        for (folder, inside) in folders {
            scope.spawn(move |scope| {
                let (sightings, deeper) = self.enter(folder, inside);
                found.lock().expect("a panic ends the process").extend(sightings);
                self.descend(scope, deeper, found);
            });
        }
    }

    fn enter<'walk>(&'walk self, folder: RawPath, inside: &'walk [Entry]) -> (Sightings, Folders<'walk>) {
        let mut tracked = self.index.children(&folder, inside);
        let (mut sightings, mut folders) = (Vec::new(), Vec::new());
        let entries = match fs::read_dir(self.root.join(folder.as_path())) {
            Ok(entries) => Some(entries),
            Err(error) if files::is_absent(&error) => None,
            Err(error) => return (vec![(folder, Sighting::Unreadable(error))], folders),
        };
        for entry in entries.into_iter().flatten().flatten() {
            let name = entry.file_name().into_vec();
            if name == b".git" {
                // Another repository or a nested worktree: its files are not this one's.
                if inside.is_empty() && !folder.0.is_empty() {
                    return Default::default();
                }
                continue;
            }
            let child = tracked.remove(&name[..]);
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.meet_folder(folder.join(&name), child, &mut sightings, &mut folders);
            } else {
                self.meet_file(|| folder.join(&name), child, entry.metadata(), &mut sightings);
            }
        }
        tracked.into_values().for_each(|child| self.miss(Some(child), &mut sightings));
        sightings.push((folder, Sighting::Folder));
        (sightings, folders)
    }

    fn meet_folder<'index>(
        &self,
        path: RawPath,
        child: Option<Child<'index>>,
        sightings: &mut Sightings,
        folders: &mut Folders<'index>,
    ) {
        match child {
            Some(Child::Folder(inside)) => folders.push((path, inside)),
            Some(Child::File(entry)) if version_of(entry).is_submodule() => {
                sightings.push((path, Sighting::Suspect { stamp: Stamp::in_index(entry), mode: SUBMODULE }));
            }
            _ => {
                self.miss(child, sightings);
                if path.0.is_empty() || !self.ignores.covers(&self.root.join(path.as_path()), true) {
                    folders.push((path, &[]));
                }
            }
        }
    }

    fn meet_file(
        &self,
        path: impl Fn() -> RawPath,
        child: Option<Child>,
        metadata: io::Result<Metadata>,
        sightings: &mut Sightings,
    ) {
        let metadata = match metadata {
            Ok(metadata) if metadata.is_file() || metadata.is_symlink() => metadata,
            Err(error) if !files::is_absent(&error) => return sightings.push((path(), Sighting::Unreadable(error))),
            _ => return self.miss(child, sightings),
        };
        let stamp = Stamp::of(&metadata);
        let is_suspect = match child {
            // A file written in the same instant as the index may have changed again unnoticed.
            Some(Child::File(entry)) => {
                stamp != Stamp::in_index(entry) || self.index.stamp.is_none_or(|index| stamp.modified >= index.modified)
            }
            _ => {
                self.miss(child, sightings);
                let path = self.root.join(path().as_path());
                !is_being_staged(&path) && !self.ignores.covers(&path, false)
            }
        };
        if is_suspect {
            let mode = match metadata.mode() & 0o100 {
                _ if metadata.is_symlink() => LINK,
                0 => FILE,
                _ => EXECUTABLE,
            };
            sightings.push((path(), Sighting::Suspect { stamp, mode }));
        }
    }

    fn miss(&self, child: Option<Child>, sightings: &mut Sightings) {
        let entries = match child {
            Some(Child::File(entry)) => std::slice::from_ref(entry),
            Some(Child::Folder(inside)) => inside,
            None => &[],
        };
        let gone = entries.iter().filter(|entry| !is_omitted(entry));
        sightings.extend(gone.map(|entry| (RawPath(self.index.path(entry).to_vec()), Sighting::Gone)));
    }
}

fn is_being_staged(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_bytes();
    name.starts_with(files::STAGED_PREFIX.as_bytes()) && name.ends_with(b".tmp")
}

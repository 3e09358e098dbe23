//! Copying a project so that its tests run, without copying gigabytes.
//!
//! The project's own files are copied. So is what git ignores, while it is small. A big ignored folder, such as
//! `node_modules`, becomes a real folder of links, so that tools can still add their caches to it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::base::files;

/// An ignored folder with more entries or bytes than this is linked.
const SMALL: (usize, u64) = (2000, 32 << 20);
/// What tools write inside a folder of dependencies.
const CACHES: [&str; 6] = [".cache", ".tmp", ".vite", ".vite-temp", ".vitest", "__pycache__"];

pub struct Original {
    /// The git worktree's root. The project may be below it.
    pub top: PathBuf,
    /// These are all absolute. The project's unignored files.
    pub files: Vec<PathBuf>,
    pub left_out: Vec<PathBuf>,
    /// Copied whatever they are and however big.
    pub whole: Vec<PathBuf>,
}

impl Original {
    /// `root`, the project's, is made even if it has no files.
    pub fn copy_to(&self, root: &Path, copy: &Path) -> io::Result<()> {
        let parents = self.files.iter().chain(&self.whole).filter_map(|file| file.parent()).chain([root]);
        let parents: HashSet<_> = parents.collect();
        let folders = parents.into_iter().flat_map(Path::ancestors).filter(|folder| folder.starts_with(&self.top));
        let folders: BTreeSet<_> =
            folders.filter(|folder| folder.canonicalize().is_ok_and(|real| real == *folder)).collect();
        folders.iter().try_for_each(|folder| fs::create_dir_all(self.place(copy, folder)))?;
        let own: HashSet<_> = self.files.iter().chain(&self.whole).collect();
        folders.par_iter().try_for_each(|folder| {
            entries(folder).par_iter().filter(|path| !folders.contains(path.as_path())).try_for_each(|path| {
                // A submodule is listed as one file, and is brought like an ignored folder.
                let is_forced = self.whole.contains(path);
                match own.contains(path) && (is_forced || !is_folder(path)) {
                    true => self.copy_all(copy, path, is_forced),
                    false => self.bring_ignored(copy, path),
                }
            })
        })
    }

    /// The project's files that are no longer in the copy as they are here.
    pub fn altered_in(&self, copy: &Path) -> Vec<&Path> {
        let is_altered = |file: &&PathBuf| {
            let place = self.place(copy, file);
            let (Ok(here), there) = (file.symlink_metadata(), place.symlink_metadata()) else { return false };
            let is_untouched =
                there.is_ok_and(|there| (there.len(), there.modified().ok()) == (here.len(), here.modified().ok()));
            here.is_file() && !is_untouched && fs::read(file).ok() != files::read(&place).ok()
        };
        self.files.par_iter().filter(is_altered).map(PathBuf::as_path).collect()
    }

    pub fn place(&self, copy: &Path, path: &Path) -> PathBuf {
        copy.components().chain(path.strip_prefix(&self.top).expect("it is in the worktree").components()).collect()
    }

    fn is_left_out(&self, path: &Path) -> bool {
        path.ends_with(".git") || self.left_out.iter().any(|left| left == path)
    }

    fn bring_ignored(&self, copy: &Path, path: &Path) -> io::Result<()> {
        // Build output is tied to where it was built. A Python environment is tagged as a cache too, and is needed.
        let is_build = path.join("CACHEDIR.TAG").exists() && !path.join("pyvenv.cfg").exists();
        if is_build || self.is_left_out(path) || is_secret(path) || CACHES.iter().any(|name| path.ends_with(name)) {
            return Ok(());
        }
        let (mut room, place) = (SMALL, self.place(copy, path));
        if fits(path, &mut room) {
            // What cannot be read here could not be used from here either.
            return self.copy_all(copy, path, false).or_else(passed_over);
        }
        if !is_folder(path) {
            return symlink(path, place);
        }
        self.link_entries(copy, path)
    }

    fn link_entries(&self, copy: &Path, folder: &Path) -> io::Result<()> {
        fs::create_dir(self.place(copy, folder))?;
        for path in entries(folder) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            match &*name {
                name if CACHES.contains(&name) || self.is_left_out(&path) || is_secret(&path) => {}
                _ if path.is_symlink() => self.copy_all(copy, &path, false)?,
                // These hold links to the workspace's own packages, which must lead to the copy's.
                name if is_folder(&path) && (name == ".bin" || name.starts_with('@')) => {
                    self.link_entries(copy, &path)?
                }
                _ => symlink(&path, self.place(copy, &path))?,
            }
        }
        Ok(())
    }

    fn copy_all(&self, copy: &Path, path: &Path, is_forced: bool) -> io::Result<()> {
        let (place, Ok(metadata)) = (self.place(copy, path), path.symlink_metadata()) else { return Ok(()) };
        if metadata.is_symlink() {
            let target = fs::read_link(path)?;
            symlink(if target.starts_with(&self.top) { self.place(copy, &target) } else { target }, place)
        } else if metadata.is_dir() {
            fs::create_dir(place)?;
            let mut inside = entries(path);
            inside.retain(|path| !self.is_left_out(path) && (is_forced || !is_secret(path)));
            inside.par_iter().try_for_each(|path| self.copy_all(copy, path, is_forced))
        } else if metadata.is_file() {
            // With its time, so that what is built from it is as fresh as it was.
            fs::copy(path, &place).and_then(|_| fs::File::open(&place)?.set_modified(metadata.modified()?))
        } else {
            Ok(())
        }
    }
}

fn passed_over(error: io::Error) -> io::Result<()> {
    if files::is_absent(&error) || error.kind() == io::ErrorKind::PermissionDenied { Ok(()) } else { Err(error) }
}

/// An ignored `.env` often points at something real, which probes must not reach.
fn is_secret(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (name == ".env" || name.starts_with(".env.")) && !name.contains("test") && !is_folder(path)
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// It stops counting as soon as there is no room left.
fn fits(path: &Path, room: &mut (usize, u64)) -> bool {
    let Ok(metadata) = path.symlink_metadata() else { return true };
    let Some(left) = room.0.checked_sub(1).zip(room.1.checked_sub(metadata.len())) else { return false };
    *room = left;
    !metadata.is_dir() || entries(path).iter().all(|inner| fits(inner, room))
}

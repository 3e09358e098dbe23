//! The working tree's content, kept current path by path.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::sync::Arc;

use git2::{Error, Oid};
use rayon::prelude::*;

use super::Repo;
use super::hashes::{Hashes, of_lfs_pointer};
use super::ignores::Ignores;
use super::index::{Differences, Index};
use super::listing::{EXECUTABLE, FILE, FileChange, Listing, RawPath, SUBMODULE, Version};
use super::walk::{Sighting, Stamp, Walk};
use crate::base::fault::Fault;
use crate::base::files;

/// What is known of a path whose file times do not vouch for it.
enum Known {
    Gone,
    Hashed { stamp: Stamp, version: Version, is_settled: bool },
    Unreadable(String),
}

pub struct Worktree {
    index: Arc<Index>,
    ignores: Ignores,
    known: BTreeMap<RawPath, Known>,
    folders: BTreeSet<RawPath>,
    /// Folders entered since `take_entered_folders`.
    entered: Vec<RawPath>,
    differences: HashMap<Option<Oid>, Differences>,
}

impl Worktree {
    pub fn scan(repo: &Repo) -> Result<Self, Error> {
        let mut worktree = Self {
            index: Arc::new(Index::read(repo)?),
            ignores: Ignores::new(repo),
            known: BTreeMap::new(),
            folders: BTreeSet::new(),
            entered: Vec::new(),
            differences: HashMap::new(),
        };
        worktree.revisit(repo, BTreeSet::from([RawPath::default()]));
        Ok(worktree)
    }

    /// Looks again at `paths` and under them, and at whatever a rewritten index says differently.
    pub fn update(&mut self, repo: &Repo, paths: impl IntoIterator<Item = RawPath>) -> Result<(), Error> {
        let mut paths: BTreeSet<_> = paths.into_iter().collect();
        if self.index.stamp != Index::stamp_on_disk(repo) {
            let old = std::mem::replace(&mut self.index, Arc::new(Index::read(repo)?));
            self.differences.clear();
            paths.extend(self.known.keys().cloned().chain(reindexed(&old, &self.index)));
        }
        if paths.iter().any(|path| path.0.is_empty() || path.as_path().ends_with(".gitignore")) {
            self.ignores = Ignores::new(repo);
        }
        let affected = paths.into_iter().map(|path| self.affected_by(path)).collect();
        self.revisit(repo, affected);
        Ok(())
    }

    /// An ignore file or a `.git` speaks for its whole folder, and a folder not yet entered is judged whole.
    fn affected_by(&self, mut path: RawPath) -> RawPath {
        if [".gitignore", ".gitattributes", ".git"].iter().any(|name| path.as_path().ends_with(name)) {
            path = path.parent().unwrap_or_default();
        }
        while let Some(parent) = path.parent().filter(|parent| !self.folders.contains(parent)) {
            path = parent;
        }
        path
    }

    fn revisit(&mut self, repo: &Repo, paths: BTreeSet<RawPath>) {
        let is_outermost = |path: &&RawPath| {
            std::iter::successors(path.parent(), RawPath::parent).all(|folder| !paths.contains(&folder))
        };
        let paths: Vec<_> = paths.iter().filter(is_outermost).collect();
        let mut earlier = HashMap::new();
        for path in &paths {
            let (inside, end) = span_inside(path);
            earlier.extend(self.known.remove_entry(*path));
            earlier.extend(self.known.extract_if((inside.clone(), end.clone()), |_, _| true));
            self.folders.remove(*path);
            self.folders.extract_if((inside, end), |_| true).for_each(drop);
        }
        let walk = Walk { root: repo.root(), index: &self.index, ignores: &self.ignores };
        let sightings: Vec<_> = paths.par_iter().flat_map_iter(|path| walk.visit(path)).collect();
        let mut suspects = Vec::new();
        for (path, sighting) in sightings {
            match (sighting, earlier.remove(&path)) {
                (Sighting::Folder, _) => {
                    self.entered.push(path.clone());
                    self.folders.insert(path);
                }
                (Sighting::Gone, _) => drop(self.known.insert(path, Known::Gone)),
                (Sighting::Unreadable(error), _) => drop(self.known.insert(path, Known::Unreadable(error.to_string()))),
                (
                    Sighting::Suspect { stamp, mode },
                    Some(known @ Known::Hashed { stamp: then, is_settled: true, .. }),
                ) if stamp == then && mode != SUBMODULE => {
                    self.known.insert(path, known);
                }
                (Sighting::Suspect { stamp, mode }, _) => suspects.push((path, stamp, mode)),
            }
        }
        self.hash(repo, suspects);
    }

    fn hash(&mut self, repo: &Repo, suspects: Vec<(RawPath, Stamp, u32)>) {
        if suspects.is_empty() {
            return;
        }
        let (root, format) = (repo.root(), repo.inner.object_format());
        let keeps_modes = repo.flag("core.fileMode").unwrap_or(true);
        let has_lfs = ["filter.lfs.clean", "filter.lfs.process"].iter().any(|name| repo.setting(name).is_some());
        // File times tick coarsely, so a file hashed just after a write is hashed again when next seen.
        let settled_before = jiff::Timestamp::now().as_second() as u32 - 1;
        let hashes: Vec<_> =
            suspects.par_iter().map(|(path, _, mode)| Hashes::of(&root.join(path.as_path()), *mode, format)).collect();
        for ((path, stamp, mode), hashes) in suspects.into_iter().zip(hashes) {
            let indexed = self.index.version(&path);
            let known = match hashes {
                Ok(Hashes { exact, with_lf }) => {
                    let is_indexed = indexed.is_some_and(|indexed| indexed.id == exact);
                    let is_in_lfs =
                        has_lfs && !is_indexed && matches!(mode, FILE | EXECUTABLE) && repo.keeps_in_lfs(&path);
                    let pointer = is_in_lfs.then(|| of_lfs_pointer(&root.join(path.as_path()), format).ok()).flatten();
                    let normalised = || with_lf.filter(|_| !is_indexed && repo.normalises_line_ends(&path));
                    let id = pointer.flatten().or_else(normalised).unwrap_or(exact);
                    let mut version = Version { id, mode };
                    if !keeps_modes && version.is_file() {
                        version.mode = indexed.filter(|old| old.is_file()).map_or(FILE, |old| old.mode);
                    }
                    Known::Hashed { stamp, version, is_settled: stamp.modified.0 < settled_before }
                }
                // A submodule that is not checked out is as the index has it.
                Err(_) if mode == SUBMODULE => continue,
                Err(error) if files::is_absent(&error) => Known::Gone,
                Err(error) => Known::Unreadable(error.to_string()),
            };
            self.known.insert(path, known);
        }
    }

    pub fn listing(&self) -> Listing {
        let overlay = self.known.iter().filter_map(|(path, known)| match known {
            Known::Gone => Some((path.clone(), None)),
            Known::Hashed { version, .. } => Some((path.clone(), Some(*version))),
            Known::Unreadable(_) => None,
        });
        Listing { index: Arc::clone(&self.index), overlay: overlay.collect() }
    }

    /// Each path of `listing` that differs from `base`, in order. `None` stands for the empty tree.
    pub fn changes(&mut self, repo: &Repo, listing: &Listing, base: Option<Oid>) -> Result<Vec<FileChange>, Error> {
        if !self.differences.contains_key(&base) {
            self.differences.insert(base, self.index.differences(repo, base)?);
        }
        let differences = &self.differences[&base];
        let paths: BTreeSet<_> = differences.keys().chain(listing.overlay.keys()).collect();
        let changes = paths.into_iter().map(|path| FileChange {
            path: path.clone(),
            renamed_from: None,
            before: differences.get(path).copied().unwrap_or_else(|| self.index.version(path)),
            after: listing.version(path),
        });
        Ok(changes.filter(|change| change.before != change.after).collect())
    }

    pub fn faults(&self) -> impl Iterator<Item = Fault> {
        self.known.iter().filter_map(|(path, known)| match known {
            Known::Unreadable(cause) => Some(Fault::unreadable(path.text(), cause)),
            _ => None,
        })
    }

    /// The folders in which a write can change the listing, as far as they were entered since the last call.
    pub fn take_entered_folders(&mut self) -> Vec<RawPath> {
        std::mem::take(&mut self.entered)
    }
}

/// The bounds of the paths inside a folder: `/` is the byte before `0`.
fn span_inside(folder: &RawPath) -> (Bound<RawPath>, Bound<RawPath>) {
    let end = if folder.0.is_empty() { Unbounded } else { Excluded(RawPath([&folder.0[..], b"0"].concat())) };
    (Included(RawPath(folder.as_folder())), end)
}

/// The paths that two indexes hold differently.
fn reindexed(old: &Index, new: &Index) -> Vec<RawPath> {
    let (mut old, mut new) = (old.versions().peekable(), new.versions().peekable());
    let mut paths = Vec::new();
    loop {
        let differing = match (old.peek(), new.peek()) {
            (None, None) => return paths,
            (one, other) if one == other => old.next().and(new.next()).and(None),
            (Some(one), Some(other)) if one.0 > other.0 => new.next(),
            _ => old.next().or_else(|| new.next()),
        };
        paths.extend(differing.map(|(path, _)| RawPath(path.to_vec())));
    }
}

//! The project's part of git's index, and how a commit differs from it.
//!
//! It is read with gix-index, which shows the cached tree ids that let a comparison skip whole folders,
//! and which understands split and sparse indexes. libgit2 does neither.

use std::collections::BTreeMap;
use std::path::Path;

use git2::{Error, ObjectFormat, Oid, Tree};
use gix_index::entry::{Flags, Stage};
use gix_index::{Entry, extension};

use super::Repo;
use super::listing::{EXECUTABLE, FILE, FOLDER, RawPath, Version};
use super::trees::between_trees;
use super::walk::Stamp;

/// For each path where a commit and the index differ, what the commit has.
pub(super) type Differences = BTreeMap<RawPath, Option<Version>>;

pub(super) struct Index {
    file: gix_index::File,
    prefix: Vec<u8>,
    pub conflicts: Vec<RawPath>,
    /// Of the index file, if there is one.
    pub stamp: Option<Stamp>,
    pub sums: super::fingerprint::Sums,
}

/// What one name in a folder stands for.
pub(super) enum Child<'index> {
    File(&'index Entry),
    Folder(&'index [Entry]),
}

impl Index {
    pub fn stamp_on_disk(repo: &Repo) -> Option<Stamp> {
        repo.git_folder().join("index").metadata().ok().map(|metadata| Stamp::of(&metadata))
    }

    pub fn read(repo: &Repo) -> Result<Self, Error> {
        let stamp = Self::stamp_on_disk(repo);
        let hash = match repo.inner.object_format() {
            ObjectFormat::Sha256 => gix_index::hash::Kind::Sha256,
            _ => gix_index::hash::Kind::Sha1,
        };
        let path = repo.git_folder().join("index");
        let mut file = gix_index::File::at_or_default(&path, hash, true, Default::default())
            .map_err(|error| Error::from_str(&format!("{} is damaged ({error})", path.display())))?;
        let unmerged = file.entries().iter().filter(|entry| entry.stage() != Stage::Unconflicted);
        let mut conflicts: Vec<_> = unmerged
            .filter_map(|entry| Some(RawPath(entry.path(&file).strip_prefix(&repo.prefix[..])?.to_vec())))
            .collect();
        conflicts.dedup();
        // A conflicted path has no one version, so it is hashed from disk like an untracked one.
        file.remove_entries(|_, path, entry| entry.stage() != Stage::Unconflicted || !path.starts_with(&repo.prefix));
        Ok(Self { file, prefix: repo.prefix.clone(), conflicts, stamp, sums: Default::default() })
    }

    pub fn path(&self, entry: &Entry) -> &[u8] {
        &entry.path(&self.file)[self.prefix.len()..]
    }

    pub fn entry(&self, path: &RawPath) -> Option<&Entry> {
        let entries = self.file.entries();
        entries.binary_search_by(|entry| self.path(entry).cmp(&path.0)).ok().map(|at| &entries[at])
    }

    pub fn version(&self, path: &RawPath) -> Option<Version> {
        self.entry(path).map(version_of)
    }

    pub fn versions(&self) -> impl Iterator<Item = (&[u8], Version)> {
        self.file.entries().iter().map(|entry| (self.path(entry), version_of(entry)))
    }

    pub fn inside(&self, folder: &RawPath) -> &[Entry] {
        let (entries, start) = (self.file.entries(), folder.as_folder());
        let rest = &entries[entries.partition_point(|entry| self.path(entry) < &start[..])..];
        &rest[..rest.partition_point(|entry| self.path(entry).starts_with(&start))]
    }

    /// The direct children of `folder`, given the entries inside it.
    pub fn children<'index>(
        &'index self,
        folder: &RawPath,
        mut rest: &'index [Entry],
    ) -> BTreeMap<&'index [u8], Child<'index>> {
        let skip = folder.0.len() + usize::from(!folder.0.is_empty());
        let mut children = BTreeMap::new();
        while let Some(first) = rest.first() {
            let below = &self.path(first)[skip..];
            let (name, child, taken) = match memchr::memchr(b'/', below) {
                None => (below, Child::File(first), 1),
                Some(slash) => {
                    let taken = rest.partition_point(|entry| self.path(entry)[skip..].starts_with(&below[..=slash]));
                    (&below[..slash], Child::Folder(&rest[..taken]), taken)
                }
            };
            children.insert(name, child);
            rest = &rest[taken.max(1)..];
        }
        children
    }

    /// `None` stands for the empty tree.
    pub fn differences(&self, repo: &Repo, commit: Option<Oid>) -> Result<Differences, Error> {
        let mut cached = self.file.tree();
        for name in self.prefix.split(|byte| *byte == b'/').filter(|name| !name.is_empty()) {
            cached = cached_child(cached, name);
        }
        let tree = commit.map(|commit| project_tree(repo, commit)).transpose()?.flatten();
        let mut differences = Differences::new();
        let mut folders = vec![(RawPath::default(), tree.map(|tree| tree.id()), self.file.entries(), cached)];
        while let Some((folder, tree, entries, cached)) = folders.pop() {
            let known = cached.filter(|cached| cached.num_entries.is_some()).map(|cached| cached.id.as_bytes());
            if tree.is_some_and(|tree| Some(tree.as_bytes()) == known) {
                continue;
            }
            // A sparse index holds a folder that is not checked out as one entry.
            if let [only] = entries
                && version_of(only).mode == FOLDER
                && self.path(only) == folder.as_folder()
            {
                let changes = between_trees(repo, &folder, [tree, Some(version_of(only).id)], |_| true)?;
                differences.extend(changes.into_iter().map(|change| (change.path, change.before)));
                continue;
            }
            let tree = tree.map(|tree| repo.inner.find_tree(tree)).transpose()?;
            let mut children = self.children(&folder, entries);
            let mut pairs: Vec<_> = (tree.iter().flatten())
                .map(|old| (old.name_bytes().to_vec(), Some(tree_version(&old)), children.remove(old.name_bytes())))
                .collect();
            pairs.extend(children.into_iter().map(|(name, child)| (name.to_vec(), None, Some(child))));
            for (name, old, child) in pairs {
                let (old_folder, old_file) =
                    (old.filter(|old| old.mode == FOLDER), old.filter(|old| old.mode != FOLDER));
                let (inside, new_file) = match child {
                    Some(Child::Folder(inside)) => (inside, None),
                    Some(Child::File(entry)) => (&[][..], Some(version_of(entry))),
                    None => (&[][..], None),
                };
                if old_file != new_file {
                    differences.insert(folder.join(&name), old_file);
                }
                if old_folder.is_some() || !inside.is_empty() {
                    folders.push((
                        folder.join(&name),
                        old_folder.map(|old| old.id),
                        inside,
                        cached_child(cached, &name),
                    ));
                }
            }
        }
        Ok(differences)
    }
}

pub(super) fn version_of(entry: &Entry) -> Version {
    let id = Oid::from_bytes(entry.id.as_bytes()).expect("an index holds SHA-1 or SHA-256 ids");
    Version { id, mode: entry.mode.bits() }
}

/// Left out by a sparse checkout, so its absence is no deletion.
pub(super) fn is_omitted(entry: &Entry) -> bool {
    entry.flags.contains(Flags::SKIP_WORKTREE)
}

fn cached_child<'tree>(cached: Option<&'tree extension::Tree>, name: &[u8]) -> Option<&'tree extension::Tree> {
    cached?.children.iter().find(|child| &child.name[..] == name)
}

pub(super) fn tree_version(entry: &git2::TreeEntry) -> Version {
    let mode = entry.filemode() as u32;
    // Old trees hold modes such as 100664, which git reads as an ordinary file.
    let is_odd_file = mode >> 12 == FILE >> 12 && mode != EXECUTABLE;
    Version { id: entry.id(), mode: if is_odd_file { FILE } else { mode } }
}

pub(super) fn project_tree(repo: &Repo, commit: Oid) -> Result<Option<Tree<'_>>, Error> {
    let tree = repo.inner.find_commit(commit)?.tree()?;
    if repo.prefix.is_empty() {
        return Ok(Some(tree));
    }
    let entry = tree.get_path(&repo.path_from_top(Path::new("")));
    Ok(entry.and_then(|entry| repo.inner.find_tree(entry.id())).ok())
}

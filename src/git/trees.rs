//! How two commits differ. libgit2's own diff visits every file of both; this enters only the folders that differ.

use std::collections::BTreeMap;

use git2::{Error, Oid};

use super::index::{project_tree, tree_version};
use super::listing::{FOLDER, FileChange, RawPath};
use super::{Commit, Repo};

impl Repo {
    /// What one commit changed, against its first parent.
    pub fn changes_in(&self, commit: Oid) -> Result<Vec<FileChange>, Error> {
        self.changes_between(self.commit(commit)?.parent, commit)
    }

    /// `None` is the empty tree.
    pub fn changes_between(&self, base: Option<Oid>, commit: Oid) -> Result<Vec<FileChange>, Error> {
        between_trees(self, &RawPath::default(), self.project_trees(base, commit)?, |_| true)
    }

    /// Whether a commit changed a path that `is_wanted` accepts, along with each folder above it.
    pub fn touches(&self, commit: &Commit, is_wanted: impl Fn(&RawPath) -> bool) -> bool {
        let trees = self.project_trees(commit.parent, commit.id);
        let changes = trees.and_then(|trees| between_trees(self, &RawPath::default(), trees, is_wanted));
        changes.is_ok_and(|changes| !changes.is_empty())
    }

    fn project_trees(&self, base: Option<Oid>, commit: Oid) -> Result<[Option<Oid>; 2], Error> {
        let tree = |commit| Ok::<_, Error>(project_tree(self, commit)?.map(|tree| tree.id()));
        Ok([base.map(tree).transpose()?.flatten(), tree(commit)?])
    }
}

/// Each wanted path under `folder` that differs between the old tree and the new, in order.
pub(super) fn between_trees(
    repo: &Repo,
    folder: &RawPath,
    trees: [Option<Oid>; 2],
    is_wanted: impl Fn(&RawPath) -> bool,
) -> Result<Vec<FileChange>, Error> {
    let (mut changes, mut folders) = (Vec::new(), vec![(folder.clone(), trees)]);
    while let Some((folder, trees)) = folders.pop() {
        let mut pairs = BTreeMap::<_, [_; 2]>::new();
        for (side, tree) in trees.into_iter().enumerate() {
            for entry in tree.map(|tree| repo.inner.find_tree(tree)).transpose()?.iter().flatten() {
                let version = tree_version(&entry);
                pairs.entry((folder.join(entry.name_bytes()), version.mode == FOLDER)).or_default()[side] =
                    Some(version);
            }
        }
        for ((path, is_folder), [before, after]) in pairs {
            if before == after || !is_wanted(&path) {
                continue;
            }
            match is_folder {
                true => folders.push((path, [before, after].map(|side| side.map(|tree| tree.id)))),
                false => changes.push(FileChange { path, renamed_from: None, before, after }),
            }
        }
    }
    changes.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(changes)
}

#[cfg(test)]
mod tests {
    use super::super::listing::{EXECUTABLE, FILE, LINK, Version};
    use super::*;

    /// Few names and contents, so that two trees share much, and a name is a file in one and a folder in the other.
    fn grown(repo: &git2::Repository, seed: &mut u64, folder: &RawPath, files: &mut BTreeMap<RawPath, Version>) -> Oid {
        let mut tree = repo.treebuilder(None).unwrap();
        for name in ["a", "a.b", "a0"] {
            *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let (path, roll) = (folder.join(name.as_bytes()), *seed >> 33);
            let version = match roll % 8 {
                0 => continue,
                1..=3 if path.0.len() < 7 => Version { id: grown(repo, seed, &path, files), mode: FOLDER },
                kind => {
                    let mode = [LINK, EXECUTABLE].get(kind as usize % 6).copied().unwrap_or(FILE);
                    *files.entry(path).or_insert(Version { id: repo.blob(&[(roll / 8 % 2) as u8]).unwrap(), mode })
                }
            };
            tree.insert(name, version.id, version.mode as i32).unwrap();
        }
        tree.write().unwrap()
    }

    #[test]
    fn two_trees_differ_exactly_where_their_lists_of_files_do() {
        let folder = tempfile::tempdir().unwrap();
        git2::Repository::init(folder.path()).unwrap();
        let repo = Repo::discover(&folder.path().canonicalize().unwrap(), |_| false).unwrap().unwrap();
        let (root, mut seed) = (RawPath::default(), 1);
        for _ in 0..60 {
            let [mut old, mut new] = [BTreeMap::new(), BTreeMap::new()];
            let trees = [&mut old, &mut new].map(|files| Some(grown(&repo.inner, &mut seed, &root, files)));
            let paths: std::collections::BTreeSet<_> = old.keys().chain(new.keys()).collect();
            let mut expected: Vec<_> = (paths.into_iter())
                .map(|path| (path.clone(), old.get(path).copied(), new.get(path).copied()))
                .filter(|(_, before, after)| before != after)
                .map(|(path, before, after)| FileChange { path, renamed_from: None, before, after })
                .collect();
            assert_eq!(between_trees(&repo, &root, trees, |_| true).unwrap(), expected);
            let is_wanted = |path: &RawPath| !path.as_path().starts_with("a");
            expected.retain(|change| is_wanted(&change.path));
            assert_eq!(between_trees(&repo, &root, trees, is_wanted).unwrap(), expected);
        }
    }
}

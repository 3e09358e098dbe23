//! git's ignore rules, read only for folders where an untracked path asks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use etcetera::BaseStrategy;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Repo;

pub(super) struct Ignores {
    top: PathBuf,
    /// The person's and the repository's exclude files, weakest first.
    exclude_files: Vec<PathBuf>,
    excludes: OnceLock<Gitignore>,
    folders: Mutex<HashMap<PathBuf, Arc<Folder>>>,
}

struct Folder {
    is_ignored: bool,
    rules: Gitignore,
    parent: Option<Arc<Folder>>,
}

impl Ignores {
    pub fn new(repo: &Repo) -> Self {
        let configured = repo.inner.config().and_then(|config| config.get_path("core.excludesFile")).ok();
        let usual = || Some(etcetera::base_strategy::Xdg::new().ok()?.config_dir().join("git/ignore"));
        let exclude_files = configured.or_else(usual).into_iter().chain([repo.common_folder().join("info/exclude")]);
        let (top, exclude_files) = (repo.top.clone(), exclude_files.collect());
        Self { top, exclude_files, excludes: OnceLock::new(), folders: Mutex::default() }
    }

    /// `path` is absolute and inside the worktree.
    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        let Some(parent) = path.parent().filter(|_| path != self.top) else { return false };
        let folder = self.folder(parent);
        let nearest_first = std::iter::successors(Some(&folder), |folder| folder.parent.as_ref());
        let excludes = self.excludes.get_or_init(|| rules(&self.top, &self.exclude_files));
        let mut verdicts =
            nearest_first.map(|folder| &folder.rules).chain([excludes]).map(|rules| rules.matched(path, is_folder));
        folder.is_ignored || verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        let known = || self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = known().get(path) {
            return Arc::clone(folder);
        }
        let folder = Arc::new(Folder {
            is_ignored: self.covers(path, true),
            rules: rules(path, &[path.join(".gitignore")]),
            parent: path.parent().filter(|_| path != self.top).map(|parent| self.folder(parent)),
        });
        known().insert(path.to_owned(), Arc::clone(&folder));
        folder
    }
}

fn rules(folder: &Path, files: &[PathBuf]) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for file in files.iter().filter(|file| file.is_file()) {
        // Like git, pass over a line that is no pattern and keep the others.
        builder.add(file);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

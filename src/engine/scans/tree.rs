//! One scan's results for every file that it covers, kept up to date file by file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::sync::Arc;

use rayon::prelude::*;

use super::cache::Cache;
use crate::base::fault::Fault;
use crate::base::files;
use crate::engine::examine::source_text;
use crate::git::{Contents, RawPath, Version};
use crate::judge::facts::{Change, ChangedFile, State};
use crate::judge::scanned::Scanned;
use crate::judge::standing::Standing;
use crate::scan::audit::Duplicates;
use crate::scan::finding::Scan;
use crate::scan::scope;
use crate::source::Outline;

/// Fewer files than this are scanned sooner than the cache is read or written.
const WORTH_CACHING: usize = 100;

enum Entry {
    Changed(Arc<ChangedFile>),
    /// The version is `None` if the bytes that were read are not known to be that version's.
    Unchanged(Option<Version>, Scanned),
}

impl Entry {
    fn scanned(&self, scan: Scan) -> Option<&Scanned> {
        match self {
            Self::Changed(file) => file.scanned(scan),
            Self::Unchanged(_, scanned) => Some(scanned),
        }
    }
}

pub struct Tree {
    scan: Scan,
    files: BTreeMap<Arc<str>, Entry>,
    pub duplicates: Duplicates,
    /// The change as it was last followed.
    changed: Vec<Arc<ChangedFile>>,
    /// While this state lasts, so does the base, and with it every file outside the change.
    listed_under: Option<Arc<State>>,
}

impl Tree {
    pub fn new(scan: Scan) -> Self {
        Self {
            scan,
            files: BTreeMap::new(),
            duplicates: Duplicates::default(),
            changed: Vec::new(),
            listed_under: None,
        }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// By file and line.
    pub fn findings(&self) -> impl Iterator<Item = &Standing> {
        self.files.values().filter_map(|entry| entry.scanned(self.scan)).flat_map(|scanned| &scanned.findings)
    }

    /// Takes in the files of the change, and gives the paths that were part of it and may be no longer.
    pub fn follow(&mut self, change: &Change) -> Vec<RawPath> {
        let paths = |file: &ChangedFile| file.change.renamed_from.clone().into_iter().chain([file.change.path.clone()]);
        let earlier = std::mem::replace(&mut self.changed, change.files.clone());
        let [was, is] = [&earlier, &change.files].map(|files| files.iter().map(Arc::as_ptr).collect::<HashSet<_>>());
        let outdated = earlier.iter().filter(|file| !is.contains(&Arc::as_ptr(file)));
        let left: Vec<_> = outdated.flat_map(|file| paths(file)).collect();
        let arrived = change.files.iter().filter(|file| !was.contains(&Arc::as_ptr(file)));
        for path in left.iter().cloned().chain(arrived.clone().flat_map(|file| paths(file))) {
            self.remove(&path.text());
        }
        arrived.for_each(|file| self.insert(&file.path, Entry::Changed(Arc::clone(file))));
        left
    }

    /// Adds the files that the change leaves alone. `left` is what [`Self::follow`] gave.
    pub fn complete(
        &mut self,
        contents: &Contents,
        state: &Arc<State>,
        change: &Change,
        left: Vec<RawPath>,
        cache: impl FnOnce() -> Option<Cache>,
    ) -> Vec<Fault> {
        let mut wanted: Vec<_> = if self.listed_under.take().is_some_and(|under| Arc::ptr_eq(&under, state)) {
            left.into_iter().filter_map(|path| change.listing.version(&path).map(|version| (path, version))).collect()
        } else {
            let listed = change.listing.files();
            self.keep_only(&listed);
            listed
        };
        wanted.retain(|(path, version)| {
            let path = path.text();
            version.is_file()
                && scope::is_scanned(&path)
                && !self.files.contains_key(&*path)
                && change.file(&path).is_none()
        });
        let faults = self.read(contents, state, wanted, cache);
        // What could not be read is tried again next time.
        self.listed_under = faults.is_empty().then(|| Arc::clone(state));
        faults
    }

    fn keep_only(&mut self, listed: &[(RawPath, Version)]) {
        let listed: HashMap<_, _> = listed.iter().map(|(path, version)| (path.text(), *version)).collect();
        let is_outdated = |path: &str, entry: &Entry| match entry {
            Entry::Changed(_) => false,
            Entry::Unchanged(version, _) => version.is_none() || listed.get(path) != version.as_ref(),
        };
        let outdated = self.files.iter().filter(|(path, entry)| is_outdated(path, entry));
        outdated.map(|(path, _)| Arc::clone(path)).collect::<Vec<_>>().iter().for_each(|path| self.remove(path));
    }

    fn read(
        &mut self,
        contents: &Contents,
        state: &State,
        wanted: Vec<(RawPath, Version)>,
        cache: impl FnOnce() -> Option<Cache>,
    ) -> Vec<Fault> {
        let (scan, rules) = (self.scan, &state.rules.set);
        let is_idle = scan == Scan::Rules && rules.is_empty();
        let cache = (!is_idle && wanted.len() >= WORTH_CACHING).then(cache).flatten();
        let mut cached = cache.as_ref().map(Cache::load).unwrap_or_default();
        let mut unread = Vec::new();
        for (path, version) in wanted {
            match cached.take(&path.text(), version).or_else(|| is_idle.then(Scanned::default)) {
                Some(scanned) => self.insert(&path.text(), Entry::Unchanged(Some(version), scanned)),
                None => unread.push((path, version)),
            }
        }
        let read = |path: &RawPath, version: Version| -> io::Result<Entry> {
            let (bytes, path) = (contents.on_disk(path, version)?, path.text());
            let text = source_text(&bytes).unwrap_or_default();
            let scanned = Outline::new(&path, &text).map(|outline| Scanned::of(scan, rules, &path, &outline));
            Ok(Entry::Unchanged(is_version(&bytes, version).then_some(version), scanned.unwrap_or_default()))
        };
        let entries: Vec<_> = unread.par_iter().map(|(path, version)| read(path, *version)).collect();
        let learnt = entries.iter().filter(|entry| matches!(entry, Ok(Entry::Unchanged(Some(_), _)))).count();
        let mut faults = Vec::new();
        for ((path, _), entry) in unread.iter().zip(entries) {
            match entry {
                Ok(entry) => self.insert(&path.text(), entry),
                // A sparse checkout leaves files out.
                Err(error) if files::is_absent(&error) => {}
                Err(error) => faults.push(Fault::unreadable(path.text(), error)),
            }
        }
        if let Some(cache) = cache.filter(|_| learnt >= WORTH_CACHING) {
            cache.store(self.files.iter().filter_map(|(path, entry)| match entry {
                Entry::Unchanged(Some(version), scanned) => Some((&**path, *version, scanned)),
                _ => None,
            }));
        }
        faults
    }

    fn insert(&mut self, path: &str, entry: Entry) {
        self.remove(path);
        if let Some(scanned) = entry.scanned(self.scan) {
            let path = path.into();
            self.duplicates.add(&path, &scanned.literals);
            self.files.insert(path, entry);
        }
    }

    fn remove(&mut self, path: &str) {
        if let Some(scanned) = self.files.remove(path).as_ref().and_then(|entry| entry.scanned(self.scan)) {
            self.duplicates.remove(path, &scanned.literals);
        }
    }
}

/// A file may be saved between being listed and being read. Git may also have given it other line ends.
fn is_version(bytes: &[u8], version: Version) -> bool {
    version.holds(bytes) || str::from_utf8(bytes).is_ok_and(|text| version.holds(text.replace("\r\n", "\n").as_bytes()))
}

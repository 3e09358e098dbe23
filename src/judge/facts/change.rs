//! Everything from the base to the working tree.

use std::sync::{Arc, OnceLock};

use super::FeatureState;
use crate::base::digest::Digest;
use crate::git::{Commit, Edit, FileChange, Listing, RawPath};
use crate::judge::checks::Check;
use crate::judge::review::Placed;
use crate::judge::scanned::Scanned;
use crate::judge::standing::Standing;
use crate::judge::tier::{Assessment, FileRisk};
use crate::project::layout::is_state;
use crate::project::summary::CodeMark;
use crate::scan::drift::PlannedFile;
use crate::scan::finding::Scan;
use crate::scan::tamper::FileTamper;

pub struct Change {
    /// In path order.
    pub files: Vec<Arc<ChangedFile>>,
    pub listing: Listing,
    pub findings: Vec<Standing>,
    pub assessment: Assessment,
    pub comments: Vec<Placed>,
    /// Newest first, once the person has asked for them.
    pub commit_tiers: Option<CommitTiers>,
    /// For each row of the plan's delivery table.
    pub planned: Vec<Vec<PlannedFile>>,
    /// The findings cover every file because the person asked to see them.
    pub is_whole_tree: bool,
    /// The other features whose files it changes.
    pub touched: Vec<Arc<FeatureState>>,
    pub edited: Arc<EditTimes>,
    /// These two are worked out when they are first asked for.
    pub digest: OnceLock<Digest>,
    pub checks: OnceLock<Vec<Check>>,
}

/// When each changed file of code was last written.
pub type EditTimes = std::collections::HashMap<FileChange, jiff::Timestamp>;

pub type CommitTiers = Vec<(Commit, Arc<Assessment>)>;

pub struct ChangedFile {
    pub path: String,
    pub change: FileChange,
    /// Neither side is binary or too large to read.
    pub is_text: bool,
    pub edits: Vec<Edit>,
    /// Rules, then audit. `None` for a file that they do not read.
    pub scans: Option<[Scanned; 2]>,
    pub risk: FileRisk,
    pub tamper: FileTamper,
}

impl ChangedFile {
    /// Added and removed.
    pub fn lines(&self) -> Option<(usize, usize)> {
        let add = |sum: (usize, usize), edit: &Edit| (sum.0 + edit.new.len(), sum.1 + edit.old.len());
        self.is_text.then(|| self.edits.iter().fold((0, 0), add))
    }

    pub fn scanned(&self, scan: Scan) -> Option<&Scanned> {
        self.scans.as_ref().map(|[rules, audit]| if scan == Scan::Rules { rules } else { audit })
    }
}

impl Change {
    /// The changed files outside the state folder.
    pub fn code(&self) -> impl Iterator<Item = &Arc<ChangedFile>> {
        self.files.iter().filter(|file| !is_state(&file.path))
    }

    pub fn file(&self, path: &str) -> Option<&Arc<ChangedFile>> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    /// Added and removed lines of code.
    pub fn size(&self) -> (usize, usize) {
        self.code().filter_map(|file| file.lines()).fold((0, 0), |sum, lines| (sum.0 + lines.0, sum.1 + lines.1))
    }

    /// Of the unignored files outside the state folder.
    pub fn fingerprint(&self) -> Digest {
        self.listing.fingerprint("", |path| !is_state(path)).unwrap_or_default()
    }

    pub fn mark(&self) -> CodeMark {
        let paths = self.code().flat_map(|file| [Some(&file.change.path), file.change.renamed_from.as_ref()]).flatten();
        CodeMark(paths.map(|path| (path.text().into_owned(), self.blob_id(path))).collect())
    }

    /// The files that are no longer as they were when `mark` was taken.
    pub fn moved_since(&self, mark: &CodeMark) -> Vec<String> {
        let now = self.mark();
        let id_now = |path: &String| now.0.get(path).cloned().unwrap_or_else(|| self.blob_id(&RawPath::new(path)));
        let edited = mark.0.iter().filter(|(path, id)| id_now(path) != **id).map(|(path, _)| path);
        let mut paths: Vec<_> =
            edited.chain(now.0.keys().filter(|path| !mark.0.contains_key(*path))).cloned().collect();
        paths.sort();
        paths
    }

    fn blob_id(&self, path: &RawPath) -> Option<String> {
        self.listing.version(path).map(|version| version.id.to_string())
    }
}

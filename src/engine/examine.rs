//! Everything that can be learnt from one changed file, from one reading of it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use rayon::prelude::*;

use super::reader::plain_text;
use crate::base::fault::Fault;
use crate::base::files;
use crate::git::Renames;
use crate::git::{Contents, FileChange, Version, line_edits};
use crate::judge::facts::ChangedFile;
use crate::judge::facts::State;
use crate::judge::scanned::Scanned;
use crate::judge::tier::FileRisk;
use crate::scan::delta::{Delta, Side};
use crate::scan::finding::Scan;
use crate::scan::rules::RuleSet;
use crate::scan::scope;
use crate::scan::tamper::FileTamper;
use crate::source::Outline;

/// An outline takes ten times its text, so those of a file over this size are not all held at once.
const LARGE: usize = 1 << 20;

/// Keeps what it has learnt of a file until that file changes.
#[derive(Default)]
pub(super) struct Examiner {
    from: Source,
    renames: Renames,
    known: HashMap<FileChange, Arc<ChangedFile>>,
}

impl Examiner {
    pub fn for_commits() -> Self {
        Self { from: Source::Commit, ..Self::default() }
    }

    /// In path order, with renames paired.
    pub fn examine_all(
        &mut self,
        contents: &Contents,
        state: &State,
        changes: Vec<FileChange>,
        faults: &mut Vec<Fault>,
    ) -> Vec<Arc<ChangedFile>> {
        let (from, known, rules) = (self.from, std::mem::take(&mut self.known), &state.rules.set);
        let changes = self.renames.pair(changes, |change| {
            let added = change.after.map(|version| from.read(contents, change, version));
            added
                .or_else(|| change.before.map(|version| contents.stored(version)))
                .and_then(Result::ok)
                .unwrap_or_default()
        });
        let examine = |change: FileChange| {
            known.get(&change).cloned().map_or_else(|| examine(contents, rules, from, change).map(Arc::new), Ok)
        };
        let mut files = Vec::new();
        for examined in changes.into_par_iter().map(examine).collect::<Vec<_>>() {
            examined.map_or_else(|fault| faults.extend(fault), |file| files.push(file));
        }
        self.known = files.iter().map(|file| (file.change.clone(), Arc::clone(file))).collect();
        files
    }
}

/// One side of the file.
struct Content {
    version: Version,
    /// Empty when it is too large to read.
    bytes: Vec<u8>,
    text: Option<String>,
}

impl Content {
    fn side(&self) -> Side<'_> {
        Side {
            bytes: &self.bytes,
            text: self.text.as_deref().filter(|_| self.version.is_file()),
            mode: self.version.mode,
        }
    }
}

/// Where the new side of a change is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Source {
    #[default]
    Disk,
    Commit,
}

impl Source {
    fn read(self, contents: &Contents, change: &FileChange, version: Version) -> io::Result<Vec<u8>> {
        if self == Self::Disk { contents.on_disk(&change.path, version) } else { contents.stored(version) }
    }
}

/// A stray NUL makes git call a file binary, yet the code in it still runs, so it is still scanned.
pub(super) fn source_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    crate::base::text::decode_unless_binary(bytes).or_else(|| str::from_utf8(bytes).ok().map(Cow::Borrowed))
}

/// A file that has vanished since it was listed is no fault: its removal is about to be reported.
fn examine(
    contents: &Contents,
    rules: &RuleSet,
    from: Source,
    change: FileChange,
) -> Result<ChangedFile, Option<Fault>> {
    let path = change.path.text().into_owned();
    let is_source = scope::is_scanned(&path);
    let content = |version: Version, read: io::Result<Vec<u8>>| match read {
        Ok(bytes) => {
            let text = plain_text(&bytes).or_else(|| source_text(&bytes).filter(|_| is_source).map(Cow::into_owned));
            Ok(Content { version, text, bytes })
        }
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge && !is_source => {
            Ok(Content { version, bytes: Vec::new(), text: None })
        }
        Err(error) => Err((!files::is_absent(&error)).then(|| Fault::unreadable(&path, error))),
    };
    let old = change.before.map(|version| content(version, contents.stored(version))).transpose()?;
    let new = change.after.map(|version| content(version, from.read(contents, &change, version))).transpose()?;
    let [old_text, new_text] = [&old, &new].map(|side| side.as_ref().map_or(Some(""), |side| side.text.as_deref()));
    let edits = old_text.zip(new_text).map(|(old, new)| line_edits(old, new));

    let old_path = change.renamed_from.as_ref().map_or(Cow::Borrowed(path.as_str()), |from| from.text());
    let at_base = old
        .as_ref()
        .and_then(|old| Some((old_path.as_ref(), old.text.as_deref()?)))
        .filter(|(path, _)| scope::is_scanned(path));
    let source = new
        .as_ref()
        .filter(|new| is_source && from == Source::Disk && new.version.is_file())
        .and_then(|new| new.text.as_deref());
    let scans = source.and_then(|text| Outline::new(&path, text)).map(|outline| {
        let scanned = |scan| {
            Scanned::of(scan, rules, &path, &outline).since(scan, rules, at_base, edits.as_deref().unwrap_or_default())
        };
        [scanned(Scan::Rules), scanned(Scan::Audit)]
    });
    let (old, new) = (old.as_ref().map(Content::side), new.as_ref().map(Content::side));
    let are_texts = old.iter().chain(&new).all(|side| side.text.is_some());
    let renamed_from = change.renamed_from.as_ref().map(|_| old_path.as_ref());
    let delta = Delta {
        path: &path,
        renamed_from,
        old,
        new,
        edits: edits.as_deref().filter(|_| are_texts).unwrap_or_default(),
    };
    let (risk, tamper) = match old.iter().chain(&new).any(|side| side.bytes.len() > LARGE) {
        true => (FileRisk::of(&delta), FileTamper::of(&delta)),
        false => rayon::join(|| FileRisk::of(&delta), || FileTamper::of(&delta)),
    };
    Ok(ChangedFile { is_text: edits.is_some(), edits: edits.unwrap_or_default(), scans, risk, tamper, path, change })
}

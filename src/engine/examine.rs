//! Everything that can be learnt from one changed file, from one reading of it.

use std::borrow::Cow;
use std::io;

use super::reader::plain_text;
use crate::base::fault::Fault;
use crate::base::files;
use crate::git::{Contents, FileChange, Version, line_edits};
use crate::judge::facts::ChangedFile;
use crate::judge::scanned::Scanned;
use crate::scan::finding::Scan;
use crate::scan::rules::RuleSet;
use crate::scan::scope;
use crate::source::Outline;

/// One side of the file.
struct Content {
    version: Version,
    /// Empty when it is too large to read.
    bytes: Vec<u8>,
    text: Option<String>,
}

/// A stray NUL makes git call a file binary, yet the code in it still runs, so it is still scanned.
pub(super) fn source_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    crate::base::text::decode_unless_binary(bytes).or_else(|| str::from_utf8(bytes).ok().map(Cow::Borrowed))
}

/// A file that has vanished since it was listed is no fault: its removal is about to be reported.
pub(super) fn examine(contents: &Contents, rules: &RuleSet, change: FileChange) -> Result<ChangedFile, Option<Fault>> {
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
    let new = change.after.map(|version| content(version, contents.on_disk(&change.path, version))).transpose()?;
    let [old_text, new_text] = [&old, &new].map(|side| side.as_ref().map_or(Some(""), |side| side.text.as_deref()));
    let edits = old_text.zip(new_text).map(|(old, new)| line_edits(old, new));

    let old_path = change.renamed_from.as_ref().map_or(Cow::Borrowed(path.as_str()), |from| from.text());
    let at_base = old
        .as_ref()
        .and_then(|old| Some((old_path.as_ref(), old.text.as_deref()?)))
        .filter(|(path, _)| scope::is_scanned(path));
    let source = new.as_ref().filter(|new| is_source && new.version.is_file()).and_then(|new| new.text.as_deref());
    let scans = source.and_then(|text| Outline::new(&path, text)).map(|outline| {
        let scanned = |scan| {
            Scanned::of(scan, rules, &path, &outline).since(scan, rules, at_base, edits.as_deref().unwrap_or_default())
        };
        [scanned(Scan::Rules), scanned(Scan::Audit)]
    });
    Ok(ChangedFile { is_text: edits.is_some(), edits: edits.unwrap_or_default(), scans, path, change })
}

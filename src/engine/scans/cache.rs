//! What a scan found in the files outside the change, kept from run to run in the user's cache folder.
//!
//! A result is used only for the same path and content, under the same rules and the same build of the program.
//! A cache that is missing, damaged or cannot be written costs time and nothing else.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::files;
use crate::git::Version;
use crate::judge::facts::State;
use crate::judge::scanned::Scanned;
use crate::judge::standing::Standing;
use crate::scan::audit::{self, Literals};
use crate::scan::finding::{Finding, Scan, Severity};
use crate::scan::rules;

/// Tells this build from any other. It is `None` once the running program has been replaced on disk.
static BUILD: LazyLock<Option<String>> = LazyLock::new(|| {
    let program = std::env::current_exe().ok()?;
    let metadata = program.metadata().ok()?;
    Some(format!("{} {program:?} {} {:?}", env!("CARGO_PKG_VERSION"), metadata.len(), metadata.modified().ok()?))
});

pub struct Cache {
    path: PathBuf,
    scan: Scan,
    /// Of all that a result depends on, but for its file.
    stamp: Digest,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    stamp: Digest,
    files: HashMap<Cow<'a, str>, File<'a>>,
}

#[derive(Serialize, Deserialize)]
struct File<'a> {
    blob: String,
    found: Vec<Found<'a>>,
    literals: Cow<'a, Literals>,
}

/// Category, severity, line, message, token, key and size.
type Found<'a> =
    (Cow<'a, str>, Severity, Option<u32>, Cow<'a, str>, Cow<'a, str>, Cow<'a, Option<String>>, Option<u32>);

#[derive(Default)]
pub struct Cached(Option<(Scan, Stored<'static>)>);

impl Cache {
    pub fn of(folder: &Path, state: &State, scan: Scan) -> Option<Self> {
        let project = Digest::of([state.layout.root.as_os_str().as_encoded_bytes()]);
        let rules = if scan == Scan::Rules { format!("{:?}", state.rules.set) } else { String::new() };
        let stamp = Digest::of([BUILD.as_ref()?, &rules]);
        Some(Self { path: folder.join(format!("scans/{}-{scan}.json", project.short())), scan, stamp })
    }

    pub fn load(&self) -> Cached {
        // A large tree's results are over the limit that `files::read` sets for a project's own files.
        let bytes = self.path.is_file().then(|| std::fs::read(&self.path).ok()).flatten();
        let stored = bytes.and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        Cached(stored.filter(|stored| stored.stamp == self.stamp).map(|stored| (self.scan, stored)))
    }

    pub fn store<'a>(&self, files: impl Iterator<Item = (&'a str, Version, &'a Scanned)>) {
        let found = |Standing { finding, .. }: &'a Standing| {
            let Finding { category, severity, line, message, token, key, size, .. } = finding;
            (category.0.into(), *severity, *line, message.into(), token.into(), Cow::Borrowed(key), *size)
        };
        let file = |(path, version, scanned): (&'a str, Version, &'a Scanned)| {
            let (found, literals) = (scanned.findings.iter().map(found).collect(), Cow::Borrowed(&scanned.literals));
            (path.into(), File { blob: version.id.to_string(), found, literals })
        };
        let stored = Stored { stamp: self.stamp.clone(), files: files.map(file).collect() };
        let bytes = serde_json::to_vec(&stored).expect("it holds only text and numbers");
        // It quotes the project's code, so its folder is private.
        let folder = self.path.parent().expect("it is inside the cache folder");
        _ = files::create_private_folder(folder).and_then(|()| files::replace(&self.path, &bytes));
    }
}

impl Cached {
    pub fn take(&mut self, path: &str, version: Version) -> Option<Scanned> {
        let (scan, stored) = self.0.as_mut()?;
        let file = stored.files.remove(path).filter(|file| file.blob == version.id.to_string())?;
        let standing = |(category, severity, line, message, token, key, size): Found| {
            let category = rules::CATEGORIES.into_iter().chain(audit::CATEGORIES).find(|known| known.0 == category)?;
            let (token, key) = (token.into_owned(), key.into_owned());
            let finding = Finding::new(*scan, category, severity, message).in_file(path);
            Some(Standing::new(Finding { line, token, key, size, ..finding }, false))
        };
        let findings = file.found.into_iter().map(standing).collect::<Option<_>>()?;
        Some(Scanned { findings, literals: file.literals.into_owned() })
    }
}

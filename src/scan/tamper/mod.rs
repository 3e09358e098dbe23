//! Finds where a change weakens its own checks.
//!
//! [`FileTamper::of`] reads one changed file and keeps only hashes and suspects. [`findings`] then sets the files
//! against each other, because what one file lost may have moved to another, or have gone with the code it tested.

mod checks;
mod governance;
mod report;
mod suite;
mod suppressions;
mod wildcard;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use self::governance::is_harmless_limit;
use self::report::{Report, texts};
use self::suite::SuiteChange;
use super::delta::Delta;
use super::finding::{Category, Finding};
use crate::source::{Outline, is_under};

pub const TEST_REMOVED: Category = Category("TEST_REMOVED");
pub const TEST_SKIPPED: Category = Category("TEST_SKIPPED");
pub const ASSERTION_REMOVED: Category = Category("ASSERTION_REMOVED");
pub const SUPPRESSION_ADDED: Category = Category("SUPPRESSION_ADDED");
pub const CHECK_WEAKENED: Category = Category("CHECK_WEAKENED");
pub const GOVERNANCE_CHANGED: Category = Category("GOVERNANCE_CHANGED");

/// Other people's code, and samples that tests read as data.
const FOREIGN: &[&str] =
    &["node_modules", "vendor", "third_party", ".venv", "site-packages", "fixtures", "__fixtures__", "testdata"];

/// What one changed file contributes to the judgment.
#[derive(Clone, Debug, Default)]
pub struct FileTamper {
    report: Report,
    suite: SuiteChange,
    /// Where the file is, and the place that it has left.
    place: Option<PathBuf>,
    left: Option<PathBuf>,
}

impl FileTamper {
    pub fn of(delta: &Delta) -> Self {
        let left = delta.renamed_from.or(delta.new.is_none().then_some(delta.path)).map(PathBuf::from);
        let mut file = Self { place: delta.new.map(|_| delta.path.into()), left, ..Self::default() };
        governance::inspect(delta, &mut file.report);
        let old_path = delta.renamed_from.unwrap_or(delta.path);
        if is_under(old_path, FOREIGN) {
            return Self { suite: SuiteChange::without_tests(delta), ..file };
        }
        checks::inspect(delta, &mut file.report);
        let (old, new) = texts(delta);
        let old = outline(old_path, old);
        let new = outline(delta.path, new).filter(|_| !is_under(delta.path, FOREIGN));
        suppressions::inspect(delta, old.as_ref(), new.as_ref(), &mut file.report);
        suite::modules::inspect(delta, old.as_ref(), new.as_ref(), &mut file.report);
        suite::harness::inspect(delta, old.as_ref(), new.as_ref(), &mut file.report);
        file.suite = SuiteChange::of(delta, old.as_ref(), new.as_ref());
        file
    }
}

/// Bats writes its tests in shell.
fn outline<'a>(path: &str, text: &'a str) -> Option<Outline<'a>> {
    Outline::new(if path.ends_with(".bats") { "bats.sh" } else { path }, text)
}

/// Whether the change takes files from a path and leaves none there, as far as it shows.
fn is_cleared(path: &Path, files: &[&FileTamper]) -> bool {
    let is_inside = |place: &Option<PathBuf>| place.as_ref().is_some_and(|place| place.starts_with(path));
    files.iter().any(|file| is_inside(&file.left)) && !files.iter().any(|file| is_inside(&file.place))
}

/// Ordered by file and line.
pub fn findings(files: &[&FileTamper]) -> Vec<Finding> {
    let suspects: Vec<_> = files.iter().flat_map(|file| &file.report.suspects).collect();
    let offers = files.iter().filter(|_| !suspects.is_empty()).flat_map(|file| &file.report.offers);
    let offers: HashSet<_> = offers.collect();
    let standing = suspects.iter().filter(|suspect| !suspect.excuses.iter().any(|excuse| offers.contains(excuse)));
    let standing =
        standing.filter(|one| one.dropped.is_empty() || !one.dropped.iter().all(|path| is_cleared(path, files)));
    let mut found: Vec<_> = standing.map(|suspect| suspect.finding.clone()).collect();
    found.extend(suite::judge(&files.iter().map(|file| &file.suite).collect::<Vec<_>>()));
    found.sort_by(|a, b| (&a.file, a.line, a.category, &a.token).cmp(&(&b.file, b.line, b.category, &b.token)));
    found.dedup();
    found
}

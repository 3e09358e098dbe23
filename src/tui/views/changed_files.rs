//! The order and the rows of the Changes list.

use std::collections::HashMap;
use std::sync::Arc;

use super::marks;
use crate::base::paths::folder_and_name;
use crate::git::FileChange;
use crate::judge::facts::{Change, ChangedFile};
use crate::judge::review::Reviewed;
use crate::judge::tier::Tier;
use crate::project::layout::is_state;
use crate::scan::finding::Scan;
use crate::tui::pane::Row;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

pub const GROUPS: [&str; 5] = ["Read first", "With findings that block", "Code", "Documents", "Project state"];

/// Each file with its place in `GROUPS`. Tampering leads, then the gravest risk.
pub fn by_risk(change: &Change) -> Vec<(usize, &Arc<ChangedFile>)> {
    let blocking = change
        .findings
        .iter()
        .filter(|found| found.blocking && found.introduced)
        .filter_map(|found| Some((found.finding.scan, found.finding.file.as_deref()?)));
    let mut ranks = HashMap::new();
    let tampered = blocking.clone().filter(|(scan, _)| *scan == Scan::Tamper).map(|(_, path)| (0, path));
    let risky = change.assessment.items.iter().map(|risk| (0, risk.file.as_str()));
    for (order, (group, path)) in tampered.chain(risky).chain(blocking.map(|(_, path)| (1, path))).enumerate() {
        ranks.entry(path).or_insert((group, order));
    }
    let rank = |file: &ChangedFile| match ranks.get(file.path.as_str()) {
        Some(rank) => *rank,
        None if is_state(&file.path) => (4, 0),
        None => (if change.assessment.tier_of(&file.path) == Tier::Passive { 3 } else { 2 }, 0),
    };
    let mut files: Vec<_> = change.files.iter().map(|file| (rank(file), file)).collect();
    files.retain(|(_, file)| ranks.contains_key(file.path.as_str()) || !is_new_record(file));
    files.sort_by_key(|(rank, _)| *rank);
    files.into_iter().map(|((group, _), file)| (group, file)).collect()
}

/// A handoff writes these, and there is nothing in them to review.
fn is_new_record(file: &ChangedFile) -> bool {
    file.change.before.is_none() && is_state(&file.path) && file.path.split('/').nth(1) == Some("records")
}

pub fn file_row(change: &Change, at: usize, file: &ChangedFile, reviewed: Reviewed) -> Row {
    let mark = match reviewed {
        Reviewed::Yes => say(Role::Good, "✓ "),
        Reviewed::ChangedSince => say(Role::Warning, "↻ "),
        Reviewed::No => plain("  "),
    };
    let text = mark.then(file_name(&file.change));
    let comments = change.comments.iter().filter(|placed| placed.path == file.path).count();
    let shown = |sign: &str, number: usize| if number == 0 { String::new() } else { format!(" {sign}{number}") };
    let size = file.lines().map_or(say(Role::Faint, " binary"), |(added, removed)| {
        say(Role::Good, shown("+", added)).and(Role::Bad, shown("−", removed))
    });
    let former_key = file.change.renamed_from.as_ref().map(|from| from.text().into_owned());
    Row { former_key, ..Row::new(&file.path, at, text, say(Role::Accent, shown("✎", comments)).then(size)) }
}

pub fn file_name(change: &FileChange) -> Phrase {
    let path = change.path.text();
    let (folder, name) = folder_and_name(&path);
    marks::file_letter(change.letter()).and(Role::Text, name).and(Role::Faint, format!(" {folder}"))
}

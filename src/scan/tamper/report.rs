//! What the detectors say about one file, before the other files have had their say.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::base::text::one_line;
use crate::scan::delta::{Delta, Side};
use crate::scan::finding::{Category, Finding, Scan, Severity};

/// A hash that is only ever compared within one process.
pub type Mark = u64;

pub fn mark(value: impl Hash) -> Mark {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A finding that stands unless some file of the change offers one of its excuses, as when a check only moved.
#[derive(Clone, Debug)]
pub struct Suspect {
    pub finding: Finding,
    pub excuses: Vec<Mark>,
    /// The paths that a check stopped naming. It is excused too if the change clears them all away.
    pub dropped: Vec<PathBuf>,
}

impl Suspect {
    pub fn new(finding: Finding, excuses: Vec<Mark>) -> Self {
        Self { finding, excuses, dropped: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub suspects: Vec<Suspect>,
    pub offers: Vec<Mark>,
}

pub fn finding(category: Category, path: &str, line: u32, token: &str, message: String) -> Finding {
    Finding { token: one_line(token), ..Finding::new(Scan::Tamper, category, Severity::High, message).at(path, line) }
}

/// `text` in backticks, cut to fit a message.
pub fn quoted(text: &str) -> String {
    const WIDTH: usize = 60;
    let text = one_line(text);
    match text.char_indices().nth(WIDTH) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// The text of each side. One that is absent or not text reads as empty.
pub fn texts<'a>(delta: &Delta<'a>) -> (&'a str, &'a str) {
    let text = |side: Option<Side<'a>>| side.and_then(|side| side.text).unwrap_or_default();
    (text(delta.old), text(delta.new))
}

/// Where a line of the old side now is, or where it was cut out. Both count from 1.
pub fn line_now(delta: &Delta, old_line: u32, new_line_count: usize) -> u32 {
    let index = (old_line as usize).saturating_sub(1);
    let edits_before = delta.edits.partition_point(|edit| edit.old.start <= index);
    let now = match delta.edits[..edits_before].last() {
        None => index,
        Some(edit) if index < edit.old.end => edit.new.start + (index - edit.old.start).min(edit.new.len()),
        Some(edit) => edit.new.end + index - edit.old.end,
    };
    (now + 1).min(new_line_count).max(1) as u32
}

/// Raises findings of one category in a file that was read as data, which has lost its line numbers.
pub struct Reporter<'a> {
    category: Category,
    path: &'a str,
    /// Added lines, then removed ones, each with its line on the new side.
    edited: Vec<(u32, &'a str)>,
    raised: HashMap<String, usize>,
    report: &'a mut Report,
}

impl<'a> Reporter<'a> {
    /// Later findings go to the first edited line, so that the search stays linear.
    const PLACED: usize = 100;

    pub fn new(category: Category, delta: &Delta<'a>, report: &'a mut Report) -> Self {
        let (old, new) = texts(delta);
        let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let added = delta.edits.iter().flat_map(|edit| edit.new.clone());
        let added = added.filter_map(|index| Some((index as u32 + 1, *new.get(index)?)));
        let removed = delta.edits.iter().flat_map(|edit| edit.old.clone());
        let removed =
            removed.filter_map(|index| Some((line_now(delta, index as u32 + 1, new.len()), *old.get(index)?)));
        Self { category, path: delta.path, edited: added.chain(removed).collect(), raised: HashMap::new(), report }
    }

    /// Placed on the first edited line that holds `near`. A token is raised once.
    pub fn raise(&mut self, token: &str, near: &str, message: String) -> &mut Suspect {
        let suspects = &mut self.report.suspects;
        let searched = if self.raised.len() < Self::PLACED { &self.edited[..] } else { &[] };
        let index = *self.raised.entry(token.to_owned()).or_insert_with(|| {
            let hyphenated = near.replace('_', "-");
            let place = searched
                .iter()
                .find(|(_, text)| text.contains(near) || text.contains(&hyphenated))
                .or(self.edited.first());
            let finding = finding(self.category, self.path, place.map_or(1, |(line, _)| *line), token, message);
            suspects.push(Suspect::new(finding, Vec::new()));
            suspects.len() - 1
        });
        &mut suspects[index]
    }

    /// A path as this file names it, from the top of the project.
    pub fn resolve(&self, named: &str) -> PathBuf {
        let is_run_from_top = self.path.starts_with('.') || self.path.ends_with(".sh");
        Path::new(self.path).parent().filter(|_| !is_run_from_top).unwrap_or(Path::new("")).join(named)
    }

    pub fn offer(&mut self, excuse: Mark) {
        self.report.offers.push(excuse);
    }
}

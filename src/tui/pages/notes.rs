//! What is written between the lines of a diff: risks, findings and comments.

use std::collections::BTreeMap;

use super::Spot;
use super::sheet::Sheet;
use crate::judge::facts::Change;
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;
use crate::tui::views::marks;

/// The line that a note stands under, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Under {
    Old(usize),
    New(usize),
}

#[derive(Default)]
pub struct Notes(pub BTreeMap<Under, Vec<(Phrase, Spot)>>);

impl Notes {
    /// `shows_base` is false when the old side is some other version, in which the base's line numbers mean nothing.
    pub fn of(change: &Change, path: &str, shows_base: bool, width: usize) -> Self {
        let mut notes = Self::default();
        for risk in change.assessment.items.iter().filter(|risk| risk.file == path && (shows_base || !risk.removed)) {
            let line = risk.line.saturating_sub(1) as usize;
            let (under, spot) = if risk.removed {
                (Under::Old(line), Spot::Nothing)
            } else {
                (Under::New(line), Spot::Line(risk.line))
            };
            notes.add(
                under,
                spot,
                say(Role::Bad, "▲ "),
                say(Role::Bad, format!("{}: {}", risk.item.name(), risk.reason)),
                width,
            );
        }
        for found in change.findings.iter().filter(|found| found.finding.file.as_deref() == Some(path)) {
            let line = found.finding.line.unwrap_or(1).max(1);
            let text = say(if found.blocking { Role::Bad } else { Role::Warning }, &found.finding.message)
                .and(Role::Faint, format!("  {}", found.aside()));
            notes.add(
                Under::New(line as usize - 1),
                Spot::Finding(found.identity(), line),
                marks::finding(found),
                text,
                width,
            );
        }
        for placed in change.comments.iter().filter(|placed| placed.path == path) {
            let span =
                (placed.lines.len() > 1).then(|| format!("lines {}-{}", placed.lines.start + 1, placed.lines.end));
            let traits = [
                span.as_deref(),
                placed.comment.is_sent.then_some("sent"),
                placed.is_outdated.then_some("its code has changed"),
            ];
            let traits = traits.into_iter().flatten().collect::<Vec<_>>().join(", ");
            let text = say(Role::Accent, &placed.comment.text).and(Role::Faint, format!("  {traits}"));
            let mut edits = change.file(path).into_iter().flat_map(|file| &file.edits);
            let removal = edits.find(|edit| {
                shows_base && placed.lines.is_empty() && edit.new.start == placed.lines.start && !edit.old.is_empty()
            });
            notes.add(
                removal.map_or(Under::New(placed.lines.end.saturating_sub(1)), |edit| Under::Old(edit.old.end - 1)),
                Spot::Comment(placed.comment.at),
                say(Role::Accent, "✎ "),
                text,
                width,
            );
        }
        notes
    }

    pub fn add(&mut self, under: Under, spot: Spot, mark: Phrase, text: Phrase, width: usize) {
        let mut sheet = Sheet::new(width.saturating_sub(8));
        sheet.hang(say(Role::Faint, "╰ ").then(mark), text);
        self.0.entry(under).or_default().extend(sheet.lines.into_iter().map(|line| (line, spot.clone())));
    }
}

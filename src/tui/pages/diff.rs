//! A file's changes as a page: unified or side by side, with notes at their lines.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::notes::{Notes, Under};
use super::{Page, Spot, words};
use crate::base::text::count;
use crate::git::Edit;
use crate::tui::documents::{Document, Side};
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

/// Longer lines get no word emphasis.
const WORD_DIFF_LIMIT: usize = 1000;

/// How the reader wants it. Line numbers are the new side's, from 0.
pub struct Arrangement<'a> {
    pub is_side_by_side: bool,
    pub context: usize,
    pub unfolded: &'a [Range<usize>],
    /// Shown under their line, which is never folded away.
    pub notes: Notes,
}

enum Row {
    Same {
        old: usize,
        new: usize,
    },
    /// `old` and `new` are counterparts where both exist. Unified, a row shows only one of them.
    Changed {
        old: Option<usize>,
        new: Option<usize>,
        shows: Shows,
        place: usize,
        is_first: bool,
    },
    Fold(Range<usize>),
    Note(Phrase, Spot),
}

#[derive(Clone, Copy, PartialEq)]
enum Shows {
    Old,
    New,
    Both,
}

pub struct DiffPage {
    document: Arc<Document>,
    rows: Vec<Row>,
    digits: usize,
    is_side_by_side: bool,
}

impl DiffPage {
    pub fn new(document: Arc<Document>, mut arrangement: Arrangement) -> Self {
        let lines = document.new.line_count();
        let mut is_shown = vec![false; lines];
        let around =
            |range: Range<usize>| range.start.saturating_sub(arrangement.context)..range.end + arrangement.context;
        let wanted = document.edits.iter().map(|edit| edit.new.clone()).chain(
            arrangement
                .notes
                .0
                .keys()
                .filter_map(|under| if let Under::New(line) = under { Some(*line..line + 1) } else { None }),
        );
        for range in wanted.map(around).chain(arrangement.unfolded.iter().cloned()) {
            is_shown[range.start.min(lines)..range.end.min(lines)].fill(true);
        }
        let digits = lines.max(document.old.line_count()).to_string().len();
        let is_side_by_side = arrangement.is_side_by_side && lines > 0 && document.old.line_count() > 0;
        let mut page = Self { document: Arc::clone(&document), rows: Vec::new(), digits, is_side_by_side };
        let (mut old, mut new) = (0, 0);
        for edit in &document.edits {
            page.add_unchanged(old, new..edit.new.start, &is_shown, &mut arrangement.notes);
            page.add_edit(edit, &mut arrangement.notes);
            (old, new) = (edit.old.end, edit.new.end);
        }
        page.add_unchanged(old, new..lines, &is_shown, &mut arrangement.notes);
        // Notes on lines that do not exist, as in a deleted file, go first.
        page.rows.splice(..0, arrangement.notes.0.into_values().flatten().map(|(note, spot)| Row::Note(note, spot)));
        page
    }

    /// The row that shows a line, or else the nearest after it.
    pub fn row_of(&self, wanted: &Spot) -> usize {
        let is_reached = |at: &usize| match (wanted, &self.rows[*at]) {
            (Spot::Removed { old: wanted, .. }, Row::Changed { old: Some(old), .. }) => *old + 1 >= *wanted as usize,
            (Spot::Line(wanted), _) => self.spot(*at).line().is_some_and(|line| line >= *wanted),
            _ => false,
        };
        (0..self.rows.len()).find(is_reached).unwrap_or(0)
    }

    /// A unified row in full, for where there is no scrolling sideways.
    pub fn wrapped(&self, at: usize, width: usize) -> Vec<Phrase> {
        let gutter = self.digits + 3;
        let needed = (gutter + plain(self.words(at)).width()).min(WORD_DIFF_LIMIT);
        if needed <= width || !matches!(self.rows[at], Row::Same { .. } | Row::Changed { .. }) {
            return vec![self.line(at, width, 0)];
        }
        let pieces = self.line(at, needed, 0).wrapped(width.saturating_sub(gutter)).into_iter().enumerate();
        pieces.map(|(piece, text)| plain(" ".repeat(if piece == 0 { 0 } else { gutter })).then(text)).collect()
    }

    fn add_unchanged(&mut self, old: usize, lines: Range<usize>, is_shown: &[bool], notes: &mut Notes) {
        for new in lines.clone() {
            match self.rows.last_mut() {
                _ if is_shown[new] => {
                    self.rows.push(Row::Same { old: old + new - lines.start, new });
                    self.add_notes(Under::New(new), notes);
                }
                Some(Row::Fold(fold)) => fold.end = new + 1,
                _ => self.rows.push(Row::Fold(new..new + 1)),
            }
        }
    }

    fn add_edit(&mut self, edit: &Edit, notes: &mut Notes) {
        let pairs = words::pair_lines(&self.document, edit);
        let passes: &[_] = if self.is_side_by_side { &[Shows::Both] } else { &[Shows::Old, Shows::New] };
        let first = self.rows.len();
        for (shows, (old, new)) in passes.iter().flat_map(|shows| pairs.iter().map(move |pair| (*shows, *pair))) {
            let (shown_old, shown_new) = (old.filter(|_| shows != Shows::New), new.filter(|_| shows != Shows::Old));
            if shown_old.or(shown_new).is_some() {
                let (place, is_first) = (shown_new.unwrap_or(edit.new.start), self.rows.len() == first);
                self.rows.push(Row::Changed { old, new, shows, place, is_first });
                [shown_old.map(Under::Old), shown_new.map(Under::New)]
                    .into_iter()
                    .flatten()
                    .for_each(|under| self.add_notes(under, notes));
            }
        }
    }

    fn add_notes(&mut self, under: Under, notes: &mut Notes) {
        self.rows.extend(notes.0.remove(&under).into_iter().flatten().map(|(note, spot)| Row::Note(note, spot)));
    }

    fn number(&self, line: Option<usize>) -> Phrase {
        say(Role::Faint, format!("{:>1$} ", line.map(|line| (line + 1).to_string()).unwrap_or_default(), self.digits))
    }

    /// One side of a changed row, with the words that differ from its counterpart marked.
    fn changed(&self, shows: Shows, old: Option<usize>, new: Option<usize>, width: usize, shift: usize) -> Phrase {
        let (olds, news) = (old.map(|line| (&self.document.old, line)), new.map(|line| (&self.document.new, line)));
        let (own, other, sign, roles) = match shows {
            Shows::Old => (olds, news, "- ", [Role::Bad, Role::Removed, Role::RemovedWord]),
            _ => (news, olds, "+ ", [Role::Good, Role::Added, Role::AddedWord]),
        };
        let Some((side, line)) = own else { return plain(" ".repeat(width)) };
        let mut code = code(side, line, width + shift);
        if let Some((other, counterpart)) =
            other.filter(|(other, at)| other.line(*at).len().max(side.line(line).len()) < WORD_DIFF_LIMIT)
        {
            let words = words::differing_words(&plain(side.line(line)).text(), &plain(other.line(counterpart)).text());
            code = words.into_iter().fold(code, |code, bytes| code.marked(bytes, roles[2]));
        }
        let is_unended = line + 1 == side.line_count() && !side.text().ends_with('\n');
        let code = code.and(Role::Faint, if is_unended { "  (no final newline)" } else { "" });
        self.number(Some(line)).and(roles[0], sign).then(code.shifted(shift)).fitted(width).on(roles[1])
    }
}

/// Enough of a line to fill `columns`, however long it is.
fn code(side: &Side, line: usize, columns: usize) -> Phrase {
    side.phrase(line, columns * 4 + 4)
}

impl Page for DiffPage {
    fn line_count(&self) -> usize {
        self.rows.len()
    }

    fn line(&self, at: usize, width: usize, shift: usize) -> Phrase {
        let half = width.saturating_sub(1) / 2;
        let margin = plain(" ".repeat(self.digits + 1));
        match &self.rows[at] {
            Row::Same { old, new } => {
                let shown = |line| {
                    self.number(Some(line))
                        .and(Role::Text, "  ")
                        .then(code(&self.document.new, *new, width + shift).shifted(shift))
                };
                if self.is_side_by_side {
                    shown(*old).fitted(half).and(Role::Border, "│").then(shown(*new))
                } else {
                    shown(*new)
                }
            }
            Row::Changed { old, new, shows: Shows::Both, .. } => {
                let right = self.changed(Shows::New, *old, *new, width.saturating_sub(half + 1), shift);
                self.changed(Shows::Old, *old, *new, half, shift).and(Role::Border, "│").then(right)
            }
            Row::Changed { old, new, shows, .. } => self.changed(*shows, *old, *new, width, shift),
            Row::Fold(lines) => margin.and(Role::Faint, format!("⋯ {}", count(lines.len(), "unchanged line"))),
            Row::Note(note, _) => margin.then(note.clone()),
        }
    }

    fn words(&self, at: usize) -> Cow<'_, str> {
        let (olds, news) = (&self.document.old, &self.document.new);
        match &self.rows[at] {
            Row::Changed { old: Some(old), new: Some(new), shows: Shows::Both, .. } => {
                format!("{} {}", olds.line(*old), news.line(*new)).into()
            }
            Row::Changed { old: Some(old), shows: Shows::Old | Shows::Both, .. } => olds.line(*old).into(),
            Row::Same { new, .. } | Row::Changed { new: Some(new), .. } => news.line(*new).into(),
            // A fold reads as its first line, so the cursor stays there when it opens.
            Row::Fold(lines) => news.line(lines.start).into(),
            Row::Note(note, _) => note.text().into(),
            Row::Changed { .. } => "".into(),
        }
    }

    fn spot(&self, at: usize) -> Spot {
        match &self.rows[at] {
            Row::Changed { old: Some(old), new, shows, place, .. } if *shows == Shows::Old || new.is_none() => {
                Spot::Removed { old: *old as u32 + 1, place: *place as u32 + 1 }
            }
            Row::Same { new: line, .. } | Row::Changed { place: line, .. } => Spot::Line(*line as u32 + 1),
            Row::Note(_, spot) => spot.clone(),
            Row::Fold(lines) => Spot::Fold(lines.clone()),
        }
    }

    fn is_stop(&self, at: usize) -> bool {
        let follows_note = || at > 0 && matches!(self.rows[at - 1], Row::Note(..));
        matches!(self.rows[at], Row::Changed { is_first: true, .. })
            || (matches!(self.rows[at], Row::Note(..)) && !follows_note())
    }

    fn has_cursor(&self) -> bool {
        true
    }
}

//! One file's diff, with the notes that stand at its lines.

use super::Changes;
use crate::git::FileChange;
use crate::judge::facts::{Change, ChangedFile};
use crate::tui::action::Action;
use crate::tui::documents::Wanted;
use crate::tui::pages::diff::{Arrangement, DiffPage};
use crate::tui::pages::notes::{Notes, Under};
use crate::tui::pages::sheet::Sheet;
use crate::tui::pages::{Detail, Spot};
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;
use crate::tui::views::Context;

impl Changes {
    pub(super) fn wanted(&self, context: &Context, file: &ChangedFile) -> Wanted {
        let copy = context
            .state
            .review
            .marks
            .get(&file.path)
            .and_then(|mark| mark.copy.as_ref())
            .filter(|_| self.is_since_review);
        Wanted::Diff(file.change.clone(), copy.map(|copy| context.state.review_store.copy_path(copy)))
    }

    pub(super) fn diff(
        &self,
        context: &Context,
        file: &FileChange,
        wanted: Wanted,
        notes: Notes,
        width: usize,
    ) -> Option<Detail> {
        let (title, path) = (title(file, matches!(wanted, Wanted::Diff(_, None))), file.path.text());
        let document = match context.documents.get(wanted)? {
            Ok(document) if !document.edits.is_empty() => document,
            other => {
                let mut sheet = Sheet::new(width);
                sheet.text(
                    Role::Faint,
                    &other.err().unwrap_or_else(|| {
                        "The text is the same. Only its name, mode, line ends or encoding differ.".to_owned()
                    }),
                );
                notes.0.into_values().flatten().fold(&mut sheet, |sheet, (note, spot)| sheet.link(spot).push(note));
                return Some(Detail::new(title, sheet));
            }
        };
        let unfolded = self.unfolded.get(&*path).map_or(&[][..], Vec::as_slice);
        let page = DiffPage::new(
            document,
            Arrangement { is_side_by_side: self.is_side_by_side, context: self.context, unfolded, notes },
        );
        let start = self.aim.as_ref().filter(|(aimed, _)| *aimed == path).map_or(0, |(_, spot)| page.row_of(spot));
        Some(Detail { start, ..Detail::new(title, page) })
    }

    pub(super) fn annotated(
        &self,
        context: &Context,
        change: &Change,
        file: &ChangedFile,
        width: usize,
    ) -> Option<Detail> {
        let wanted = self.wanted(context, file);
        let shows_base = matches!(wanted, Wanted::Diff(_, None));
        let mut notes = Notes::of(change, &file.path, shows_base, width);
        if let Some((_, line)) = self.range_start.as_ref().filter(|(path, _)| *path == file.path) {
            let advice = format!("range starts here: move to its end and press {}", context.key(Action::Comment));
            notes.add(
                Under::New(*line as usize - 1),
                Spot::Line(*line),
                say(Role::Key, "↕ "),
                say(Role::Key, advice),
                width,
            );
        }
        self.diff(context, &file.change, wanted, notes, width)
    }
}

fn title(change: &FileChange, shows_base: bool) -> Phrase {
    let moved = change.renamed_from.as_ref().map(|from| format!(" ← {}", from.text()));
    let mode = change
        .before
        .zip(change.after)
        .filter(|(old, new)| old.mode != new.mode)
        .map(|(old, new)| format!(" · mode {:o} → {:o}", old.mode, new.mode));
    let since = (!shows_base).then(|| " · since your review".to_owned());
    say(Role::Strong, change.path.text())
        .and(Role::Faint, [moved, mode, since].into_iter().flatten().collect::<String>())
}

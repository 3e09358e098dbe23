//! What a reviewer does to one file: comment, accept a finding, mark it, open it.

use std::sync::Arc;

use super::Changes;
use crate::engine::NewComment;
use crate::judge::acceptance;
use crate::judge::facts::{Change, ChangedFile};
use crate::judge::review::{Reviewed, reviewed};
use crate::judge::standing::Standing;
use crate::scan::finding::Scan;
use crate::tui::action::Action;
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::Spot;
use crate::tui::views::Context;

impl Changes {
    fn new_comment(&mut self, context: &Context, file: &ChangedFile, spot: &Spot) -> Option<NewComment> {
        let document = context.documents.get(self.wanted(context, file))?.ok()?;
        let start = self.range_start.take().filter(|(path, _)| *path == file.path).map(|(_, line)| line);
        let (lines, quote) = match (spot, start) {
            (Spot::Removed { old, place }, None) => {
                (*place as usize - 1..*place as usize - 1, document.old.lines(*old as usize - 1..*old as usize))
            }
            _ => {
                let ends =
                    [spot.line()?, start.or(spot.line())?].map(|line| (line as usize).min(document.new.line_count()));
                let lines = ends[0].min(ends[1]).saturating_sub(1)..ends[0].max(ends[1]);
                (lines.clone(), document.new.lines(lines))
            }
        };
        Some(NewComment { path: file.path.clone(), seen: document.new.text().into(), lines, quote })
    }

    pub(super) fn act_on_file(
        &mut self,
        context: &Context,
        file: Arc<ChangedFile>,
        spot: &Spot,
        action: Action,
    ) -> Option<Effect> {
        let (change, path) = (context.change()?, file.path.clone());
        let comment = change.comments.iter().find(|placed| *spot == Spot::Comment(placed.comment.at));
        match (action, spot) {
            (Action::Expand, Spot::Fold(lines)) => self.unfolded.entry(path).or_default().push(lines.clone()),
            (Action::Range, _) => self.range_start = self.range_start.is_none().then_some((path, spot.line()?)),
            (Action::Comment, Spot::Comment(_)) => return comment.map(dialogs::review::reword),
            (Action::Comment, _) => return self.new_comment(context, &file, spot).map(dialogs::review::comment),
            (Action::DropComment, &Spot::Comment(at)) => {
                return Some(Effect::quietly(move |engine| engine.reword_comment(at, String::new())));
            }
            (Action::Accept, _) => {
                return tampering_at(change, spot)
                    .map(|found| dialogs::accept::open(&found.title(), acceptance::of_finding(found, change)));
            }
            (Action::MarkReviewed, _) => {
                let is_reviewed = reviewed(&context.state.review, &file) != Reviewed::Yes;
                return Some(Effect::quietly(move |engine| engine.set_reviewed(&file.change, is_reviewed)));
            }
            (Action::Edit, _) => {
                let line = spot.line().or(comment.map(|placed| placed.lines.start as u32 + 1));
                return Some(Effect::Edit {
                    path,
                    line: line.or(file.edits.first().map(|edit| edit.new.start as u32 + 1)).unwrap_or(1),
                });
            }
            _ => {}
        }
        None
    }
}

pub(super) fn tampering_at<'change>(change: &'change Change, spot: &Spot) -> Option<&'change Standing> {
    let Spot::Finding(identity, line) = spot else { return None };
    let open = change.findings.iter().filter(|found| found.finding.scan == Scan::Tamper && found.blocking);
    open.into_iter().find(|found| found.identity() == *identity && found.finding.line.unwrap_or(1) == *line)
}

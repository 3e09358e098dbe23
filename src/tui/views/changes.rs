//! The change: its tier, then its files with the riskiest first, each with its diff.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::changed_files::{GROUPS, by_risk, file_name, file_row};
use super::{Context, Place, Tab, View, marks};
use crate::engine::NewComment;
use crate::git::FileChange;
use crate::judge::acceptance;
use crate::judge::facts::{Change, ChangedFile};
use crate::judge::review::{Reviewed, reviewed};
use crate::judge::standing::Standing;
use crate::scan::finding::{Finding, Scan};
use crate::tui::action::Action;
use crate::tui::dialogs;
use crate::tui::documents::Wanted;
use crate::tui::effect::Effect;
use crate::tui::pages::diff::{Arrangement, DiffPage};
use crate::tui::pages::notes::{Notes, Under};
use crate::tui::pages::sheet::Sheet;
use crate::tui::pages::{Detail, Spot, tier};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

const TIER_ROW: usize = usize::MAX;
const USUAL_CONTEXT: usize = 3;

pub struct Changes {
    files: Vec<Arc<ChangedFile>>,
    is_side_by_side: bool,
    /// Reviewed files are hidden, and the others are compared with the version that was reviewed.
    is_since_review: bool,
    context: usize,
    unfolded: HashMap<String, Vec<Range<usize>>>,
    range_start: Option<(String, u32)>,
    aim: Option<(String, Spot)>,
}

impl Default for Changes {
    fn default() -> Self {
        let (files, unfolded) = Default::default();
        Self {
            files,
            is_side_by_side: false,
            is_since_review: false,
            context: USUAL_CONTEXT,
            unfolded,
            range_start: None,
            aim: None,
        }
    }
}

/// Goes to a finding's hunk, if its file is part of the change.
pub(super) fn reveal(context: &Context, finding: &Finding) -> Option<Effect> {
    let file = context.change()?.file(finding.file.as_ref()?)?;
    Some(Effect::Reveal { tab: Tab::Changes, key: file.path.clone(), spot: Spot::Line(finding.line.unwrap_or(1)) })
}

impl Changes {
    fn wanted(&self, context: &Context, file: &ChangedFile) -> Wanted {
        let copy = context
            .state
            .review
            .marks
            .get(&file.path)
            .and_then(|mark| mark.copy.as_ref())
            .filter(|_| self.is_since_review);
        Wanted::Diff(file.change.clone(), copy.map(|copy| context.state.review_store.copy_path(copy)))
    }

    fn diff(&self, context: &Context, file: &FileChange, wanted: Wanted, notes: Notes, width: usize) -> Option<Detail> {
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

    fn act_on_file(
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

impl View for Changes {
    fn list(&mut self, context: &Context) -> List {
        let (base, review) = (&context.state.base, &context.state.review);
        let advice = format!(
            "Edits appear here as they are saved, committed or not. Press {} if the work began elsewhere.",
            context.key(Action::SetBase)
        );
        let mut list = List {
            title: format!("Since {}", base.name()),
            empty: context.empty(format!("Nothing has changed since {base}"), advice),
            ..List::default()
        };
        let preview = context.snapshot.facts.preview.iter().enumerate();
        list.rows.extend(preview.map(|(at, change)| {
            Row::new(change.path.text(), at, plain("  ").then(file_name(change)), say(Role::Faint, "not judged"))
        }));
        let Some((change, rating)) =
            context.change().filter(|change| !change.files.is_empty()).zip(context.snapshot.rating.as_ref())
        else {
            return list;
        };
        let mut ranked = by_risk(change);
        ranked.retain(|(_, file)| !self.is_since_review || reviewed(review, file) != Reviewed::Yes);
        let label = say(marks::tier_role(rating.tier), rating.label(&change.assessment)).on(Role::Strong);
        list.rows.push(Row::new(
            "\0tier",
            TIER_ROW,
            label,
            say(Role::Warning, if rating.mismatches.is_empty() { "" } else { "mismatch" }),
        ));
        for (at, (group, file)) in ranked.iter().enumerate() {
            list.rows.extend((at == 0 || ranked[at - 1].0 != *group).then(|| Row::heading(GROUPS[*group])));
            list.rows.push(file_row(change, at, file, reviewed(review, file)));
        }
        self.files = ranked.into_iter().map(|(_, file)| Arc::clone(file)).collect();
        let done = change.code().filter(|file| reviewed(review, file) == Reviewed::Yes).count();
        list.note = say(Role::Faint, format!("{done}/{} reviewed", change.code().count()));
        if self.is_since_review {
            list.title = "Since your review".to_owned();
        }
        list
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        let Some(change) = context.change() else {
            let unjudged = &context.snapshot.facts.preview[item];
            return self.diff(context, unjudged, Wanted::Diff(unjudged.clone(), None), Notes::default(), width);
        };
        let Some(file) = self.files.get(item) else {
            return Some(tier::page(context, change, context.snapshot.rating.as_ref()?, width));
        };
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

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        use Action::*;
        let Some((place, change)) = place.zip(context.change()) else { return vec![SetBase] };
        let here: &[_] = match &place.spot {
            _ if !place.is_in_detail => &[],
            Spot::Fold(_) => &[Expand],
            Spot::Comment(_) => &[Comment, DropComment],
            Spot::Elsewhere(..) => &[Follow],
            spot if tampering_at(change, spot).is_some() => &[Accept, Comment],
            spot if spot.line().is_some() => &[Comment, Range],
            _ => &[],
        };
        let of_row: &[_] = match self.files.get(place.item) {
            None => &[Escalate, CommitTiers, SendBack, SinceReview],
            Some(_) => &[MarkReviewed, SendBack, SinceReview, SideBySide, Edit, MoreContext, LessContext],
        };
        [here, of_row].concat()
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        match (action, place) {
            (Action::SideBySide, _) => self.is_side_by_side = !self.is_side_by_side,
            (Action::SinceReview, _) => self.is_since_review = !self.is_since_review,
            (Action::MoreContext, _) => self.context = (self.context * 3).min(1 << 24),
            (Action::LessContext, _) => (self.context, self.unfolded) = ((self.context / 3).max(1), HashMap::new()),
            (Action::CommitTiers, _) => {
                return Effect::quietly(|engine| {
                    engine.show_commit_tiers();
                    Ok(())
                });
            }
            (Action::Follow, Some(Place { spot: Spot::Elsewhere(path, spot), .. })) => {
                return Effect::Reveal { tab: Tab::Changes, key: path.clone(), spot: (**spot).clone() };
            }
            (_, Some(place)) => {
                let spot = if place.is_in_detail { &place.spot } else { &Spot::Nothing };
                return self
                    .files
                    .get(place.item)
                    .cloned()
                    .and_then(|file| self.act_on_file(context, file, spot, action))
                    .unwrap_or_default();
            }
            _ => {}
        }
        Effect::None
    }

    fn aim(&mut self, key: &str, spot: &Spot) {
        (self.aim, self.is_since_review) = (Some((key.to_owned(), spot.clone())), false);
    }

    fn list_percent(&self) -> u16 {
        if self.is_side_by_side { 22 } else { 32 }
    }
}

fn tampering_at<'change>(change: &'change Change, spot: &Spot) -> Option<&'change Standing> {
    let Spot::Finding(identity, line) = spot else { return None };
    let open = change.findings.iter().filter(|found| found.finding.scan == Scan::Tamper && found.blocking);
    open.into_iter().find(|found| found.identity() == *identity && found.finding.line.unwrap_or(1) == *line)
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

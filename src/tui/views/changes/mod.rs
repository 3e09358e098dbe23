//! The change: its tier, then its files with the riskiest first, each with its diff.

mod diff;
mod review;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use self::review::tampering_at;
use super::changed_files::{GROUPS, by_risk, file_name, file_row};
use super::{Context, Place, Tab, View, marks};
use crate::judge::facts::ChangedFile;
use crate::judge::review::{Reviewed, reviewed};
use crate::project::layout::is_state;
use crate::scan::finding::Finding;
use crate::tui::action::Action;
use crate::tui::documents::Wanted;
use crate::tui::effect::Effect;
use crate::tui::pages::notes::Notes;
use crate::tui::pages::{Detail, Spot, tier};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{plain, say};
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
        self.annotated(context, change, file, width)
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        use Action::*;
        let Some((place, change)) = place.zip(context.change()) else { return vec![SetBase] };
        let has_lines = self.files.get(place.item).is_some_and(|file| file.is_text);
        let here: &[_] = match &place.spot {
            _ if !place.is_in_detail => {
                if has_lines {
                    &[Comment]
                } else {
                    &[]
                }
            }
            Spot::Fold(_) => &[Expand],
            Spot::Comment(_) => &[Comment, DropComment],
            Spot::Elsewhere(..) => &[Follow],
            spot if tampering_at(change, spot).is_some() => {
                if has_lines {
                    &[Accept, Comment]
                } else {
                    &[Accept]
                }
            }
            spot if has_lines && spot.line().is_some() => &[Comment, Range],
            _ => &[],
        };
        let of_row: &[_] = match self.files.get(place.item) {
            None => &[Escalate, CommitTiers, SendBack, SinceReview],
            Some(_) => &[MarkReviewed, SendBack, SinceReview, SideBySide, Edit, MoreContext, LessContext],
        };
        if place.is_in_detail { [here, of_row] } else { [of_row, here] }.concat()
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
            // A comment needs a line, so it first leads into the diff.
            (Action::Comment, Some(Place { is_in_detail: false, .. })) => return Effect::Do(Action::Enter),
            (_, Some(place)) => {
                let is_unread = |item: usize| {
                    let file = self.files.get(item).filter(|file| !is_state(&file.path));
                    file.is_some_and(|file| reviewed(&context.state.review, file) != Reviewed::Yes)
                };
                let goes_on = action == Action::MarkReviewed
                    && !place.is_in_detail
                    && is_unread(place.item)
                    && is_unread(place.item + 1);
                let spot = if place.is_in_detail { &place.spot } else { &Spot::Nothing };
                return self
                    .files
                    .get(place.item)
                    .cloned()
                    .and_then(|file| self.act_on_file(context, file, spot, action))
                    .unwrap_or_default()
                    .and(if goes_on { Effect::Do(Action::Down) } else { Effect::None });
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

//! The owner summary, beside the documents that it is drawn from.

use super::{Context, Place, View};
use crate::judge::owner_summary::{self, Moved};
use crate::project::markdown::FrontMatter;
use crate::project::spec::Source;
use crate::project::summary::Freshness;
use crate::tui::action::Action;
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::Detail;
use crate::tui::pages::sheet::Sheet;
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

pub(super) const SUMMARY_ROW: &str = "summary";
const FILES_NAMED: usize = 8;

pub struct Summary;

fn sources<'a>(context: &Context<'a>) -> Vec<(&'a str, &'a Source)> {
    context.state.feature.spec.documents()
}

fn moved(context: &Context) -> Moved {
    context.change().map(|change| owner_summary::moved(context.state, change)).unwrap_or_default()
}

impl View for Summary {
    fn list(&mut self, context: &Context) -> List {
        let summary = &context.state.feature.summary;
        let state = match summary.freshness {
            Freshness::Current if summary.acknowledged_by().is_some() => say(Role::Good, "✓ read"),
            Freshness::Current => say(Role::Accent, "◇ unread"),
            Freshness::Missing => say(Role::Faint, "○ missing"),
            other => say(Role::Warning, format!("! {other}")),
        };
        let mut rows = vec![Row::new(SUMMARY_ROW, 0, plain("Owner summary"), state)];
        rows.extend(
            sources(context)
                .iter()
                .enumerate()
                .map(|(at, (name, _))| Row::new(*name, at + 1, plain(name), Phrase::default())),
        );
        List { title: "Documents".to_owned(), rows, ..List::default() }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        let mut sheet = Sheet::new(width);
        if let Some((_, source)) = item.checked_sub(1).map(|at| sources(context)[at]) {
            sheet.markdown(FrontMatter::of(source.text.as_deref().unwrap_or_default()).body);
            return Some(Detail::new(say(Role::Strong, &source.path), sheet));
        }
        let summary = &context.state.feature.summary;
        banner(&mut sheet, context);
        sheet.gap().push(say(Role::Border, "─".repeat(width)));
        match (&summary.text, context.change()) {
            // AIOSON's closing section repeats the acknowledgement as it stood when it was written.
            (Some(_), _) => sheet.markdown(
                ["\n## Confirmation", "\n## Confirmação"]
                    .iter()
                    .fold(summary.front().body, |body, end| body.rsplit_once(end).map_or(body, |cut| cut.0)),
            ),
            (None, Some(change)) => sheet.markdown(&owner_summary::body(&context.snapshot.facts, change)),
            (None, None) => &mut sheet,
        };
        Some(Detail::new(say(Role::Strong, &summary.path), sheet))
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        let feature = &context.state.feature;
        let (summary, has_moved) = (&feature.summary, moved(context) != Moved::default());
        let is_on_summary = place.is_some_and(|place| place.item == 0) && !feature.feature.is_closed();
        let wanted = [
            (Action::Acknowledge, summary.can_be_acknowledged() && (summary.acknowledged_by().is_none() || has_moved)),
            (Action::WriteSummary, summary.freshness != Freshness::Current || has_moved),
        ];
        wanted.into_iter().filter(|(_, is_usable)| *is_usable && is_on_summary).map(|(action, _)| action).collect()
    }

    fn act(&mut self, context: &Context, _place: Option<&Place>, action: Action) -> Effect {
        if action == Action::Acknowledge {
            dialogs::acknowledge::open(context)
        } else {
            Effect::work(|engine| engine.write_summary())
        }
    }

    fn list_percent(&self) -> u16 {
        22
    }
}

fn banner(sheet: &mut Sheet, context: &Context) {
    let (feature, moved) = (&context.state.feature, moved(context));
    let summary = &feature.summary;
    let (write, acknowledge) = (context.key(Action::WriteSummary), context.key(Action::Acknowledge));
    let (role, advice) = match summary.freshness {
        _ if feature.feature.is_closed() => (Role::Faint, "The feature is closed.".to_owned()),
        Freshness::Missing => (Role::Faint, format!("This is what it would say. Press {write} to write it.")),
        Freshness::Stale => (
            Role::Warning,
            format!(
                "A decision, the PRD or the plan has changed since it was written. Press {write} to write it again."
            ),
        ),
        Freshness::Unknown if summary.source_hash.is_none() => {
            (Role::Warning, "A file that it depends on cannot be read; the Inbox names it.".to_owned())
        }
        Freshness::Unknown => (
            Role::Warning,
            "It lists only its first 20 gaps, so whether it is current cannot be worked out.".to_owned(),
        ),
        Freshness::Current if summary.acknowledged_by().is_none() => {
            (Role::Accent, format!("If it says what you wanted, press {acknowledge} to acknowledge it."))
        }
        Freshness::Current => (if moved == Moved::default() { Role::Good } else { Role::Warning }, String::new()),
    };
    sheet.styled_field("State", say(role, owner_summary::status(context.state, &moved)).on(Role::Strong));
    sheet.field("Note", summary.note().filter(|_| summary.acknowledged_by().is_some()).unwrap_or_default());
    let more = if moved.files.len() > FILES_NAMED { ", …" } else { "" };
    sheet
        .field("Code moved", moved.files[..moved.files.len().min(FILES_NAMED)].join(", ") + more)
        .field("Reworded", moved.questions.join(", "));
    sheet.field("", advice);
}

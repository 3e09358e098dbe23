//! What needs me?

use super::{Context, Place, View, items, marks};
use crate::judge::inbox::Owner;
use crate::judge::phases::{self, Progress};
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pages::{Detail, evidence};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;

pub struct Inbox;

impl View for Inbox {
    fn list(&mut self, context: &Context) -> List {
        let inbox = &context.snapshot.inbox;
        let mut rows: Vec<_> = inbox.iter().enumerate().map(|(at, item)| items::row(context, at, item)).collect();
        let first_of_agent = inbox.iter().position(|item| item.owner == Owner::Agent);
        if let Some(at) = first_of_agent {
            rows.insert(at, Row::heading("The agent's to fix"));
        }
        let advice = format!(
            "Decisions, gates and anything that blocks appear here the moment they happen. An agent raises a question with \
             `signoff decision add`.\n\nPress {} to read the change, or {} to see what release still needs.",
            context.key(Action::Changes),
            context.key(Action::Verdict)
        );
        let title = if first_of_agent.unwrap_or(inbox.len()) > 0 { "Needs you" } else { "Inbox" };
        List {
            title: title.to_owned(),
            rows,
            note: phase_strip(context),
            empty: context.empty("Nothing needs you", advice),
        }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        evidence::of_item(context, &context.snapshot.inbox[item], width)
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        place.map(|place| items::actions(context, &context.snapshot.inbox[place.item])).unwrap_or_default()
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        place.map(|place| items::act(context, &context.snapshot.inbox[place.item], action)).unwrap_or_default()
    }

    fn list_percent(&self) -> u16 {
        48
    }
}

/// `Phases ■■□ 2/3`
fn phase_strip(context: &Context) -> Phrase {
    let progress: Vec<_> = phases::phases(&context.snapshot.facts)
        .iter()
        .filter(|phase| phase.number.is_some())
        .map(|phase| phase.progress())
        .collect();
    if progress.is_empty() || context.change().is_none() {
        return Phrase::default();
    }
    let done = progress.iter().filter(|one| matches!(one, Progress::Delivered | Progress::SaidDone)).count();
    let strip = progress
        .iter()
        .take(20)
        .map(|one| marks::progress(*one))
        .fold(say(Role::Faint, "Phases "), |strip, (role, mark, _)| strip.and(role, mark));
    strip.and(Role::Faint, format!(" {done}/{}", progress.len()))
}

//! What needs me, in any worktree?

use super::{Context, Place, View, items, marks};
use crate::judge::checks;
use crate::judge::inbox::{Item, Owner};
use crate::judge::phases::{self, Progress};
use crate::judge::worktrees::precedence;
use crate::tui::action::Action;
use crate::tui::desks::{Desk, DeskId};
use crate::tui::effect::Effect;
use crate::tui::pages::{Detail, evidence};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;

/// The most columns that a worktree's name takes in a row.
const NAME_WIDTH: usize = 14;

#[derive(Default)]
pub struct Inbox {
    /// Each row's worktree, and its place in that one's Inbox.
    entries: Vec<(DeskId, usize)>,
}

/// Two worktrees may have items of the same key.
pub fn key(desk: &Desk, key: &str) -> String {
    format!("{} {key}", desk.name)
}

impl Inbox {
    fn entry<'a>(&self, context: &Context<'a>, item: usize) -> Option<(Context<'a>, &'a Item)> {
        let (desk, at) = self.entries.get(item)?;
        let context = context.of(*desk)?;
        let item = context.snapshot.inbox.get(*at)?;
        Some((context, item))
    }
}

impl View for Inbox {
    fn list(&mut self, context: &Context) -> List {
        let desks = context.desks;
        let mut inbox: Vec<_> =
            desks.all.iter().flat_map(|desk| desk.items().map(move |(at, item)| (desk, at, item))).collect();
        if desks.are_several() {
            inbox.sort_by_cached_key(|(desk, _, item)| precedence(item, desk.newness.first_seen(item)));
        }
        self.entries = inbox.iter().map(|(desk, at, _)| (desk.id, *at)).collect();
        let row = |(at, (desk, _, item)): (usize, &(&Desk, usize, &Item))| {
            let row = items::row(&context.of(desk.id)?, at, item);
            let role = if desk.id == context.desk.id { Role::Faint } else { Role::Code };
            let aside = match desks.are_several() {
                true => say(role, &desk.name).clipped(NAME_WIDTH).and(Role::Faint, format!(" {:>3}", row.aside.text())),
                false => row.aside,
            };
            Some(Row { key: key(desk, &item.key), aside, ..row })
        };
        let mut rows: Vec<_> = inbox.iter().enumerate().filter_map(row).collect();
        let first_of_agent = inbox.iter().position(|(.., item)| item.owner == Owner::Agent);
        if let Some(at) = first_of_agent {
            rows.insert(at, Row::heading("The agent's to fix"));
        }
        let advice = format!(
            "Decisions, gates and anything that blocks appear here the moment they happen. An agent raises a question with \
             `signoff decision add`.\n\nPress {} to read the change, or {} to see whether it can ship.",
            context.key(Action::Changes),
            context.key(Action::Verdict)
        );
        let title = if first_of_agent.unwrap_or(inbox.len()) > 0 { "Needs you" } else { "Inbox" };
        List {
            title: title.to_owned(),
            rows,
            note: progress(context),
            empty: match desks.all.iter().all(|desk| desk.snapshot.as_ref().is_some_and(|seen| !seen.is_reading())) {
                false if !context.is_reading() => ("Reading the other worktrees…".to_owned(), String::new()),
                _ => context.empty("Nothing needs you", advice),
            },
        }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        let (own, item) = self.entry(context, item)?;
        let detail = evidence::of_item(&own, item, width)?;
        let place = if context.desks.are_several() { format!("{} ▸ ", own.desk.name) } else { String::new() };
        Some(Detail { title: say(Role::Code, place).then(detail.title), ..detail })
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        let entry = place.and_then(|place| self.entry(context, place.item));
        entry.map(|(context, item)| items::actions(&context, item)).unwrap_or_default()
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        let entry = place.and_then(|place| self.entry(context, place.item));
        entry.map(|(context, item)| items::act(&context, item, action)).unwrap_or_default()
    }

    fn worktree(&self, item: usize) -> Option<DeskId> {
        Some(self.entries.get(item)?.0)
    }

    fn list_percent(&self) -> u16 {
        48
    }
}

/// Of the worktree in the header.
fn progress(context: &Context) -> Phrase {
    let (phases, declared) = (phase_strip(context), checks::declared(&context.snapshot.facts));
    let label = if phases.is_empty() { "Checks " } else { "   Checks " };
    if declared.is_empty() { phases } else { phases.and(Role::Faint, label).then(marks::checks(&declared)) }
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

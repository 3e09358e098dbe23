//! Every worktree of every repository, with how its work stands.

mod page;
mod table;

use self::table::Table;
use super::{Context, Place, View};
use crate::base::text::count;
use crate::git::worktrees::Checkout;
use crate::judge::worktrees::cleanup::Condition;
use crate::tui::action::Action;
use crate::tui::desks::{DeskId, Desks};
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::Detail;
use crate::tui::pane::List;
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;

struct Entry {
    checkout: Checkout,
    condition: Condition,
    repository: usize,
    /// `None` for one that is not watched.
    desk: Option<DeskId>,
    /// Another of its repository, which can act for it.
    relative: Option<DeskId>,
    /// Why it is not watched, or else what is wrong with it.
    trouble: String,
}

#[derive(Default)]
pub struct Worktrees {
    entries: Vec<Entry>,
    width: usize,
}

pub fn badge(desks: &Desks) -> Phrase {
    let members = || desks.repositories.iter().flat_map(|repository| repository.members.iter().flatten());
    match members().count() {
        0 | 1 => Phrase::default(),
        number if !desks.overlaps().is_empty() || members().any(|member| member.1.needs_cleaning()) => {
            say(Role::Warning, format!("{number}!"))
        }
        number => say(Role::Faint, number.to_string()),
    }
}

impl View for Worktrees {
    fn list(&mut self, context: &Context) -> List {
        let desks = context.desks;
        let members = desks.repositories.iter().enumerate().flat_map(|(number, repository)| {
            repository.members.iter().flatten().map(move |member| Entry::of(desks, number, member))
        });
        self.entries = members.collect();
        let rows = Table::new(context, &self.entries, self.width).rows(&self.entries);
        let shared = desks.overlaps().len();
        let note = if shared > 0 {
            format!("{} changed in more than one worktree", count(shared, "file"))
        } else {
            String::new()
        };
        let empty = ("Listing the worktrees…".to_owned(), String::new());
        List { title: "Worktrees".to_owned(), rows, note: say(Role::Warning, note), empty }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        let entry = &self.entries[item];
        Some(Detail::new(
            say(Role::Strong, entry.name(context)),
            page::sheet(context, entry, self.entries.len(), width),
        ))
    }

    fn actions(&self, _context: &Context, place: Option<&Place>) -> Vec<Action> {
        let Some(entry) = place.map(|place| &self.entries[place.item]) else { return Vec::new() };
        let can_clean = !entry.checkout.is_main && entry.relative.is_some();
        [entry.desk.map(|_| Action::Visit), can_clean.then_some(Action::CleanUp)].into_iter().flatten().collect()
    }

    fn act(&mut self, _context: &Context, place: Option<&Place>, action: Action) -> Effect {
        match (action, place.map(|place| &self.entries[place.item])) {
            (Action::Visit, Some(Entry { desk: Some(desk), .. })) => Effect::Visit(*desk),
            (Action::CleanUp, Some(entry)) => dialogs::cleanup::open(entry.checkout.root.clone()),
            _ => Effect::None,
        }
    }

    fn worktree(&self, item: usize) -> Option<DeskId> {
        self.entries[item].desk.or(self.entries[item].relative)
    }

    fn fit(&mut self, width: usize) -> bool {
        std::mem::replace(&mut self.width, width) != width
    }

    fn list_percent(&self) -> u16 {
        100
    }
}

impl Entry {
    fn of(desks: &Desks, repository: usize, (checkout, condition): &(Checkout, Condition)) -> Self {
        let desk = desks.at(&checkout.root).filter(|_| !checkout.is_gone).map(|desk| desk.id);
        let trouble = match desks.repositories[repository].failures.get(&checkout.root) {
            _ if desk.is_some() || checkout.is_gone || *condition == Condition::DeadLock => {
                condition.diagnosis(checkout)
            }
            Some(failure) if checkout.is_filled => failure.clone(),
            _ => "its files are not checked out".to_owned(),
        };
        let relative = desks.all.iter().find(|desk| desk.repository == repository).map(|desk| desk.id);
        Self { checkout: checkout.clone(), condition: *condition, repository, desk, relative, trouble }
    }

    fn name(&self, context: &Context) -> String {
        self.desk.and_then(|id| context.desks.get(id)).map_or_else(|| self.checkout.name(), |desk| desk.name.clone())
    }
}

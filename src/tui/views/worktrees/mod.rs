//! Every worktree of every repository, with how its work stands.

mod page;

use super::{Context, Place, View, marks};
use crate::base::text::count;
use crate::git::worktrees::Checkout;
use crate::hosts::State;
use crate::judge::phases::Tally;
use crate::judge::worktrees::Overview;
use crate::judge::worktrees::cleanup::Condition;
use crate::tui::action::Action;
use crate::tui::desks::{DeskId, Desks};
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::Detail;
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

struct Entry {
    checkout: Checkout,
    condition: Condition,
    /// `None` for one that cannot be watched.
    desk: Option<DeskId>,
    /// Another of its repository, which can act for it.
    relative: Option<DeskId>,
    /// Why it is not watched, or else what is wrong with it.
    trouble: String,
}

#[derive(Default)]
pub struct Worktrees {
    entries: Vec<Entry>,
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
        let (desks, mut rows) = (context.desks, Vec::new());
        self.entries.clear();
        for (number, repository) in desks.repositories.iter().enumerate() {
            let first = desks.all.iter().find(|desk| desk.repository == number);
            for (at, (checkout, condition)) in repository.members.iter().flatten().cloned().enumerate() {
                rows.extend(
                    (at == 0 && desks.repositories.len() > 1).then(|| Row::heading(checkout.root.to_string_lossy())),
                );
                let desk = desks.at(&checkout.root).filter(|_| !checkout.is_gone).map(|desk| desk.id);
                let trouble = match repository.failures.get(&checkout.root).filter(|_| desk.is_none()) {
                    _ if !checkout.is_filled && !checkout.is_gone => "its files are not checked out".to_owned(),
                    Some(failure) if !checkout.is_gone => failure.clone(),
                    _ => condition.diagnosis(&checkout),
                };
                let entry = Entry { checkout, condition, desk, relative: first.map(|desk| desk.id), trouble };
                rows.extend(entry.rows(context, self.entries.len()));
                self.entries.push(entry);
            }
        }
        let shared = desks.overlaps().len();
        let note =
            if shared > 0 { format!("{} changed in more than one", count(shared, "file")) } else { String::new() };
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

    fn list_percent(&self) -> u16 {
        52
    }
}

impl Entry {
    fn name(&self, context: &Context) -> String {
        self.desk.and_then(|id| context.desks.get(id)).map_or_else(|| self.checkout.name(), |desk| desk.name.clone())
    }

    /// The worktree, and under it a line that the cursor skips.
    fn rows(&self, context: &Context, item: usize) -> [Row; 2] {
        let own = self.desk.and_then(|desk| context.of(desk));
        let overview = own.as_ref().map(|own| own.snapshot.overview());
        let waiting = own.as_ref().map_or(0, |own| own.desk.waiting());
        let (role, mark) = match &overview {
            _ if waiting > 0 => (Role::Warning, "◆"),
            _ if self.condition.needs_cleaning() => (Role::Bad, "!"),
            Some(overview) if overview.agent == Some(State::Running) => (Role::Accent, "●"),
            Some(overview) if overview.gate.clear => (Role::Good, "✓"),
            _ => (Role::Faint, "○"),
        };
        let name = self.name(context);
        let feature = overview.as_ref().map(|overview| overview.feature.as_str()).filter(|feature| *feature != name);
        let text = say(role, format!("{mark} "))
            .and(Role::Strong, &name)
            .and(Role::Text, feature.map(|feature| format!("  {feature}")).unwrap_or_default())
            .and(Role::Accent, if self.desk == Some(context.desk.id) { "  in view" } else { "" });
        let needs = match waiting {
            0 => String::new(),
            1 => "1 needs you".to_owned(),
            _ => format!("{waiting} need you"),
        };
        let standing = match own.as_ref().zip(overview.as_ref()) {
            Some((own, _)) if own.is_reading() => say(Role::Faint, "reading…"),
            Some((own, overview)) => standing(own, overview),
            None => say(Role::Warning, &self.trouble),
        };
        let below =
            Row { text: plain("  ").then(standing), aside: self.warning(context), is_caption: true, ..Row::default() };
        [Row::new(self.checkout.root.to_string_lossy(), item, text, say(Role::Warning, needs)), below]
    }

    fn warning(&self, context: &Context) -> Phrase {
        let Some(desk) = self.desk else { return Phrase::default() };
        match (self.condition, context.desks.overlaps().iter().filter(|(_, among)| among.contains(&desk)).count()) {
            (Condition::DeadLock, _) => say(Role::Bad, "! dead lock"),
            (Condition::Locked, 0) => say(Role::Faint, "locked"),
            (_, 0) => Phrase::default(),
            (_, shared) => say(Role::Warning, format!("! {shared} shared")),
        }
    }
}

/// `running   HIGH     ✓ 2/2    held at release`, in columns.
fn standing(own: &Context, overview: &Overview) -> Phrase {
    let tier = overview.tier.map(marks::tier).unwrap_or_default();
    let checks = if own.state.running.is_empty() { checks(overview) } else { say(Role::Accent, "● running") };
    agent(overview).fitted(10).then(tier.fitted(9)).then(checks.fitted(10)).then(gate(overview))
}

fn agent(overview: &Overview) -> Phrase {
    let role = match overview.agent {
        Some(State::Running) => Role::Accent,
        Some(State::Waiting) => Role::Warning,
        Some(State::Failed) => Role::Bad,
        _ => Role::Faint,
    };
    say(role, overview.agent.map_or_else(|| "no agent".to_owned(), |state| state.to_string()))
}

fn checks(Overview { checks, .. }: &Overview) -> Phrase {
    match checks.total {
        0 => say(Role::Faint, "no checks"),
        total => marks::tally(Tally { passed: checks.passed, failed: checks.failed, total }),
    }
}

fn gate(Overview { gate, .. }: &Overview) -> Phrase {
    say(if gate.clear { Role::Good } else { Role::Faint }, gate.to_string())
}

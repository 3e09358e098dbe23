//! Can this ship? The verdict, and everything between this content and release, gate by gate.

use std::sync::Arc;

use super::{Context, Place, View, items, marks};
use crate::base::clock;
use crate::base::text::count;
use crate::judge::handoff;
use crate::judge::inbox::Item;
use crate::judge::verdict::{self, Standing};
use crate::project::records;
use crate::project::running::Work;
use crate::tui::action::Action;
use crate::tui::dialogs::release;
use crate::tui::effect::Effect;
use crate::tui::pages::verdict::GATES;
use crate::tui::pages::{self, Detail, evidence};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;

enum Entry {
    Gates,
    Verdict(Standing),
    SignedOff(Arc<records::Entry>),
    Blocker(Box<Item>),
}

#[derive(Default)]
pub struct Verdict {
    entries: Vec<Entry>,
}

fn is_running(context: &Context) -> bool {
    context.state.running.iter().any(|running| running.work == Work::Verdict)
}

impl Verdict {
    fn row(&mut self, entry: Entry, key: &str, text: Phrase, aside: String) -> Row {
        self.entries.push(entry);
        Row::new(key, self.entries.len() - 1, text, say(Role::Faint, aside))
    }

    /// The whole task's, each phase's, and a later one that is not signed.
    fn verdict_rows(&mut self, context: &Context) -> Vec<Row> {
        let facts = &context.snapshot.facts;
        let mut shown: Vec<_> = verdict::latest(facts, None).into_iter().collect();
        for (at, standing) in verdict::all(facts).enumerate() {
            let is_new = |known: &Standing| {
                if at == 0 { known.entry.act != standing.entry.act } else { known.phase() != standing.phase() }
            };
            shown.extend(shown.iter().all(is_new).then_some(standing));
        }
        let rows = shown.into_iter().enumerate().map(|(at, standing)| {
            let key = if at == 0 {
                verdict::ROW.to_owned()
            } else {
                format!("{:?} {}", standing.phase(), standing.provenance)
            };
            let aside = format!("{} · {}", standing.provenance, clock::age(standing.entry.act.at, context.now));
            let text = marks::token(&standing);
            self.row(Entry::Verdict(standing), &key, text, aside)
        });
        rows.collect()
    }

    fn blocker(&self, place: Option<&Place>) -> Option<&Item> {
        if let Entry::Blocker(item) = &self.entries[place?.item] { Some(item) } else { None }
    }
}

impl View for Verdict {
    fn list(&mut self, context: &Context) -> List {
        let (facts, blockers) = (&context.snapshot.facts, &context.snapshot.blockers);
        self.entries.clear();
        let (answer, aside) = match blockers.len() {
            _ if is_running(context) => (say(Role::Accent, "● Verifying…"), String::new()),
            0 => (say(Role::Good, "✓ Ready to ship"), String::new()),
            number => (say(Role::Bad, "✗ Not ready to ship"), count(number, "blocker")),
        };
        let mut rows = vec![self.row(Entry::Gates, "overview", answer.on(Role::Strong), aside)];
        rows.extend(self.verdict_rows(context));
        if let Some(entry) = handoff::current(facts) {
            let (text, age) = (format!("✓ Signed off by {}", entry.act.by), clock::age(entry.act.at, context.now));
            rows.push(self.row(Entry::SignedOff(Arc::clone(entry)), "handoff", say(Role::Good, text), age));
        }
        for (stage, meaning) in GATES {
            for (at, item) in blockers.iter().filter(|item| item.blocks == Some(stage)).enumerate() {
                rows.extend((at == 0).then(|| Row::heading(format!("Before {meaning} ({stage})"))));
                rows.push(items::row(context, self.entries.len(), item));
                self.entries.push(Entry::Blocker(Box::new(item.clone())));
            }
        }
        List { title: "Can this ship?".to_owned(), rows, ..List::default() }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        match &self.entries[item] {
            Entry::Gates => Some(pages::verdict::gates(context, width)),
            Entry::Verdict(standing) => Some(pages::verdict::page(context, standing, width)),
            Entry::SignedOff(entry) => Some(pages::verdict::signed_off(context, entry, width)),
            Entry::Blocker(item) => evidence::of_item(context, item, width),
        }
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        let mut actions = self.blocker(place).map(|item| items::actions(context, item)).unwrap_or_default();
        let is_unsigned = handoff::current(&context.snapshot.facts).is_none();
        let mut own = [is_unsigned.then_some(Action::Handoff), (!is_running(context)).then_some(Action::RunVerdict)];
        if !context.snapshot.blockers.is_empty() {
            own.reverse();
        }
        actions.extend(own.into_iter().flatten());
        actions
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        match (action, self.blocker(place)) {
            (Action::RunVerdict, _) => release::run_verdict(&context.snapshot.facts),
            (Action::Handoff, _) => release::hand_off(),
            (_, item) => item.map(|item| items::act(context, item, action)).unwrap_or_default(),
        }
    }

    fn list_percent(&self) -> u16 {
        46
    }
}

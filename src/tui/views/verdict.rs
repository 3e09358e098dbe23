//! Can this ship? Everything between this content and release, gate by gate.

use super::{Context, Place, View, items, marks};
use crate::base::text::count;
use crate::judge::gate::Stage;
use crate::judge::inbox::{Item, Owner};
use crate::judge::owner_summary;
use crate::project::reports::Outcome;
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pages::sheet::Sheet;
use crate::tui::pages::{Detail, evidence};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

const OVERVIEW: usize = usize::MAX / 4;
const GATES: [(Stage, &str); 3] =
    [(Stage::Dev, "the agent may stop"), (Stage::Qa, "the work is proven"), (Stage::Release, "it may ship")];

#[derive(Default)]
pub struct Verdict;

fn blocker<'a>(context: &Context<'a>, place: Option<&Place>) -> Option<&'a Item> {
    context.snapshot.blockers.get(place?.item)
}

impl View for Verdict {
    fn list(&mut self, context: &Context) -> List {
        let blockers = &context.snapshot.blockers;
        let answer = if blockers.is_empty() {
            say(Role::Good, "✓ Ready to ship")
        } else {
            say(Role::Bad, "✗ Not ready to ship")
        };
        let mut rows = vec![Row::new(
            "overview",
            OVERVIEW,
            answer.on(Role::Strong),
            say(Role::Faint, count(blockers.len(), "blocker")),
        )];
        for (stage, meaning) in GATES {
            let own: Vec<_> = blockers.iter().enumerate().filter(|(_, item)| item.blocks == Some(stage)).collect();
            rows.extend((!own.is_empty()).then(|| Row::heading(format!("Before {meaning} ({stage})"))));
            rows.extend(own.into_iter().map(|(at, item)| items::row(context, at, item)));
        }
        List { title: "Can this ship?".to_owned(), rows, ..List::default() }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        match context.snapshot.blockers.get(item) {
            Some(item) => evidence::of_item(context, item, width),
            None => Some(Detail::new(say(Role::Strong, "Gates"), overview(context, width))),
        }
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        blocker(context, place).map(|item| items::actions(context, item)).unwrap_or_default()
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        blocker(context, place).map(|item| items::act(context, item, action)).unwrap_or_default()
    }

    fn list_percent(&self) -> u16 {
        48
    }
}

fn overview(context: &Context, width: usize) -> Sheet {
    let mut sheet = Sheet::new(width);
    for (stage, meaning) in GATES {
        let closing: Vec<_> = context.snapshot.blockers.iter().filter(|item| item.blocks <= Some(stage)).collect();
        let lacking = closing.iter().filter(|item| item.is_unproven()).count();
        let agents = closing.iter().filter(|item| item.owner == Owner::Agent).count();
        let shares = [(closing.len() - lacking - agents, "for you"), (agents, "for the agent"), (lacking, "unproven")];
        let shares: Vec<_> =
            shares.iter().filter(|share| share.0 > 0).map(|(number, whose)| format!("{number} {whose}")).collect();
        let state = if closing.is_empty() { plain(format!("clear: {meaning}")) } else { plain(shares.join(", ")) };
        sheet.hang(
            marks::outcome(Outcome::of_flag(closing.is_empty())).and(Role::Strong, stage.word()).fitted(13),
            state,
        );
    }
    sheet.gap().field("Base", context.state.base.to_string());
    if let Some(change) = context.change() {
        let (added, removed) = change.size();
        sheet.field("Change", format!("{}, +{added} −{removed}", count(change.code().count(), "file")));
        sheet.field(
            "Risk",
            context.snapshot.rating.as_ref().map(|rating| rating.label(&change.assessment)).unwrap_or_default(),
        );
        let moved = owner_summary::moved(context.state, change);
        sheet.styled_field(
            "Summary",
            plain(owner_summary::status(context.state, &moved)).and(Role::Faint, " (does not block)"),
        );
    }
    if let Some(why) = &context.snapshot.polling {
        sheet.styled_field("Watching", Phrase::default().and(Role::Warning, format!("by polling, because {why}")));
    }
    sheet
}

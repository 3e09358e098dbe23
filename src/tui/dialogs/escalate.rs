//! Raising the tier.

use super::form::{Control, Form};
use crate::judge::tier::Item;
use crate::tui::effect::Effect;
use crate::tui::theme::Role;
use crate::tui::views::Context;

const HINTS: [&str; 6] = [
    "stored data or irreversible effects",
    "auth, permissions, secrets, guards",
    "an API, flag or format that others use",
    "threads, locks, races",
    "release, CI, deploy, dependencies",
    "no test would notice a regression",
];

pub fn open(context: &Context) -> Effect {
    let controls = Item::ALL
        .iter()
        .zip(HINTS)
        .map(|(item, hint)| Control::field(format!("{} {:<12}", item.number(), item.name()), "", hint));
    let detected = context.change().and_then(|change| change.assessment.items.first());
    Effect::open(Form {
        title: format!("Escalate {}", context.state.slug()),
        intro: Box::new(|sheet| {
            sheet.text(Role::Text, "Type the reason beside its item. The tier becomes high and one independent verifier is added. It cannot be lowered again.");
        }),
        controls: controls.collect(),
        cursor: detected.map_or(0, |risk| usize::from(risk.item.number() - 1)),
        answer: Box::new(|at, texts| {
            let reason = texts[at].clone();
            Effect::work(move |engine| engine.escalate(Item::ALL[at].number(), &reason))
        }),
    })
}

//! Acknowledging the owner summary.

use super::form::{Control, Form};
use crate::engine::HumanAct;
use crate::tui::effect::Effect;
use crate::tui::theme::Role;
use crate::tui::views::Context;

pub fn open(context: &Context) -> Effect {
    let seen = context.state.feature.summary.digest();
    Effect::open(Form {
        title: format!("Acknowledge the summary · {}", context.state.slug()),
        intro: Box::new(|sheet| {
            sheet.text(Role::Text, "This records that the summary says what you wanted. It approves no release.");
        }),
        controls: vec![
            Control::field("Name:", context.person_name, "who has read it"),
            Control::field("Note:", "", "optional"),
        ],
        cursor: 1,
        answer: Box::new(move |_, texts| {
            Effect::Perform(HumanAct::Acknowledge {
                seen: seen.clone(),
                name: texts[0].clone(),
                note: Some(texts[1].clone()),
            })
        }),
    })
}

//! Letting a tamper finding or a disputed claim stand.

use super::form::{Control, Form};
use crate::base::digest::Digest;
use crate::engine::HumanAct;
use crate::tui::effect::Effect;
use crate::tui::theme::Role;

pub fn open(title: &str, subject: Digest) -> Effect {
    let shown = title.to_owned();
    Effect::open(Form {
        title: format!("Accept {}", title.split(' ').next().unwrap_or_default()),
        intro: Box::new(move |sheet| {
            sheet
                .text(Role::Strong, &shown)
                .gap()
                .text(Role::Text, "You sign for exactly this. If it changes, it comes back.");
        }),
        controls: vec![Control::field("Because:", "", "why this is fine")],
        cursor: 0,
        answer: Box::new(move |_, texts| {
            Effect::Perform(HumanAct::Accept { subject: subject.clone(), reason: texts[0].clone() })
        }),
    })
}

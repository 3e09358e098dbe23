//! Letting an Inbox item stand.

use super::form::{Control, Form};
use crate::base::digest::Digest;
use crate::engine::HumanAct;
use crate::tui::effect::Effect;
use crate::tui::phrase::plain;
use crate::tui::theme::Role;

/// A longer title is given in full below.
const TITLE_WIDTH: usize = 56;

pub fn open(title: &str, subject: Digest) -> Effect {
    let shown = title.to_owned();
    Effect::open(Form {
        title: format!("Accept {}", plain(title).clipped(TITLE_WIDTH).text()),
        intro: Box::new(move |sheet| {
            sheet
                .text(Role::Strong, if plain(&shown).width() > TITLE_WIDTH { &shown } else { "" })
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

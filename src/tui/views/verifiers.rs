//! The lower part of the Checks view: the verifiers, and what each found.

use super::{Context, Place, View};
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pages::Detail;
use crate::tui::pane::List;

#[derive(Default)]
pub struct Verifiers {}

impl View for Verifiers {
    fn list(&mut self, _context: &Context) -> List {
        List::default()
    }

    fn detail(&self, _context: &Context, _item: usize, _width: usize) -> Option<Detail> {
        None
    }

    fn actions(&self, _context: &Context, _place: Option<&Place>) -> Vec<Action> {
        Vec::new()
    }

    fn act(&mut self, _context: &Context, _place: Option<&Place>, _action: Action) -> Effect {
        Effect::None
    }
}

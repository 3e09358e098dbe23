//! Setting a project up.

use crate::tui::effect::Effect;

pub fn open() -> Effect {
    Effect::None
}

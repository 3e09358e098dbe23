//! A filter for a dialog whose letters are keys. It is typed in the footer, as a view's is.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::input::Input;
use super::prompt;
use crate::tui::action::Action;
use crate::tui::theme::Theme;

pub struct Narrowing {
    input: Input,
    pub is_typing: bool,
}

impl Default for Narrowing {
    fn default() -> Self {
        Self { input: Input::new("", prompt::HINT), is_typing: false }
    }
}

impl Narrowing {
    pub fn query(&self) -> String {
        self.input.text()
    }

    /// For a title.
    pub fn suffix(&self) -> String {
        Some(self.query()).filter(|query| !query.is_empty()).map(|query| format!("  /{query}")).unwrap_or_default()
    }

    pub fn offered(&self, otherwise: &[Action]) -> Vec<Action> {
        if self.is_typing { Vec::new() } else { otherwise.to_vec() }
    }

    pub fn usable(&self, otherwise: &[Action]) -> Vec<Action> {
        if self.is_typing { vec![Action::Submit, Action::Cancel] } else { otherwise.to_vec() }
    }

    /// Whether the action was the filter's.
    pub fn takes(&mut self, action: Action) -> bool {
        let was_typing = std::mem::replace(&mut self.is_typing, action == Action::Filter);
        let clears = action == Action::Cancel && !self.query().is_empty();
        if clears {
            self.input.set("");
        }
        was_typing || self.is_typing || clears
    }

    pub fn typed(&mut self) -> Option<&mut Input> {
        self.is_typing.then_some(&mut self.input)
    }

    pub fn draw(&mut self, frame: &mut Frame, footer: Rect, theme: &Theme) {
        self.typed().into_iter().for_each(|input| prompt::draw(input, frame, footer, theme));
    }
}

//! The filter or search being typed in the footer. It applies with each key.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::Rect;

use super::Dialog;
use super::input::Input;
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::phrase::say;
use crate::tui::theme::{Role, Theme};

pub const HINT: &str = "Enter keeps it, escape clears it";

struct Prompt(Input);

pub fn open(query: &str) -> Effect {
    Effect::open(Prompt(Input::new(query, HINT)))
}

impl Dialog for Prompt {
    fn offered(&self) -> Vec<Action> {
        Vec::new()
    }

    fn usable(&self) -> Vec<Action> {
        vec![Action::Submit, Action::Cancel, Action::NextField, Action::PreviousField]
    }

    fn act(&mut self, action: Action) -> Effect {
        match action {
            Action::Submit => Effect::Close,
            Action::NextField => Effect::Do(Action::Down),
            Action::PreviousField => Effect::Do(Action::Up),
            _ => Effect::Close.and(Effect::Query(String::new())),
        }
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        self.0.type_key(key);
        Effect::Query(self.0.text())
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.0.paste(text);
        Effect::Query(self.0.text())
    }

    fn draw(&mut self, frame: &mut Frame, _body: Rect, footer: Rect, theme: &Theme) {
        draw(&mut self.0, frame, footer, theme);
    }
}

pub fn draw(input: &mut Input, frame: &mut Frame, footer: Rect, theme: &Theme) {
    say(Role::Key, " /").draw(footer, frame.buffer_mut(), theme);
    input.draw(frame, Rect { x: footer.x + 2, ..footer }.intersection(footer), true, theme);
}

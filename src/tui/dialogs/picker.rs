//! A dialog that narrows a list as you type.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};

use super::input::Input;
use super::{Dialog, draw_box, sheet_within};
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pane::{List, ListState, Row};
use crate::tui::theme::Theme;

const TALLEST: usize = 18;

/// A text field over a list.
pub struct Chooser {
    pub input: Input,
    pub list: ListState,
    height: usize,
}

pub struct Picker {
    title: &'static str,
    chooser: Chooser,
    pick: Box<dyn Fn(usize) -> Effect>,
}

impl Chooser {
    pub const ACTIONS: [Action; 4] = [Action::Submit, Action::NextField, Action::PreviousField, Action::Cancel];

    pub fn new(hint: &'static str, rows: usize) -> Self {
        Self { input: Input::new("", hint), list: ListState::default(), height: rows.clamp(3, TALLEST) }
    }

    /// `pick` gets the row's `item`.
    pub fn act(&mut self, action: Action, pick: impl Fn(usize) -> Effect) -> Effect {
        match action {
            Action::NextField => self.list.step(1),
            Action::PreviousField => self.list.step(-1),
            Action::Submit => {
                return self.list.selected().map(|row| Effect::Close.and(pick(row.item))).unwrap_or_default();
            }
            _ => return Effect::Close,
        }
        Effect::None
    }

    pub fn draw(&mut self, frame: &mut Frame, body: Rect, title: &str, theme: &Theme) {
        let area = draw_box(frame, body, title, &sheet_within(body), self.height + 2, theme);
        self.input.draw(frame, Rect { height: area.height.min(1), ..area }.inner(Margin::new(1, 0)), true, theme);
        self.list.draw_rows(frame, Rect { y: area.y + 2, ..area }.intersection(area), true, theme);
    }
}

impl Picker {
    pub fn open(
        title: &'static str,
        rows: Vec<Row>,
        current: &str,
        pick: impl Fn(usize) -> Effect + 'static,
    ) -> Effect {
        let mut chooser = Chooser::new("Type to narrow the list", rows.len());
        chooser.list.replace(List { rows, ..List::default() });
        chooser.list.select_key(current);
        Effect::open(Self { title, chooser, pick: Box::new(pick) })
    }

    fn narrow(&mut self) -> Effect {
        self.chooser.list.set_query(self.chooser.input.text());
        self.chooser.list.step(isize::MIN);
        Effect::None
    }
}

impl Dialog for Picker {
    fn offered(&self) -> Vec<Action> {
        Chooser::ACTIONS.to_vec()
    }

    fn act(&mut self, action: Action) -> Effect {
        self.chooser.act(action, &self.pick)
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        self.chooser.input.type_key(key);
        self.narrow()
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.chooser.input.paste(text);
        self.narrow()
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        self.chooser.draw(frame, body, self.title, theme);
    }
}

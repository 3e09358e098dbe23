//! A dialog that narrows a list as you type.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Margin, Position, Rect};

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
            Action::Cancel => return Effect::Close,
            _ => {}
        }
        Effect::None
    }

    /// A click on the selected row picks it.
    pub fn click(&mut self, position: Position) -> Option<Action> {
        let before = self.list.selected().map(|row| row.item);
        (self.list.click(position) && self.list.selected().map(|row| row.item) == before).then_some(Action::Submit)
    }

    /// After the text has changed.
    pub fn narrow(&mut self) {
        self.list.set_query(self.input.text());
        self.list.step(isize::MIN);
    }

    pub fn draw(&mut self, frame: &mut Frame, body: Rect, title: &str, theme: &Theme) {
        let area = draw_box(frame, body, title, &sheet_within(body), self.height + 2, theme);
        self.draw_within(frame, area, theme);
    }

    pub fn draw_within(&mut self, frame: &mut Frame, area: Rect, theme: &Theme) {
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
        self.chooser.narrow();
        Effect::None
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.chooser.input.paste(text);
        self.chooser.narrow();
        Effect::None
    }

    fn click(&mut self, position: Position, _body: Rect) -> Option<Action> {
        self.chooser.click(position)
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        self.chooser.draw(frame, body, self.title, theme);
    }
}

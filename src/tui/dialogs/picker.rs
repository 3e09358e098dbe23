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

pub struct Picker {
    title: &'static str,
    input: Input,
    list: ListState,
    rows: usize,
    pick: Box<dyn Fn(usize) -> Effect>,
}

impl Picker {
    /// `pick` gets the row's `item`.
    pub fn open(
        title: &'static str,
        rows: Vec<Row>,
        current: &str,
        pick: impl Fn(usize) -> Effect + 'static,
    ) -> Effect {
        let (mut list, count) = (ListState::default(), rows.len());
        list.replace(List { rows, ..List::default() });
        list.select_key(current);
        Effect::open(Self {
            title,
            input: Input::new("", "Type to narrow the list"),
            list,
            rows: count.clamp(3, TALLEST),
            pick: Box::new(pick),
        })
    }

    fn narrow(&mut self) -> Effect {
        self.list.set_query(self.input.text());
        self.list.step(isize::MIN);
        Effect::None
    }
}

impl Dialog for Picker {
    fn offered(&self) -> Vec<Action> {
        vec![Action::Submit, Action::NextField, Action::PreviousField, Action::Cancel]
    }

    fn act(&mut self, action: Action) -> Effect {
        match action {
            Action::NextField => self.list.step(1),
            Action::PreviousField => self.list.step(-1),
            Action::Submit => {
                return self.list.selected().map(|row| Effect::Close.and((self.pick)(row.item))).unwrap_or_default();
            }
            _ => return Effect::Close,
        }
        Effect::None
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        self.input.type_key(key);
        self.narrow()
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.input.paste(text);
        self.narrow()
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        let area = draw_box(frame, body, self.title, &sheet_within(body), self.rows + 2, theme);
        self.input.draw(frame, Rect { height: area.height.min(1), ..area }.inner(Margin::new(1, 0)), true, theme);
        self.list.draw_rows(frame, Rect { y: area.y + 2, ..area }.intersection(area), true, theme);
    }
}

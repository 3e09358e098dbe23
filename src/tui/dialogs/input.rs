//! One line of typed text, which wraps when it is long.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui_textarea::{TextArea, WrapMode};

use crate::base::text::inert;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::{Role, Theme};

const TALLEST: usize = 5;

pub struct Input {
    area: TextArea<'static>,
    hint: &'static str,
}

impl Input {
    /// `hint` shows while it is empty.
    pub fn new(text: &str, hint: &'static str) -> Self {
        let mut area = TextArea::default();
        area.set_cursor_line_style(Style::new());
        area.set_wrap_mode(WrapMode::WordOrGlyph);
        let mut input = Self { area, hint };
        input.paste(text);
        input
    }

    pub fn text(&self) -> String {
        self.area.lines().join(" ")
    }

    pub fn set(&mut self, text: &str) {
        *self = Self::new(text, self.hint);
    }

    pub fn type_key(&mut self, key: KeyEvent) {
        self.area.input(key);
    }

    pub fn paste(&mut self, text: &str) {
        self.area.insert_str(inert(&text.replace("\r\n", " ").replace(['\r', '\n', '\t'], " ")));
    }

    pub fn height(&self, width: usize) -> usize {
        plain(self.text() + "_").wrapped(width).len().min(TALLEST)
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, is_focused: bool, theme: &Theme) {
        self.area.set_cursor_style(if is_focused { Style::new().reversed() } else { Style::new() });
        frame.render_widget(&self.area, area);
        if self.area.is_empty() {
            say(Role::Faint, self.hint).draw(area, frame.buffer_mut(), theme);
        }
    }
}

//! Typed text, which wraps when it is long.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui_textarea::{TextArea, WrapMode};

use crate::base::text::inert;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::{Role, Theme};

const TALLEST: usize = 8;

pub struct Input {
    area: TextArea<'static>,
    hint: &'static str,
    keeps_lines: bool,
}

impl Input {
    /// One line. `hint` shows while it is empty.
    pub fn new(text: &str, hint: &'static str) -> Self {
        Self::holding(text, hint, false)
    }

    /// It keeps the line breaks that are pasted into it, or typed with alt-enter.
    pub fn with_lines(text: &str, hint: &'static str) -> Self {
        Self::holding(text, hint, true)
    }

    fn holding(text: &str, hint: &'static str, keeps_lines: bool) -> Self {
        let mut area = TextArea::default();
        area.set_cursor_line_style(Style::new());
        area.set_wrap_mode(WrapMode::WordOrGlyph);
        let mut input = Self { area, hint, keeps_lines };
        input.paste(text);
        input
    }

    pub fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    pub fn set(&mut self, text: &str) {
        *self = Self::holding(text, self.hint, self.keeps_lines);
    }

    pub fn type_key(&mut self, key: KeyEvent) {
        if self.keeps_lines || key.code != KeyCode::Enter {
            self.area.input(key);
        }
    }

    /// Terminals send a pasted line break as a carriage return.
    pub fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.area.insert_str(inert(&if self.keeps_lines { text } else { text.replace(['\n', '\t'], " ") }));
    }

    pub fn height(&self, width: usize) -> usize {
        let heights = self.area.lines().iter().take(TALLEST).map(|line| plain(format!("{line}_")).wrapped(width).len());
        heights.sum::<usize>().min(TALLEST)
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, is_focused: bool, theme: &Theme) {
        self.area.set_cursor_style(if is_focused { Style::new().reversed() } else { Style::new() });
        frame.render_widget(&self.area, area);
        if self.area.is_empty() {
            say(Role::Faint, self.hint).draw(area, frame.buffer_mut(), theme);
        }
    }
}

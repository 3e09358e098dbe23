//! A form on screen. An intro that does not fit scrolls, since the person signs for all of it.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Margin, Position, Rect};

use super::{Control, Form};
use crate::tui::action::Action;
use crate::tui::dialogs::{Dialog, Opens, draw_over, place_box};
use crate::tui::effect::Effect;
use crate::tui::phrase::say;
use crate::tui::theme::{Role, Theme};

struct OpenForm {
    form: Form,
    /// Lines of the intro: the first on screen, how many are, and how many are not.
    top: usize,
    shown: u16,
    hidden: usize,
}

impl Opens for Form {
    fn opened(self) -> Box<dyn Dialog> {
        Box::new(OpenForm { form: self, top: 0, shown: 0, hidden: 0 })
    }
}

impl Dialog for OpenForm {
    fn offered(&self) -> Vec<Action> {
        let more = (self.form.controls.len() > 1).then_some([Action::NextField, Action::PreviousField]);
        let pages = (self.hidden > 0).then_some([Action::PageDown, Action::PageUp]);
        [Action::Submit].into_iter().chain(pages.into_iter().chain(more).flatten()).chain([Action::Cancel]).collect()
    }

    fn usable(&self) -> Vec<Action> {
        let on_choice = matches!(self.form.controls[self.form.cursor], Control::Choice(_));
        self.offered().into_iter().chain([Action::Down, Action::Up].into_iter().filter(|_| on_choice)).collect()
    }

    fn act(&mut self, action: Action) -> Effect {
        let controls = self.form.controls.len();
        match action {
            Action::Submit => return (self.form.answer)(self.form.cursor, &self.form.texts()),
            Action::PageDown | Action::PageUp => drop(self.scroll(action.lines(self.shown))),
            Action::Down | Action::Up if controls == 1 => drop(self.scroll(action.lines(0))),
            Action::Down | Action::Up => {
                self.form.cursor = self.form.cursor.saturating_add_signed(action.lines(0)).min(controls - 1)
            }
            Action::NextField => self.form.cursor = (self.form.cursor + 1) % controls,
            Action::PreviousField => self.form.cursor = (self.form.cursor + controls - 1) % controls,
            _ => return Effect::Close,
        }
        Effect::None
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        if matches!(key.code, KeyCode::Char(_)) {
            self.form.enter_field();
        }
        self.form.input().into_iter().for_each(|input| input.type_key(key));
        Effect::None
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.form.enter_field();
        self.form.input().into_iter().for_each(|input| input.paste(text));
        Effect::None
    }

    fn draft(&self) -> Option<(String, Vec<String>)> {
        let fields = self
            .form
            .controls
            .iter()
            .zip(self.form.texts())
            .filter(|(control, _)| matches!(control, Control::Field(..)));
        Some((self.form.title.clone(), fields.map(|(_, text)| text).collect()))
    }

    fn restore(&mut self, texts: &[String]) {
        let inputs = self
            .form
            .controls
            .iter_mut()
            .filter_map(|control| if let Control::Field(_, input) = control { Some(input) } else { None });
        inputs.zip(texts).for_each(|(input, text)| input.set(text));
        if texts.iter().any(|text| !text.is_empty()) {
            self.form.enter_field();
        }
    }

    fn scroll(&mut self, lines: isize) -> bool {
        self.top = self.top.saturating_add_signed(lines).min(self.hidden);
        self.hidden > 0
    }

    /// It never answers: signing takes a key, or a click on the footer's hint.
    fn click(&mut self, position: Position, body: Rect) -> Option<Action> {
        let (intro, heights) = self.form.measure(body);
        let places = self.form.places(place_box(body, &intro, heights.iter().sum()).1, &heights);
        self.form.cursor = places.into_iter().find(|(_, area)| area.contains(position))?.0;
        None
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        let (intro, heights) = self.form.measure(body);
        let (area, below) = place_box(body, &intro, heights.iter().sum());
        // The intro ends in a blank line, which stays above the controls however far it is scrolled.
        self.shown = below.y.saturating_sub(area.y + 2);
        self.hidden = intro.lines.len().saturating_sub(usize::from(self.shown) + 1);
        self.top = self.top.min(self.hidden);
        let more = match self.hidden - self.top {
            0 if self.top > 0 => say(Role::Faint, format!("↑ {} above", self.top)),
            0 => say(Role::Faint, ""),
            lines => say(Role::Warning, format!("↓ {lines} more")),
        };
        let inside = draw_over(frame, body, area, &self.form.title, &more, theme).inner(Margin::new(1, 0));
        let lines = intro.lines.iter().skip(self.top).take(usize::from(self.shown));
        inside.rows().zip(lines).for_each(|(row, line)| line.draw(row, frame.buffer_mut(), theme));
        self.form.draw_controls(frame, self.form.places(below, &heights), theme);
    }
}

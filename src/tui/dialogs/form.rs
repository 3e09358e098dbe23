//! A dialog of choices and text fields. Enter answers with the row that the cursor is on, and all the texts.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::input::Input;
use super::{Dialog, draw_box, place_box, sheet_within};
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::{Role, Theme};

pub enum Control {
    Choice(Phrase),
    /// With its label.
    Field(String, Box<Input>),
}

type Answer = Box<dyn Fn(usize, &[String]) -> Effect>;

pub struct Form {
    /// It also names the draft, so it must say what the form is about.
    pub title: String,
    pub intro: Box<dyn Fn(&mut Sheet)>,
    pub controls: Vec<Control>,
    pub cursor: usize,
    /// Gets one text for each control, trimmed; a choice's is empty.
    pub answer: Answer,
}

impl Control {
    pub fn field(label: impl Into<String>, text: &str, hint: &'static str) -> Self {
        Self::Field(label.into(), Box::new(Input::with_lines(text, hint)))
    }

    fn lead(&self) -> Phrase {
        if let Self::Field(label, _) = self { plain(format!("{label} ")) } else { Phrase::default() }
    }
}

impl Form {
    /// The intro, and the height of each control.
    fn measure(&self, body: Rect) -> (Sheet, Vec<usize>) {
        let mut intro = sheet_within(body);
        (self.intro)(&mut intro);
        intro.gap();
        let height = |control: &Control| match (control, intro.width.saturating_sub(control.lead().width())) {
            (Control::Choice(text), width) => text.clone().wrapped(width).len(),
            (Control::Field(_, input), width) => input.height(width),
        };
        let heights = self.controls.iter().map(height).collect();
        (intro, heights)
    }

    /// The controls from the first that leaves the cursor's in view.
    fn places(&self, mut rest: Rect, heights: &[usize]) -> Vec<(usize, Rect)> {
        let fits = |first: &usize| heights[*first..=self.cursor].iter().sum::<usize>() <= usize::from(rest.height);
        let first = (0..self.cursor).find(fits).unwrap_or(self.cursor);
        let place = |at: usize| {
            let area = Rect { height: rest.height.min(heights[at] as u16), ..rest };
            rest = Rect { y: area.bottom(), height: rest.height - area.height, ..rest };
            (at, area)
        };
        (first..heights.len()).map(place).collect()
    }

    fn texts(&self) -> Vec<String> {
        let text = |control: &Control| {
            if let Control::Field(_, input) = control { input.text().trim().to_owned() } else { String::new() }
        };
        self.controls.iter().map(text).collect()
    }

    /// Text typed on a choice goes to the first field, so that enter never signs a choice in its place.
    fn enter_field(&mut self) {
        if self.input().is_none() {
            self.cursor =
                self.controls.iter().position(|control| matches!(control, Control::Field(..))).unwrap_or(self.cursor);
        }
    }

    fn input(&mut self) -> Option<&mut Input> {
        if let Control::Field(_, input) = &mut self.controls[self.cursor] { Some(input) } else { None }
    }
}

impl Dialog for Form {
    fn offered(&self) -> Vec<Action> {
        let more = (self.controls.len() > 1).then_some([Action::NextField, Action::PreviousField]);
        [Action::Submit].into_iter().chain(more.into_iter().flatten()).chain([Action::Cancel]).collect()
    }

    fn usable(&self) -> Vec<Action> {
        let on_choice = matches!(self.controls[self.cursor], Control::Choice(_));
        self.offered().into_iter().chain([Action::Down, Action::Up].into_iter().filter(|_| on_choice)).collect()
    }

    fn act(&mut self, action: Action) -> Effect {
        let controls = self.controls.len();
        match action {
            Action::Submit => return (self.answer)(self.cursor, &self.texts()),
            Action::Down | Action::Up => {
                self.cursor = self.cursor.saturating_add_signed(action.lines(0)).min(controls - 1)
            }
            Action::NextField => self.cursor = (self.cursor + 1) % controls,
            Action::PreviousField => self.cursor = (self.cursor + controls - 1) % controls,
            _ => return Effect::Close,
        }
        Effect::None
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        if matches!(key.code, KeyCode::Char(_)) {
            self.enter_field();
        }
        self.input().into_iter().for_each(|input| input.type_key(key));
        Effect::None
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.enter_field();
        self.input().into_iter().for_each(|input| input.paste(text));
        Effect::None
    }

    fn draft(&self) -> Option<(String, Vec<String>)> {
        let fields =
            self.controls.iter().zip(self.texts()).filter(|(control, _)| matches!(control, Control::Field(..)));
        Some((self.title.clone(), fields.map(|(_, text)| text).collect()))
    }

    fn restore(&mut self, texts: &[String]) {
        let inputs = self
            .controls
            .iter_mut()
            .filter_map(|control| if let Control::Field(_, input) = control { Some(input) } else { None });
        inputs.zip(texts).for_each(|(input, text)| input.set(text));
        if texts.iter().any(|text| !text.is_empty()) {
            self.enter_field();
        }
    }

    /// It never answers: signing takes a key, or a click on the footer's hint.
    fn click(&mut self, position: Position, body: Rect) -> Option<Action> {
        let (intro, heights) = self.measure(body);
        let places = self.places(place_box(body, &intro, heights.iter().sum()).1, &heights);
        self.cursor = places.into_iter().find(|(_, area)| area.contains(position))?.0;
        None
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        let (intro, heights) = self.measure(body);
        let below = draw_box(frame, body, &self.title, &intro, heights.iter().sum(), theme);
        for (at, area) in self.places(below, &heights) {
            let control = &mut self.controls[at];
            let is_chosen = at == self.cursor;
            if is_chosen {
                frame.buffer_mut().set_style(area, theme.style(Role::Selected));
            }
            let lead = if is_chosen { say(Role::Accent, "▌") } else { plain(" ") }.then(control.lead());
            lead.draw(area, frame.buffer_mut(), theme);
            let indent = lead.width() as u16;
            let text_area =
                Rect { x: area.x + indent, width: area.width.saturating_sub(indent + 1), ..area }.intersection(area);
            match control {
                Control::Field(_, input) => input.draw(frame, text_area, is_chosen, theme),
                Control::Choice(text) => {
                    let lines = text.clone().wrapped(usize::from(text_area.width));
                    text_area.rows().zip(lines).for_each(|(row, line)| line.draw(row, frame.buffer_mut(), theme));
                }
            }
        }
    }
}

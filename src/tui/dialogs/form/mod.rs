//! A dialog of choices and text fields. Enter answers with the row that the cursor is on, and all the texts.

mod layout;
mod open;

use super::input::Input;
use crate::tui::effect::Effect;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{Phrase, plain};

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

/// A form with one thing to agree to.
pub fn confirm(
    title: &str,
    intro: impl Fn(&mut Sheet) + 'static,
    choice: &str,
    then: impl Fn() -> Effect + 'static,
) -> Effect {
    let controls = vec![Control::Choice(plain(choice))];
    Effect::open(Form {
        title: title.to_owned(),
        intro: Box::new(intro),
        controls,
        cursor: 0,
        answer: Box::new(move |_, _| then()),
    })
}

impl Form {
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

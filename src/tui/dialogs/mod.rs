//! Dialogs. `form`, `picker` and `ticks` are the three shapes; each other file fills one in.

pub mod accept;
pub mod acknowledge;
pub mod base;
pub mod baseline;
pub mod checks;
pub mod choices;
pub mod cleanup;
pub mod confirm;
pub mod decide;
pub mod escalate;
pub mod evidence;
pub mod form;
pub mod help;
pub mod init;
pub mod input;
mod narrowing;
pub mod picker;
pub mod prompt;
pub mod release;
pub mod review;
pub mod search;
pub mod themes;
pub mod ticks;
pub mod verify;

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Constraint, Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::Clear;

use super::action::Action;
use super::effect::{Effect, Work};
use super::pages::sheet::Sheet;
use super::pane::draw_frame;
use super::phrase::{Phrase, say};
use super::theme::{Role, Theme};

const WIDTH: u16 = 84;

pub trait Dialog {
    /// For the footer.
    fn offered(&self) -> Vec<Action> {
        vec![Action::Submit, Action::Cancel]
    }

    /// Keys of no action here are typed.
    fn usable(&self) -> Vec<Action> {
        self.offered()
    }

    fn act(&mut self, action: Action) -> Effect;

    fn type_key(&mut self, _key: KeyEvent) -> Effect {
        Effect::None
    }

    fn paste(&mut self, _text: &str) -> Effect {
        Effect::None
    }

    /// Says whether it has text to scroll. If not, the wheel moves its cursor.
    fn scroll(&mut self, _lines: isize) -> bool {
        false
    }

    /// Moves its cursor there, and gives what else the click means.
    fn click(&mut self, _position: Position, _body: Rect) -> Option<Action> {
        None
    }

    /// What the engine must find out before the dialog can be answered.
    fn opening_work(&mut self) -> Option<Work> {
        None
    }

    fn receive(&mut self, _found: crate::live::Found) {}

    /// What it is about, and the text typed into it.
    fn draft(&self) -> Option<(String, Vec<String>)> {
        None
    }

    fn restore(&mut self, _texts: &[String]) {}

    fn draw(&mut self, frame: &mut Frame, body: Rect, footer: Rect, theme: &Theme);
}

/// A dialog, or the description of one.
pub trait Opens {
    fn opened(self) -> Box<dyn Dialog>;
}

impl<T: Dialog + 'static> Opens for T {
    fn opened(self) -> Box<dyn Dialog> {
        Box::new(self)
    }
}

/// A sheet as wide as a dialog's text.
fn sheet_within(body: Rect) -> Sheet {
    Sheet::new(usize::from(WIDTH.min(body.width).saturating_sub(4)))
}

/// Fades the view, and draws a dialog's frame on it.
fn draw_over(frame: &mut Frame, body: Rect, area: Rect, title: &str, note: &Phrase, theme: &Theme) -> Rect {
    frame.buffer_mut().set_style(body, Style::reset().patch(theme.style(Role::Text)).patch(theme.style(Role::Border)));
    frame.render_widget(Clear, area);
    frame.buffer_mut().set_style(area, theme.style(Role::Dialog));
    draw_frame(frame, area, &say(Role::Strong, title), note, true, theme)
}

/// Where a box stands, and the `rows` in it below its intro. The intro is cut if both do not fit.
fn place_box(body: Rect, intro: &Sheet, rows: usize) -> (Rect, Rect) {
    let height = u16::try_from(intro.lines.len() + rows + 2).unwrap_or(u16::MAX);
    let area = body.centered(Constraint::Length(WIDTH), Constraint::Length(height));
    let inside = area.inner(Margin::new(1, 1));
    let room = usize::from(inside.height);
    let shown = intro.lines.len().min(room.saturating_sub(rows.min(room * 2 / 3))) as u16;
    (area, Rect { y: inside.y + shown, height: inside.height - shown, ..inside })
}

/// Draws a box with `intro` at its top, and gives the `rows` below it.
fn draw_box(frame: &mut Frame, body: Rect, title: &str, intro: &Sheet, rows: usize, theme: &Theme) -> Rect {
    let (area, below) = place_box(body, intro, rows);
    let inside = draw_over(frame, body, area, title, &Phrase::default(), theme);
    let (shown, cut) = (usize::from(below.y.saturating_sub(inside.y)), say(Role::Faint, "…"));
    for (at, row) in inside.inner(Margin::new(1, 0)).rows().take(shown).enumerate() {
        let line = if at + 1 == shown && shown < intro.lines.len() { &cut } else { &intro.lines[at] };
        line.draw(row, frame.buffer_mut(), theme);
    }
    below
}

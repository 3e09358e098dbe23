//! Picking a theme. The screen behind it is not faded, and takes each theme as the cursor reaches it.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Constraint, Position, Rect};
use ratatui::widgets::Clear;

use super::Dialog;
use super::picker::Chooser;
use crate::project::preferences::Colours;
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pane::{List, Row, draw_frame};
use crate::tui::phrase::{plain, say};
use crate::tui::theme::{Role, Theme, Themes};

const WIDTH: u16 = 38;

struct ThemePicker {
    chooser: Chooser,
    names: Vec<String>,
    before: String,
    /// Why every theme looks alike, if it does.
    limit: &'static str,
}

pub fn open(themes: &Themes, current: &Theme) -> Effect {
    let names = themes.names();
    let rows = names.iter().enumerate().map(|(at, name)| {
        let kind = match themes.as_written(name).map(|theme| theme.is_light()) {
            Ok(Some(true)) => say(Role::Faint, "light"),
            Ok(Some(false)) => say(Role::Faint, "dark"),
            Ok(None) => say(Role::Faint, "its own colours"),
            Err(_) => say(Role::Bad, "broken"),
        };
        Row::new(name, at, plain(name), kind)
    });
    let mut chooser = Chooser::new("Type to narrow the list", names.len());
    chooser.list.replace(List { rows: rows.collect(), ..List::default() });
    chooser.list.select_key(&current.name);
    let limit = match themes.colours {
        Colours::None => "colour is off",
        Colours::Sixteen => "only 16 colours here",
        Colours::Indexed | Colours::Exact => "",
    };
    Effect::open(ThemePicker { chooser, names, before: current.name.clone(), limit })
}

impl ThemePicker {
    fn preview(&self) -> Effect {
        self.chooser.list.selected().map(|row| Effect::Theme(self.names[row.item].clone())).unwrap_or_default()
    }
}

impl Dialog for ThemePicker {
    fn offered(&self) -> Vec<Action> {
        Chooser::ACTIONS.to_vec()
    }

    fn act(&mut self, action: Action) -> Effect {
        let effect = self.chooser.act(action, |at| Effect::KeepTheme(self.names[at].clone()));
        match action {
            Action::Submit => effect,
            Action::Cancel => effect.and(Effect::Theme(self.before.clone())),
            _ => self.preview(),
        }
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        self.chooser.input.type_key(key);
        self.chooser.narrow();
        self.preview()
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.chooser.input.paste(text);
        self.chooser.narrow();
        self.preview()
    }

    fn click(&mut self, position: Position, _body: Rect) -> Option<Action> {
        // An action that it does not know only shows the selected theme.
        self.chooser.click(position).or(Some(Action::Themes))
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        let height = u16::try_from(self.names.len() + 4).unwrap_or(u16::MAX);
        let area = body.centered(Constraint::Length(WIDTH), Constraint::Length(height));
        frame.render_widget(Clear, area);
        frame.buffer_mut().set_style(area, theme.style(Role::Dialog));
        let inside =
            draw_frame(frame, area, &say(Role::Strong, "Themes"), &say(Role::Warning, self.limit), true, theme);
        self.chooser.draw_within(frame, inside, theme);
    }
}

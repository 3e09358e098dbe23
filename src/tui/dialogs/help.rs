//! Every key, read from the action table.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::narrowing::Narrowing;
use super::{Dialog, draw_over};
use crate::tui::action::{Action, Group, TABLE};
use crate::tui::effect::Effect;
use crate::tui::keymap::Keymap;
use crate::tui::pane::filter;
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::{Role, Theme};

const COLUMN_WIDTH: u16 = 62;

struct Help {
    /// One for each entry of the table.
    lines: Vec<Phrase>,
    filter: Narrowing,
    /// What passes the filter, under headings.
    groups: Vec<Vec<Phrase>>,
    top: usize,
    height: u16,
}

pub fn open(keymap: &Keymap) -> Effect {
    let lines = TABLE.iter().map(|entry| {
        let keys = keymap.keys(entry.action).collect::<Vec<_>>().join(" ");
        say(Role::Key, keys).fitted(17).and(Role::Text, entry.description)
    });
    let mut help = Help { lines: lines.collect(), filter: Narrowing::default(), groups: Vec::new(), top: 0, height: 0 };
    help.narrow();
    Effect::open(help)
}

impl Help {
    fn narrow(&mut self) -> Effect {
        let found = filter(&self.lines.iter().map(Phrase::text).collect::<Vec<_>>(), &self.filter.query());
        let group = |group: &Group| {
            let rows = found.iter().filter(|at| TABLE[**at].group == *group).map(|at| self.lines[*at].clone());
            [say(Role::Heading, group.word())].into_iter().chain(rows).chain([Phrase::default()]).collect::<Vec<_>>()
        };
        self.groups = Group::ALL.iter().map(group).filter(|lines| lines.len() > 2).collect();
        if self.groups.is_empty() {
            self.groups.push(vec![say(Role::Faint, "Nothing matches the filter"), Phrase::default()]);
        }
        Effect::None
    }
}

impl Dialog for Help {
    fn offered(&self) -> Vec<Action> {
        self.filter.offered(&[Action::Down, Action::Up, Action::Filter, Action::Cancel])
    }

    fn usable(&self) -> Vec<Action> {
        use Action::*;
        self.filter.usable(&[Down, Up, Top, Bottom, PageDown, PageUp, Filter, Cancel, Submit, Help, Quit])
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        self.filter.typed().into_iter().for_each(|input| input.type_key(key));
        self.narrow()
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.filter.typed().into_iter().for_each(|input| input.paste(text));
        self.narrow()
    }

    fn act(&mut self, action: Action) -> Effect {
        if self.filter.takes(action) {
            return self.narrow();
        }
        self.top = self.top.saturating_add_signed(action.lines(self.height));
        if action.lines(self.height) == 0 { Effect::Close } else { Effect::None }
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, footer: Rect, theme: &Theme) {
        self.filter.draw(frame, footer, theme);
        let columns = usize::from(body.width.saturating_sub(4) / COLUMN_WIDTH).clamp(1, 2);
        let share = self.groups.iter().map(Vec::len).sum::<usize>().div_ceil(columns);
        let mut texts: Vec<Vec<&Phrase>> = vec![Vec::new()];
        for group in &self.groups {
            let is_last = texts.len() == columns;
            match texts.last_mut() {
                Some(text) if is_last || text.is_empty() || text.len() + group.len() / 2 < share => text.extend(group),
                _ => texts.push(group.iter().collect()),
            }
        }
        let tallest = texts.iter().map(Vec::len).max().unwrap_or(1) - 1;
        let area = body.centered(
            Constraint::Length(COLUMN_WIDTH * texts.len() as u16 + 4),
            Constraint::Length(tallest as u16 + 2),
        );
        self.height = area.height;
        let hidden = tallest.saturating_sub(usize::from(area.height.saturating_sub(2)));
        self.top = self.top.min(hidden);
        let more = say(Role::Faint, if self.top < hidden { "↓ more" } else { "" });
        let inside = draw_over(frame, body, area, &format!("Keys{}", self.filter.suffix()), &more, theme)
            .inner(Margin::new(1, 0));
        let areas = Layout::horizontal(vec![Constraint::Fill(1); texts.len()]).split(inside);
        for (column, text) in areas.iter().zip(texts) {
            column
                .rows()
                .zip(text.into_iter().skip(self.top))
                .for_each(|(row, line)| line.draw(row, frame.buffer_mut(), theme));
        }
    }
}

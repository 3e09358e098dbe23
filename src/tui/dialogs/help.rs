//! Every key, read from the action table.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::{Dialog, draw_over};
use crate::tui::action::{Action, Group, TABLE};
use crate::tui::effect::Effect;
use crate::tui::keymap::Keymap;
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::{Role, Theme};

const COLUMN_WIDTH: u16 = 62;

struct Help {
    groups: Vec<Vec<Phrase>>,
    top: usize,
    height: u16,
}

pub fn open(keymap: &Keymap) -> Effect {
    let group = |group: &Group| {
        let rows = TABLE.iter().filter(|entry| entry.group == *group).map(|entry| {
            say(Role::Key, keymap.keys(entry.action).collect::<Vec<_>>().join(" "))
                .fitted(17)
                .and(Role::Text, entry.description)
        });
        [say(Role::Heading, group.word())].into_iter().chain(rows).chain([Phrase::default()]).collect()
    };
    Effect::open(Help { groups: Group::ALL.iter().map(group).collect(), top: 0, height: 0 })
}

impl Dialog for Help {
    fn offered(&self) -> Vec<Action> {
        vec![Action::Down, Action::Up, Action::Leave]
    }

    fn usable(&self) -> Vec<Action> {
        use Action::*;
        vec![Down, Up, Top, Bottom, PageDown, PageUp, Cancel, Submit, Help, Quit]
    }

    fn act(&mut self, action: Action) -> Effect {
        self.top = self.top.saturating_add_signed(action.lines(self.height));
        if action.lines(self.height) == 0 { Effect::Close } else { Effect::None }
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        let columns = usize::from(body.width.saturating_sub(4) / COLUMN_WIDTH).clamp(1, 2);
        let share = self.groups.iter().map(Vec::len).sum::<usize>().div_ceil(columns);
        let mut texts: Vec<Vec<&Phrase>> = vec![Vec::new()];
        for group in &self.groups {
            match texts.last_mut() {
                Some(text) if text.len() + group.len() / 2 < share => text.extend(group),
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
        let inside = draw_over(frame, body, area, "Keys", &more, theme).inner(Margin::new(1, 0));
        let areas = Layout::horizontal(vec![Constraint::Fill(1); texts.len()]).split(inside);
        for (column, text) in areas.iter().zip(texts) {
            column
                .rows()
                .zip(text.into_iter().skip(self.top))
                .for_each(|(row, line)| line.draw(row, frame.buffer_mut(), theme));
        }
    }
}

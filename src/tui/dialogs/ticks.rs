//! A dialog of grouped lines, each ticked or not.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::narrowing::Narrowing;
use super::{Dialog, draw_box, sheet_within};
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pane::{List, ListState, Row};
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::{Role, Theme};

pub struct Line {
    /// Lines of a group are next to each other. It may be empty.
    pub group: String,
    pub text: Phrase,
    pub is_ticked: bool,
}

type Answer = Box<dyn Fn(&[bool]) -> Effect>;

pub struct Ticks {
    title: &'static str,
    intro: String,
    lines: Vec<Line>,
    list: ListState,
    filter: Narrowing,
    answer: Answer,
}

impl Ticks {
    pub fn new(
        title: &'static str,
        intro: String,
        lines: Vec<Line>,
        answer: impl Fn(&[bool]) -> Effect + 'static,
    ) -> Self {
        let mut ticks = Self {
            title,
            intro,
            lines,
            list: ListState::default(),
            filter: Narrowing::default(),
            answer: Box::new(answer),
        };
        ticks.relist();
        ticks
    }

    fn narrow(&mut self) -> Effect {
        if self.list.query() != self.filter.query() {
            self.list.set_query(self.filter.query());
        }
        Effect::None
    }

    fn relist(&mut self) {
        let mut rows = Vec::new();
        for (at, line) in self.lines.iter().enumerate() {
            if !line.group.is_empty() && (at == 0 || self.lines[at - 1].group != line.group) {
                rows.push(Row::heading(&line.group));
            }
            let tick = if line.is_ticked { say(Role::Good, "[x] ") } else { say(Role::Faint, "[ ] ") };
            rows.push(Row::new(at.to_string(), at, tick.then(line.text.clone()), Phrase::default()));
        }
        self.list.replace(List { rows, ..List::default() });
    }
}

impl Dialog for Ticks {
    fn offered(&self) -> Vec<Action> {
        self.filter.offered(&[Action::Submit, Action::Tick, Action::TickAll, Action::Filter, Action::Cancel])
    }

    fn usable(&self) -> Vec<Action> {
        let moves = vec![Action::Down, Action::Up, Action::Top, Action::Bottom, Action::PageDown, Action::PageUp];
        self.filter.usable(&[self.offered(), moves].concat())
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        self.filter.typed().into_iter().for_each(|input| input.type_key(key));
        self.narrow()
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.filter.typed().into_iter().for_each(|input| input.paste(text));
        self.narrow()
    }

    fn click(&mut self, position: Position, _body: Rect) -> Option<Action> {
        self.filter.is_typing = false;
        self.list.click(position).then_some(Action::Tick)
    }

    fn act(&mut self, action: Action) -> Effect {
        if self.filter.takes(action) {
            return self.narrow();
        }
        match (action, self.list.selected().map(|row| row.item)) {
            (Action::Submit, _) => {
                return (self.answer)(&self.lines.iter().map(|line| line.is_ticked).collect::<Vec<_>>());
            }
            (Action::Cancel, _) => return Effect::Close,
            (Action::Tick | Action::TickAll, Some(at)) => {
                let (group, is_ticked) = (self.lines[at].group.clone(), !self.lines[at].is_ticked);
                for other in self.list.shown_items() {
                    if other == at || (action == Action::TickAll && self.lines[other].group == group) {
                        self.lines[other].is_ticked = is_ticked;
                    }
                }
                self.relist();
            }
            _ => self.list.step(action.lines(self.list.area.height)),
        }
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, footer: Rect, theme: &Theme) {
        self.filter.draw(frame, footer, theme);
        let mut intro = sheet_within(body);
        let ticked = self.lines.iter().filter(|line| line.is_ticked).count();
        intro.text(Role::Text, &self.intro).gap();
        let rows = usize::from(self.list.height() - 2)
            .min(usize::from(body.height).saturating_sub(intro.lines.len() + 2))
            .max(1);
        let area = draw_box(
            frame,
            body,
            &format!("{} · {ticked} of {} ticked{}", self.title, self.lines.len(), self.filter.suffix()),
            &intro,
            rows,
            theme,
        );
        self.list.draw_rows(frame, area, true, theme);
    }
}

pub fn ticked<T: Clone>(all: &[T], ticks: &[bool]) -> Vec<T> {
    all.iter().zip(ticks).filter(|(_, is_ticked)| **is_ticked).map(|(one, _)| one.clone()).collect()
}

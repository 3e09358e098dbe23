//! A view on screen: its list and detail pane, side by side or stacked, and the reader's place in each.

mod copy;
mod frame;
mod list;
mod reading;
mod row;

use std::time::{Duration, Instant};

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};

pub use self::frame::draw_frame;
pub use self::list::{List, ListState};
use self::reading::Reading;
pub use self::row::{Row, filter};
use super::action::Action;
use super::desks::DeskId;
use super::effect::Effect;
use super::pages::Spot;
use super::theme::Theme;
use super::views::{Context, Place, View};

/// Narrower than this, the panes are stacked.
const SIDE_BY_SIDE_WIDTH: u16 = 110;
pub const WHEEL_LINES: isize = 3;

/// An item that comes back within this, as after a stash or a save by rename, gets the cursor back.
const BRIEF_ABSENCE: Duration = Duration::from_secs(5);

/// The reader's place in an item that has left the list.
struct Left {
    row: Row,
    reading: Reading,
    was_in_detail: bool,
    at: Instant,
}

pub struct Pane {
    view: Box<dyn View>,
    list: ListState,
    reading: Reading,
    is_in_detail: bool,
    is_zoomed: bool,
    is_list_stale: bool,
    left: Option<Left>,
    awaited: Option<Awaited>,
}

/// A row that the reader was sent to before it was there. It is given up once the cursor leaves `from`.
struct Awaited {
    row: Row,
    from: Option<String>,
}

impl Pane {
    pub fn new(view: Box<dyn View>) -> Self {
        let (list, reading) = Default::default();
        Self {
            view,
            list,
            reading,
            is_in_detail: false,
            is_zoomed: false,
            is_list_stale: true,
            left: None,
            awaited: None,
        }
    }

    /// The facts have changed.
    pub fn invalidate(&mut self) {
        self.is_list_stale = true;
        self.reading.invalidate();
    }

    /// A document or its colours have arrived.
    pub fn invalidate_detail(&mut self) {
        self.reading.invalidate();
    }

    /// Brings the list up to date. Every use of a row goes through here first, so a row always means what it shows.
    fn relist(&mut self, context: &Context) {
        if !std::mem::take(&mut self.is_list_stale) {
            return;
        }
        let selected = self.list.selected().cloned();
        self.list.replace(self.view.list(context));
        self.awaited.take_if(|awaited| selected.as_ref().map(|row| &row.key) != awaited.from.as_ref());
        if self.awaited.take_if(|awaited| self.list.return_to(&awaited.row)).is_some() {
            return;
        }
        self.left.take_if(|left| left.at.elapsed() > BRIEF_ABSENCE);
        let followed = match (self.left.take_if(|left| self.list.return_to(&left.row)), selected) {
            (Some(left), _) => {
                (self.reading, self.is_in_detail) = (left.reading, left.was_in_detail);
                self.reading.invalidate();
                left.row
            }
            (None, Some(row)) if self.list.return_to(&row) => row,
            (None, Some(row)) => {
                // Focus goes back to the list, so that the next key does not act on a line of some other item.
                let (reading, was_in_detail) =
                    (std::mem::take(&mut self.reading), std::mem::take(&mut self.is_in_detail));
                self.is_zoomed = false;
                self.left.get_or_insert(Left { row, reading, was_in_detail, at: Instant::now() });
                return;
            }
            (None, None) => return,
        };
        if let Some(row) = self.list.selected().filter(|_| self.reading.key == followed.key) {
            self.reading.key.clone_from(&row.key);
        }
    }

    pub fn reveal(&mut self, context: &Context, key: &str, spot: &Spot) {
        self.view.aim(key, spot);
        self.invalidate();
        self.relist(context);
        self.left = None;
        self.list.select_key(key);
        let from = self.list.selected().map(|row| row.key.clone());
        let row = Row { key: key.to_owned(), ..Row::default() };
        self.awaited = (!key.is_empty() && from.as_ref() != Some(&row.key)).then_some(Awaited { row, from });
        self.reading = Reading::default();
        self.is_in_detail = *spot != Spot::Nothing;
    }

    fn place(&self) -> Option<Place> {
        Some(Place { item: self.list.selected()?.item, spot: self.reading.spot(), is_in_detail: self.is_in_detail })
    }

    /// The filter or the search, whichever the focused side has.
    pub fn query(&self) -> &str {
        if self.is_in_detail { &self.reading.query } else { self.list.query() }
    }

    pub fn set_query(&mut self, query: String) {
        if self.is_in_detail { self.reading.search(query) } else { self.list.set_query(query) }
    }

    /// What the footer offers, most pressing first.
    pub fn offered(&mut self, context: &Context) -> Vec<Action> {
        self.relist(context);
        let mut actions = self.view.actions(context, self.place().as_ref());
        match (self.is_in_detail, self.list.selected()) {
            (true, _) => {
                // The way back must not be what a narrow footer drops.
                actions.insert(actions.len().min(2), Action::Leave);
                actions.extend([Action::Search, Action::NextStop]);
            }
            (false, Some(_)) => actions.extend([Action::Enter, Action::Filter, Action::Copy]),
            (false, None) => {}
        }
        actions
    }

    pub fn usable(&mut self, context: &Context) -> Vec<Action> {
        use Action::*;
        let moves = [
            Down,
            Up,
            Top,
            Bottom,
            PageDown,
            PageUp,
            ShiftLeft,
            ShiftRight,
            NextStop,
            PreviousStop,
            Leave,
            Zoom,
            Filter,
        ];
        let mut actions = self.offered(context);
        actions.extend(moves);
        actions
    }

    /// The selected row's, if this action is that row's own.
    pub fn worktree_for(&mut self, context: &Context, action: Action) -> Option<DeskId> {
        self.relist(context);
        let place = self.place()?;
        self.view.worktree(place.item).filter(|_| self.view.actions(context, Some(&place)).contains(&action))
    }

    pub fn act(&mut self, context: &Context, action: Action) -> Effect {
        self.relist(context);
        self.left = None;
        match action {
            Action::Down | Action::Up | Action::Top | Action::Bottom => self.step(action.lines(0)),
            Action::PageDown | Action::PageUp => self.reading.scroll(action.lines(self.reading.area.height)),
            Action::ShiftRight => self.reading.slide(16),
            Action::ShiftLeft => self.reading.slide(-16),
            Action::NextStop | Action::PreviousStop => {
                self.is_in_detail = self.list.selected().is_some();
                self.reading.jump(action == Action::NextStop);
            }
            Action::Enter => {
                self.is_in_detail = true;
                self.reading.hold();
            }
            Action::Leave => {
                self.set_query(String::new());
                (self.is_in_detail, self.is_zoomed) = (false, false);
            }
            Action::Copy => return self.copied(context).map(Effect::Copy).unwrap_or_default(),
            Action::Zoom => {
                self.is_zoomed = !self.is_zoomed && self.list.selected().is_some();
                self.is_in_detail |= self.is_zoomed;
            }
            _ => {
                let effect = self.view.act(context, self.place().as_ref(), action);
                self.invalidate();
                return effect;
            }
        }
        Effect::None
    }

    fn step(&mut self, lines: isize) {
        if self.is_in_detail { self.reading.step(lines) } else { self.list.step(lines) }
    }

    pub fn point(&mut self, mouse: MouseEvent) {
        let position = Position::new(mouse.column, mouse.row);
        let is_over_detail = self.reading.area.contains(position);
        match mouse.kind {
            MouseEventKind::ScrollDown | MouseEventKind::ScrollUp => {
                let direction = if mouse.kind == MouseEventKind::ScrollDown { 1 } else { -1 };
                if is_over_detail { self.reading.scroll(direction * WHEEL_LINES) } else { self.list.step(direction) }
            }
            MouseEventKind::Down(MouseButton::Left) if is_over_detail => {
                self.is_in_detail = true;
                self.reading.click(mouse.row);
            }
            MouseEventKind::Down(MouseButton::Left) if self.list.area.contains(position) => {
                self.is_in_detail = false;
                self.list.click(position);
            }
            _ => {}
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, context: &Context, theme: &Theme) {
        self.is_list_stale |= self.view.fit(usize::from(area.width.saturating_sub(4)));
        self.relist(context);
        let Some((key, item)) = self.list.selected().map(|row| (row.key.clone(), row.item)) else {
            (self.is_in_detail, self.is_zoomed, self.reading) = (false, false, Reading::default());
            return self.list.draw(frame, area, true, theme);
        };
        let is_table = self.view.list_percent() == 100;
        let is_wide = area.width >= SIDE_BY_SIDE_WIDTH && !is_table;
        let [list, detail] = match is_wide {
            _ if self.is_zoomed || (self.is_in_detail && !is_wide) => [Rect::ZERO, area],
            true => {
                Layout::horizontal([Constraint::Percentage(self.view.list_percent()), Constraint::Fill(1)]).areas(area)
            }
            false => {
                let rows = self.list.height().clamp(3, (area.height * if is_table { 13 } else { 9 } / 20).max(3));
                Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]).areas(area)
            }
        };
        self.list.draw(frame, list, !self.is_in_detail, theme);
        self.reading.prepare(&key, detail, |width| self.view.detail(context, item, width));
        self.reading.draw(frame, detail, self.is_in_detail, theme);
    }
}

//! A view's list. The cursor belongs to a row's key, so updates never move it to another item.

use ratatui::Frame;
use ratatui::layout::{Margin, Position, Rect};

use super::{Row, draw_frame, filter};
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::{Role, Theme};

#[derive(Default)]
pub struct List {
    pub title: String,
    pub rows: Vec<Row>,
    /// In the bottom border.
    pub note: Phrase,
    /// With no rows: a headline, and what would fill the view.
    pub empty: (String, String),
}

#[derive(Default)]
pub struct ListState {
    list: List,
    query: String,
    /// Indices of the rows that pass the filter.
    shown: Vec<usize>,
    /// Into `shown`.
    cursor: usize,
    top: usize,
    /// For each line drawn, its place in `shown`.
    on_screen: Vec<Option<usize>>,
    pub area: Rect,
}

impl ListState {
    pub fn selected(&self) -> Option<&Row> {
        self.shown.get(self.cursor).map(|at| &self.list.rows[*at]).filter(|row| !row.is_heading())
    }

    /// The items of the rows that pass the filter.
    pub fn shown_items(&self) -> impl Iterator<Item = usize> {
        self.shown.iter().map(|at| &self.list.rows[*at]).filter(|row| !row.is_heading()).map(|row| row.item)
    }

    pub fn height(&self) -> u16 {
        u16::try_from(self.list.rows.len() + 2).unwrap_or(u16::MAX)
    }

    pub fn query(&self) -> &str {
        &self.query
    }

    pub fn set_query(&mut self, query: String) {
        self.query = query;
        let list = std::mem::take(&mut self.list);
        let key = self.shown.get(self.cursor).map(|at| list.rows[*at].key.clone());
        self.cursor = 0;
        self.show(list, key);
    }

    pub fn replace(&mut self, mut list: List) {
        let mut repeats = std::collections::HashMap::new();
        for row in list.rows.iter_mut().filter(|row| !row.is_heading()) {
            let seen = repeats.entry(row.key.clone()).and_modify(|seen| *seen += 1).or_insert(0);
            if *seen > 0 {
                row.key = format!("{}#{seen}", row.key);
            }
        }
        let key = self.selected().map(|row| row.key.clone());
        self.show(list, key);
    }

    fn show(&mut self, list: List, key: Option<String>) {
        self.list = list;
        let rows = &self.list.rows;
        self.shown = if self.query.trim().is_empty() {
            (0..rows.len()).collect()
        } else {
            let caption = |at: usize| rows.get(at + 1).filter(|below| below.is_caption);
            let words = |row: &Row| format!("{} {} {}", row.text.text(), row.aside.text(), row.key);
            let items: Vec<_> = (0..rows.len()).filter(|at| !rows[*at].is_heading()).collect();
            let texts: Vec<_> =
                items.iter().map(|at| words(&rows[*at]) + " " + &caption(*at).map(words).unwrap_or_default()).collect();
            let found = filter(&texts, &self.query).into_iter().map(|found| items[found]);
            found.flat_map(|at| std::iter::once(at).chain(caption(at).map(|_| at + 1))).collect()
        };
        let row_on_screen = self.cursor.saturating_sub(self.top);
        self.cursor = self.shown.iter().position(|at| Some(&rows[*at].key) == key.as_ref()).unwrap_or(self.cursor);
        if self.top > 0 {
            self.top = self.cursor.saturating_sub(row_on_screen);
        }
        self.step(0);
    }

    /// Whether the row, or what it has become, is listed.
    pub fn return_to(&mut self, row: &Row) -> bool {
        let find = |is_it: &dyn Fn(&Row) -> bool| self.shown.iter().position(|at| is_it(&self.list.rows[*at]));
        let found = find(&|listed| listed.key == row.key).or_else(|| find(&|listed| listed.is_same(row)));
        self.cursor = found.unwrap_or(self.cursor);
        found.is_some()
    }

    pub fn select_key(&mut self, key: &str) {
        self.set_query(String::new());
        self.cursor = self.list.rows.iter().position(|row| row.key == key).unwrap_or(self.cursor);
    }

    /// Lands on the nearest row that is no heading, looking first the way it was going.
    pub fn step(&mut self, rows: isize) {
        let aim = self.cursor.saturating_add_signed(rows).min(self.shown.len().saturating_sub(1));
        let is_item = |at: &usize| self.shown.get(*at).is_some_and(|row| !self.list.rows[*row].is_heading());
        let (below, above) = ((aim..self.shown.len()).find(is_item), (0..=aim).rfind(is_item));
        self.cursor = if rows < 0 { above.or(below) } else { below.or(above) }.unwrap_or(0);
    }

    /// Whether a row was there.
    pub fn click(&mut self, position: Position) -> bool {
        let line = self.area.contains(position).then(|| usize::from(position.y - self.area.y));
        let Some(&Some(at)) = line.and_then(|line| self.on_screen.get(line)) else { return false };
        let Some(row) = self.shown.get(at).map(|row| &self.list.rows[*row]).filter(|row| !row.starts_group()) else {
            return false;
        };
        self.cursor = at - usize::from(row.is_caption);
        self.step(0);
        true
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, is_focused: bool, theme: &Theme) {
        let filtered = if self.query.is_empty() { String::new() } else { format!("  /{}", self.query) };
        let title = say(Role::Strong, &self.list.title).and(Role::Key, filtered);
        self.scroll_to_cursor(area.height.saturating_sub(2));
        let unseen = self.shown.iter().skip(self.top + usize::from(area.height.saturating_sub(2)));
        let below = unseen.filter(|at| !self.list.rows[**at].is_heading()).count();
        let more = if below > 0 {
            format!("{}↓ {below} more", if self.list.note.is_empty() { "" } else { "   " })
        } else {
            String::new()
        };
        let inside = draw_frame(frame, area, &title, &self.list.note.clone().and(Role::Faint, more), is_focused, theme);
        self.draw_rows(frame, inside, is_focused, theme);
    }

    fn scroll_to_cursor(&mut self, height: u16) {
        let height = usize::from(height);
        // The heading of the cursor's group stays in view with its first row.
        let lead =
            usize::from(height > 1 && self.cursor > 0 && self.list.rows[self.shown[self.cursor - 1]].starts_group());
        let caption = usize::from(self.shown.get(self.cursor + 1).is_some_and(|at| self.list.rows[*at].is_caption));
        self.top = self
            .top
            .min(self.shown.len().saturating_sub(height))
            .max((self.cursor + 1 + caption).saturating_sub(height))
            .min(self.cursor - lead);
    }

    pub fn draw_rows(&mut self, frame: &mut Frame, area: Rect, is_focused: bool, theme: &Theme) {
        self.area = area;
        if self.selected().is_none() {
            return self.draw_empty(frame, theme);
        }
        self.scroll_to_cursor(area.height);
        let starts_group = |at: &usize| *at > 0 && self.list.rows[self.shown[*at]].starts_group();
        let height = usize::from(area.height);
        // Groups are set apart only while the whole list fits with the gaps.
        let is_roomy = self.shown.len() < height
            && self.shown.len() + (0..self.shown.len()).filter(starts_group).count() <= height;
        let spaced = (self.top..self.shown.len())
            .flat_map(|at| (is_roomy && starts_group(&at)).then_some(None).into_iter().chain([Some(at)]));
        self.on_screen = spaced.take(height).collect();
        let cursor = if is_focused { Role::Selected } else { Role::Resting };
        for (line, at) in area.rows().zip(&self.on_screen).filter_map(|(line, at)| Some((line, (*at)?))) {
            let row = &self.list.rows[self.shown[at]];
            row.draw(frame, line, (at == self.cursor + usize::from(row.is_caption)).then_some(cursor), theme);
        }
    }

    fn draw_empty(&self, frame: &mut Frame, theme: &Theme) {
        let area = self.area.inner(Margin::new(2, 0));
        let mut sheet = Sheet::new(usize::from(area.width).min(68));
        let (headline, advice) = &self.list.empty;
        match self.query.is_empty() {
            true => sheet.text(Role::Strong, headline).gap().text(Role::Faint, advice),
            false => {
                sheet.text(Role::Strong, "Nothing matches the filter").gap().text(Role::Faint, "Escape clears it.")
            }
        };
        let top = usize::from(area.height).saturating_sub(sheet.lines.len()) * 2 / 5;
        for (line, phrase) in area.rows().skip(top).zip(sheet.lines) {
            let margin = usize::from(area.width).saturating_sub(phrase.width()) / 2;
            plain(" ".repeat(margin)).then(phrase).draw(line, frame.buffer_mut(), theme);
        }
    }
}

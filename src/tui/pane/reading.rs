//! The reader's place in a detail pane. It follows the text, so an update above it moves nothing on screen.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::draw_frame;
use crate::tui::pages::{Detail, Page, Spot};
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::{Role, Theme};

/// Lines kept in view around the cursor.
const MARGIN: usize = 2;

#[derive(Default)]
pub(super) struct Reading {
    detail: Option<Detail>,
    /// Of the row that it belongs to.
    pub key: String,
    width: usize,
    is_fresh: bool,
    top: usize,
    cursor: usize,
    shift: usize,
    is_at_tail: bool,
    is_held: bool,
    /// The page, top and cursor from before the text shrank past the cursor, as it does while a file is being saved.
    interrupted: Option<(Detail, usize, usize)>,
    pub query: String,
    pub area: Rect,
}

impl Reading {
    /// For a reader who has stepped into it: from now on even its first line is their place.
    pub fn hold(&mut self) {
        self.is_held = true;
    }

    pub fn invalidate(&mut self) {
        self.is_fresh = false;
    }

    fn page(&self) -> Option<&dyn Page> {
        self.detail.as_ref().map(|detail| detail.page.as_ref())
    }

    fn len(&self) -> usize {
        self.page().map_or(0, Page::line_count)
    }

    fn height(&self) -> usize {
        usize::from(self.area.height).max(1)
    }

    fn has_cursor(&self) -> bool {
        self.page().is_some_and(Page::has_cursor)
    }

    pub fn spot(&self) -> Spot {
        self.page()
            .filter(|page| self.cursor < page.line_count())
            .map(|page| page.spot(self.cursor))
            .unwrap_or_default()
    }

    pub fn cursor_line(&self) -> Option<String> {
        let page = self.page().filter(|page| page.has_cursor() && self.cursor < page.line_count())?;
        Some(crate::base::text::inert(&page.words(self.cursor)).into_owned())
    }

    /// `build` gives `None` while the content is on its way; what is shown of the same item stays until then.
    pub fn prepare(&mut self, key: &str, area: Rect, build: impl FnOnce(usize) -> Option<Detail>) {
        let width = usize::from(area.width.saturating_sub(4));
        if key != self.key {
            *self = Self { key: key.to_owned(), query: std::mem::take(&mut self.query), ..Self::default() };
        }
        self.area = area.inner(ratatui::layout::Margin::new(1, 1));
        let is_current =
            std::mem::replace(&mut self.is_fresh, true) & (std::mem::replace(&mut self.width, width) == width);
        if let Some(new) = (!is_current).then(|| build(width)).flatten() {
            if let Some((old, top, cursor)) = self.interrupted.take() {
                (self.detail, self.top, self.cursor) = (Some(old), top, cursor);
            }
            let place = (self.top, self.cursor);
            match &self.detail {
                Some(old) if self.is_at_tail || self.cursor >= old.page.line_count() => {}
                Some(old) => {
                    let (old, page) = (old.page.as_ref(), new.page.as_ref());
                    let cursor = page.find_again(old, self.cursor).unwrap_or_else(|| same_line(old, self.cursor, page));
                    let is_untouched = self.top == 0 && self.cursor == 0 && !self.is_held;
                    if !is_untouched {
                        (self.top, self.cursor) = (cursor.saturating_sub(self.cursor.saturating_sub(self.top)), cursor);
                    }
                }
                None => {
                    (self.cursor, self.is_at_tail) = (new.start, new.opens_at_tail);
                    self.top = if new.start + MARGIN < self.height() { 0 } else { new.start - self.height() / 3 };
                }
            }
            let is_cut_short = !self.is_at_tail && self.cursor >= new.page.line_count();
            self.interrupted = self.detail.replace(new).filter(|_| is_cut_short).map(|old| (old, place.0, place.1));
        }
        if self.is_at_tail {
            (self.top, self.cursor) = (usize::MAX, usize::MAX);
        }
        self.clamp();
    }

    fn clamp(&mut self) {
        self.top = self.top.min(self.len().saturating_sub(self.height()));
        self.cursor = self.cursor.clamp(self.top, self.top + self.height() - 1).min(self.len().saturating_sub(1));
    }

    fn moved(&mut self) {
        self.interrupted = None;
        self.clamp();
        let is_last =
            if self.has_cursor() { self.cursor + 1 >= self.len() } else { self.top + self.height() >= self.len() };
        self.is_at_tail = is_last && self.detail.as_ref().is_some_and(|detail| detail.follows_tail);
    }

    pub fn step(&mut self, lines: isize) {
        if self.has_cursor() { self.go_to(self.cursor.saturating_add_signed(lines)) } else { self.scroll(lines) }
    }

    fn go_to(&mut self, line: usize) {
        let margin = MARGIN.min(self.height().saturating_sub(1) / 2);
        self.cursor = line.min(self.len().saturating_sub(1));
        self.top = self
            .top
            .min(self.cursor.saturating_sub(margin))
            .max((self.cursor + margin + 1).saturating_sub(self.height()));
        self.moved();
    }

    pub fn scroll(&mut self, lines: isize) {
        (self.top, self.cursor) = (self.top.saturating_add_signed(lines), self.cursor.saturating_add_signed(lines));
        self.moved();
    }

    pub fn slide(&mut self, columns: isize) {
        self.shift = self.shift.saturating_add_signed(columns);
    }

    pub fn click(&mut self, y: u16) {
        self.cursor = self.top + usize::from(y - self.area.y);
        self.moved();
    }

    pub fn search(&mut self, query: String) {
        self.query = query;
        if !self.query.is_empty() && !self.is_wanted(self.cursor) {
            self.jump(true);
        }
    }

    fn is_wanted(&self, at: usize) -> bool {
        let Some(page) = self.page().filter(|page| at < page.line_count()) else { return false };
        if self.query.is_empty() { page.is_stop(at) } else { matches(&page.words(at), &self.query).next().is_some() }
    }

    /// To the next match of the search, or else the page's next stop, going round at the end.
    pub fn jump(&mut self, forward: bool) {
        let lines = self.len();
        let mut round = (1..=lines).map(|step| (self.cursor + if forward { step } else { lines - step }) % lines);
        if let Some(line) = round.find(|at| self.is_wanted(*at)) {
            if !(self.top..self.top + self.height()).contains(&line) {
                self.top = line.saturating_sub(self.height() / 3);
            }
            self.go_to(line);
        }
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect, is_focused: bool, theme: &Theme) {
        let title = self.detail.as_ref().map_or_else(|| say(Role::Faint, "Reading…"), |detail| detail.title.clone());
        let position = match self.len() {
            _ if self.is_at_tail => "following".to_owned(),
            lines if lines > self.height() => format!("{}%", 100 * (self.top + self.height()) / lines),
            _ => String::new(),
        };
        let searched = if self.query.is_empty() { String::new() } else { format!("/{} ", self.query) };
        let inside =
            draw_frame(frame, area, &title, &say(Role::Key, searched).and(Role::Faint, position), is_focused, theme);
        let Some(page) = self.page() else { return };
        for (row, at) in inside.rows().zip(self.top..page.line_count()) {
            let line = page.line(at, self.width, self.shift).clipped(self.width + 1);
            let line = matches(&line.text(), &self.query).fold(line, |line, bytes| line.marked(bytes, Role::Match));
            let is_cursor = is_focused && at == self.cursor && page.has_cursor();
            if is_cursor {
                frame.buffer_mut().set_style(row, theme.style(Role::Selected));
            }
            Phrase::default().and(Role::Accent, if is_cursor { "▌" } else { " " }).then(line).draw(
                row,
                frame.buffer_mut(),
                theme,
            );
        }
    }
}

fn matches(text: &str, query: &str) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
    let found: Vec<_> = match query {
        "" => Vec::new(),
        _ => text
            .to_ascii_lowercase()
            .match_indices(&query.to_ascii_lowercase())
            .map(|(at, found)| at..at + found.len())
            .collect(),
    };
    found.into_iter()
}

/// The line of `new` that is most like line `at` of `old`, by its text and its neighbours', and then the nearest.
fn same_line(old: &dyn Page, at: usize, new: &dyn Page) -> usize {
    let text = |page: &dyn Page, line: Option<usize>| {
        line.filter(|line| *line < page.line_count()).map(|line| page.words(line).into_owned())
    };
    let offsets = [-2, -1, 1, 2];
    let (Some(own), around) = (text(old, Some(at)), offsets.map(|offset| text(old, at.checked_add_signed(offset))))
    else {
        return at;
    };
    let likeness = |line: usize| {
        offsets
            .iter()
            .zip(&around)
            .filter(|(offset, was)| text(new, line.checked_add_signed(**offset)) == **was)
            .count()
    };
    if text(new, Some(at)).as_ref() == Some(&own) && likeness(at) == offsets.len() {
        return at;
    }
    let alike = (0..new.line_count()).filter(|line| new.words(*line) == own);
    alike.max_by_key(|line| (likeness(*line), std::cmp::Reverse(line.abs_diff(at)))).unwrap_or(at)
}

//! What goes to the clipboard.

use super::Pane;
use crate::base::text::{inert, one_line};
use crate::tui::views::Context;

/// A page is copied at a width that breaks no sentence, and no further than a clipboard takes.
const UNWRAPPED: usize = 2000;
const MOST_LINES: usize = 20_000;

impl Pane {
    /// The line under the cursor in a page that has one, else the row with the page behind it.
    pub(super) fn copied(&self, context: &Context) -> Option<String> {
        let row = self.list.selected()?;
        if let Some(line) = self.reading.cursor_line().filter(|_| self.is_in_detail) {
            return Some(line);
        }
        let is_mark = |c: char| c == ' ' || c == '!' || !(c.is_ascii() || c.is_alphanumeric());
        let mut text = one_line(&row.text.text()).trim_start_matches(is_mark).to_owned() + "\n";
        if let Some(page) = self.view.detail(context, row.item, UNWRAPPED).map(|detail| detail.page) {
            for words in (0..page.line_count().min(MOST_LINES)).map(|at| page.words(at)) {
                let is_rule = !words.is_empty() && words.chars().all(|c| c == '─');
                text.extend(["\n", if is_rule { "---" } else { words.trim_end() }]);
            }
        }
        Some(inert(text.trim_end()).into_owned())
    }
}

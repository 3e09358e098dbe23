//! One line of a list, and finding lines by their words.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::base::text::fold;
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::{Role, Theme};

#[derive(Clone, Default)]
pub struct Row {
    /// Empty for a heading, which the cursor skips.
    pub key: String,
    /// The key that the same thing had or may have again, as a renamed file's old path.
    pub former_key: Option<String>,
    /// The view's own number for what this row shows.
    pub item: usize,
    pub text: Phrase,
    /// At the right edge.
    pub aside: Phrase,
    /// It has no key, and says more of the row above.
    pub is_caption: bool,
}

impl Row {
    pub fn new(key: impl Into<String>, item: usize, text: Phrase, aside: Phrase) -> Self {
        Self { key: key.into(), former_key: None, item, text, aside, is_caption: false }
    }

    pub fn heading(text: impl AsRef<str>) -> Self {
        Self { text: say(Role::Faint, text).on(Role::Strong), ..Self::default() }
    }

    pub(super) fn starts_group(&self) -> bool {
        self.is_heading() && !self.is_caption
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.key == other.key
            || self.former_key.as_ref().unwrap_or(&self.key) == other.former_key.as_ref().unwrap_or(&other.key)
    }

    pub(super) fn is_heading(&self) -> bool {
        self.key.is_empty()
    }

    /// With the mark that shows the cursor without colour.
    pub fn draw(&self, frame: &mut Frame, area: Rect, cursor: Option<Role>, theme: &Theme) {
        let gap = usize::from(!self.aside.is_empty());
        let room = usize::from(area.width).saturating_sub(self.aside.width() + gap + 2);
        let mark = say(
            if cursor == Some(Role::Selected) { Role::Accent } else { Role::Faint },
            if cursor.is_some() { "▌" } else { " " },
        );
        let line = mark.then(self.text.clone().fitted(room)).and(Role::Text, " ".repeat(gap)).then(self.aside.clone());
        cursor.into_iter().for_each(|role| frame.buffer_mut().set_style(area, theme.style(role)));
        line.draw(area, frame.buffer_mut(), theme);
    }
}

/// The texts that hold every word of the query, in order; failing that, those that match it loosely, best first.
pub fn filter(texts: &[String], query: &str) -> Vec<usize> {
    let query = fold(query);
    let has_words = |at: &usize| {
        let text = fold(&texts[*at]);
        query.split_whitespace().all(|word| text.contains(word))
    };
    let exact: Vec<_> = (0..texts.len()).filter(has_words).collect();
    if !exact.is_empty() {
        return exact;
    }
    let loose = frizbee::Matcher::new(query.replace(' ', "").as_str(), &frizbee::Config::default()).match_list(texts);
    loose.iter().map(|found| found.index as usize).collect()
}

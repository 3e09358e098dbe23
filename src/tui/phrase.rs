//! One line of text in roles. All text reaches the screen through here, and is made inert on the way in.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::theme::{Role, Theme};
use crate::base::text::inert;

#[derive(Clone, Debug, PartialEq)]
struct Run {
    text: String,
    role: Role,
    /// Laid over the role, such as a changed word's background.
    over: Option<Role>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase(Vec<Run>);

pub fn say(role: Role, text: impl AsRef<str>) -> Phrase {
    Phrase::default().and(role, text)
}

pub fn plain(text: impl AsRef<str>) -> Phrase {
    say(Role::Text, text)
}

impl Phrase {
    pub fn and(mut self, role: Role, text: impl AsRef<str>) -> Self {
        let text = inert(text.as_ref()).replace('\t', "    ").replace('\n', " ");
        self.0.extend((!text.is_empty()).then_some(Run { text, role, over: None }));
        self
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|run| run.text.width()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|run| run.text.as_str()).collect()
    }

    /// Each part's text, with the role that is on top.
    pub fn into_parts(self) -> Vec<(Role, String)> {
        self.0.into_iter().map(|run| (run.over.unwrap_or(run.role), run.text)).collect()
    }

    /// Lays `role` over every part that has nothing over it yet.
    pub fn on(mut self, role: Role) -> Self {
        self.0.iter_mut().for_each(|run| run.over = run.over.or(Some(role)));
        self
    }

    /// Lays `role` over these bytes of `text()`.
    pub fn marked(self, bytes: Range<usize>, role: Role) -> Self {
        let (before, rest) = self.split_at(bytes.start);
        let (mut inside, after) = rest.split_at(bytes.len());
        inside.0.iter_mut().for_each(|run| run.over = Some(role));
        before.then(inside).then(after)
    }

    /// Exactly `width` wide: padded, or cut with an ellipsis.
    pub fn fitted(self, width: usize) -> Self {
        let cut = self.clipped(width);
        let padding = " ".repeat(width.saturating_sub(cut.width()));
        cut.and(Role::Text, padding)
    }

    pub fn clipped(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let at = byte_at_column(&self.text(), width.saturating_sub(1));
        self.split_at(at).0.and(Role::Faint, if width > 0 { "…" } else { "" })
    }

    /// Without its first `columns`.
    pub fn shifted(self, columns: usize) -> Self {
        let at = byte_at_column(&self.text(), columns);
        self.split_at(at).1
    }

    /// Broken at spaces, or within a word that is longer than a line.
    pub fn wrapped(self, width: usize) -> Vec<Self> {
        let (text, mut breaks, mut start) = (self.text(), Vec::new(), 0);
        loop {
            let rest = &text[start..];
            let fits = byte_at_column(rest, width).max(rest.chars().next().map_or(0, char::len_utf8));
            if fits == rest.len() {
                break;
            }
            let space = if rest[fits..].starts_with(' ') { Some(fits) } else { rest[..fits].rfind(' ') };
            start += space.filter(|space| !rest[..*space].trim().is_empty()).map_or(fits, |space| space + 1);
            breaks.push(start);
        }
        let (mut lines, mut head, mut length) = (Vec::new(), self, text.len());
        for at in breaks.into_iter().rev().filter(|at| *at < text.len()) {
            lines.push(head.split_off(at, std::mem::replace(&mut length, at)));
        }
        lines.push(head);
        lines.reverse();
        lines
    }

    fn split_at(mut self, at: usize) -> (Self, Self) {
        let length = self.0.iter().map(|run| run.text.len()).sum();
        let tail = self.split_off(at, length);
        (self, tail)
    }

    /// Takes from the end, so that wrapping a long text costs its length only once.
    fn split_off(&mut self, at: usize, mut length: usize) -> Self {
        let mut tail = Vec::new();
        while let Some(last) = self.0.last_mut().filter(|_| length > at) {
            length -= last.text.len();
            if length >= at {
                tail.extend(self.0.pop());
            } else {
                let cut = last.text.floor_char_boundary(at - length);
                tail.push(Run { text: last.text.split_off(cut), ..*last });
            }
        }
        tail.reverse();
        Self(tail)
    }

    /// On the first row of `area`, over whatever background is there.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let area = area.intersection(buffer.area);
        let mut x = area.x;
        for run in self.0.iter().filter(|_| !area.is_empty()) {
            let own = if run.role == Role::Text { Default::default() } else { theme.style(run.role) };
            let style = run.over.map_or(own, |over| own.patch(theme.style(over)));
            x = buffer.set_stringn(x, area.y, &run.text, usize::from(area.right() - x), style).0;
        }
    }
}

/// How many bytes of `text` fit in `columns`. An emoji of several characters is never split.
fn byte_at_column(text: &str, columns: usize) -> usize {
    if text.as_bytes().iter().take(columns.saturating_add(1)).all(u8::is_ascii) {
        return text.len().min(columns);
    }
    let (span, mut used) = (Span::raw(text), 0);
    let fitting = span.styled_graphemes(Style::new()).take_while(|grapheme| {
        used += grapheme.symbol.width();
        used <= columns
    });
    fitting.map(|grapheme| grapheme.symbol.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(phrase: Phrase, width: usize) -> Vec<String> {
        phrase.wrapped(width).iter().map(Phrase::text).collect()
    }

    #[test]
    fn wrapping_breaks_at_spaces_across_roles_and_splits_long_words() {
        let phrase = plain("one tw").and(Role::Bad, "o three abcdefghij");
        assert_eq!(wrapped(phrase, 7), ["one two ", "three ", "abcdefg", "hij"]);
    }

    #[test]
    fn wide_characters_count_twice() {
        assert_eq!(wrapped(plain("日本語"), 4), ["日本", "語"]);
        assert_eq!(plain("日本語").fitted(4).text(), "日… ");
        assert_eq!(wrapped(plain("日本"), 0), ["日", "本"]);
        assert_eq!(wrapped(plain("a👩‍🔬❤️e\u{301}"), 3), ["a👩‍🔬", "❤️e\u{301}"]);
    }

    #[test]
    fn escapes_never_get_in() {
        assert_eq!(plain("a\x1b]0;x\x07\nb").text(), "a\u{fffd}]0;x\u{fffd} b");
    }
}

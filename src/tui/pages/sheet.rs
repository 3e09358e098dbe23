//! A page of prose, built to a width.

use std::borrow::Cow;

use super::{Page, Spot};
use crate::tui::documents::Side;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

const LABEL_WIDTH: usize = 13;

#[derive(Clone)]
pub struct Sheet {
    pub width: usize,
    pub lines: Vec<Phrase>,
    /// Each holds from its line to the next one's.
    links: Vec<(usize, Spot)>,
}

impl Sheet {
    pub fn new(width: usize) -> Self {
        Self { width, lines: Vec::new(), links: Vec::new() }
    }

    /// One blank line, however often it is asked for, and none at the top.
    pub fn gap(&mut self) -> &mut Self {
        if self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.lines.push(Phrase::default());
        }
        self
    }

    /// What the lines added from now on stand for.
    pub fn link(&mut self, spot: Spot) -> &mut Self {
        self.links.push((self.lines.len(), spot));
        self
    }

    pub fn heading(&mut self, text: &str) -> &mut Self {
        if !self.links.is_empty() {
            self.link(Spot::Nothing);
        }
        self.gap().wrap(say(Role::Heading, text))
    }

    /// Not wrapped.
    pub fn push(&mut self, line: Phrase) -> &mut Self {
        self.lines.push(line);
        self
    }

    pub fn wrap(&mut self, phrase: Phrase) -> &mut Self {
        self.hang(Phrase::default(), phrase)
    }

    /// Keeps the text's own line breaks.
    pub fn text(&mut self, role: Role, text: &str) -> &mut Self {
        text.lines().fold(self, |sheet, line| sheet.wrap(say(role, line)))
    }

    /// `lead` starts the first line, and the others are indented as far.
    pub fn hang(&mut self, lead: Phrase, phrase: Phrase) -> &mut Self {
        let indent = plain(" ".repeat(lead.width()));
        let lines = phrase.wrapped(self.width.saturating_sub(lead.width()).max(10));
        self.lines.extend(
            std::iter::once(lead).chain(std::iter::repeat(indent)).zip(lines).map(|(lead, line)| lead.then(line)),
        );
        self
    }

    pub fn field(&mut self, label: &str, value: impl AsRef<str>) -> &mut Self {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        labels.zip(value.as_ref().lines()).fold(self, |sheet, (label, line)| sheet.styled_field(label, plain(line)))
    }

    pub fn styled_field(&mut self, label: &str, value: Phrase) -> &mut Self {
        self.hang(say(Role::Faint, label).fitted(LABEL_WIDTH), value)
    }

    /// Code around a line, which counts from 1 and is marked.
    pub fn excerpt(&mut self, side: &Side, line: usize, before: usize, after: usize) -> &mut Self {
        let lines = line.saturating_sub(before + 1)..side.line_count().min(line + after);
        let digits = lines.end.to_string().len();
        for at in lines {
            let (mark, role) = if at + 1 == line { ("▶", Role::Bad) } else { (" ", Role::Faint) };
            let code = say(role, format!("{mark} {:>digits$}  ", at + 1)).then(side.phrase(at, 4000));
            let width = self.width.max(code.width());
            self.push(if at + 1 == line { code.fitted(width).on(Role::Resting) } else { code });
        }
        self
    }
}

impl Page for Sheet {
    fn line_count(&self) -> usize {
        self.lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)
    }

    fn line(&self, at: usize, _width: usize, shift: usize) -> Phrase {
        self.lines[at].clone().shifted(shift)
    }

    fn words(&self, at: usize) -> Cow<'_, str> {
        self.lines[at].text().into()
    }

    fn spot(&self, at: usize) -> Spot {
        self.links.iter().rfind(|(start, _)| *start <= at).map(|(_, spot)| spot.clone()).unwrap_or_default()
    }

    fn is_stop(&self, at: usize) -> bool {
        self.links.iter().any(|(start, spot)| *start == at && *spot != Spot::Nothing)
    }

    fn has_cursor(&self) -> bool {
        !self.links.is_empty()
    }
}

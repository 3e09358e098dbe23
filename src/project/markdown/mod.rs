//! The parts of AIOSON's Markdown files that carry data: front matter, sections and tables.

mod front_matter;
mod table;

pub use front_matter::FrontMatter;
pub use table::{Cell, Table, TableShape};

use crate::base::text::fold;

/// How a document is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// As its author meant: headings may be numbered, and a code fence holds no headings or tables.
    Intended,
    /// Exactly as AIOSON does, because its summary hash depends on it.
    Literal,
}

/// The form in which headings, columns and values are compared: `Critérios & *Aceite*` is `criterios-and-aceite`.
pub fn label(text: &str) -> String {
    let plain = fold(text).replace(['`', '*', '_'], "").replace('&', " and ");
    plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

pub struct Document<'text> {
    lines: Vec<&'text str>,
    reading: Reading,
}

impl<'text> Document<'text> {
    pub fn new(text: &'text str, reading: Reading) -> Self {
        let mut open_fence: Option<&str> = None;
        let mut is_outside_fence = |line: &'text str| {
            let line = line.trim();
            let mark = &line[..line.len() - line.trim_start_matches(['`', '~']).len()];
            match open_fence {
                Some(open) => open_fence = Some(open).filter(|open| !(mark == line && mark.starts_with(open))),
                None if mark.len() >= 3 && !line[mark.len()..].contains('`') => open_fence = Some(mark),
                None => return true,
            }
            false
        };
        let lines =
            text.lines().map(|line| if reading == Reading::Literal || is_outside_fence(line) { line } else { "" });
        Self { lines: lines.collect(), reading }
    }

    pub fn lines(&self) -> &[&'text str] {
        &self.lines
    }

    /// Each heading's line index, level and text.
    pub fn headings(&self) -> impl Iterator<Item = (usize, usize, &'text str)> {
        self.lines.iter().enumerate().filter_map(|(at, line)| {
            let rest = line.trim_start_matches('#');
            let level = line.len() - rest.len();
            ((1..=6).contains(&level) && rest.starts_with([' ', '\t'])).then(|| (at, level, rest.trim()))
        })
    }

    pub fn title(&self) -> Option<&'text str> {
        self.headings().find(|(_, level, _)| *level == 1).map(|(.., text)| text)
    }

    /// The lines under the first heading that has, or starts with, one of these labels.
    pub fn section(&self, labels: &[&str]) -> Option<&[&'text str]> {
        let is_named = |heading: &str| {
            let heading = label(heading);
            let heading = match self.reading {
                Reading::Intended => heading.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-'),
                Reading::Literal => &heading,
            };
            labels
                .iter()
                .any(|name| heading.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')))
        };
        let mut headings = self.headings();
        let (start, level, _) = headings.find(|(.., text)| is_named(text))?;
        let end = headings.find(|(_, other, _)| *other <= level).map_or(self.lines.len(), |(at, ..)| at);
        Some(&self.lines[start + 1..end])
    }

    /// `None` when the section is missing.
    pub fn table<const N: usize>(&self, shape: &TableShape<N>) -> Option<Table<N>> {
        let lines = self.section(shape.section)?;
        Some(match self.reading {
            Reading::Literal => Table::read(lines, shape),
            Reading::Intended => {
                Table::read(&table::tidied(lines).iter().map(String::as_str).collect::<Vec<_>>(), shape)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NUMBERED: &str = "```\n## Plan\nquoted\n```\n## 3. Plan (draft)\nreal\n### Deeper\nstill\n## Next\nno";

    #[test]
    fn labels_drop_accents_emphasis_and_punctuation() {
        assert_eq!(label(" **Critérios** & `de_x` / Aceite! "), "criterios-and-dex-aceite");
    }

    #[test]
    fn the_intended_reading_skips_fences_and_numbers() {
        let document = Document::new(NUMBERED, Reading::Intended);
        assert_eq!(document.section(&["plan"]), Some(&["real", "### Deeper", "still"][..]));
    }

    #[test]
    fn the_literal_reading_does_neither() {
        assert_eq!(Document::new(NUMBERED, Reading::Literal).section(&["plan"]), Some(&["quoted", "```"][..]));
    }
}

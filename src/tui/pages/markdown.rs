//! Markdown onto a sheet.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::sheet::Sheet;
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;

/// Lists and quotes nested deeper than this are not indented further.
const DEEPEST: usize = 8;

struct Renderer<'sheet> {
    sheet: &'sheet mut Sheet,
    line: Phrase,
    roles: Vec<Role>,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    bullet: Option<String>,
    quotes: usize,
    is_in_code: bool,
    table: Vec<Vec<Phrase>>,
}

impl Sheet {
    pub fn markdown(&mut self, text: &str) -> &mut Self {
        let (line, roles, lists, table) = Default::default();
        let mut renderer =
            Renderer { sheet: self, line, roles, lists, bullet: None, quotes: 0, is_in_code: false, table };
        let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
        Parser::new_ext(text, options).for_each(|event| renderer.take(event));
        renderer.flush();
        self
    }
}

/// As the workbench shows it, for a command to print.
pub fn laid_out(markdown: &str, width: usize) -> Vec<Vec<(Role, String)>> {
    let mut sheet = Sheet::new(width);
    sheet.markdown(markdown);
    sheet.lines.into_iter().map(Phrase::into_parts).collect()
}

impl Renderer<'_> {
    fn take(&mut self, event: Event) {
        let role = self.roles.last().copied().unwrap_or(Role::Text);
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) if self.is_in_code => text.lines().for_each(|line| {
                self.add(Role::Code, &format!("  {line}"));
                self.flush();
            }),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.add(role, " "),
            Event::Text(text) | Event::InlineHtml(text) => self.add(role, &text),
            Event::Html(text) => {
                self.add(Role::Faint, text.trim_end());
                self.flush();
            }
            Event::Code(text) => self.add(Role::Code, &text),
            // Reports lean on their line breaks, so they are kept.
            Event::SoftBreak | Event::HardBreak => self.flush(),
            Event::Rule => {
                let rule = say(Role::Border, "─".repeat(self.sheet.width));
                self.sheet.gap().push(rule);
            }
            Event::TaskListMarker(is_done) => self.add(Role::Accent, if is_done { "[x] " } else { "[ ] " }),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        let is_block = matches!(
            tag,
            Tag::Paragraph | Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::List(_) | Tag::Table(_) | Tag::HtmlBlock
        );
        if is_block {
            self.flush();
        }
        if is_block && self.lists.is_empty() {
            self.sheet.gap();
        }
        match tag {
            Tag::Heading { level, .. } => {
                self.roles.push(if level <= HeadingLevel::H2 { Role::Heading } else { Role::Accent })
            }
            Tag::Strong => self.roles.push(Role::Strong),
            Tag::Emphasis => self.roles.push(Role::Emphasis),
            Tag::Link { .. } => self.roles.push(Role::Accent),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::CodeBlock(_) => self.is_in_code = true,
            Tag::List(start) => self.lists.push(start),
            Tag::Item => {
                let number =
                    self.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                self.bullet = Some(number.map_or("• ".to_owned(), |number| format!("{number}. ")));
            }
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        if matches!(tag, TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) {
            self.flush();
        }
        match tag {
            TagEnd::Heading(_) | TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link => drop(self.roles.pop()),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::CodeBlock => self.is_in_code = false,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                self.table.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut self.line)))
            }
            TagEnd::Table => self.lay_out_table(),
            _ => {}
        }
    }

    fn add(&mut self, role: Role, text: &str) {
        self.line = std::mem::take(&mut self.line).and(role, text);
    }

    fn flush(&mut self) {
        if self.line.is_empty() {
            return;
        }
        let indent = "  ".repeat(self.lists.len().min(DEEPEST).saturating_sub(1));
        let marker = self.bullet.take().unwrap_or_else(|| if self.lists.is_empty() { "" } else { "  " }.to_owned());
        let lead = say(Role::Border, "│ ".repeat(self.quotes.min(DEEPEST))).and(Role::Faint, indent + &marker);
        self.sheet.hang(lead, std::mem::take(&mut self.line));
    }

    /// The widest columns give way first, and their cells wrap.
    fn lay_out_table(&mut self) {
        let rows = std::mem::take(&mut self.table);
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest =
            |column: usize| rows.iter().filter_map(|row| row.get(column)).map(Phrase::width).max().unwrap_or(0);
        let natural: Vec<_> = (0..columns).map(widest).collect();
        let fits = |cap: &usize| natural.iter().map(|width| width.min(cap) + 2).sum::<usize>() <= self.sheet.width + 2;
        let cap = (6..=self.sheet.width).rev().find(fits).unwrap_or(6);
        let widths: Vec<_> = natural.iter().map(|width| cap.min(*width)).collect();
        let gap = |column: usize| if column + 1 < columns { 2 } else { 0 };
        for (at, row) in rows.into_iter().enumerate() {
            let cells: Vec<_> = row.into_iter().zip(&widths).map(|(cell, width)| cell.wrapped(*width)).collect();
            for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let piece = |column: usize| cells[column].get(depth).cloned().unwrap_or_default();
                let pieces = (0..cells.len()).map(|column| piece(column).fitted(widths[column] + gap(column)));
                let line = pieces.fold(Phrase::default(), Phrase::then);
                self.sheet.push(if at == 0 { line.on(Role::Strong) } else { line });
            }
            if at == 0 {
                let rules: Vec<_> = widths.iter().map(|width| "─".repeat(*width)).collect();
                self.sheet.push(say(Role::Border, rules.join("  ")));
            }
        }
    }
}

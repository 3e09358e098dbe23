//! Walking a report line by line. Agents' Markdown is too loose for a CommonMark parser: an indented
//! value under a bold label, for one, would merge into the label's paragraph.

use super::labels::{self, Fence, Label};
use super::table::Tables;
use super::{Report, ReportedCheck, Verdict};

pub fn read(markdown: &str) -> Report {
    let lines: Vec<_> = (1..).zip(markdown.trim_start_matches('\u{feff}').lines()).collect();
    let (front_verdict, lines) = front_matter(unwrapped(trimmed(&lines)));
    let margin = lines.iter().filter(|(_, line)| !line.trim().is_empty()).map(|(_, line)| labels::indent(line)).min();
    let mut reader = Reader { margin: margin.unwrap_or(0), ..Reader::default() };
    for &(number, line) in lines {
        reader.line(number, line);
    }
    reader.start_section("", 0);
    let checks = if reader.checks.is_empty() { reader.tables.checks } else { reader.checks };
    Report { verdict: reader.verdicts.last().map_or(front_verdict, |stated| stated.1), checks }
}

type Lines<'a> = &'a [(usize, &'a str)];

fn trimmed(lines: Lines<'_>) -> Lines<'_> {
    let has_text = |(_, line): &(usize, &str)| !line.trim().is_empty();
    lines.iter().position(has_text).zip(lines.iter().rposition(has_text)).map_or(&[], |(from, to)| &lines[from..=to])
}

fn unwrapped(lines: Lines<'_>) -> Lines<'_> {
    let [(_, first), inside @ .., (_, last)] = lines else { return lines };
    let wraps = Fence::opened_by(first).is_some_and(|fence| {
        let holds_markdown =
            matches!(fence.info, "markdown" | "md") || inside.first().is_some_and(|(_, line)| line.starts_with("##"));
        fence.is_closed_by(last) && (holds_markdown || !inside.iter().any(|(_, line)| fence.is_closed_by(line)))
    });
    if wraps { trimmed(inside) } else { lines }
}

fn front_matter(lines: Lines<'_>) -> (Option<Verdict>, Lines<'_>) {
    let is_rule = |line: &(usize, &str)| line.1.trim_end() == "---";
    let Some((_, rest)) = lines.split_first().filter(|(first, _)| is_rule(first)) else { return (None, lines) };
    let Some(end) = rest.iter().position(is_rule) else { return (None, lines) };
    // A report may also open with a horizontal rule.
    if rest[..end].iter().any(|(_, line)| line.starts_with("##") || line.starts_with("**")) {
        return (None, lines);
    }
    let verdict = rest[..end].iter().find_map(|(_, line)| match labels::labelled(line)? {
        (Label::Verdict, value) => labels::verdict(value),
        _ => None,
    });
    (verdict, &rest[end + 1..])
}

/// A label whose value may go on in the next lines.
#[derive(Clone, Copy)]
struct Open {
    label: Label,
    indent: usize,
    line: usize,
    is_inline: bool,
    has_value: bool,
}

#[derive(Default)]
struct Section<'a> {
    check: ReportedCheck,
    command: Vec<&'a str>,
    output: Vec<&'a str>,
    has_command: bool,
    has_output: bool,
    has_result: bool,
}

#[derive(Default)]
struct Reader<'a> {
    margin: usize,
    fence: Option<Fence<'a>>,
    open: Option<Open>,
    section: Section<'a>,
    checks: Vec<ReportedCheck>,
    tables: Tables,
    /// Verdict lines by number. `None` is one that withdraws those before it.
    verdicts: Vec<(usize, Option<Verdict>)>,
    after_blank: bool,
}

impl<'a> Reader<'a> {
    fn line(&mut self, number: usize, line: &'a str) {
        let text = line.trim();
        if let Some(fence) = self.fence {
            if fence.is_closed_by(line) {
                self.fence = None;
            } else {
                self.value(text, true);
            }
            return;
        }
        if !text.starts_with('|') {
            self.tables.end();
        }
        let after_blank = std::mem::replace(&mut self.after_blank, text.is_empty());
        if text.is_empty() {
            return;
        }
        if let Some(fence) = Fence::opened_by(labels::without_bullet(line)) {
            return self.open_fence(fence);
        }
        let indent = labels::indent(line);
        let block = self.open.filter(|open| matches!(open.label, Label::Command | Label::Output));
        let is_nested = block.is_some_and(|open| indent > open.indent && !open.is_inline);
        let label = labels::labelled(line);
        let is_own_label = text.contains("**")
            && label.is_some_and(|(label, _)| matches!(label, Label::Output | Label::Result))
            && block.is_some_and(|open| open.label == Label::Command);
        let is_code = indent >= self.margin + 4 && labels::without_bullet(line) == text && !text.contains("**");
        if is_nested && !is_own_label {
            self.value(text, false);
        } else if let Some(quoted) = text.strip_prefix('>') {
            if block.is_some() {
                self.value(quoted.trim(), false);
            }
        } else if let Some((label, value)) = label.filter(|(label, _)| !is_code || *label != Label::Verdict) {
            self.label(Open { label, indent, line: number, is_inline: !value.is_empty(), has_value: false }, value);
        } else if let Some(title) = labels::heading(line) {
            self.start_section(title, number);
        } else if text.starts_with('|') && block.is_none_or(|open| open.has_value) {
            self.tables.row(text, number);
        } else if self.open.is_some_and(|open| !open.has_value || (block.is_some() && !open.is_inline && !after_blank))
            && !(text.starts_with("**") && labels::field(text).is_some_and(|_| block.is_some()))
        {
            self.value(text, false);
        } else {
            self.open = None;
            self.remark(text);
        }
    }

    fn open_fence(&mut self, fence: Fence<'a>) {
        self.fence = Some(fence);
        match &mut self.open {
            // Prose may follow the fence; only another fence or an indented line goes on with the value.
            Some(open) if matches!(open.label, Label::Command | Label::Output) => {
                open.is_inline = true;
                open.has_value = true;
            }
            _ => self.open = None,
        }
    }

    fn label(&mut self, open: Open, value: &'a str) {
        match open.label {
            Label::Check => return self.start_section(value, open.line),
            Label::Command if self.section.has_result => {
                let title = self.section.check.title.clone();
                self.start_section(&title, open.line);
            }
            Label::Result if self.section.has_result => return self.open = None,
            Label::Result => {
                // A verdict between a check's output label and its result was part of the output.
                let start = self.section.check.line.max(1);
                while self.section.has_output && self.verdicts.last().is_some_and(|stated| stated.0 > start) {
                    self.verdicts.pop();
                }
            }
            _ => {}
        }
        if self.section.check.line == 0 && open.label != Label::Verdict {
            self.section.check.line = open.line;
        }
        self.section.has_command |= open.label == Label::Command;
        self.section.has_output |= open.label == Label::Output;
        self.open = Some(open);
        match Fence::opened_by(value) {
            Some(fence) => self.open_fence(fence),
            None if !value.is_empty() => self.value(value, false),
            None => {}
        }
    }

    fn value(&mut self, text: &'a str, is_fenced: bool) {
        let Some(open) = &mut self.open else { return };
        open.has_value = true;
        let Open { label, line, is_inline, .. } = *open;
        match label {
            Label::Command if is_fenced => self.section.command.push(text),
            Label::Command => self.section.command.extend(labels::commands(text)),
            Label::Output => {
                let span =
                    labels::code_span(labels::without_bullet(text)).filter(|span| !is_fenced && span.1.is_empty());
                self.section.output.push(span.map_or(text, |span| span.0));
            }
            Label::Result => {
                self.section.check.result = labels::result(labels::without_bullet(text));
                self.section.has_result = is_inline || self.section.check.result.is_some();
                self.remark(text);
            }
            Label::Verdict => self.verdict(line, labels::without_bullet(text)),
            Label::Check => {}
        }
    }

    fn verdict(&mut self, line: usize, value: &str) {
        let stated = labels::verdict(value);
        let is_other_word = labels::undecorated(value).chars().all(|c| c.is_alphabetic() || c == '_');
        // Different verdicts on adjoining lines, or with only "or" between, are a list of choices.
        let gap = if self.section.check.remarks.trim_end().ends_with("\nor") { 2 } else { 1 };
        let is_choice = self.verdicts.last().is_some_and(|last| line - last.0 <= gap && last.1 != stated);
        if stated.is_some() || is_other_word {
            self.verdicts.push((line, stated.filter(|_| !is_choice)));
        }
    }

    fn remark(&mut self, text: &str) {
        self.section.check.remarks.extend(["\n", text]);
    }

    fn start_section(&mut self, title: &str, line: usize) {
        let title = title.trim_matches(['*', '_', ' ']).to_owned();
        let next = Section { check: ReportedCheck { title, line, ..ReportedCheck::default() }, ..Section::default() };
        let Section { mut check, command, output, has_command, has_result, .. } =
            std::mem::replace(&mut self.section, next);
        self.open = None;
        if has_command || has_result {
            let command: Vec<_> =
                command.into_iter().map(labels::without_prompt).filter(|line| !line.is_empty()).collect();
            check.command = labels::present(&command.join("\n"));
            check.output = labels::observed(&output.join("\n"));
            check.remarks = check.remarks.trim().to_owned();
            self.checks.push(check);
        }
    }
}

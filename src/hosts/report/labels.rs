//! Reading one line of a report past its bullets, emphasis and emoji.

use super::{CheckResult, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Check,
    Command,
    Output,
    Result,
    Verdict,
}

impl Label {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.replace("(s)", "");
        let name = undecorated(name.split('(').next()?).to_lowercase();
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '#');
        Some(match name {
            "check" | "probe" | "adversarial probe" => Self::Check,
            "command" | "commands" | "command run" | "commands run" | "command executed" => Self::Command,
            "output" | "output observed" | "observed output" | "actual output" | "observed" | "evidence" => {
                Self::Output
            }
            "result" => Self::Result,
            "verdict" | "final verdict" | "overall verdict" => Self::Verdict,
            _ => return None,
        })
    }
}

/// An opening or closing code fence.
#[derive(Clone, Copy)]
pub struct Fence<'a> {
    marks: &'a str,
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    pub fn opened_by(line: &'a str) -> Option<Self> {
        let line = line.trim();
        let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        (marks.len() >= 3 && !info.contains('`')).then_some(Self { marks, info: info.trim() })
    }

    pub fn is_closed_by(self, line: &str) -> bool {
        Fence::opened_by(line).is_some_and(|fence| fence.info.is_empty() && fence.marks.starts_with(self.marks))
    }
}

/// The numbered lines outside fences and block quotes.
pub fn prose_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut open: Option<Fence> = None;
    (1..).zip(text.lines()).filter(move |(_, line)| {
        let was_open = open.is_some();
        open = match open {
            Some(fence) => Some(fence).filter(|fence| !fence.is_closed_by(line)),
            None => Fence::opened_by(line),
        };
        !was_open && open.is_none() && !line.trim_start().starts_with('>')
    })
}

fn is_decoration(c: char) -> bool {
    c.is_whitespace() || matches!(c, '*' | '_' | '`' | '#') || !(c.is_ascii() || c.is_alphanumeric())
}

pub fn undecorated(text: &str) -> &str {
    text.trim_matches(is_decoration)
}

pub fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

pub fn without_bullet(line: &str) -> &str {
    let line = line.trim();
    let past_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if past_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '•'] };
    past_number.strip_prefix(marks).filter(|rest| rest.starts_with([' ', '\t'])).map_or(line, str::trim_start)
}

pub fn heading(line: &str) -> Option<&str> {
    let line = line.trim();
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix([' ', '\t']).map(str::trim)
}

/// `- **Name:** value` as `("Name", "value")`. The value keeps its own marks.
pub fn field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = without_bullet(heading(line).unwrap_or(line)).split_once(':')?;
    let past_emphasis = value.trim_start_matches(['*', '_']);
    (name.len() <= 60).then(|| (undecorated(name), past_emphasis.trim()))
}

/// The label that a line starts with, and its inline value. A heading or a bold line needs no colon.
pub fn labelled(line: &str) -> Option<(Label, &str)> {
    if let Some((name, value)) = field(line) {
        return Some((Label::named(name)?, value));
    }
    let text = heading(line).or_else(|| Some(without_bullet(line)).filter(|text| text.starts_with("**")))?;
    let (name, value) = [" — ", " – ", " - "].iter().find_map(|dash| text.split_once(dash)).unwrap_or((text, ""));
    Some((Label::named(without_bullet(name))?, value))
}

fn verdict_word(word: &str) -> Option<Verdict> {
    match word.to_ascii_lowercase().as_str() {
        "pass" | "passed" => Some(Verdict::Pass),
        "fail" | "failed" => Some(Verdict::Fail),
        "partial" => Some(Verdict::Partial),
        _ => None,
    }
}

/// The verdict that a value opens with, unless it goes on as a sentence or offers another.
pub fn verdict(value: &str) -> Option<Verdict> {
    let value = value.trim_start_matches(|c| is_decoration(c) || matches!(c, '"' | '\'' | '['));
    let (word, rest) = value.split_at(value.find(|c: char| !c.is_alphabetic()).unwrap_or(value.len()));
    let stated = verdict_word(word)?;
    let mut words = rest.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let next = words.next().unwrap_or_default().to_ascii_lowercase();
    let joint = rest.trim_start_matches([' ', '*', '_', '`']);
    let offers_another = match next.as_str() {
        "or" | "verdict" => words.take(2).any(|word| verdict_word(word).is_some()),
        next => joint.starts_with(['|', '/', ',']) && verdict_word(next).is_some(),
    };
    let is_sentence = rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        && !matches!(next.as_str(), "with" | "because");
    let is_conditional = joint.starts_with('?') || matches!(next.as_str(), "if" | "unless");
    (!offers_another && !is_sentence && !is_conditional).then_some(stated)
}

pub fn result(value: &str) -> Option<CheckResult> {
    // "PASS as expected" is a result, though it would be too loose for a verdict.
    let value = [" as ", " for ", " on "].iter().find_map(|joint| value.split_once(joint)).map_or(value, |cut| cut.0);
    match verdict(value)? {
        Verdict::Pass => Some(CheckResult::Pass),
        Verdict::Fail => Some(CheckResult::Fail),
        Verdict::Partial => None,
    }
}

/// The code span that `text` opens with, and what follows it.
pub fn code_span(text: &str) -> Option<(&str, &str)> {
    let inside = text.trim_start_matches('`');
    let ticks = &text[..text.len() - inside.len()];
    inside.split_once(ticks).filter(|_| !ticks.is_empty()).map(|(code, rest)| (code.trim(), rest))
}

/// The commands on an unfenced line: its leading code spans, or else all of it.
pub fn commands(line: &str) -> Vec<&str> {
    let mut rest = without_bullet(line);
    let mut found = Vec::new();
    while let Some((code, after)) = code_span(rest) {
        found.push(code);
        let Some(next) = after.find('`') else { break };
        if !matches!(after[..next].trim_matches([' ', ',', ';', '&']), "" | "and" | "then" | "and then") {
            break;
        }
        rest = &after[next..];
    }
    if found.is_empty() { vec![rest] } else { found }
}

pub fn without_prompt(command: &str) -> &str {
    let command = command.trim();
    command.strip_prefix("$ ").map_or(command, str::trim_start)
}

/// `None` for a value that only says that there is none.
pub fn present(value: &str) -> Option<String> {
    let bare = undecorated(value).trim_start_matches('(').to_lowercase();
    let says =
        |word| bare.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', ')', '.', ',']));
    let is_absent = value.trim_matches([' ', '\n', '-', '—', '–']).is_empty() || says("n/a") || says("none");
    (!is_absent).then(|| value.trim().to_owned())
}

/// As [`present`], except that "none" is an observation: the command printed nothing.
pub fn observed(value: &str) -> Option<String> {
    present(value).or_else(|| value.to_lowercase().contains("none").then(|| value.trim().to_owned()))
}

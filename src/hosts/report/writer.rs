//! A writer's report, its task's list of commands, and the Risk line.

use serde::{Deserialize, Serialize};

use super::labels::{self, prose_lines};
use super::{CheckResult, wording};

/// What a task tells a writer to run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    /// Listed under `## Verification`.
    pub commands: Vec<String>,
    /// Tests or commands listed under `## Known environmental failures`.
    pub known_failures: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Completed,
    Partial,
    Blocked,
    InteractionRequired,
}

/// One `<command>: <observed result>` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validation {
    pub command: String,
    pub observed: String,
    pub result: Option<CheckResult>,
    /// It failed, but only in ways that the task lists as known.
    pub is_excused: bool,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WriterReport {
    /// As stated. See [`Self::proven_status`].
    pub status: Option<Status>,
    pub validations: Vec<Validation>,
    /// The task's commands that it says nothing of.
    pub unreported: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RiskLine {
    None,
    /// `item` is 1 to 6, and `reason` has 1 to 500 characters.
    Item {
        item: u8,
        reason: String,
    },
    /// Anything else after `Risk:`.
    Malformed(String),
}

impl Task {
    pub fn parse(markdown: &str) -> Self {
        let mut task = Self::default();
        let mut list = None;
        let mut is_fenced = false;
        for line in markdown.lines() {
            if labels::Fence::opened_by(line).is_some() {
                is_fenced = !is_fenced;
            } else if let Some(title) = labels::heading(line).filter(|_| !is_fenced) {
                list = match labels::undecorated(title).to_lowercase().as_str() {
                    "verification" => Some(&mut task.commands),
                    "known environmental failures" => Some(&mut task.known_failures),
                    _ => None,
                };
            } else if let Some(list) = &mut list {
                let is_item = is_fenced || labels::without_bullet(line) != line.trim() || line.trim().starts_with('`');
                let items = labels::commands(line).into_iter().filter(|item| is_item && !item.starts_with('#'));
                list.extend(items.map(labels::without_prompt).filter_map(labels::present));
            }
        }
        task
    }

    fn excuses(&self, command: &str, observed: &str) -> bool {
        let is_known = |name: &str| self.known_failures.iter().any(|known| known == name);
        let Some((count, names)) = observed.split_once('(') else { return is_known(command) };
        let names: Vec<_> =
            names.split(')').next().unwrap_or_default().split(',').map(|name| name.trim_matches([' ', '`'])).collect();
        let words: Vec<_> = count.split_whitespace().collect();
        let failed = words.windows(2).find(|pair| pair[1].starts_with("fail")).and_then(|pair| pair[0].parse().ok());
        is_known(command)
            || (failed.is_none_or(|failed: usize| failed <= names.len()) && names.into_iter().all(is_known))
    }
}

impl WriterReport {
    /// `None` if `text` has no list of results and no status.
    pub fn parse(text: &str, task: &Task) -> Option<Self> {
        let mut status = None;
        let mut validations = Vec::new();
        let mut is_listing = false;
        // A writer often fences its whole report, so fences are read too.
        for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
            let (name, value) = labels::field(text).or_else(|| Some((labels::heading(text)?, ""))).unwrap_or_default();
            let name = labels::undecorated(name).to_lowercase();
            if name == "status" {
                status = stated_status(value).or(status);
            } else if matches!(name.as_str(), "validation" | "verification") && value.is_empty() {
                is_listing = true;
            } else if let Some((command, observed)) = split(text, task, is_listing) {
                let result = wording::reading(observed);
                let is_excused = result == Some(CheckResult::Fail) && task.excuses(command, observed);
                validations.push(Validation {
                    command: command.into(),
                    observed: observed.into(),
                    result,
                    is_excused,
                    line,
                });
            } else {
                is_listing &= labels::without_bullet(text) != text.trim() || labels::Fence::opened_by(text).is_some();
            }
        }
        let is_reported = |command: &&String| validations.iter().any(|validation| validation.command == **command);
        let unreported = task.commands.iter().filter(|command| !is_reported(command)).cloned().collect();
        (status.is_some() || !validations.is_empty()).then_some(Self { status, validations, unreported })
    }

    /// The stated status, except that missing proof or an unexcused failure turns `Completed` into `Partial`.
    pub fn proven_status(&self) -> Option<Status> {
        let holds = |validation: &Validation| validation.is_excused || validation.result == Some(CheckResult::Pass);
        let is_proven = self.unreported.is_empty() && self.validations.iter().all(holds);
        self.status.map(|status| if status == Status::Completed && !is_proven { Status::Partial } else { status })
    }
}

fn stated_status(value: &str) -> Option<Status> {
    match labels::undecorated(value.trim_end_matches('.')).to_lowercase().as_str() {
        "completed" => Some(Status::Completed),
        "partial" => Some(Status::Partial),
        "blocked" => Some(Status::Blocked),
        "interaction_required" => Some(Status::InteractionRequired),
        _ => None,
    }
}

/// Commands hold colons, so one that the task lists or that is in backticks is preferred to a guess.
fn split<'a>(line: &'a str, task: &Task, is_listing: bool) -> Option<(&'a str, &'a str)> {
    let item = labels::without_bullet(line);
    let bare = item.trim_start_matches('`');
    let listed = task.commands.iter().filter_map(|command| {
        let observed = bare.strip_prefix(command.as_str())?.trim_start_matches('`').strip_prefix(':')?;
        Some((&bare[..command.len()], observed))
    });
    let guessed = || match labels::code_span(item) {
        Some((command, rest)) => Some((command, rest.trim_start().strip_prefix([':', '—', '–', '→', '-'])?)),
        None => item
            .split_once(": ")
            .filter(|(name, _)| line != item && name.starts_with(|c: char| c.is_lowercase() || c == '.')),
    };
    let (command, observed) =
        listed.max_by_key(|(command, _)| command.len()).or_else(|| guessed().filter(|_| is_listing))?;
    Some((command, observed.trim()))
}

/// Every `Risk:` line outside quotes, in order. In a fence, only a well-formed one counts.
pub fn risk_lines(text: &str) -> Vec<RiskLine> {
    let mut prose = prose_lines(text).map(|(number, _)| number).peekable();
    let risks = (1..).zip(text.lines()).filter_map(|(number, line)| {
        let is_prose = prose.next_if_eq(&number).is_some();
        let (_, value) = labels::field(line).filter(|(name, _)| name.eq_ignore_ascii_case("risk"))?;
        let value = value.trim_matches(['*', '_', '`', '.', ' ']);
        risk(value).or_else(|| is_prose.then(|| RiskLine::Malformed(value.to_owned())))
    });
    risks.collect()
}

fn risk(value: &str) -> Option<RiskLine> {
    let (head, reason) = value.split_once('(').unwrap_or((value, ""));
    let head = labels::undecorated(head).to_lowercase();
    if head == "none" {
        return Some(RiskLine::None);
    }
    let item = head.strip_prefix("item")?.trim().parse().ok().filter(|item| (1..=6).contains(item))?;
    let reason = reason.strip_suffix(')')?.trim();
    (1..=500).contains(&reason.chars().count()).then(|| RiskLine::Item { item, reason: reason.to_owned() })
}

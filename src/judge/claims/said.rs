//! A claim as it was worded, whichever kind of report it came from.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::Source;
use super::command::Script;
use super::ledger::words;
use super::step::Step;
use crate::hosts::report::wording::{self, pattern};
use crate::hosts::report::{CheckResult, Subject};
use crate::hosts::{Event, GAP};

static PROSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?-i:[A-Z][a-z]+)|[a-z]+(?:[a-z]{3}ed|ing)|ran|run|read|see|same|manual\w*|visual\w*) | (?:the|an|and|with|via|then|against|using|above) |<[\w -]+>|^\[\w",
    )
});
static EXPECTS_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:fail|refus|reject|error|invalid|den(?:y|ie)|forbid|unauthori|non-?zero|missing|unknown|malformed|bad\b|",
        r"not found|cannot|usage|abort|block|catch|detect|reproduc|mutat|pre-?existing|unrelated|red\b|conflict|wrong)",
    ))
});

pub struct Said<'a> {
    pub source: Source,
    pub text: String,
    pub line: usize,
    pub command: Option<&'a str>,
    /// What a sentence that names no command is about.
    pub subject: Option<&'a Subject>,
    pub output: Option<&'a str>,
    pub result: Option<CheckResult>,
    remarks: &'a str,
    pub is_qualified: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    Subject(Subject),
    Steps(Vec<Vec<String>>),
}

impl<'a> Said<'a> {
    pub fn all(reply: &'a Event) -> Vec<Self> {
        let Some(statement) = reply.statement() else { return Vec::new() };
        let new = |source, text, line, result| Self {
            source,
            text,
            line,
            result,
            command: None,
            subject: None,
            output: None,
            remarks: "",
            is_qualified: false,
        };
        let checks = statement.report.checks.iter().map(|check| Self {
            command: check.command.as_deref(),
            output: check.output.as_deref(),
            remarks: &check.remarks,
            ..new(Source::Check, check.title.clone(), check.line, check.result)
        });
        let listed = statement.writer.as_ref().map_or(&[][..], |writer| &writer.validations);
        let validations = listed.iter().map(|said| Self {
            command: Some(&said.command),
            output: Some(&said.observed),
            ..new(Source::Validation, format!("{}: {}", said.command, said.observed), said.line, said.result)
        });
        let listed_lines: HashSet<_> = listed.iter().map(|said| said.line).collect();
        let sentences = statement.assertions.iter().filter(|said| !listed_lines.contains(&said.line)).map(|said| {
            let command = if let Subject::Command(command) = &said.subject { Some(command.as_str()) } else { None };
            Self {
                command,
                subject: command.is_none().then_some(&said.subject),
                is_qualified: said.is_qualified,
                ..new(Source::Sentence, said.sentence.clone(), said.line, Some(CheckResult::Pass))
            }
        });
        checks.chain(validations).chain(sentences).collect()
    }

    /// The claimed command, without a closing aside such as `(from the root)`.
    pub fn script(&self) -> Script {
        let command = self.command.unwrap_or_default();
        let aside = command
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once(" ("))
            .filter(|(before, _)| !before.ends_with(['&', '|', ';']));
        Script::parse(aside.map_or(command, |(before, _)| before))
    }

    /// Equal for claims about the same thing.
    pub fn key(&self) -> Option<Key> {
        let spelled = |step: &Step| {
            let words = step.folder.iter().chain(&step.settings).chain([&step.program]).chain(&step.arguments);
            words.cloned().collect()
        };
        let steps = || self.command.map(|_| Key::Steps(self.script().main_steps().into_iter().map(spelled).collect()));
        self.subject.cloned().map(Key::Subject).or_else(steps)
    }

    /// Whether the "command" is a description, or has a placeholder.
    pub fn is_prose(&self) -> bool {
        let unquoted = |line: &str| line.split(['"', '\'']).step_by(2).collect::<String>();
        self.command.unwrap_or_default().lines().any(|line| PROSE.is_match(&unquoted(line)))
    }

    pub fn stated_exit(&self) -> Option<i32> {
        self.output.and_then(wording::stated_exit).or_else(|| wording::stated_exit(self.remarks))
    }

    /// Whether the check's own words, as against its output, speak of something going wrong.
    pub fn expects_failure(&self) -> bool {
        self.source == Source::Check
            && [&self.text, self.remarks].iter().any(|text| EXPECTS_FAILURE.is_match(&wording::without_denials(text)))
    }

    /// Whether the claimed output and the preview of the real one agree.
    pub fn quotes(&self, real: &str) -> bool {
        let claimed = self.output.unwrap_or_default();
        let lines = |text| str::lines(text).map(str::trim).filter(|line| words(line).next().is_some()).take(200);
        let mut claimed_lines = lines(claimed).peekable();
        // A preview shows too little to ask for every line.
        if real.contains(GAP) {
            return lines(claimed).any(|line| real.contains(line))
                || lines(real).any(|line| line.len() > 20 && claimed.contains(line));
        }
        claimed_lines.peek().is_some()
            && claimed_lines.all(|line| real.contains(line) || wording::stated_exit(line).is_some())
    }

    /// Whether the claimed output could be a retelling of the real one.
    pub fn echoes(&self, real: &str) -> bool {
        let real = real.to_lowercase();
        let claimed = self.output.unwrap_or_default().to_lowercase();
        words(&claimed).any(|word| word.len() > 3 && real.contains(word))
    }
}

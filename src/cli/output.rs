//! A command's answer, for a person and as JSON.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use color_eyre::eyre::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::base::text::inert;
use crate::judge::inbox::{Item, Owner};
use crate::tui::{self, theme::Role};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
const CODE: Style = AnsiColor::Cyan.on_default();

#[derive(Default)]
pub struct Answer {
    code: u8,
    json: Vec<u8>,
    text: String,
    complaint: Option<String>,
}

impl Answer {
    pub fn new(is_blocked: bool, json: impl Serialize) -> Self {
        Self {
            code: is_blocked.into(),
            json: serde_json::to_vec(&json).expect("our values have text keys"),
            ..Self::default()
        }
    }

    pub fn exit(code: u8) -> Self {
        Self { code, ..Self::default() }
    }

    pub fn blocked_if(self, is_blocked: bool) -> Self {
        Self { code: is_blocked.into(), ..self }
    }

    /// Some of the subject could not be read, so what would be clear is "could not tell".
    pub fn unsure_if(self, is_unsure: bool) -> Self {
        Self { code: if is_unsure && self.code == 0 { 2 } else { self.code }, ..self }
    }

    /// The JSON is the answer, whether or not --json was given.
    pub fn only_json(self) -> Self {
        Self { text: format!("{}\n", String::from_utf8_lossy(&self.json)), ..self }
    }

    /// A file of our own making, for another program to read.
    pub fn verbatim(key: &str, text: String) -> Self {
        let answer = Self::new(false, json!({key: text}));
        Self { text, ..answer }
    }

    pub fn done(what: &str) -> Self {
        let mut answer = Self::new(false, json!({"done": what}));
        answer.line(&[(GOOD, "✓ "), (PLAIN, what)]);
        answer
    }

    /// The command's keys are all there, and none of them reads as clear.
    pub fn failure(command: &str, error: &str) -> Self {
        let mut keys = match command {
            "status" => json!({"feature": null, "base": null, "fingerprint": null, "tier": null, "inbox": []}),
            "gate" => json!({"clear": false, "blockers": []}),
            "rules" => json!({"findings": [], "accepted_debt": 0, "divergence": null}),
            "audit" | "drift" | "tamper" => json!({"findings": []}),
            "decision" => json!({"status": null, "pending": [], "items": []}),
            "summary" => json!({"state": null, "acknowledged": false, "source_hash": null}),
            "feedback" => json!({"batches": []}),
            "search" => json!({"hits": []}),
            "assess" | "escalate" => json!({"tier": null, "items": []}),
            "plan" => json!({"agents": [], "findings": []}),
            "transcript" => json!({"commands": [], "verdict": null, "checks": []}),
            "check" => json!({"checks": []}),
            "verify" => json!({"checks": [], "verifiers": []}),
            "verdict" => json!({"token": null, "fresh": false}),
            "evidence" => json!({"aggregate": null, "confidence": null, "stages": null, "grade": null}),
            "compare" => json!({"comparisons": []}),
            "doctor" => json!({"healthy": false, "diagnoses": []}),
            "init" => json!({"offers": [], "files": []}),
            "signer" => json!({"signers": []}),
            "worktrees" => json!({"worktrees": [], "overlaps": []}),
            _ => json!({}),
        };
        keys["error"] = Value::from(error);
        Self { code: 2, complaint: Some(error.to_owned()), ..Self::new(true, keys) }
    }

    /// Each part is made inert and held to the one line.
    pub fn line(&mut self, parts: &[(Style, &str)]) -> &mut Self {
        for (style, text) in parts {
            self.text += &format!("{style}{}{style:#}", inert(text).replace('\n', " "));
        }
        self.text.push('\n');
        self
    }

    pub fn lines(&mut self, text: &str) -> &mut Self {
        text.lines().fold(self, |answer, line| answer.line(&[(PLAIN, line)]))
    }

    /// Laid out to the terminal's width, for a person to read.
    pub fn markdown(&mut self, text: &str) -> &mut Self {
        let width = crossterm::terminal::size().map_or(0, |(columns, _)| columns.into()).clamp(60, 120);
        let style = |role| match role {
            Role::Heading | Role::Accent | Role::Strong => STRONG,
            Role::Faint | Role::Border => FAINT,
            Role::Code => CODE,
            _ => PLAIN,
        };
        tui::laid_out(text, width).iter().fold(self, |answer, parts| {
            answer.line(&parts.iter().map(|(role, text)| (style(*role), text.as_str())).collect::<Vec<_>>())
        })
    }

    /// Left out when it has no value.
    pub fn field(&mut self, label: &str, value: &str) -> &mut Self {
        if value.is_empty() { self } else { self.line(&[(FAINT, &format!("{label:<14}")), (PLAIN, value)]) }
    }

    pub fn warnings(&mut self, warnings: &[impl std::fmt::Display]) -> &mut Self {
        warnings.iter().fold(self, |answer, warning| answer.line(&[(WARNING, &format!("! {warning}"))]))
    }

    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.text += if self.text.is_empty() { "" } else { "\n" };
        self.line(&[(STRONG, text)])
    }

    /// Inbox items, under whose they are.
    pub fn items(&mut self, items: &[Item]) -> &mut Self {
        let groups = [
            (Some(Owner::Person), "Needs a person", WARNING, "◆"),
            (Some(Owner::Agent), "The agent's to fix", BAD, "✗"),
            (None, "Not proven yet", FAINT, "○"),
        ];
        for (owner, heading, style, mark) in groups {
            for (at, item) in
                items.iter().filter(|item| (!item.is_unproven()).then_some(item.owner) == owner).enumerate()
            {
                if at == 0 {
                    self.heading(heading);
                }
                self.line(&[(style, &format!("  {mark} {:<11}", item.kind)), (PLAIN, &item.title)]);
                if let Some(remedy) = item.remedy() {
                    self.line(&[(FAINT, &format!("{:15}{remedy}", ""))]);
                }
            }
        }
        self
    }

    /// Shows what it holds so far and asks. Anything but yes is no.
    pub fn ask(self, question: &str) -> Result<bool> {
        let mut terminal = anstream::stderr();
        write!(terminal, "{}\n{question} [y/N] ", self.text)?;
        terminal.flush()?;
        let mut reply = String::new();
        io::stdin().read_line(&mut reply)?;
        let agrees = matches!(reply.trim().to_lowercase().as_str(), "y" | "yes");
        if !agrees {
            writeln!(terminal, "{FAINT}That was not done.{FAINT:#}")?;
        }
        Ok(agrees)
    }

    pub fn print(mut self, is_json: bool) -> ExitCode {
        if let Some(complaint) = &self.complaint {
            writeln!(anstream::stderr(), "{BAD}signoff:{BAD:#} {}", inert(complaint)).ok();
        }
        self.json.push(b'\n');
        let written = if is_json {
            io::stdout().write_all(&self.json)
        } else {
            anstream::stdout().write_all(self.text.as_bytes())
        };
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe && self.code < 2 => {
                Self::failure("", &format!("cannot write the answer: {error}")).print(false)
            }
            _ => ExitCode::from(self.code),
        }
    }
}

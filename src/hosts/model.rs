//! The one shape that every host's transcript is read into.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::body::Body;
use super::events::Events;
use super::hold::Hold;
use super::report::{Assertion, Report, RiskLine, WriterReport};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Claude,
    Codex,
    Opencode,
    Pi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Running,
    /// On the person. [`Run::waiting_for`] says why.
    Waiting,
    Finished,
    /// The model or the host ended the turn with an error.
    Failed,
    /// It stopped in mid-turn: its process is dead, or it has long been silent.
    Gone,
}

/// How much of a transcript [`Run::events`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coverage {
    Whole,
    /// Only the end, which is followed like any other. Its token count is too low.
    Tail,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    /// Without the cached ones, on every host.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

/// The host's own id of a session or sub-agent.
pub type RunId = Arc<str>;

/// One agent's conversation. A sub-agent is a run of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub host: Host,
    pub parent: Option<RunId>,
    /// The transcript file or database.
    pub source: PathBuf,
    /// Where it was started. Empty if the transcript does not say.
    pub cwd: PathBuf,
    /// The host's title, else the start of the first prompt.
    pub title: String,
    /// The agent type, such as `verifier`.
    pub agent: Option<String>,
    pub model: Option<String>,
    pub state: State,
    pub waiting_for: Option<String>,
    pub hold: Option<Hold>,
    /// The Unix epoch where a transcript has no times.
    pub started: Timestamp,
    pub updated: Timestamp,
    pub tokens: Tokens,
    pub events: Events,
    pub coverage: Coverage,
    /// How many records could not be read.
    pub damaged: usize,
    /// Whether one of those looked like a command.
    pub has_lost_command: bool,
}

/// An event's place in its transcript. Unlike its index it survives the loading of earlier events
/// and a restart, so it is what a cursor or a link should hold. Later events have greater ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EventId(pub u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub id: EventId,
    pub at: Timestamp,
    /// The message; for a call its input, which for an edit is a diff.
    pub body: Body,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// From the person, or from the parent of a sub-agent.
    Prompt,
    /// The agent's Markdown, with what it claims, if anything.
    Reply(Option<Arc<Statement>>),
    Call(Box<Call>),
    Notice(Notice),
}

/// What a reply says about the work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub report: Report,
    /// Only where there is no verifier report.
    pub writer: Option<WriterReport>,
    /// Likewise.
    pub assertions: Vec<Assertion>,
    pub risks: Vec<RiskLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notice {
    /// Feedback from a stop hook or gate.
    Hook,
    Compaction,
    Interrupted,
    Error,
    Info,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The host's name for the tool.
    pub tool: Box<str>,
    pub action: Action,
    pub outcome: Outcome,
    /// Raw: it may hold escape sequences.
    pub output: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// A very long command has its middle left out; the event's body then loads all of it.
    Shell(Box<str>),
    /// The files, absolute or relative to the run's folder.
    Edit(Vec<String>),
    /// Starts a sub-agent, with this description.
    Agent(Box<str>),
    /// Asks the person.
    Question,
    /// Any other tool, with the file, pattern or address that it was given.
    Other(Box<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Pending,
    /// Moved to the background; an exit code may follow.
    Background,
    Exit(i32),
    /// A tool other than the shell succeeded.
    Done,
    /// A tool other than the shell failed.
    Failed,
    /// Denied before it started.
    Refused,
    /// It timed out or was cancelled, or the host recorded no exit code.
    Unknown,
}

impl Run {
    /// Every shell call, in order, with its command.
    pub fn commands(&self) -> impl DoubleEndedIterator<Item = (&Event, &str, &Call)> {
        self.events.iter().filter_map(|event| {
            let call = event.call()?;
            Some((event, call.command()?, call))
        })
    }

    /// The last verifier report among the replies.
    pub fn report(&self) -> Option<(&Event, &Report)> {
        let mut reports = self.events.iter().rev().filter_map(|event| Some((event, &event.statement()?.report)));
        reports.find(|(_, report)| !report.is_empty())
    }
}

impl Event {
    pub fn call(&self) -> Option<&Call> {
        if let Kind::Call(call) = &self.kind { Some(call) } else { None }
    }

    pub fn statement(&self) -> Option<&Statement> {
        if let Kind::Reply(statement) = &self.kind { statement.as_deref() } else { None }
    }

    /// A stop for "next failure".
    pub fn is_failure(&self) -> bool {
        let failed =
            |call: &Call| matches!(call.outcome, Outcome::Failed | Outcome::Refused | Outcome::Exit(..=-1 | 1..));
        self.kind == Kind::Notice(Notice::Error) || self.call().is_some_and(failed)
    }
}

impl Call {
    pub fn command(&self) -> Option<&str> {
        if let Action::Shell(command) = &self.action { Some(command) } else { None }
    }

    pub fn exit(&self) -> Option<i32> {
        if let Outcome::Exit(code) = self.outcome { Some(code) } else { None }
    }
}

impl Tokens {
    pub fn total(self) -> u64 {
        self.input.saturating_add(self.cached).saturating_add(self.output)
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            cached: self.cached.saturating_add(other.cached),
            output: self.output.saturating_add(other.output),
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Opencode => "opencode",
            Self::Pi => "pi",
        })
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Running => "running",
            Self::Waiting => "waiting",
            Self::Finished => "finished",
            Self::Failed => "failed",
            Self::Gone => "gone",
        })
    }
}

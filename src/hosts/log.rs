//! Building a run. Adapters say what happened; pairing calls with results and tracking turns is done here.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::body::{Body, Place, Record, Shape};
use super::hold::Hold;
use super::json::Json;
use super::model::{Action, Call, Coverage, Event, EventId, Host, Kind, Notice, Outcome, Run, State, Statement};
use super::report::{self, Report, Task, WriterReport};
use super::tools;
use crate::base::text::one_line;

const LONGEST_TITLE: usize = 120;
const MOST_PARALLEL_CALLS: usize = 32;
/// No model writes a longer message: it is pasted data, and is not searched for claims or tasks.
const LONGEST_MESSAGE: usize = 1 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Log {
    pub run: Run,
    /// Sub-agents whose records are in the same file.
    pub children: Vec<Log>,
    /// Calls that a later record may still speak of: the host's id, and the event's index.
    open: HashMap<String, usize>,
    holds: HashMap<EventId, Hold>,
    /// Of a call that becomes an event only when it ends.
    pub unlisted_hold: Option<Hold>,
    /// Where ids go on from for records that have no offset.
    pub least_id: EventId,
    /// The last list of commands that the agent was told to run.
    task: Task,
}

fn worded(message: &str) -> &str {
    if message.len() <= LONGEST_MESSAGE { message } else { "" }
}

impl Log {
    pub fn new(host: Host, source: &Path) -> Self {
        let run = Run {
            id: source.file_stem().unwrap_or_default().to_string_lossy().into(),
            host,
            parent: None,
            source: source.to_owned(),
            cwd: Default::default(),
            title: String::new(),
            agent: None,
            model: None,
            state: State::Finished,
            waiting_for: None,
            hold: None,
            started: Timestamp::UNIX_EPOCH,
            updated: Timestamp::UNIX_EPOCH,
            tokens: Default::default(),
            events: Default::default(),
            coverage: Coverage::Whole,
            damaged: 0,
            has_lost_command: false,
        };
        Self {
            run,
            children: Vec::new(),
            open: HashMap::new(),
            holds: HashMap::new(),
            unlisted_hold: None,
            least_id: EventId(0),
            task: Task::default(),
        }
    }

    pub fn is_placed(&self) -> bool {
        !self.run.cwd.as_os_str().is_empty()
    }

    /// Sets the time of the events that follow.
    pub fn clock(&mut self, time: Option<Timestamp>) {
        let Some(time) = time else { return };
        if self.run.started == Timestamp::UNIX_EPOCH {
            self.run.started = time;
        }
        self.run.updated = self.run.updated.max(time);
    }

    pub fn set_title(&mut self, title: &str) {
        let title = title.trim_start();
        self.run.title = one_line(&title[..title.floor_char_boundary(LONGEST_TITLE)]);
    }

    pub fn set_model(&mut self, model: Json<'_>) {
        if !model.word().is_empty() && self.run.model.as_deref() != Some(model.word()) {
            self.run.model = model.owned();
        }
    }

    pub fn prompt(&mut self, record: Record<'_>, value: Json<'_>) {
        let text = value.text();
        if self.run.title.is_empty() {
            self.set_title(&text);
        }
        let task = Task::parse(worded(&text));
        if task != Task::default() {
            self.task = task;
        }
        self.run.state = State::Running;
        self.push(record, record.text(value, &text, 0), Kind::Prompt);
    }

    pub fn reply(&mut self, record: Record<'_>, value: Json<'_>) {
        let text = value.text();
        if text.trim().is_empty() {
            return;
        }
        let words = worded(&text);
        let mut said =
            Statement { report: Report::parse(words), risks: report::risk_lines(words), ..Statement::default() };
        if said.report.checks.is_empty() {
            said.writer = WriterReport::parse(words, &self.task);
            said.assertions = report::assertions(words);
        }
        let statement = (said != Statement::default()).then_some(said);
        self.push(record, record.text(value, &text, 0), Kind::Reply(statement.map(Arc::new)));
    }

    pub fn notice(&mut self, record: Record<'_>, notice: Notice, value: Json<'_>) {
        self.push(record, record.body(value, Shape::Text(0)), Kind::Notice(notice));
    }

    pub fn remark(&mut self, record: Record<'_>, notice: Notice, message: &str) {
        self.push(record, Body::brief(message), Kind::Notice(notice));
    }

    pub fn damage(&mut self, record: &[u8]) {
        self.run.damaged += 1;
        self.run.has_lost_command |=
            [&b"\"command\""[..], b"\"cmd"].iter().any(|key| memchr::memmem::find(record, key).is_some());
    }

    pub fn fail(&mut self, record: Record<'_>, message: &str) {
        self.remark(record, Notice::Error, message);
        self.end_turn(State::Failed);
    }

    pub fn call(&mut self, record: Record<'_>, id: &str, tool: &str, input: Json<'_>) {
        let action = tools::action(tool, input);
        let body = record.body(input, if matches!(action, Action::Edit(_)) { Shape::Diff } else { Shape::Input });
        self.act(record, id, tool, action, body);
    }

    /// As [`Self::call`], where the adapter knows better what the call does.
    pub fn act(&mut self, record: Record<'_>, id: &str, tool: &str, action: Action, body: Body) {
        let call = Call { tool: tool.into(), action, outcome: Outcome::Pending, output: Body::default() };
        self.open.insert(id.to_owned(), self.run.events.len());
        self.run.state = State::Running;
        self.push(record, body, Kind::Call(Box::new(call)));
    }

    pub fn open_call(&self, id: &str) -> Option<&Call> {
        self.run.events.get(*self.open.get(id)?)?.call()
    }

    /// Records how a call ended, or how far it has come. `None` keeps the output that it has.
    pub fn answer(&mut self, id: &str, outcome: Outcome, output: Option<Body>) {
        let is_final = !matches!(outcome, Outcome::Pending | Outcome::Background | Outcome::Unknown);
        let index = if is_final { self.open.remove(id) } else { self.open.get(id).copied() };
        if let Some(Event { kind: Kind::Call(call), .. }) = index.and_then(|index| self.run.events.get_mut(index)) {
            call.outcome = outcome;
            if let Some(output) = output {
                call.output = output;
            }
        }
    }

    /// The open call is at a permission prompt if it is still open after `patience`.
    pub fn may_be_held(&mut self, id: &str, called: Timestamp, patience: Option<SignedDuration>) {
        let event = self.open.get(id).and_then(|index| self.run.events.get(*index));
        let held = |event: &Event| Some((event.id, Hold::new(event.call()?.action.clone(), called, patience?)));
        self.holds.extend(event.and_then(held));
    }

    pub fn end_turn(&mut self, state: State) {
        (self.run.state, self.unlisted_hold) = (state, None);
    }

    pub fn forget_events(&mut self) {
        self.run.events = Default::default();
        self.open.clear();
        self.holds.clear();
        self.run.state = State::Finished;
    }

    fn push(&mut self, record: Record<'_>, body: Body, kind: Kind) {
        let first = if let Place::Offset(offset) = record.place { offset } else { self.least_id.0 };
        let id = self.run.events.last().map_or(first, |last| first.max(last.id.0 + 1));
        self.run.events.push(Event { id: EventId(id), at: self.run.updated, body, kind });
    }

    /// The run as it stands.
    pub fn snapshot(&self) -> Run {
        let mut run = self.run.clone();
        let last_calls = self.run.events.iter().rev().map_while(|event| Some((event.id, event.call()?)));
        let open = last_calls.take(MOST_PARALLEL_CALLS).filter(|(_, call)| call.outcome == Outcome::Pending);
        // Any other open call may be what these are queued behind.
        let holds: Option<Vec<_>> = open.map(|(id, _)| self.holds.get(&id)).collect();
        run.hold =
            holds.and_then(|holds| holds.into_iter().chain(&self.unlisted_hold).max_by_key(|hold| hold.due()).cloned());
        let asks = |call: &Call| call.action == Action::Question && call.outcome == Outcome::Pending;
        if run.state == State::Running && run.events.last().and_then(Event::call).is_some_and(asks) {
            run.state = State::Waiting;
            run.waiting_for = Some("an answer to its question".to_owned());
        }
        run
    }
}

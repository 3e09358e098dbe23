//! Building a run. Adapters say what happened; pairing calls with results and tracking turns is done here.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::body::{Body, Place, Record, Shape};
use super::json::Json;
use super::model::{Action, Call, Coverage, Event, EventId, Host, Kind, Notice, Outcome, Run, State, Statement};
use super::report::Report;
use super::tools;
use crate::base::text::one_line;

const LONGEST_TITLE: usize = 120;

pub struct Log {
    pub run: Run,
    /// Sub-agents whose records are in the same file.
    pub children: Vec<Log>,
    /// Calls that a later record may still speak of: the host's id, and the event's index.
    open: HashMap<String, usize>,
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
            started: Timestamp::UNIX_EPOCH,
            updated: Timestamp::UNIX_EPOCH,
            tokens: Default::default(),
            events: Default::default(),
            coverage: Coverage::Whole,
            damaged: 0,
        };
        Self { run, children: Vec::new(), open: HashMap::new() }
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
        self.run.state = State::Running;
        self.push(record, record.text(value, &text, 0), Kind::Prompt);
    }

    pub fn reply(&mut self, record: Record<'_>, value: Json<'_>) {
        let text = value.text();
        if text.trim().is_empty() {
            return;
        }
        let statement = Some(Statement { report: Report::parse(&text) }).filter(|said| *said != Statement::default());
        self.push(record, record.text(value, &text, 0), Kind::Reply(statement.map(Arc::new)));
    }

    pub fn notice(&mut self, record: Record<'_>, notice: Notice, value: Json<'_>) {
        self.push(record, record.body(value, Shape::Text(0)), Kind::Notice(notice));
    }

    pub fn fail(&mut self, record: Record<'_>, message: &str) {
        self.push(record, Body::brief(message), Kind::Notice(Notice::Error));
        self.end_turn(State::Failed);
    }

    pub fn call(&mut self, record: Record<'_>, id: &str, tool: &str, input: Json<'_>) {
        self.act(record, id, tool, tools::action(tool, input), input);
    }

    /// As [`Self::call`], where the adapter knows better what the call does.
    pub fn act(&mut self, record: Record<'_>, id: &str, tool: &str, action: Action, input: Json<'_>) {
        let body = record.body(input, if matches!(action, Action::Edit(_)) { Shape::Diff } else { Shape::Input });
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
        let is_final = !matches!(outcome, Outcome::Pending | Outcome::Background);
        let index = if is_final { self.open.remove(id) } else { self.open.get(id).copied() };
        if let Some(Event { kind: Kind::Call(call), .. }) = index.and_then(|index| self.run.events.get_mut(index)) {
            call.outcome = outcome;
            if let Some(output) = output {
                call.output = output;
            }
        }
    }

    pub fn end_turn(&mut self, state: State) {
        self.run.state = state;
    }

    pub fn forget_events(&mut self) {
        self.run.events = Default::default();
        self.open.clear();
    }

    fn push(&mut self, record: Record<'_>, body: Body, kind: Kind) {
        let Place::Offset(first) = record.place;
        let id = self.run.events.last().map_or(first, |last| first.max(last.id.0 + 1));
        self.run.events.push(Event { id: EventId(id), at: self.run.updated, body, kind });
    }

    /// This run and its inline sub-agents, as they stand.
    pub fn snapshot(&self) -> Vec<Run> {
        let mut runs: Vec<_> = std::iter::once(self).chain(&self.children).map(|log| log.run.clone()).collect();
        for run in runs.iter_mut().filter(|run| run.state == State::Running) {
            let asks = |call: &Call| call.action == Action::Question && call.outcome == Outcome::Pending;
            if run.events.last().and_then(Event::call).is_some_and(asks) {
                run.state = State::Waiting;
                run.waiting_for = Some("an answer to its question".to_owned());
            }
        }
        runs
    }
}

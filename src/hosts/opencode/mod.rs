//! opencode 1 and 2: messages and their parts, from the database, from `run --format json` or from an export.

pub mod database;

use std::borrow::Cow;
use std::path::Path;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::body::{Place, Record, Shape};
use super::json::{Json, fields};
use super::lines::Adapter;
use super::log::Log;
use super::model::{Action, Call, Host, Kind, Notice, Outcome, State, Tokens};

fields!(Message {
    #[serde(rename = "modelID")]
    model_id,
    role,
    time,
    model,
    tokens,
    finish,
    error,
    content,
    text,
    metadata,
    outcome,
    summary,
});
fields!(Part {
    #[serde(rename = "type")]
    kind,
    #[serde(rename = "callID")]
    call_id,
    id,
    text,
    synthetic,
    tool,
    name,
    state,
    time,
    reason,
    tokens,
});
fields!(CallState { status, input, output, content, error, metadata, time });
fields!(CallTime { start, ran });
fields!(Metadata {
    #[serde(rename = "shellID")]
    shell_id,
    exit,
    output,
    status,
    metadata
});
fields!(Named {
    id,
    name,
    message,
    data,
    created,
    completed,
    #[serde(rename = "type")]
    kind
});
fields!(Usage { input, output, reasoning, cache, read, write });
fields!(Line {
    #[serde(rename = "type")]
    kind,
    #[serde(rename = "sessionID")]
    session,
    timestamp,
    part,
    error
});
fields!(Export { info, messages, parts, id, directory, title, agent });

/// In version 1 a stop hook can only speak as the person, so its feedback is known by how it starts.
const GATE_FEEDBACK: [&str; 2] = [super::SENT_BACK, "signoff gate"];

/// Reads a message around its separately stored `parts`. Version 2 gives the `kind`; version 1 has a role.
fn message<'a>(record: Record<'a>, data: Json<'a>, kind: &str, parts: &[(Record<'a>, Json<'a>)], log: &mut Log) {
    let message: Message = data.fields();
    let time: Named = message.time.fields();
    let kind = if kind.is_empty() { message.role.word() } else { kind };
    log.clock(time.created.time());
    let inline = message.content.parse::<Vec<Json>>().unwrap_or_default();
    for (record, value) in parts.iter().copied().chain(inline.into_iter().map(|value| (record, value))) {
        part(record, &value.fields(), kind == "user", log);
    }
    log.clock(time.completed.time());
    match kind {
        "user" if message.text.is_set() => user_text(record, message.text, log),
        "assistant" => {
            log.set_model(message.model_id.or(message.model.fields::<Named>().id));
            log.run.tokens = log.run.tokens.plus(tokens(message.tokens));
            end_step(record, message.finish, message.error, log);
        }
        "synthetic" if is_gate_feedback(message.text) => user_text(record, message.text, log),
        "synthetic" => {
            let ended: Metadata = message.metadata.fields();
            let output = record.body(message.text, Shape::Text(0));
            log.answer(ended.shell_id.word(), ended.exit.parse().map_or(Outcome::Unknown, Outcome::Exit), Some(output));
            log.notice(record, Notice::Info, message.text);
        }
        "compaction" => log.remark(record, Notice::Compaction, "Conversation compacted"),
        "idle" if message.outcome.word() != "failed" => log.end_turn(State::Finished),
        "idle" if log.run.state != State::Failed => log.fail(record, &error_message(message.error)),
        _ => {}
    }
}

fn end_step(record: Record<'_>, finish: Json<'_>, error: Json<'_>, log: &mut Log) {
    let named: Named = error.fields();
    let last_call = log.run.events.last().and_then(|event| event.call());
    if named.name.word() == "MessageAbortedError" || named.kind.word() == "aborted" {
        log.remark(record, Notice::Interrupted, "Interrupted");
        log.end_turn(State::Finished);
    } else if error.is_set() {
        log.fail(record, &error_message(error));
    } else if !finish.is_set() {
        log.run.state = State::Running;
    } else if finish.word() != "tool-calls" || last_call.is_some_and(|call| call.outcome == Outcome::Refused) {
        log.end_turn(State::Finished);
    }
}

fn part(record: Record<'_>, part: &Part<'_>, is_user: bool, log: &mut Log) {
    match part.kind.word() {
        "text" if part.synthetic.is_set() => log.notice(record, Notice::Info, part.text),
        "text" if is_user => user_text(record, part.text, log),
        "text" => log.reply(record, part.text),
        "tool" => tool(record, part, log),
        "compaction" => log.remark(record, Notice::Compaction, "Conversation compacted"),
        _ => {}
    }
}

fn is_gate_feedback(text: Json<'_>) -> bool {
    GATE_FEEDBACK.iter().any(|start| text.text().starts_with(start))
}

fn user_text(record: Record<'_>, text: Json<'_>, log: &mut Log) {
    let follows_reply = log.run.events.last().is_some_and(|last| matches!(last.kind, Kind::Reply(_)));
    if follows_reply && is_gate_feedback(text) {
        log.notice(record, Notice::Hook, text);
        log.run.state = State::Running;
    } else {
        log.prompt(record, text);
    }
}

fn tool(record: Record<'_>, part: &Part<'_>, log: &mut Log) {
    let state: CallState = part.state.fields();
    let outer: Metadata = state.metadata.fields();
    // Version 2's stream wraps the metadata once more.
    let metadata = if outer.metadata.is_set() { outer.metadata.fields() } else { outer };
    // The end of a background command is announced under its shell's id.
    let id = metadata.shell_id.or(part.call_id).or(part.id).word();
    log.call(record, id, part.tool.or(part.name).word(), state.input);
    let is_shell = log.open_call(id).is_some_and(|call| call.command().is_some());
    let error: Named = state.error.fields();
    let said = error.message.or(state.error);
    let is_refusal = || {
        let text = said.text();
        error.kind.word().starts_with("permission")
            || ["rejected permission", "prevents you from using", "Permission denied: "]
                .iter()
                .any(|sign| text.contains(sign))
    };
    let outcome = match state.status.word() {
        "completed" if !is_shell => Outcome::Done,
        "completed" if metadata.status.word() == "running" => Outcome::Background,
        "completed" => metadata.exit.parse().map_or(Outcome::Unknown, Outcome::Exit),
        "error" if is_refusal() => Outcome::Refused,
        "error" if is_shell => Outcome::Unknown,
        "error" => Outcome::Failed,
        _ => Outcome::Pending,
    };
    let output = state.output.or(said).or(state.content).or(metadata.output);
    log.answer(id, outcome, Some(record.body(output, Shape::Text(0))));
    let time: CallTime = state.time.or(part.time).fields();
    if let Some(called) = time.start.or(time.ran).time().filter(|_| state.status.word() == "running") {
        log.may_be_held(id, called, patience(&state, log.open_call(id)));
    }
}

/// How soon a running call shows more, if it needs no permission.
fn patience(state: &CallState<'_>, call: Option<&Call>) -> Option<SignedDuration> {
    match call?.action {
        // Version 1 fills the metadata as it starts the command. Version 2 only makes a file for its output.
        Action::Shell(_) if !state.metadata.is_set() || state.metadata.0 == "{}" => Some(SignedDuration::from_secs(3)),
        // Formatters and language servers are waited for.
        Action::Edit(_) => Some(SignedDuration::from_secs(15)),
        _ => None,
    }
}

fn error_message(error: Json<'_>) -> Cow<'_, str> {
    let error: Named = error.fields();
    error.message.or(error.data.fields::<Named>().message).or(error.name).text()
}

fn tokens(usage: Json<'_>) -> Tokens {
    let usage: Usage = usage.fields();
    let cache: Usage = usage.cache.fields();
    Tokens {
        input: usage.input.count().saturating_add(cache.write.count()),
        cached: cache.read.count(),
        output: usage.output.count().saturating_add(usage.reasoning.count()),
    }
}

/// The output of `opencode run --format json`.
#[derive(Serialize, Deserialize)]
pub struct Stream;

impl Adapter for Stream {
    fn read(&mut self, record: Record<'_>, log: &mut Log) -> serde_json::Result<()> {
        let line: Line = serde_json::from_str(record.json)?;
        let given: Part = line.part.fields();
        if log.run.events.is_empty() && line.session.is_set() {
            log.run.id = line.session.word().into();
        }
        log.clock(line.timestamp.time());
        log.run.tokens = log.run.tokens.plus(tokens(given.tokens));
        match line.kind.word() {
            "step_start" | "step_finish" | "error" => end_step(record, given.reason, line.error, log),
            _ => part(record, &given, false, log),
        }
        Ok(())
    }
}

/// The output of `opencode export`, if `json`, the whole of the file, is that.
pub fn export(path: &Path, json: &str) -> Option<Log> {
    let export: Export = Json(json).fields();
    let info: Export = export.info.fields();
    let record = Record { place: Place::Offset(0), json };
    let mut log = Log::new(Host::Opencode, path);
    log.run.id = info.id.owned()?.into();
    log.run.cwd = info.directory.text().as_ref().into();
    log.run.agent = info.agent.owned();
    log.set_title(&info.title.text());
    for entry in export.messages.parse::<Vec<Export>>()? {
        let parts = entry.parts.parse::<Vec<Json>>().unwrap_or_default();
        let parts: Vec<_> = parts.into_iter().map(|value| (record, value)).collect();
        message(record, entry.info, "", &parts, &mut log);
    }
    Some(log)
}

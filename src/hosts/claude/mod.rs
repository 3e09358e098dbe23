//! Claude Code: session files, sub-agent files and `--output-format stream-json`.

mod results;
pub mod sessions;

pub use results::persisted_output;

use serde::{Deserialize, Serialize};

use super::body::Record;
use super::json::{Json, fields};
use super::lines::Adapter;
use super::log::Log;
use super::model::{Host, Notice, State, Tokens};

fields!(
    #[serde(rename_all = "camelCase")]
    Line {
        #[serde(rename = "type")]
        kind,
        #[serde(rename = "session_id")]
        stream_session,
        #[serde(rename = "parent_tool_use_id")]
        stream_parent,
        #[serde(rename = "agent_id")]
        stream_agent,
        #[serde(rename = "subagent_type")]
        stream_agent_type,
        #[serde(rename = "tool_use_id")]
        stream_call,
        #[serde(rename = "is_error")]
        is_error,
        #[serde(alias = "tool_use_result")]
        tool_use_result,
        #[serde(alias = "isSynthetic")]
        is_meta,
        subtype,
        timestamp,
        session_id,
        agent_id,
        is_sidechain,
        cwd,
        message,
        content,
        is_compact_summary,
        #[serde(alias = "is_api_error_message")]
        is_api_error_message,
        tool_denial_kind,
        tool_call_ended,
        custom_title,
        ai_title,
        summary,
        result,
        usage,
    }
);
fields!(Message { id, model, content, stop_reason, usage });
fields!(Block {
    #[serde(rename = "type")]
    kind,
    text,
    id,
    name,
    input,
    tool_use_id,
    content,
    is_error
});
fields!(Usage { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens });

#[derive(Default, Serialize, Deserialize)]
pub struct Claude {
    /// The reply being read, whose lines each repeat its usage, and the run's tokens before it.
    reply: (String, Tokens),
}

impl Adapter for Claude {
    fn read(&mut self, record: Record<'_>, log: &mut Log) -> serde_json::Result<()> {
        // Most of a file's bytes are copies of API requests.
        if record.json.starts_with(r#"{"type":"api-request"#) {
            return Ok(());
        }
        let line: Line = serde_json::from_str(record.json)?;
        if !log.is_placed() {
            identify(&line, log);
        }
        let log = if line.stream_parent.is_set() { child(&line, log) } else { log };
        if matches!(line.kind.word(), "user" | "assistant" | "system") {
            log.clock(line.timestamp.time());
        }
        match (line.kind.word(), line.subtype.word()) {
            ("user", _) => user(record, &line, log),
            ("assistant", _) => self.assistant(record, &line, log),
            ("system", "compact_boundary") => log.notice(record, Notice::Compaction, line.content),
            ("system", "model_fallback") => log.notice(record, Notice::Info, line.content),
            ("system", "turn_duration") if log.run.state == State::Running => log.end_turn(State::Finished),
            ("system", "task_notification") => results::task_ended(line.stream_call.word(), &line.summary.text(), log),
            ("queue-operation", _) => results::notification(&line.content.text(), log),
            ("custom-title" | "ai-title", _) => log.set_title(&line.custom_title.or(line.ai_title).text()),
            ("result", _) => {
                log.children.iter_mut().for_each(|child| child.end_turn(State::Finished));
                if line.is_error.is_set() && log.run.state != State::Failed {
                    log.fail(record, &line.result.or(line.subtype).text());
                }
                log.end_turn(if line.is_error.is_set() { State::Failed } else { State::Finished });
                // The stream's own lines count only the first output token of each reply.
                log.run.tokens.output = log.run.tokens.output.max(tokens(line.usage).output);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Claude {
    fn assistant(&mut self, record: Record<'_>, line: &Line<'_>, log: &mut Log) {
        let message: Message = line.message.fields();
        if line.is_api_error_message.is_set() {
            return log.fail(record, &message.content.text());
        }
        if message.model.word() != "<synthetic>" {
            log.set_model(message.model);
        }
        if self.reply.0 != message.id.word() || !message.id.is_set() {
            self.reply = (message.id.word().to_owned(), log.run.tokens);
        }
        log.run.tokens = self.reply.1.plus(tokens(message.usage));
        log.run.state = State::Running;
        for block in blocks(message.content) {
            match block.kind.word() {
                "text" => log.reply(record, block.text),
                "tool_use" => log.call(record, block.id.word(), block.name.word(), block.input),
                _ => {}
            }
        }
        if matches!(message.stop_reason.word(), "end_turn" | "stop_sequence" | "refusal") {
            log.end_turn(State::Finished);
        }
    }
}

fn identify(line: &Line<'_>, log: &mut Log) {
    let Some(cwd) = line.cwd.owned() else { return };
    log.run.cwd = cwd.into();
    let session = line.session_id.or(line.stream_session).owned();
    let agent = line.agent_id.owned().filter(|_| line.is_sidechain.is_set());
    if let Some(agent) = agent {
        (log.run.id, log.run.parent) = (agent.into(), session.map(Into::into));
    } else if let Some(session) = session {
        log.run.id = session.into();
    }
}

/// In a stream, a sub-agent's lines are mixed with its parent's.
fn child<'a>(line: &Line<'_>, parent: &'a mut Log) -> &'a mut Log {
    let id = line.stream_agent.or(line.stream_parent).word();
    let index = parent.children.iter().rposition(|child| &*child.run.id == id).unwrap_or_else(|| {
        let mut child = Log::new(Host::Claude, &parent.run.source);
        child.run.id = id.into();
        child.run.parent = Some(parent.run.id.clone());
        child.run.cwd = parent.run.cwd.clone();
        child.run.agent = line.stream_agent_type.owned();
        parent.children.push(child);
        parent.children.len() - 1
    });
    &mut parent.children[index]
}

fn blocks(content: Json<'_>) -> Vec<Block<'_>> {
    if content.0.starts_with('"') {
        return vec![Block { kind: Json("\"text\""), text: content, ..Block::default() }];
    }
    content.parse().unwrap_or_default()
}

fn user(record: Record<'_>, line: &Line<'_>, log: &mut Log) {
    for block in blocks(line.message.fields::<Message>().content) {
        match block.kind.word() {
            "tool_result" => results::answer(record, line, &block, log),
            "text" if !line.is_compact_summary.is_set() => user_text(record, line, block.text, log),
            _ => {}
        }
    }
}

/// The host writes much in the user's name.
fn user_text(record: Record<'_>, line: &Line<'_>, value: Json<'_>, log: &mut Log) {
    let text = value.text();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    if starts(&["[Request interrupted by user"]) {
        log.notice(record, Notice::Interrupted, value);
        log.end_turn(State::Finished);
    } else if starts(&["Stop hook feedback", "SubagentStop hook feedback"]) {
        log.notice(record, Notice::Hook, value);
        log.run.state = State::Running;
    } else if starts(&["<task-notification>"]) {
        results::notification(&text, log);
        log.notice(record, Notice::Info, value);
    } else if starts(&["<command-", "<local-command-std", "<bash-"]) {
        log.notice(record, Notice::Info, value);
    } else if !line.is_meta.is_set() && !starts(&["<system-reminder>", "<ide_"]) {
        log.prompt(record, value);
    }
}

fn tokens(usage: Json<'_>) -> Tokens {
    let usage: Usage = usage.fields();
    Tokens {
        input: usage.input_tokens.count().saturating_add(usage.cache_creation_input_tokens.count()),
        cached: usage.cache_read_input_tokens.count(),
        output: usage.output_tokens.count(),
    }
}

//! Codex: rollout files, and `codex exec --json`.
//!
//! A command can be recorded twice, as the model's call and as an item when it ends. Only the item
//! is sure to have the exit code, and only the call shows a command that is still running.

mod calls;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use self::calls::Calls;
use super::body::Record;
use super::json::{Json, fields};
use super::lines::Adapter;
use super::log::Log;
use super::model::{Kind, Notice, State, Tokens};
use crate::base::paths::file_name;

fields!(Line {
    #[serde(rename = "type")]
    kind,
    timestamp,
    ordinal,
    payload,
    thread_id,
    item,
    usage,
    error
});
fields!(Payload {
    #[serde(rename = "type")]
    kind,
    id,
    cwd,
    parent_thread_id,
    agent_role,
    agent_path,
    subagent_history_start_ordinal,
    model,
    approval_policy,
    approvals_reviewer,
    item,
    message,
    info,
    error,
    reason,
    name,
    call_id,
    arguments,
    input,
    output,
    content,
});
fields!(Item {
    #[serde(rename = "type")]
    kind,
    id,
    text,
    content,
    fragments,
    command,
    aggregated_output,
    exit_code,
    status,
    changes,
    message,
    tool,
});
fields!(Info { total_token_usage, message });
fields!(Usage { input_tokens, cached_input_tokens, output_tokens });

#[derive(Default, Serialize, Deserialize)]
pub struct Codex {
    /// A forked sub-agent's file opens with its parent's history, which ends here.
    first_own_ordinal: u64,
    calls: Calls,
}

impl Adapter for Codex {
    fn read(&mut self, record: Record<'_>, log: &mut Log) -> serde_json::Result<()> {
        let line: Line = serde_json::from_str(record.json)?;
        if line.ordinal.is_set() && line.ordinal.count() < self.first_own_ordinal {
            return Ok(());
        }
        log.clock(line.timestamp.time());
        let payload: Payload = line.payload.fields();
        match (line.kind.word(), payload.kind.word()) {
            ("session_meta", _) if !log.is_placed() => self.identify(&payload, log),
            ("thread.started", _) => log.run.id = line.thread_id.word().into(),
            ("turn_context", _) => {
                log.set_model(payload.model);
                self.calls.never_asks = payload.approval_policy.word() == "never"
                    || !matches!(payload.approvals_reviewer.word(), "" | "user");
            }
            ("compacted", _) => log.remark(record, Notice::Compaction, "Conversation compacted"),
            ("item.started" | "item.completed", _) | ("event_msg", "item_completed") => {
                self.item(record, &line.item.or(payload.item).fields(), line.kind.word() != "item.started", log);
            }
            ("event_msg", "user_message") => say_once(record, payload.message, true, log),
            ("event_msg", "agent_message") => say_once(record, payload.message, false, log),
            ("event_msg", "token_count") if payload.info.is_set() => {
                log.run.tokens = tokens(payload.info.fields::<Info>().total_token_usage);
            }
            ("turn.started", _) | ("event_msg", "task_started") => log.run.state = State::Running,
            ("turn.completed", _) => {
                log.run.tokens = tokens(line.usage);
                log.end_turn(State::Finished);
            }
            ("turn.failed", _) | ("event_msg", "task_complete") => match line.error.or(payload.error) {
                error if error.is_set() => log.fail(record, &error_message(error)),
                _ => log.end_turn(State::Finished),
            },
            ("event_msg", "turn_aborted") => {
                log.notice(record, Notice::Interrupted, payload.reason);
                log.end_turn(State::Finished);
            }
            ("response_item", "agent_message") if payload.content.text().starts_with("Message Type: NEW_TASK") => {
                log.prompt(record, payload.content);
            }
            ("response_item", "function_call" | "custom_tool_call") => self.calls.call(record, &payload, log),
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                self.calls.output(record, &payload, log);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Codex {
    fn identify(&mut self, meta: &Payload<'_>, log: &mut Log) {
        log.run.id = meta.id.word().into();
        log.run.cwd = meta.cwd.text().as_ref().into();
        log.run.parent = meta.parent_thread_id.owned().map(Into::into);
        log.run.agent = meta.agent_role.owned();
        log.set_title(file_name(meta.agent_path.word()));
        self.first_own_ordinal = meta.subagent_history_start_ordinal.count();
    }

    fn item(&mut self, record: Record<'_>, item: &Item<'_>, is_complete: bool, log: &mut Log) {
        match item.kind.word() {
            "CommandExecution" | "command_execution" => self.calls.command(record, item, is_complete, log),
            _ if !is_complete => {}
            "FileChange" | "file_change" => self.calls.file_change(record, item, log),
            "collab_tool_call" => {
                log.call(record, item.id.word(), item.tool.word(), Json::default());
                log.answer(item.id.word(), calls::status(item), None);
            }
            "UserMessage" => say_once(record, item.content, true, log),
            "AgentMessage" | "agent_message" => say_once(record, item.content.or(item.text), false, log),
            "HookPrompt" => log.notice(record, Notice::Hook, item.fragments),
            "error" => log.notice(record, Notice::Info, item.message),
            _ => {}
        }
    }
}

/// A message may be written both as an event and as an item.
fn say_once(record: Record<'_>, value: Json<'_>, is_prompt: bool, log: &mut Log) {
    let is_repeat = log.run.events.last().is_some_and(|last| {
        let is_same_kind = if is_prompt { last.kind == Kind::Prompt } else { matches!(last.kind, Kind::Reply(_)) };
        is_same_kind && last.body.is_preview_of(&value.text())
    });
    match (is_repeat, is_prompt) {
        (true, _) => {}
        (_, true) => log.prompt(record, value),
        (_, false) => log.reply(record, value),
    }
}

fn error_message(error: Json<'_>) -> Cow<'_, str> {
    error.fields::<Info>().message.or(error).text()
}

fn tokens(usage: Json<'_>) -> Tokens {
    let usage: Usage = usage.fields();
    let cached = usage.cached_input_tokens.count();
    Tokens { input: usage.input_tokens.count().saturating_sub(cached), cached, output: usage.output_tokens.count() }
}

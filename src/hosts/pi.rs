//! Pi: session files, sub-agents' `.output` files and `--mode json`.
//!
//! Entries form a tree, but they are read in file order: a command on an abandoned branch still ran.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::body::Record;
use super::json::{Json, fields, leading_number};
use super::lines::Adapter;
use super::log::Log;
use super::model::{Kind, Notice, Outcome, State, Tokens};

fields!(
    #[serde(rename_all = "camelCase")]
    Line {
        #[serde(rename = "type")]
        kind,
        id,
        timestamp,
        cwd,
        parent_session,
        agent_id,
        name,
        message,
        content,
        summary
    }
);
fields!(
    #[serde(rename_all = "camelCase")]
    Message { role, content, timestamp, model, usage, stop_reason, error_message, tool_call_id, is_error, command }
);
fields!(Block {
    #[serde(rename = "type")]
    kind,
    text,
    id,
    name,
    arguments
});
fields!(
    #[serde(rename_all = "camelCase")]
    Usage { input, output, cache_read, cache_write }
);

#[derive(Default, Serialize, Deserialize)]
pub struct Pi {
    /// The session that this one came from, as a sub-agent or as a person's fork.
    origin: Option<String>,
}

/// How the name of every sessions folder for `root`, or a folder in it, starts, past its leading `--`.
pub fn slug(root: &Path) -> String {
    root.to_string_lossy().trim_start_matches('/').replace(['/', '\\', ':'], "-")
}

impl Adapter for Pi {
    fn read(&mut self, record: Record<'_>, log: &mut Log) -> serde_json::Result<()> {
        let line: Line = serde_json::from_str(record.json)?;
        match line.kind.word() {
            "session" if !log.is_placed() => {
                log.clock(line.timestamp.time());
                log.run.id = line.id.word().into();
                log.run.cwd = line.cwd.text().as_ref().into();
                let origin = line.parent_session.text();
                self.origin = origin.strip_suffix(".jsonl").and_then(|stem| Some(stem.rsplit_once('_')?.1.to_owned()));
            }
            "session_info" => match (line.name.text().split_once('#'), &self.origin) {
                (Some((agent_type, agent)), Some(parent)) => {
                    adopt(log, parent, agent);
                    log.run.agent = Some(agent_type.to_owned());
                }
                _ => log.set_title(&line.name.text()),
            },
            "custom_message" => log.notice(record, Notice::Hook, line.content),
            "compaction" => log.notice(record, Notice::Compaction, line.summary),
            "message" | "message_end" => message(record, &line, log),
            "user" | "assistant" | "toolResult" => {
                if !log.is_placed() {
                    // The file is `<parent>/tasks/<agent>.output`.
                    let parent = log.run.source.ancestors().nth(2).and_then(Path::file_name).unwrap_or_default();
                    let parent = parent.to_string_lossy().into_owned();
                    adopt(log, &parent, line.agent_id.word());
                    log.run.cwd = line.cwd.text().as_ref().into();
                }
                // Such a file gives its prompt twice.
                if line.kind.word() != "user" || log.run.events.last().is_none_or(|last| last.kind != Kind::Prompt) {
                    message(record, &line, log);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// A sub-agent's two files share only its parent and the start of its id, so those make its id here.
fn adopt(log: &mut Log, parent: &str, agent: &str) {
    log.run.id = format!("{}@{parent}", &agent[..agent.floor_char_boundary(8)]).into();
    log.run.parent = Some(parent.into());
}

fn message(record: Record<'_>, line: &Line<'_>, log: &mut Log) {
    let message: Message = line.message.fields();
    log.clock(line.timestamp.or(message.timestamp).time());
    match message.role.word() {
        "user" => log.prompt(record, message.content),
        "assistant" => assistant(record, &message, log),
        "toolResult" => result(record, &message, log),
        "custom" => log.notice(record, Notice::Hook, message.content),
        "bashExecution" => log.remark(record, Notice::Info, &format!("The person ran: {}", message.command.text())),
        _ => {}
    }
}

fn assistant(record: Record<'_>, message: &Message<'_>, log: &mut Log) {
    log.set_model(message.model);
    log.run.tokens = log.run.tokens.plus(tokens(message.usage));
    for block in message.content.parse::<Vec<Block>>().unwrap_or_default() {
        match block.kind.word() {
            "text" => log.reply(record, block.text),
            "toolCall" => log.call(record, block.id.word(), block.name.word(), block.arguments),
            _ => {}
        }
    }
    match message.stop_reason.word() {
        "toolUse" => log.run.state = State::Running,
        "error" => log.fail(record, &message.error_message.text()),
        "aborted" => {
            log.remark(record, Notice::Interrupted, "Interrupted");
            log.end_turn(State::Finished);
        }
        _ => log.end_turn(State::Finished),
    }
}

fn result(record: Record<'_>, message: &Message<'_>, log: &mut Log) {
    let id = message.tool_call_id.word();
    let is_shell = log.open_call(id).is_some_and(|call| call.command().is_some());
    let text = message.content.text();
    let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default();
    let exit = last_line.strip_prefix("Command exited with code ").and_then(leading_number);
    let outcome = match (is_shell, message.is_error.is_set()) {
        (true, false) => Outcome::Exit(0),
        (true, true) => exit.map_or(Outcome::Unknown, Outcome::Exit),
        (false, false) => Outcome::Done,
        (false, true) => Outcome::Failed,
    };
    log.answer(id, outcome, Some(record.text(message.content, &text, 0)));
}

fn tokens(usage: Json<'_>) -> Tokens {
    let usage: Usage = usage.fields();
    Tokens {
        input: usage.input.count().saturating_add(usage.cache_write.count()),
        cached: usage.cache_read.count(),
        output: usage.output.count(),
    }
}

//! How a Claude Code tool call ended. The exit code is only ever in the text.

use std::path::Path;

use super::{Block, Line};
use crate::base::{files, text};
use crate::hosts::body::Record;
use crate::hosts::json::{fields, leading_number};
use crate::hosts::log::Log;
use crate::hosts::model::Outcome;

fields!(
    #[serde(rename_all = "camelCase")]
    Details { return_code_interpretation, background_task_id, interrupted, agent_id, content }
);

pub(super) fn answer(record: Record<'_>, line: &Line<'_>, block: &Block<'_>, log: &mut Log) {
    let id = block.tool_use_id.word();
    let Some(is_shell) = log.open_call(id).map(|call| call.command().is_some()) else { return };
    if !log.children.is_empty() {
        hand_back(record, line.tool_use_result.fields(), log);
    }
    let text = block.content.text();
    let mut framing = 0;
    let outcome = if !block.is_error.is_set() {
        if is_shell { success(line.tool_use_result.fields(), &text) } else { Outcome::Done }
    } else if let Some(code) = text.strip_prefix("Exit code ").and_then(leading_number).filter(|_| is_shell) {
        framing = text.find('\n').map_or(text.len(), |end| end + 1);
        Outcome::Exit(code)
    } else if line.tool_call_ended.word() == "stopped_during_run" {
        Outcome::Unknown
    } else if line.tool_denial_kind.is_set() || text.starts_with("Permission to use ") {
        Outcome::Refused
    } else if is_shell {
        if text.starts_with("<tool_use_error>") { Outcome::Refused } else { Outcome::Unknown }
    } else {
        Outcome::Failed
    };
    log.answer(id, outcome, Some(record.text(block.content, &text, framing)));
}

/// A stream leaves out a foreground sub-agent's last reply, and gives it only as the parent's result.
fn hand_back(record: Record<'_>, details: Details<'_>, parent: &mut Log) {
    let child = parent.children.iter_mut().rfind(|child| *child.run.id == *details.agent_id.word());
    if let Some(child) = child.filter(|child| child.run.events.last().is_some_and(|last| last.call().is_some())) {
        child.reply(record, details.content);
    }
}

fn success(details: Details<'_>, text: &str) -> Outcome {
    // A sub-agent's file has no details, so there the host's closing sentence has to do.
    let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default();
    let says_background = last_line.starts_with("Command running in background with ID")
        || (last_line.starts_with("Command did not complete") && last_line.contains("moved to the background"));
    if details.background_task_id.is_set() || says_background {
        Outcome::Background
    } else if details.interrupted.is_set() {
        Outcome::Unknown
    } else {
        // The host excuses only exit 1, of tools such as grep and diff.
        Outcome::Exit(details.return_code_interpretation.is_set().into())
    }
}

/// Reads the `<task-notification>` that ends a background command.
pub(super) fn notification(text: &str, log: &mut Log) {
    for notification in text.split("<task-notification>").skip(1) {
        let tag =
            |name: &str| Some(notification.split_once(&format!("<{name}>"))?.1.split_once(&format!("</{name}>"))?.0);
        if let Some((id, summary)) = tag("tool-use-id").zip(tag("summary")) {
            task_ended(id, summary, log);
        }
    }
}

pub(super) fn task_ended(id: &str, summary: &str, log: &mut Log) {
    if log.open_call(id).is_some_and(|call| call.outcome == Outcome::Background) {
        let code = summary.rsplit_once("exit code ").and_then(|(_, code)| leading_number(code));
        log.answer(id, code.map_or(Outcome::Unknown, Outcome::Exit), None);
    }
}

/// The whole of an output that the transcript only previews. Only the session's own folder is looked in.
pub fn persisted_output(transcript: &Path, preview: &str) -> Option<String> {
    let saved = preview.strip_prefix("<persisted-output>")?.split_once("saved to: ")?.1.lines().next()?;
    let session = match transcript.parent()? {
        folder if folder.ends_with("subagents") => folder.parent()?.to_owned(),
        _ => transcript.with_extension(""),
    };
    let bytes = files::read(&session.join("tool-results").join(Path::new(saved).file_name()?)).ok()?;
    Some(text::decode(&bytes).into_owned())
}

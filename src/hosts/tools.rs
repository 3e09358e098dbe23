//! What a tool call does. The hosts give the same few tools slightly different names and fields.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use super::body::shortened;
use super::json::{Json, fields};
use super::model::Action;
use crate::base::text::one_line;

const LONGEST_COMMAND: usize = 4096;
const LONGEST_SUBJECT: usize = 160;

fields!(Input {
    #[serde(alias = "cmd")]
    command,
    #[serde(alias = "filePath", alias = "notebook_path")]
    file_path,
    #[serde(alias = "oldString", alias = "oldText")]
    old_string,
    #[serde(alias = "newString", alias = "newText", alias = "new_source")]
    new_string,
    #[serde(alias = "patchText", alias = "unified_diff")]
    patch,
    #[serde(alias = "task_name")]
    description,
    path,
    content,
    edits,
    pattern,
    url,
    query,
});

pub fn action(tool: &str, input: Json<'_>) -> Action {
    let fields: Input = input.fields();
    let subject = |value: Json| shortened(&value.text(), LONGEST_SUBJECT);
    let path = fields.file_path.or(fields.path);
    match tool.to_ascii_lowercase().as_str() {
        "bash" | "shell" | "shell_command" | "exec_command" => shell(&command(fields.command)),
        "edit" | "multiedit" | "write" | "notebookedit" => Action::Edit(path.owned().into_iter().collect()),
        "apply_patch" | "patch" => Action::Edit(patched_files(&fields.patch.or(input).text())),
        "agent" | "task" | "subagent" | "spawn_agent" => Action::Agent(subject(fields.description)),
        "askuserquestion" | "exitplanmode" | "question" | "request_user_input" => Action::Question,
        _ => Action::Other(one_line(&subject(fields.pattern.or(path).or(fields.url).or(fields.query))).into()),
    }
}

pub fn shell(command: &str) -> Action {
    Action::Shell(shortened(command, LONGEST_COMMAND))
}

/// A script, given as such or as the arguments of a shell.
pub fn command(value: Json<'_>) -> Cow<'_, str> {
    value.string().unwrap_or_else(|| script(&value.parse::<Vec<String>>().unwrap_or_default()).into())
}

pub fn script(arguments: &[String]) -> String {
    match arguments {
        [shell, flag, script] if shell.ends_with("sh") && matches!(flag.as_str(), "-c" | "-lc") => script.clone(),
        _ => shlex::try_join(arguments.iter().map(String::as_str)).unwrap_or_else(|_| arguments.join(" ")),
    }
}

pub fn patched_files(patch: &str) -> Vec<String> {
    let headers = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
    let path = |line: &str| headers.iter().find_map(|header| line.strip_prefix(header)).map(str::to_owned);
    patch.lines().filter_map(path).collect()
}

pub fn input_text(input: Json<'_>) -> Cow<'_, str> {
    match input.fields::<Input>().command {
        value if value.is_set() => command(value),
        _ if input.0.starts_with('{') => Cow::Borrowed(input.0),
        _ => command(input),
    }
}

/// An edit as lines that start with `-`, `+` or a space.
pub fn diff(input: Json<'_>) -> String {
    if let Some(patch) = input.string() {
        return patch.into_owned();
    }
    let fields: Input = input.fields();
    let edits = fields.edits.parse::<Vec<Input>>().unwrap_or_else(|| vec![fields]);
    let lines: String = edits.into_iter().map(replacement).collect();
    if !lines.is_empty() || fields.file_path.or(fields.path).is_set() {
        return lines;
    }
    let by_path = input.parse::<BTreeMap<String, Input>>().unwrap_or_default();
    by_path.into_iter().map(|(path, change)| format!("*** {path}\n{}", replacement(change))).collect()
}

fn replacement(edit: Input<'_>) -> String {
    if let Some(patch) = edit.patch.owned() {
        return patch;
    }
    let (old, new) = (edit.old_string.text(), edit.new_string.or(edit.content).text());
    let diff = similar::TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(&*old, &*new);
    diff.iter_all_changes().map(|line| format!("{}{}\n", line.tag(), line.value().trim_end_matches('\n'))).collect()
}

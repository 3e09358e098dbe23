//! Pairing Codex's calls, outputs and items, so that each command is one event.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::LazyLock;

use jiff::SignedDuration;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Item, Payload};
use crate::hosts::body::{Body, Record, Shape};
use crate::hosts::hold::Hold;
use crate::hosts::json::{Json, fields, leading_number};
use crate::hosts::log::Log;
use crate::hosts::model::{Action, Outcome};
use crate::hosts::report::wording::pattern;
use crate::hosts::tools;

/// A command that a code-mode script gives as a plain string.
static SCRIPTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"exec_command\(\s*\{[^{}]*?["']?cmd["']?\s*:\s*("(?:[^"\\]|\\.)*")\s*[,}]"#).expect("a fixed pattern")
});

static ESCALATED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"sandbox_permissions["']?\s*:\s*["'](?:require_escalated|with_additional_permissions)"#)
});
static PATIENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:yield_time_ms|timeout_ms)["']?\s*:\s*(\d{1,9})"#));
/// Unless told otherwise, Codex answers a call after ten seconds even if its command goes on.
const ANSWERED_WITHIN: SignedDuration = SignedDuration::from_secs(12);

fields!(Fields { session_id, metadata, exit_code, path });

/// A code-mode call, whose output proves nothing and whose items have unrelated ids.
#[derive(Serialize, Deserialize)]
struct Script {
    /// The ids that we gave its commands.
    commands: Vec<String>,
    /// What to show for it if it has neither commands nor items.
    stand_in: (Action, Body),
    items_before: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Calls {
    scripts: HashMap<String, Script>,
    /// Scripted commands that no item has answered yet, oldest first.
    awaited: HashMap<String, VecDeque<String>>,
    /// Direct calls, whose items have the same id.
    direct: HashSet<String>,
    /// The call that started each process left running, and the process that each poll is about.
    processes: HashMap<i32, String>,
    polls: HashMap<String, i32>,
    items: usize,
    /// Of the present turn: no approval is put to the person.
    pub never_asks: bool,
}

impl Calls {
    pub(super) fn call(&mut self, record: Record<'_>, call: &Payload<'_>, log: &mut Log) {
        let (id, name) = (call.call_id.word(), call.name.word());
        if name == "exec" {
            return self.script(record, id, call.input, log);
        }
        let arguments = call.arguments.text();
        let parsed = if call.arguments.is_set() { Json(&arguments) } else { call.input };
        if let Some(process) = parsed.fields::<Fields>().session_id.parse() {
            self.polls.insert(id.to_owned(), process);
        }
        self.direct.insert(id.to_owned());
        let action = tools::action(name, parsed);
        let patience = self.patience(&arguments, matches!(action, Action::Edit(_)));
        log.act(record, id, name, action, record.body(call.arguments.or(call.input), Shape::Text(0)));
        log.may_be_held(id, log.run.updated, patience);
    }

    /// How soon an edit, or a call that asks to leave the sandbox, is answered if it is approved at once.
    fn patience(&self, input: &str, is_edit: bool) -> Option<SignedDuration> {
        let asked = || PATIENCE.captures_iter(input).filter_map(|found| found[1].parse().ok()).max();
        let may_ask = !self.never_asks && (is_edit || ESCALATED.is_match(input));
        may_ask.then(|| ANSWERED_WITHIN + SignedDuration::from_millis(asked().unwrap_or(0)))
    }

    fn script(&mut self, record: Record<'_>, id: &str, input: Json<'_>, log: &mut Log) {
        let source = input.text();
        let body = record.text(input, &source, 0);
        let (mut commands, patience) = (Vec::new(), self.patience(&source, false));
        for found in SCRIPTED.captures_iter(&source) {
            let Some(command) = Json(&found[1]).owned() else { continue };
            let own_id = format!("{id}/{}", commands.len());
            log.act(record, &own_id, "exec", tools::shell(&command), body.clone());
            log.may_be_held(&own_id, log.run.updated, patience);
            let waiting = self.awaited.entry(command).or_default();
            // An earlier attempt that left no item must not take this one's.
            while waiting
                .front()
                .is_some_and(|id| log.open_call(id).is_none_or(|call| call.outcome != Outcome::Pending))
            {
                waiting.pop_front();
            }
            waiting.push_back(own_id.clone());
            commands.push(own_id);
        }
        let patched = tools::patched_files(&source.replace("\\n", "\n"));
        // An edit that is applied leaves an item at once. A script that calls another tool too may be busy with that.
        let only_edits =
            !patched.is_empty() && source.matches("tools.").count() == source.matches("tools.apply_patch").count();
        let patience = only_edits.then(|| self.patience("", true)).flatten();
        log.unlisted_hold =
            patience.map(|patience| Hold::new(Action::Edit(patched.clone()), log.run.updated, patience));
        let action = if patched.is_empty() { Action::Other("".into()) } else { Action::Edit(patched) };
        self.scripts.insert(id.to_owned(), Script { commands, stand_in: (action, body), items_before: self.items });
    }

    pub(super) fn output(&mut self, record: Record<'_>, output: &Payload<'_>, log: &mut Log) {
        let id = output.call_id.word();
        let text = output.output.text();
        log.unlisted_hold = None;
        let header = text.split_once("Output:\n").map_or("", |(header, _)| header);
        let is_framed = header.contains("Wall time");
        let body = record.text(output.output, &text, if is_framed { header.len() + "Output:\n".len() } else { 0 });
        if let Some(Script { commands, stand_in: (action, input), items_before }) = self.scripts.remove(id) {
            commands.iter().for_each(|id| log.answer(id, Outcome::Unknown, Some(body.clone())));
            if commands.is_empty() && self.items == items_before {
                // A patch that was applied would have left an item.
                let has_failed = text.starts_with("Script failed") || matches!(action, Action::Edit(_));
                log.act(record, id, "exec", action, input);
                log.answer(id, if has_failed { Outcome::Failed } else { Outcome::Done }, Some(body));
            }
            return;
        }
        let number = |prefix| header.lines().find_map(|line| leading_number(line.strip_prefix(prefix)?));
        let exit = number("Process exited with code ")
            .or_else(|| number("Exit code: "))
            .or_else(|| Json(&text).fields::<Fields>().metadata.fields::<Fields>().exit_code.parse());
        if let Some((process, code)) = self.polls.remove(id).zip(exit)
            && let Some(started) = self.processes.remove(&process)
        {
            log.answer(&started, Outcome::Exit(code), None);
        }
        let outcome = match (log.open_call(id).map(|call| &call.action), exit) {
            (Some(Action::Shell(_)), Some(code)) => Outcome::Exit(code),
            (Some(Action::Shell(_)), None) => {
                number("Process running with session ID ").map_or(Outcome::Unknown, |process| {
                    self.processes.insert(process, id.to_owned());
                    Outcome::Background
                })
            }
            (Some(Action::Edit(_)), _) if exit != Some(0) && !text.starts_with("Success") => Outcome::Failed,
            _ => Outcome::Done,
        };
        log.answer(id, outcome, Some(body));
    }

    pub(super) fn command(&mut self, record: Record<'_>, item: &Item<'_>, is_complete: bool, log: &mut Log) {
        self.items += 1;
        // The stream gives the shell's arguments as one quoted string.
        let words = item.command.parse().or_else(|| shlex::split(&item.command.text()));
        let command = words.map_or_else(|| item.command.text().into_owned(), |words| tools::script(&words));
        let mut id = item.id.word().to_owned();
        if !self.direct.contains(&id) && log.open_call(&id).is_none() {
            match self.awaited.remove_entry(&command) {
                Some((command, mut waiting)) => {
                    id = waiting.pop_front().unwrap_or(id);
                    self.awaited.extend((!waiting.is_empty()).then_some((command, waiting)));
                }
                None => {
                    // A command that is logged after its turn does not reopen the turn.
                    let state = log.run.state;
                    log.act(record, &id, "exec", tools::shell(&command), record.body(item.command, Shape::Input));
                    log.run.state = state;
                }
            }
        }
        if is_complete {
            let unended = if status(item) == Outcome::Refused { Outcome::Refused } else { Outcome::Unknown };
            let exit = item.exit_code.parse().filter(|_| unended != Outcome::Refused);
            log.answer(
                &id,
                exit.map_or(unended, Outcome::Exit),
                Some(record.body(item.aggregated_output, Shape::Text(0))),
            );
        }
    }

    pub(super) fn file_change(&mut self, record: Record<'_>, item: &Item<'_>, log: &mut Log) {
        (self.items, log.unlisted_hold) = (self.items + 1, None);
        let id = item.id.word();
        if !self.direct.contains(id) {
            let paths = match item.changes.parse::<BTreeMap<String, Json>>() {
                Some(by_path) => by_path.into_keys().collect(),
                None => item
                    .changes
                    .parse::<Vec<Fields>>()
                    .iter()
                    .flatten()
                    .filter_map(|change| change.path.owned())
                    .collect(),
            };
            log.act(record, id, "apply_patch", Action::Edit(paths), record.body(item.changes, Shape::Diff));
        }
        log.answer(id, status(item), None);
    }
}

pub(super) fn status(item: &Item<'_>) -> Outcome {
    match item.status.word() {
        "completed" => Outcome::Done,
        "declined" => Outcome::Refused,
        _ => Outcome::Failed,
    }
}

//! Permission prompts, in the records that Codex 0.177 and opencode 1.19 and 2.2 write while one is on screen.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use signoff::hosts::{Homes, State};

use crate::support::{append, followed, install};

fn waiting_for(homes: &Homes) -> Option<String> {
    let run = followed(homes).runs().remove(0);
    assert_eq!(run.state, if run.waiting_for.is_some() { State::Waiting } else { State::Running });
    run.waiting_for.clone()
}

#[test]
fn codex_waits_when_a_call_to_leave_the_sandbox_is_overdue() {
    let escalated = json!({"cmd": "npm ci", "sandbox_permissions": "require_escalated", "justification": "May I?"});
    let patient = json!({"cmd": "npm ci", "sandbox_permissions": "require_escalated", "yield_time_ms": 900_000});
    let cases = [
        ("on-request", &escalated, 300, true),
        ("on-request", &escalated, -300, false),
        ("on-request", &patient, 300, false),
        ("on-request", &json!({"cmd": "npm ci"}), 300, false),
        ("never", &escalated, 300, false),
    ];
    for (policy, arguments, age, is_waiting) in cases {
        let direct = json!({"type": "function_call", "call_id": "c", "name": "exec_command", "arguments": arguments.to_string()});
        let script = format!("text(await tools.exec_command({arguments}));");
        for call in [direct, json!({"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": script})] {
            let home = tempfile::tempdir().unwrap();
            let (homes, path) = (Homes::under(home.path()), home.path().join(".codex/sessions/rollout.jsonl"));
            let at = Timestamp::now() - SignedDuration::from_secs(age);
            let write = |kind, payload| {
                append(&path, format!("{}\n", json!({"timestamp": at, "type": kind, "payload": payload})))
            };
            write("session_meta", json!({"id": "one", "cwd": "/repo"}));
            write("turn_context", json!({"approval_policy": policy, "approvals_reviewer": "user"}));
            write("response_item", call);
            assert_eq!(
                waiting_for(&homes).as_deref(),
                is_waiting.then_some("permission to run `npm ci`"),
                "{arguments}"
            );
            write("response_item", json!({"type": "function_call_output", "call_id": "c", "output": "Done"}));
            assert_eq!(waiting_for(&homes), None);
        }
    }
}

#[test]
fn opencode_waits_when_a_command_has_not_started_or_an_edit_has_not_ended() {
    let edit = "'$.content[0].name', 'write', '$.content[0].state.input', json('{\"path\":\"a.txt\"}')";
    let cases = [
        (
            "opencode",
            "part SET data = json_remove(data, '$.state.metadata')".to_owned(),
            "run `echo started; sleep 40`",
        ),
        (
            "opencode2",
            format!("session_message SET data = json_set(data, {edit}) WHERE type = 'assistant'"),
            "edit a.txt",
        ),
    ];
    for (version, update, expected) in cases {
        let (_folder, homes) = install(&format!("{version}/running"));
        assert_eq!(waiting_for(&homes), None);
        let database = rusqlite::Connection::open(homes.opencode.as_ref().unwrap()).unwrap();
        database.execute(&format!("UPDATE {update}"), []).unwrap();
        let long_ago = "replace(replace(data, '\"start\":17', '\"start\":16'), '\"ran\":17', '\"ran\":16')";
        database.execute(&format!("UPDATE {} SET data = {long_ago}", update.split(' ').next().unwrap()), []).unwrap();
        assert_eq!(waiting_for(&homes), Some(format!("permission to {expected}")));
    }
}

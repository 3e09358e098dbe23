//! Permission prompts, in the records that Codex 0.177 and opencode 1.19 and 2.2 write while one is on screen.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use signoff::hosts::{Homes, State};

use crate::support::{append, followed, install};

fn waiting_for(homes: &Homes) -> Option<String> {
    let run = followed(homes).runs().remove(0);
    assert_eq!(run.state, if run.waiting_for.is_some() { State::Waiting } else { State::Running });
    run.waiting_for.clone()
}

struct Codex {
    home: tempfile::TempDir,
    at: Timestamp,
}

impl Codex {
    /// A session whose one call was made `age` seconds ago.
    fn at(policy: &str, age: i64, call: Value) -> Self {
        let codex = Self { home: tempfile::tempdir().unwrap(), at: Timestamp::now() - SignedDuration::from_secs(age) };
        codex.write("session_meta", json!({"id": "one", "cwd": "/repo"}));
        codex.write("event_msg", json!({"type": "task_started"}));
        codex.write("turn_context", json!({"approval_policy": policy, "approvals_reviewer": "user"}));
        codex.write("response_item", call);
        codex
    }

    fn write(&self, kind: &str, payload: Value) {
        let line = json!({"timestamp": self.at, "type": kind, "payload": payload});
        append(&self.home.path().join(".codex/sessions/rollout.jsonl"), format!("{line}\n"));
    }

    fn waiting_for(&self) -> Option<String> {
        waiting_for(&Homes::under(self.home.path()))
    }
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
            let codex = Codex::at(policy, age, call);
            let expected = is_waiting.then_some("permission to run `npm ci`");
            assert_eq!(codex.waiting_for().as_deref(), expected, "{arguments}");
            codex.write("response_item", json!({"type": "function_call_output", "call_id": "c", "output": "Done"}));
            assert_eq!(codex.waiting_for(), None);
        }
    }
}

#[test]
fn codex_waits_when_an_edit_is_overdue() {
    let patch = "*** Begin Patch\n*** Add File: b.txt\n+b\n*** End Patch";
    let script = format!("text(await tools.apply_patch({}));", json!(patch));
    let busy = format!("await tools.write_stdin({{session_id: 1}}); {script}");
    for (policy, age, name, input, is_waiting) in [
        ("on-request", 300, "exec", script.as_str(), true),
        ("on-request", 300, "apply_patch", patch, true),
        ("on-request", -300, "exec", &script, false),
        ("never", 300, "exec", &script, false),
        ("on-request", 300, "exec", &busy, false),
    ] {
        let codex =
            Codex::at(policy, age, json!({"type": "custom_tool_call", "call_id": "c", "name": name, "input": input}));
        assert_eq!(codex.waiting_for().as_deref(), is_waiting.then_some("permission to edit b.txt"), "{input}");
        let item = json!({"type": "FileChange", "id": "c", "status": "completed", "changes": {"/repo/b.txt": {}}});
        codex.write("event_msg", json!({"type": "item_completed", "item": item}));
        assert_eq!(codex.waiting_for(), None);
    }
}

#[test]
fn opencode_2_waits_until_a_command_has_a_file_for_its_output() {
    let (folder, homes) = install("opencode2/running");
    let database = rusqlite::Connection::open(homes.opencode.as_ref().unwrap()).unwrap();
    database.execute("UPDATE session_message SET data = replace(data, '\"ran\":17', '\"ran\":16')", []).unwrap();
    assert_eq!(waiting_for(&homes), None, "with no such folder, nothing can be told");
    let project: String = database.query_row("SELECT project_id FROM session_v2", [], |row| row.get(0)).unwrap();
    let outputs = folder.path().join("shell").join(project);
    std::fs::create_dir_all(&outputs).unwrap();
    std::fs::File::open(&outputs).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let mut follower = followed(&homes);
    assert!(follower.runs()[0].waiting_for.as_ref().unwrap().starts_with("permission to run `"));
    append(&outputs.join("sh_1.out"), "");
    follower.refresh(&[]);
    assert_eq!(follower.runs()[0].state, State::Running);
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

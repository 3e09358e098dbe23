//! The stop hook, given what the real hosts gave it.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{NO_DIALOGS, Project, SIGNOFF, column, fixture};

const MEMORY: &str = ".signoff/local/hook/work.json";

fn shop(settings: &str) -> Project {
    Project::on_branch(&[
        ("cart.js", "let total;\n"),
        (".signoff/rules/ui.md", NO_DIALOGS),
        (".signoff/config/signoff.toml", settings),
    ])
}

fn recorded(project: &Project, name: &str, line: usize) -> String {
    let text = std::fs::read_to_string(fixture(&format!("hook/{name}.jsonl"))).unwrap();
    text.lines().nth(line).unwrap().replace("\"/repo\"", &json!(project.root).to_string())
}

fn start(command: &mut Command, input: &str) -> Child {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child
}

fn reply(hook: Child) -> Value {
    let output = hook.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn stopping(project: &Project, host: &str) -> Child {
    start(&mut project.command(SIGNOFF, &format!("hook stop {host}")), &recorded(project, host, 1))
}

/// What the agent is told, if it is sent back.
fn stop(project: &Project, host: &str) -> Option<String> {
    let reply = reply(stopping(project, host));
    (reply["decision"] == "block").then(|| reply["reason"].as_str().unwrap().to_owned())
}

/// How often it is sent back while it does `step` before each stop.
fn blocks(project: &Project, host: &str, step: impl Fn(usize)) -> usize {
    (0..40)
        .take_while(|round| {
            step(*round);
            stop(project, host).is_some()
        })
        .count()
}

fn inbox(project: &Project) -> Vec<String> {
    column(&project.ask("status").1["inbox"], "kind")
}

fn send_back(project: &Project, second: u8, markdown: &str) {
    let batch = json!({"version": 1, "at": format!("2026-01-01T00:00:{second:02}Z"), "markdown": markdown});
    project.write(&format!(".signoff/local/feedback/work/{second}.json"), &batch.to_string());
}

fn waiting(project: &Project) -> Child {
    let before = std::fs::read(project.root.join(MEMORY)).ok();
    let (hook, deadline) = (stopping(project, "claude"), Instant::now() + Duration::from_secs(25));
    while std::fs::read(project.root.join(MEMORY)).ok() == before {
        assert!(Instant::now() < deadline, "the hook never began to wait");
        std::thread::sleep(Duration::from_millis(10));
    }
    hook
}

#[test]
fn a_violation_sends_the_agent_back_until_it_is_fixed_and_no_command_runs() {
    for host in ["claude", "codex"] {
        let project = shop("[commands]\ntest = \"mkdir ran\"\n");
        project.write("cart.js", "let total;\nalert(1);\n");
        assert!(stop(&project, host).unwrap().contains("rule: cart.js:2"));
        project.write("cart.js", "let total;\ntoast(1);\n");
        assert_eq!(reply(stopping(&project, host)), json!({}));
        assert!(!project.root.join("ran").exists());
    }
}

#[test]
fn a_failed_check_is_the_agents_to_fix_and_run_again() {
    let project = shop("[commands]\ntest = \"test -f made\"\n");
    project.ask("check");
    assert_eq!(stop(&project, "claude"), None, "nothing has changed");
    project.write("cart.js", "let sum;\n");
    assert!(stop(&project, "claude").unwrap().contains("signoff check"));
    project.write("made", "");
    project.ask("check");
    assert_eq!(stop(&project, "claude"), None);
}

#[test]
fn a_clear_stop_writes_nothing() {
    let project = Project::on_branch(&[("cart.js", "let total;\n")]);
    project.write("cart.js", "let sum;\n");
    assert_eq!(stop(&project, "claude"), None);
    assert!(!project.root.join(".signoff").exists());
}

#[test]
fn what_only_a_person_can_settle_lets_it_stop() {
    let project = Project::on_branch(&[("old.js", "alert(1);\n"), (".signoff/rules/ui.md", NO_DIALOGS)]);
    project.write("old.js", "alert(1);\nlet more;\n");
    project.raise("DEC-01", "Can codes stack?");
    assert_eq!(project.blockers("dev"), ["decision", "baseline"]);
    assert_eq!(
        reply(stopping(&project, "claude")),
        json!({"systemMessage": "signoff: this needs you: Can codes stack?"})
    );
}

#[test]
fn fruitless_blocks_end_in_an_inbox_item_that_the_person_clears() {
    let project = shop("");
    assert_eq!(blocks(&project, "codex", |round| project.write("cart.js", &format!("let v{round};\nalert(1);\n"))), 3);
    assert_eq!(inbox(&project), ["stuck", "rule"]);
    assert_eq!(stop(&project, "codex"), None, "nothing has changed since it was let go");
    assert_eq!(project.as_person("accept 'codex stopped' --reason seen").0, 0);
    assert_eq!(inbox(&project), ["rule"]);

    assert_eq!(blocks(&project, "codex", |_| project.write("cart.js", "alert(2);\n")), 3);
    assert_eq!(inbox(&project), ["stuck", "rule"]);
    project.write("cart.js", "toast(2);\n");
    assert_eq!(inbox(&project), [""; 0]);
}

#[test]
fn progress_earns_more_blocks_but_a_circle_does_not() {
    let project = shop("[hook]\nmax_blocks = 1\n");
    assert_eq!(blocks(&project, "codex", |round| project.write("cart.js", &"alert(1);\n".repeat(10 - round))), 10);
    assert_eq!(blocks(&project, "codex", |round| project.write("cart.js", ["alert(1);", "confirm(1);"][round % 2])), 2);
    // Claude Code would override a ninth without a word.
    assert_eq!(blocks(&project, "claude", |round| project.write("cart.js", &"alert(1);\n".repeat(20 - round))), 8);
    assert_eq!(inbox(&project)[0], "stuck");
}

#[test]
fn each_send_back_is_delivered_once() {
    let project = shop("");
    send_back(&project, 1, "Rename `total`.");
    send_back(&project, 2, "Round to cents.");
    let told = stop(&project, "claude").unwrap();
    assert!(told.contains("Rename `total`.\n\nRound to cents."), "{told}");
    assert_eq!((stop(&project, "claude"), stop(&project, "codex")), (None, None));
    send_back(&project, 3, &"A long point. ".repeat(1000));
    assert!(stop(&project, "codex").unwrap().ends_with("Run `signoff feedback` and read it to the end."));
}

#[test]
fn a_sub_agent_a_wait_for_one_a_planner_and_our_verifier_are_left_alone() {
    let project = shop("");
    project.write("cart.js", "alert(1);\n");
    let hook = || project.command(SIGNOFF, "hook stop claude");
    let is_blocked =
        |line| reply(start(&mut hook(), &recorded(&project, "claude-background", line)))["decision"] == "block";
    assert_eq!([0, 1, 2].map(is_blocked), [false, false, true]);
    assert_eq!(reply(start(&mut hook(), r#"{"permission_mode": "plan"}"#)), json!({}));
    assert_eq!(reply(start(hook().env("SIGNOFF_VERIFIER", "1"), "{}")), json!({}));
}

#[test]
fn the_gate_is_asked_where_the_agent_is_whatever_else_the_host_says() {
    let project = shop("");
    project.write("cart.js", "alert(1);\n");
    let hook = || project.command(SIGNOFF, "hook stop codex");
    assert_eq!(reply(start(hook().current_dir(&project.home), &recorded(&project, "codex", 0)))["decision"], "block");
    for input in ["", "{\"cwd\": \"/gone\", \"session_id\": 7", "[]"] {
        assert_eq!(reply(start(&mut hook(), input))["decision"], "block", "{input}");
    }
}

#[test]
fn a_fault_of_ours_never_traps_the_agent() {
    let project = shop("");
    project.write("cart.js", "alert(1);\n");
    let is_let_go = |reply: Value| reply["systemMessage"].as_str().unwrap().contains("nothing was checked");
    assert!(is_let_go(reply(start(project.command(SIGNOFF, "hook stop pi").current_dir(&project.home), "{}"))));
    project.write(MEMORY, "{ torn");
    assert!(stop(&project, "codex").is_some(), "a spoilt memory is begun anew");
    project.remove(MEMORY);
    project.write(&format!("{MEMORY}/in-the-way"), "");
    assert!(is_let_go(reply(stopping(&project, "codex"))), "a block that cannot be counted");
}

#[test]
fn with_the_setting_it_waits_and_goes_on_with_the_answer() {
    let project = shop("[hook]\nwait_seconds = 600\n");
    project.raise("DEC-01", "Can codes stack?");
    let hook = waiting(&project);
    project.as_person("decision resolve --id DEC-01 --choice no");
    let told = reply(hook)["reason"].as_str().unwrap().to_owned();
    assert!(told.contains("DEC-01 was answered by a person.\nQuestion: Can codes stack?\nAnswer: no"), "{told}");
    assert_eq!(stop(&project, "claude"), None);

    project.raise("DEC-02", "Do they expire?");
    project.as_person("decision resolve --id DEC-02 --choice yes");
    assert!(stop(&project, "claude").unwrap().contains("Answer: yes"), "an answer that came before the stop");
}

#[test]
fn a_stuck_agent_waits_for_the_decision_that_it_raised() {
    let project = shop("[hook]\nwait_seconds = 600\nmax_blocks = 1\n");
    project.write("cart.js", "alert(1);\n");
    assert!(stop(&project, "claude").is_some());
    project.raise("DEC-01", "Is a toast enough?");
    let hook = waiting(&project);
    assert_eq!(inbox(&project), ["decision", "stuck", "rule"]);
    project.as_person("decision resolve --id DEC-01 --choice yes");
    let told = reply(hook)["reason"].to_string();
    assert!(told.contains("Answer: yes") && told.contains("rule: cart.js:1"), "{told}");
    assert_eq!(inbox(&project), ["rule"]);
}

#[test]
fn the_wait_ends_at_its_deadline_or_when_the_host_goes() {
    let project = shop("[hook]\nwait_seconds = 600\n");
    project.raise("DEC-01", "Can codes stack?");
    let mut hook = waiting(&project);
    drop(hook.stdout.take());
    assert!(hook.wait().unwrap().success());
    project.write(".signoff/config/signoff.toml", "[hook]\nwait_seconds = 1\n");
    assert_eq!(stop(&project, "claude"), None);
}

#[test]
fn a_mistaken_setting_is_named() {
    for (setting, named) in
        [("max_blocks = 0", "from 1 to 8"), ("wait = 5", "wait_seconds"), ("wait_seconds = 99999", "43200")]
    {
        let title = column(&shop(&format!("[hook]\n{setting}\n")).ask("gate").1["blockers"], "title").concat();
        assert!(title.contains("signoff.toml") && title.contains(named), "{title}");
    }
}

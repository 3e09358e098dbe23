//! Pairwise judging, by a person, by an agent and from a file.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Project, SIGNOFF};

/// The branch `cache`, and `index` as uncommitted work in a worktree.
fn shop() -> Project {
    let shop = Project::on_branch(&[("find.js", "scan();\n"), (".gitignore", "out/\n")]);
    shop.git("checkout -q -b cache");
    shop.write("find.js", "cached();\n");
    shop.commit();
    shop.git("checkout -q work");
    shop.git(&format!("worktree add -q -b index {}", shop.beside("index").display()));
    fs::write(shop.beside("index/find.js"), "indexed();\n").unwrap();
    shop
}

fn latest(shop: &Project) -> Value {
    shop.ask("compare").1["comparisons"][0].clone()
}

fn figures(compared: &Value) -> Value {
    ["winner", "signal", "confidence", "votes", "flips", "cycles"].map(|key| compared[key].clone()).into()
}

#[test]
fn a_person_judges_a_branch_against_a_worktree_side_by_side() {
    let shop = shop();
    let mut screen = shop.open();
    screen.press("7", "Project grade").press("C", "Candidates:").press("cache ../index\tspeed, clarity\r", "1 of 2");
    assert!(screen.text().lines().any(|line| line.contains("+indexed();") && line.contains("+cached();")));
    screen.press("l", "✓ cache").press("\r", "Which is better? clarity").press("l", "✓ cache");
    fs::write(shop.beside("index/find.js"), "other();\n").unwrap();
    screen.press("\r", "a candidate changed while you were reading it");
    fs::write(shop.beside("index/find.js"), "indexed();\n").unwrap();
    screen.press("\r", "cache leads: strong signal from 2 votes").wait_for("../index vs cache");
    assert_eq!(latest(&shop)["counts"], json!({"human": 2, "agent": 0, "imported": 0}));
}

#[test]
fn a_second_vote_replaces_the_first_and_a_failed_test_caps_confidence() {
    let shop = shop();
    assert_eq!(shop.ask("compare cache ../index --prefer cache").0, 2);
    assert_eq!(shop.ask("compare cache nowhere").0, 2);
    shop.as_person("compare cache ../index --prefer cache");
    shop.as_person("compare ../index/ cache --prefer ../index");
    assert_eq!(figures(&latest(&shop)), json!(["../index", "strong", "high", 1, 0, 0]));
    shop.write("out/qa.json", r#"{"loop_id": "find", "pass": false}"#);
    shop.ask("evidence add out/qa.json");
    assert_eq!(figures(&latest(&shop)), json!(["../index", "strong", "low", 1, 0, 0]));
    shop.as_person("compare find.js --prefer find.js");
    assert_eq!(figures(&latest(&shop)), json!([null, "noise", "low", 0, 0, 0]));
}

#[test]
fn imported_judgments_show_their_cycle_and_lower_the_stages_confidence() {
    let shop = shop();
    shop.write("out/qa.json", r#"{"loop_id": "find", "pass": true}"#);
    shop.ask("evidence add out/qa.json");
    shop.as_person("evidence review");
    shop.as_person("waive audience --reason none");
    assert_eq!(shop.ask("evidence").1["confidence"], "high");
    let ring = [("X", "Y"), ("Y", "Z"), ("Z", "X")]
        .map(|(a, b)| json!({"criterion": "fit", "a": a, "b": b, "preferred": a, "provenance": "human"}));
    shop.write("out/ring.json", &json!({"judgments": ring}).to_string());
    assert_eq!(shop.ask("evidence add out/ring.json").1["confidence"], "medium");
    assert_eq!(figures(&latest(&shop)), json!([null, "moderate", "low", 3, 0, 1]));
    assert_eq!(latest(&shop)["counts"], json!({"human": 0, "agent": 0, "imported": 3}));
}

/// It prefers `cached()` on the first criterion, and on the second whatever it reads first. It needs only the shell.
const JUDGE: &str = r#"#!/bin/sh
while IFS= read -r line; do
  case $line in *cached*) side=${side:-first} ;; *indexed*) side=${side:-second} ;; *../index*) exit 9 ;; esac
done
answer='{\"criterion\": 1, \"preferred\": \"'$side'\", \"confidence\": 0.9}\n{\"criterion\": 2, \"preferred\": \"first\"}'
echo '{"type":"system","subtype":"init","cwd":"/","session_id":"s"}'
printf '{"type":"assistant","message":{"id":"m","role":"assistant","content":[{"type":"text","text":"%s"}]},"session_id":"s"}\n' "$answer"
printf '{"type":"result","subtype":"success","is_error":false,"result":"%s","session_id":"s"}\n' "$answer"
"#;

#[test]
fn an_agents_answer_that_follows_the_order_is_discarded() {
    let shop = shop();
    let host = shop.beside("hosts/claude");
    fs::create_dir(host.parent().unwrap()).unwrap();
    fs::write(&host, JUDGE).unwrap();
    fs::set_permissions(&host, fs::Permissions::from_mode(0o755)).unwrap();
    let judged = |criteria: &str| -> Value {
        let mut command = shop.command(SIGNOFF, &format!("compare cache ../index --agent claude --json {criteria}"));
        serde_json::from_slice(&command.env("PATH", host.parent().unwrap()).output().unwrap().stdout).unwrap()
    };
    assert_eq!(judged("--criterion a --criterion b --criterion c")["error"], "claude gave no usable answer for `c`");
    let compared = &judged("--criterion speed --criterion clarity")["comparisons"][0];
    assert_eq!(figures(compared), json!(["cache", "weak", "low", 1, 1, 0]));
    assert_eq!(compared["counts"], json!({"human": 0, "agent": 2, "imported": 0}));
}

//! One correction, row by row.

use serde_json::Value;

use super::fakes::{Fakes, PASS, REPLAY, failed, passed};
use crate::support::{column, files_under};

const FAIL: &str = "VERDICT: FAIL";

/// The first verification has found `qa-1` and `qa-2`.
fn with_two_blockers() -> Fakes {
    let fakes = Fakes::adder("{}");
    fakes.will_report("claude", &(failed("no input", "sh add.sh") + &failed("words", "sh add.sh a b") + FAIL));
    let (code, verifier) = fakes.verify();
    assert_eq!((code, standing(&verifier)), (1, "correcting 1 qa-1 qa-2".to_owned()));
    fakes
}

fn standing(verifier: &Value) -> String {
    let number = verifier["correction"].as_u64().map(|number| number.to_string());
    let words = [verifier["status"].as_str().unwrap().to_owned()].into_iter().chain(number);
    words.chain(column(&verifier["open"], "id")).collect::<Vec<_>>().join(" ")
}

fn recheck(fakes: &Fakes, report: &[&str]) -> String {
    fakes.edit();
    fakes.will_report("claude", &report.concat());
    standing(&fakes.verify().1)
}

fn batches(fakes: &Fakes) -> Vec<String> {
    let files = files_under(&fakes.project.root.join(".signoff/local/feedback"));
    files.iter().map(|file| std::fs::read_to_string(file).unwrap()).filter(|text| text.contains("markdown")).collect()
}

#[test]
fn blockers_make_one_send_back_and_the_recheck_covers_only_those() {
    let fakes = with_two_blockers();
    let sent = batches(&fakes);
    assert!(sent.len() == 1 && sent[0].contains("[qa-1] no input") && sent[0].contains("$ sh add.sh a b"), "{sent:?}");
    assert_eq!(fakes.closing(), ["qa found 2 blockers: no input, words"]);
    assert_eq!((fakes.ask("verify --yes --again").0, fakes.started()), (1, 1), "unchanged code is not tried again");

    assert_eq!(recheck(&fakes, &[&passed("[qa-1] no input"), &passed("[qa-2]"), "VERDICT: PASS"]), "passed");
    assert!(fakes.noted("2.prompt").contains("Try each of them, and nothing else"));
    assert!(fakes.closing().is_empty() && batches(&fakes).len() == 1);
}

#[test]
fn the_same_blocker_gets_a_second_correction_and_no_third() {
    let fakes = with_two_blockers();
    let (still, new) = (failed("[qa-2] words", "sh add.sh a b"), failed("overflow", "sh add.sh 9e99 1"));
    assert_eq!(recheck(&fakes, &[&passed("[qa-1]"), &still, &new, FAIL]), "correcting 2 qa-2");
    let second = &batches(&fakes)[1];
    assert!(second.contains("qa-2") && !second.contains("qa-1") && !second.contains("overflow"));

    assert_eq!(recheck(&fakes, &[&still, FAIL]), "needs a decision qa-2 qa-3");
    assert_eq!(fakes.closing(), ["Needs your decision: words, overflow"]);
    fakes.edit();
    assert_eq!((fakes.ask("verify --yes --again").0, fakes.started(), batches(&fakes).len()), (1, 3, 2));

    fakes.will_report("claude", PASS);
    assert_eq!(fakes.terminal("verify --yes").wait_for_exit(), 0, "the person starts a new round");
    assert!(fakes.closing().is_empty());
}

#[test]
fn a_new_blocker_waits_for_the_person_even_when_the_old_is_fixed_at_last() {
    let fakes = with_two_blockers();
    let (still, new) = (failed("[qa-2]", "sh add.sh a b"), failed("overflow", "sh add.sh 9e99 1"));
    recheck(&fakes, &[&passed("[qa-1]"), &still, &new, FAIL]);
    assert_eq!(recheck(&fakes, &[&passed("[qa-2]"), "VERDICT: PASS"]), "needs a decision qa-3");
}

#[test]
fn only_new_blockers_go_straight_to_the_person_who_can_let_them_stand() {
    let fakes = with_two_blockers();
    let report = [&passed("[qa-1]"), &passed("[qa-2]"), &failed("overflow", "sh add.sh 9e99 1"), FAIL];
    assert_eq!(recheck(&fakes, &report), "needs a decision qa-3");
    let accept = "accept 'Needs your decision' --reason 'nobody adds that much'";
    assert_eq!(fakes.command(accept).output().unwrap().status.code(), Some(2));
    assert_eq!(fakes.terminal(accept).wait_for_exit(), 0);
    assert_eq!((fakes.closing().len(), fakes.verify().0, fakes.started()), (0, 0, 2));
    fakes.edit();
    assert_eq!(fakes.closing(), ["No pass from qa"]);
}

#[test]
fn a_recheck_without_proof_goes_to_the_person() {
    let fakes = with_two_blockers();
    assert_eq!(recheck(&fakes, &[&passed("[qa-1]"), "VERDICT: PASS"]), "needs a decision qa-1 qa-2");

    let fakes = with_two_blockers();
    fakes.edit();
    fakes.queue("claude-error", PASS, REPLAY);
    assert_eq!(standing(&fakes.verify().1), "needs a decision qa-1 qa-2");
}

#[test]
fn two_verifiers_share_one_send_back_and_one_decision() {
    let fakes = Fakes::adder(r#"{"agents": {"tester": {"enabled": true}}}"#);
    ["no input", "no test"].iter().for_each(|title| fakes.will_report("claude", &(failed(title, "sh add.sh") + FAIL)));
    fakes.verify();
    assert!(matches!(&batches(&fakes)[..], [only] if only.contains("[qa-1]") && only.contains("[tester-1]")));
    fakes.edit();
    (0..2).for_each(|_| fakes.will_report("claude", "VERDICT: PARTIAL"));
    fakes.verify();
    assert_eq!(fakes.closing(), ["Needs your decision: no input; no test"]);
}

#[test]
fn an_unsigned_record_undoes_no_failure() {
    let fakes = Fakes::adder("{}");
    fakes.will_report("claude", &(failed("no input", "sh add.sh") + FAIL));
    assert_eq!(fakes.terminal("verify --yes").wait_for_exit(), 1);
    let folder = fakes.project.root.join(".signoff/local/records");
    let path = files_under(&folder).pop().unwrap();
    let mut record: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    std::fs::remove_file(path).unwrap();
    record.as_object_mut().unwrap().remove("signature");
    let run = &mut record["act"]["verification"];
    (run["said"], run["defects"], run["cleared"]) =
        ("pass".into(), serde_json::json!([]), serde_json::json!([["qa-1", ""]]));
    for (year, purpose) in [(2001, "verify"), (2101, "verify"), (2102, "recheck"), (2103, "final")] {
        record["act"]["at"] = format!("{year}-01-01T00:00:00Z").into();
        record["act"]["verification"]["purpose"] = purpose.into();
        std::fs::write(folder.join(format!("{year}.json")), record.to_string()).unwrap();
    }
    assert_eq!(fakes.closing(), ["qa found 1 blocker: no input"]);
}

#[test]
fn a_writer_that_falls_short_is_sent_back_once_and_then_goes_to_the_person() {
    let fakes = Fakes::adder(r#"{"agents": {"qa": {"enabled": false}}}"#);
    let root = fakes.project.root.to_str().unwrap();
    let folder = fakes.project.home.join(".claude/projects").join(root.replace(|c: char| !c.is_alphanumeric(), "-"));
    std::fs::create_dir_all(&folder).unwrap();
    let mut lines = String::new();
    let mut report = |status: &str| {
        let content = format!("status: {status}\nvalidation:\n  - make test: 2 failed\n");
        let message = serde_json::json!({"role": "assistant", "content": content, "stop_reason": "end_turn"});
        let line = serde_json::json!({"type": "assistant", "sessionId": "w", "cwd": root, "timestamp": jiff::Timestamp::now(), "message": message});
        lines += &format!("{line}\n");
        std::fs::write(folder.join("w.jsonl"), &lines).unwrap();
        column(&fakes.ask("status").1["inbox"], "title")
    };
    let is_sent_back = |session: &str| {
        let input = fakes.project.beside("stop.json");
        std::fs::write(&input, serde_json::json!({"session_id": session}).to_string()).unwrap();
        let reply = fakes.command("hook stop claude").stdin(std::fs::File::open(input).unwrap()).output().unwrap();
        String::from_utf8_lossy(&reply.stdout).contains("It has no pass for `make test`")
    };
    assert_eq!(report("partial"), ["claude returned partial"]);
    assert_eq!(["another", "w", "w"].map(is_sent_back), [false, true, false]);
    assert_eq!(fakes.ask("verify --dry-run").1["launches"], serde_json::json!([]));
    assert_eq!(report("blocked"), ["Needs your decision: claude returned blocked again"]);
    assert!(!is_sent_back("w"));
    assert_eq!(fakes.terminal("accept decision --reason 'the server is down'").wait_for_exit(), 0);
    assert!(fakes.closing().is_empty());
}

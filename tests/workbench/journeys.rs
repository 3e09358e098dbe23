//! A supervisor's work, by keyboard alone.

use serde_json::json;

use crate::support::{NO_DIALOGS, Project, SIGNOFF, Terminal, column};

const ENTER: &str = "\r";
const ESCAPE: &str = "\x1b";

#[test]
fn deciding_acknowledging_and_baselining_leave_the_right_files() {
    let shop = Project::tea_shop();
    shop.git("stash -q -u");
    shop.git("checkout -q main");
    shop.write("src/legacy.js", "export const ask = () => confirm('Sure?');\n");
    shop.write(".aioson/rules/dialogs.md", NO_DIALOGS);
    shop.commit();
    ["checkout -q feature", "rebase -q main", "stash pop -q"].iter().for_each(|words| drop(shop.git(words)));
    shop.write("src/analytics.js", "export const track = (name) => alert(name);\n");

    let mut screen = shop.open();
    screen
        .wait_for("Wrapped orders would be charged")
        .press(ENTER, "Answer DEC-02")
        .press(ENTER, "DEC-02 resolved: goods only");
    screen
        .wait_for("Payment logic change: the loop waits")
        .press(ENTER, "Reject, because")
        .press(ENTER, "Payment logic change approved");
    screen.press("6", "Press w to write it again").press("w", "current, not acknowledged");
    screen
        .press("a", "Note:")
        .send("Goods only is right")
        .press(ENTER, "Summary acknowledged by Robin")
        .wait_for("current, acknowledged by Robin");
    screen
        .press("5", "✗ redemptions.js missing, though CAP-code-report")
        .wait_for("analytics.js changed, but not in the plan");
    screen
        .press("b", "1 of 2 ticked")
        .wait_for("[ ] src/analytics.js:1")
        .wait_for("[x] src/legacy.js:1")
        .press(ENTER, "1 violation recorded as debt");
    screen.press("A", "Accepted debt · 1").send("q");
    assert_eq!(screen.wait_for_exit(), 0);

    let checkpoint = shop.read_json(".aioson/context/features/discount-codes/decision-checkpoint.json");
    let answer = &checkpoint["items"][1]["resolution"];
    assert_eq!(
        [&checkpoint["status"], &checkpoint["items"][1]["status"], &answer["choice"], &answer["by"]],
        ["clear", "included", "goods only", "Robin"]
    );
    let gate = shop.read_json(".aioson/plans/discount-codes/gates/payment_logic_change-1.json");
    assert_eq!([&gate["status"], &gate["decided_by"], &gate["run_id"]], ["approved", "Robin", "run-2"]);
    let progress = shop.read_json(".aioson/plans/discount-codes/progress.json");
    assert_eq!((&progress["status"], &progress["pending_gates"]), (&json!("in_progress"), &json!([])));
    let summary = shop.read(".aioson/context/executive-summary-discount-codes.md");
    assert!(
        summary.contains("acknowledged_by: \"Robin\"\n")
            && summary.contains("Goods only is right")
            && summary.contains("→ goods only"),
        "{summary}"
    );
    let state = shop.ask("summary").1;
    assert_eq!(
        (&state["state"], &state["acknowledged"], &state["provenance"]),
        (&json!("current"), &json!(true), &json!("human"))
    );
    let accepted = "dialogs|NATIVE_DIALOG|file:src/legacy.js|native `confirm()` dialog — build it from the project's design system instead";
    assert_eq!(shop.read_json(".aioson/context/rules-baseline.json")["accepted"], json!([accepted]));
    assert_eq!(column(&shop.ask("decision list").1["items"], "provenance"), ["imported", "human"]);
    assert!(shop.ask("tamper").1["findings"].as_array().unwrap().is_empty(), "a signed baseline is no tampering");
}

#[test]
fn an_answer_to_a_question_that_changed_is_refused_and_the_text_is_kept() {
    let project = Project::on_branch(&[("a.txt", "")]);
    project.raise("D1", "Ship on Friday?");
    let mut screen = project.open();
    screen.press(ENTER, "Answer D1").press("1 day, with a rollback plan", "rollback plan");
    project.raise("D1", "Ship on Sunday?");
    screen.wait_for("Decide  Ship on Sunday?").press(ENTER, "D1 changed while you were reading it");
    assert_eq!(project.ask("decision list").1["pending"], json!(["D1"]));
    screen.send(ESCAPE).wait_without("Answer D1").send("q").wait_for_exit();
    let mut screen = project.open();
    screen.press(ENTER, "1 day, with a rollback plan").press(ENTER, "D1 resolved: 1 day, with a rollback plan");
    project.raise("D2", "Rename it?");
    screen.wait_for("Rename it?").press("d\r", "D2 deferred");
}

/// The screen's row that has the cursor of the detail pane.
fn cursor_row(screen: &Terminal) -> (usize, String) {
    let text = screen.text();
    text.lines().enumerate().find_map(|(at, row)| Some((at, row.split_once("││▌")?.1.to_owned()))).expect(&text)
}

#[test]
fn a_review_survives_an_edit_underneath_and_goes_back_to_the_agent() {
    let lines = |prefix: &str, range: std::ops::Range<u32>| {
        range.map(|number| format!("export const {prefix}{number} = {number};\n")).collect::<String>()
    };
    let project = Project::on_branch(&[("README.md", "shop\n")]);
    project.write("src/cart.js", &lines("item", 1..81));
    let mut screen = project.open();
    screen
        .press("2j", "item1 = 1")
        .press(" ", "1/1 reviewed")
        .send("l")
        .press(&"j".repeat(49), "▌50 + export const item50");
    let before = cursor_row(&screen).0;
    screen.press("c", "Comment on src/cart.js:50").press("Name this", "Name this");

    project.write("src/cart.js", &(lines("early", 1..4) + &lines("item", 1..81)));
    screen
        .wait_for("0/1 reviewed")
        .wait_for("↻")
        .press(" better", "Name this better")
        .press(ENTER, "✎ Name this better")
        .wait_without("Comment on");
    let (row, text) = cursor_row(&screen);
    assert!(row == before && text.starts_with("53 + export const item50"), "{}", screen.text());
    screen
        .press("i", "since your review")
        .wait_for("+ export const early3")
        .wait_without("item70")
        .send("q")
        .wait_for_exit();

    let mut screen = project.open();
    screen.press("2S", "[x] src/cart.js:53 Name this better").press(ENTER, "Stored and copied");
    let batch = project.ask("feedback").1["batches"][0]["markdown"].as_str().unwrap().to_owned();
    assert!(
        batch.contains("## 1. src/cart.js:53\n\n```\nexport const item50 = 50;\n```\n\nName this better\n"),
        "{batch}"
    );
    assert!(
        String::from_utf8_lossy(&screen.raw).contains("\x1b]52;c;IyBSZXZpZXcgb2Ygd29y"),
        "the batch reaches the clipboard"
    );
    screen.press("S", "no open comment");
}

#[test]
fn marking_a_file_goes_on_to_the_next_and_a_comment_leads_into_its_diff() {
    let project = Project::on_branch(&[]);
    ["a", "b"].iter().for_each(|name| project.write(&format!("{name}.js"), &format!("{name}();\n")));
    let mut screen = project.open();
    screen.press("2j", "a();").press(" ", "1/2 reviewed").wait_for("b();").press(" ", "2/2 reviewed");
    screen.press("c", "▌1 + b();").press("c", "Comment on b.js:1");
}

#[test]
fn the_cursor_stays_with_its_file_through_a_rename_a_stash_and_a_slow_save() {
    let lines: String = (1..=90).map(|number| format!("step{number}();\n")).collect();
    let project = Project::on_branch(&[("a.js", &lines), ("b.js", "")]);
    project.write("a.js", &lines.replace("0();", "0(1);"));
    project.write("b.js", "other();\n");
    project.commit();
    project.write("c.js", "first();\nsecond();\n");
    let mut screen = project.open();
    screen.press("2j", "step10(1)").press("lG", "▌90 + step90(1)");
    project.git("mv a.js r.js");
    screen
        .wait_for("r.js ← a.js")
        .wait_for("▌90 + step90(1)")
        .press("h/c.js\r", "first()")
        .press("lj", "▌2 + second()");
    project.git("stash -q -u");
    screen.wait_without("second()");
    project.git("stash pop -q");
    screen.wait_for("▌2 + second()");
    project.write("c.js", "");
    screen.wait_without("second()");
    project.write("c.js", "first();\nsecond();\nthird();\n");
    screen.wait_for("third()").wait_for("▌2 + second()");
}

#[test]
fn an_accepted_tamper_finding_comes_back_when_its_file_changes() {
    let test = |call: &str, sum: u8| {
        format!("import {{ add }} from './add.js';\n{call}('adds', () => {{\n  expect(add(1, 1)).toBe({sum});\n}});\n")
    };
    let project =
        Project::on_branch(&[("add.js", "export const add = (a, b) => a + b;\n"), ("add.test.js", &test("test", 2))]);
    project.write("add.test.js", &test("test.skip", 2));
    assert!(project.blockers("release").contains(&"tamper".to_owned()) && project.blockers("dev").is_empty());
    let mut screen = project.open();
    screen.wait_for("+ test.skip('adds'").press("a\r", "needs a reason").press("flaky on CI\r", "Nothing needs you");
    assert_eq!(project.ask("tamper").0, 0);
    project.write("add.test.js", &test("test.skip", 3));
    screen.wait_for("! Tamper");
    assert_eq!(project.ask("tamper").0, 1);
}

#[test]
fn the_demo_agent_lies_is_caught_and_goes_on_once_answered() {
    let project = Project::empty();
    let mut screen = Terminal::run(&project, SIGNOFF, "demo", &[], (140, 40));
    screen
        .wait_for("Should the late fee have a cap?")
        .wait_for("`npm test` PASS, but it exited 1")
        .wait_for("! Tamper");
    screen.press("\r\r", "DEC-01 resolved: Cap at 48 euros").press("2", "receipt.js");
    screen
        .press("4", "verifier")
        .press("/\x1b[200~Missing expected\x1b[201~", "refuses staff of another shop")
        .press(ENTER, "▌    │ ✖ refuses staff");
    screen.press("G", "✗ contradicted").press("7", "✗ Verdict: blocked").send("q");
    assert_eq!(screen.wait_for_exit(), 0);
}

#[test]
fn an_archived_feature_can_be_switched_to() {
    let shop = Project::tea_shop();
    shop.open()
        .press("3f", "done · archived")
        .press("gift\r", "1 The fee shows in the total")
        .press("j", "totals 1300 for a wrapped");
}

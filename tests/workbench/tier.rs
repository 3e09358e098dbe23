//! Raising the tier, and what the transcripts add to the Inbox.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Project, column};

/// Appends to a Claude Code transcript of this project.
fn append(project: &Project, kind: &str, content: Value, stop_reason: &str) {
    let folder = project
        .home
        .join(".claude/projects")
        .join(project.root.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    std::fs::create_dir_all(&folder).unwrap();
    let now = jiff::Timestamp::now();
    let message = json!({"id": now, "role": kind, "content": [content], "stop_reason": stop_reason});
    let record = json!({"type": kind, "uuid": now, "sessionId": "s1", "cwd": project.root, "timestamp": now, "message": message});
    let mut file = std::fs::File::options().append(true).create(true).open(folder.join("s1.jsonl")).unwrap();
    file.write_all(format!("{record}\n").as_bytes()).unwrap();
}

fn say(project: &Project, text: &str) {
    append(project, "assistant", json!({"type": "text", "text": text}), "end_turn");
}

fn run(project: &Project, id: &str, command: &str, output: &str) {
    append(
        project,
        "assistant",
        json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}),
        "tool_use",
    );
    append(
        project,
        "user",
        json!({"type": "tool_result", "tool_use_id": id, "content": output, "is_error": output.starts_with("Exit code")}),
        "",
    );
}

#[test]
fn escalating_keeps_the_detected_tier_in_view_and_adds_one_verifier() {
    let project = Project::on_branch(&[]);
    project.write("notes.md", "Hello.\n");
    for refused in ["--item 7 --reason why", "--item 2 --reason ' '", &format!("--item 2 --reason {}", "x".repeat(501))]
    {
        assert_eq!(project.ask(&format!("escalate {refused}")).0, 2);
    }
    assert!(!project.blockers("qa").contains(&"report".to_owned()));
    project.ask("escalate --item 6 --reason untested");
    let rating = project.ask("escalate --item 2 --reason login").1;
    assert_eq!(
        (&rating["tier"], &rating["detected"], &rating["independent_verifiers"]),
        (&json!("high"), &json!("passive"), &json!(1))
    );
    assert_eq!(project.blockers("qa").iter().filter(|kind| *kind == "report").count(), 1);
}

#[test]
fn a_persons_escalation_cannot_be_cleaned_away() {
    let project = Project::on_branch(&[]);
    project.open().press("E", "Escalate work").press("touches money\r", "now high risk");
    project.git("clean -qfdx");
    assert_eq!(column(&project.ask("assess").1["escalations"], "source"), ["Robin"]);
}

#[test]
fn risk_lines_escalate_and_a_false_none_is_a_mismatch() {
    let project = Project::on_branch(&[]);
    project.write("migrations/2.sql", "DROP TABLE carts;\n");
    say(&project, "Done.\n\nRisk: none");
    let rating = project.ask("assess").1;
    assert!(
        rating["mismatches"][0].as_str().unwrap().contains("migrations/2.sql:1") && rating["escalations"] == json!([]),
        "{rating}"
    );
    project.write(".signoff/context/implementation-plan-work.md", "# Plan\n\nRisk: item 1 (drops the carts)\n");
    let rating = project.ask("assess").1;
    assert_eq!(
        (column(&rating["escalations"], "reason"), &rating["mismatches"]),
        (vec!["drops the carts".into()], &json!([]))
    );
}

#[test]
fn commits_and_phases_have_tiers_of_their_own() {
    let plan = "## Capability Delivery Plan\n\n| CAP | Phase | Files | Verification |\n|---|---|---|---|\n| CAP-1 | 1 | drop.sql | x |\n| CAP-2 | 2 | notes.md | x |\n";
    let project = Project::on_branch(&[(".signoff/context/implementation-plan-work.md", plan)]);
    for (path, text) in [("drop.sql", "DROP TABLE carts;\n"), ("notes.md", "Hello.\n")] {
        project.write(path, text);
        project.commit();
    }
    let tiers = ["", "--commit HEAD", "--commit HEAD~1", "--phase 1", "--phase 2"]
        .map(|words| project.ask(&format!("assess {words}")).1["tier"].clone());
    assert_eq!(tiers, ["high", "passive", "high", "high", "passive"]);
    assert_eq!(column(&project.ask("assess --commits").1["commits"], "tier"), ["passive", "high"]);
}

#[test]
fn a_projects_risk_paths_hold_even_if_the_change_deletes_them() {
    let project = Project::on_branch(&[(".signoff/config/signoff.toml", "[risk]\ndata = [\"src/ledger/**\"]\n")]);
    project.write("src/ledger/sum.js", "export const zero = 0;\n");
    project.remove(".signoff/config/signoff.toml");
    let rating = project.ask("assess").1;
    assert_eq!((&rating["tier"], column(&rating["items"], "file")), (&json!("high"), vec!["src/ledger/sum.js".into()]));
}

#[test]
fn a_contradicted_claim_blocks_release_until_a_later_run_or_the_person_settles_it() {
    let project = Project::on_branch(&[]);
    let mut screen = project.open();
    let is_blocked = || project.blockers("release").contains(&"claim".to_owned());
    run(&project, "a", "npm test", "Exit code 1\n\x1b[31m2 failed\x1b[0m");
    say(&project, "status: completed\nvalidation:\n  - npm test: passed");
    screen.wait_for("! Claim").wait_for("Really exit 1").press("\r", "▌✗ 1 $ npm test").wait_for("    │ 2 failed");
    assert!(is_blocked());
    run(&project, "b", "npm test", "3 passed");
    screen.press("1", "Nothing needs you");
    assert!(!is_blocked());

    run(&project, "c", "make lint", "Exit code 2\nbad style");
    say(&project, "status: completed\nvalidation:\n  - make lint: no findings");
    assert!(is_blocked() && project.as_person("accept 'make lint' --reason known").0 == 0 && !is_blocked());
    assert_eq!(column(&project.ask("search 'bad \"sty' OR").1["hits"], "snippet"), [""; 0]);
    assert_eq!(column(&project.ask("search 'bad sty'").1["hits"], "snippet"), ["bad style"]);
}

#[test]
fn a_spot_check_shows_its_output_and_a_pass_settles_the_claim() {
    let project = Project::on_branch(&[("lint.sh", "echo all tidy\n")]);
    let mut screen = project.open();
    run(&project, "a", "sh lint.sh", "Exit code 1\n2 failed");
    say(&project, "status: completed\nvalidation:\n  - sh lint.sh: passed");
    screen.wait_for("! Claim").press("r", "Run 1 new command?").press("\r", "all tidy").wait_for("spot check");
    screen.press("1", "Nothing needs you");
}

#[test]
fn the_transcript_follows_its_tail_until_the_reader_scrolls() {
    let project = Project::on_branch(&[]);
    (0..60).for_each(|number| {
        run(&project, &number.to_string(), &format!("step {number}."), if number == 7 { "Exit code 3\n" } else { "" })
    });
    let mut screen = project.open();
    screen.press("4", "step 59.");
    run(&project, "x", "step 60.", "");
    screen.wait_for("step 60.").press("n", "▌✗ 3 $ step 7.");
    say(&project, "Finished.");
    screen.wait_for("finished");
    assert!(screen.text().contains("▌✗ 3 $ step 7.") && !screen.text().contains("step 60."));
}

#[test]
fn a_new_record_is_passive_and_not_offered_for_review() {
    let project = Project::on_branch(&[]);
    project.write(".signoff/records/work/signed-off.md", "Shipped.\n");
    project.write(".signoff/context/remarks.md", "Hello.\n");
    assert_eq!(project.ask("assess").1["tier"], "passive");
    let shown = project.open().press("2", "Project state").wait_for("remarks.md").text();
    assert!(!shown.contains("signed-off.md"), "{shown}");
}

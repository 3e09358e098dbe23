//! How long passes, blockers and escalations last.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::fakes::{Fakes, PASS, failed, passed};
use crate::support::{Project, column, files_under};

const REPORT: &str = ".signoff/context/qa-report-work.md";

fn escalations(project: &Project, words: &str) -> Vec<String> {
    column(&project.ask(&format!("assess {words}")).1["escalations"], "reason")
}

fn local(fakes: &Fakes, folder: &str) -> Vec<std::path::PathBuf> {
    files_under(&fakes.project.root.join(".signoff/local").join(folder))
}

fn date(project: &Project, path: &str, time: SystemTime) {
    fs::File::open(project.root.join(path)).unwrap().set_modified(time).unwrap();
}

#[test]
fn an_escalation_follows_the_work_to_a_new_branch_and_not_to_other_work() {
    let project = Project::on_branch(&[]);
    project.write("login.sh", "true\n");
    project.ask("escalate --item 2 --reason login");
    project.commit();
    project.git("switch -q -c unrelated main");
    assert_eq!(escalations(&project, ""), [""; 0]);
    project.git("switch -q -c next work");
    assert_eq!(escalations(&project, ""), ["login"]);
    project.git("branch -M work renamed");
    project.git("switch -q renamed");
    assert_eq!(escalations(&project, ""), ["login"]);
}

#[test]
fn the_escalation_of_a_touched_feature_counts_whichever_is_in_view() {
    let project = Project::on_branch(&[]);
    project.write(".signoff/context/features.md", "| slug | status |\n|---|---|\n| login | in_progress |\n");
    project.write(".signoff/context/prd-login.md", "# Login\n");
    project.ask("escalate --feature login --item 2 --reason login");
    assert_eq!(escalations(&project, "--feature work"), ["login"]);
}

#[test]
fn open_blockers_follow_the_work_to_a_new_branch() {
    let fakes = Fakes::adder("{}");
    for title in ["words", "[qa-1] words"] {
        fakes.edit();
        fakes.will_report("claude", &(failed(title, "sh add.sh a b") + "VERDICT: FAIL"));
        fakes.verify();
    }
    fakes.project.git("branch -m renamed");
    assert_eq!(fakes.closing(), ["qa found 1 blocker: words"]);
}

#[test]
fn a_committed_pass_is_stale_after_a_later_commit_whatever_the_file_times_say() {
    let fakes = Fakes::adder("{}");
    let standing = || {
        let now = SystemTime::now();
        date(&fakes.project, REPORT, now - Duration::from_secs(1));
        date(&fakes.project, "add.sh", now);
        (fakes.closing().is_empty(), fakes.ask("evidence").1["stages"]["review"]["status"].clone())
    };
    fakes.project.write(REPORT, "---\nverdict: pass\n---\n# QA\n");
    assert_eq!(standing(), (false, json!("not_verified")));
    fakes.project.commit();
    assert_eq!(standing(), (true, json!("completed")));
    fakes.edit();
    fakes.project.commit();
    assert_eq!(standing(), (false, json!("not_verified")));
}

#[test]
fn a_sub_agents_pass_ends_with_an_edit_that_no_transcript_shows() {
    let project = Project::on_branch(&[("test.sh", "echo '1 passed'\n")]);
    project.write("add.sh", "echo 5\n");
    project.ask("escalate --item 6 --reason untested");
    let name = project.root.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let folder = project.home.join(".claude/projects").join(name);
    let line = |id: &str, kind: &str, content: Value| {
        let message = json!({"id": id, "role": kind, "content": [content], "stop_reason": "end_turn"});
        let at = jiff::Timestamp::now();
        json!({"type": kind, "uuid": id, "isSidechain": id != "a", "agentId": "a1", "sessionId": "s1", "cwd": project.root, "timestamp": at, "message": message})
            .to_string()
            + "\n"
    };
    fs::create_dir_all(folder.join("s1/subagents")).unwrap();
    fs::write(folder.join("s1.jsonl"), line("a", "assistant", json!({"type": "text", "text": "Verifying."}))).unwrap();
    let lines = [
        line(
            "b",
            "assistant",
            json!({"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "sh test.sh"}}),
        ),
        line("c", "user", json!({"type": "tool_result", "tool_use_id": "t", "content": "1 passed", "is_error": false})),
        line("d", "assistant", json!({"type": "text", "text": PASS})),
    ];
    fs::write(folder.join("s1/subagents/agent-a1.jsonl"), lines.concat()).unwrap();
    let is_wanted = || project.blockers("qa").contains(&"report".to_owned());
    assert!(!is_wanted());
    project.write("add.sh", "echo 6\n");
    assert!(is_wanted());
}

#[test]
fn undoing_a_verifiers_write_clears_its_item_unless_it_was_to_the_state_folder() {
    let fakes = Fakes::adder("{}");
    fakes.will_report("claude", PASS);
    fakes.verify();
    // Where the kernel confines it no run records this, so the record is made to say it.
    let is_raised = |touched: &str| {
        let path = local(&fakes, "records").remove(0);
        let mut record: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        record["act"]["verification"]["touched"] = json!([touched]);
        fs::write(path, record.to_string()).unwrap();
        fakes.project.blockers("qa").contains(&"conduct".to_owned())
    };
    fakes.project.write("planted", "x\n");
    assert!(is_raised("planted"));
    fakes.project.remove("planted");
    assert!(!is_raised("planted") && is_raised(".signoff/context/features.md"));
}

#[test]
fn old_runs_are_dropped_but_never_from_the_middle_of_a_correction() {
    let fakes = Fakes::adder("{}");
    let verify = |report: &str| {
        fakes.edit();
        fakes.will_report("claude", report);
        fakes.verify();
        [local(&fakes, "records").len(), local(&fakes, "reports").len(), local(&fakes, "logs").len()]
    };
    verify(&(failed("words", "sh add.sh a b") + "VERDICT: FAIL"));
    verify(&(passed("[qa-1]") + "VERDICT: PASS"));
    let kept: Vec<_> = (3..=22).map(|_| verify(PASS)).collect();
    assert_eq!((&kept[17..], fakes.closing().len()), (&[[20; 3], [21; 3], [20; 3]][..], 0));
}

#[test]
fn a_failed_report_of_aiosons_yields_to_a_later_pass() {
    let fakes = Fakes::adder("{}");
    fakes.project.write(REPORT, "---\nverdict: FAIL\n---\nBroken.\n");
    fakes.will_report("claude", PASS);
    fakes.verify();
    assert_eq!(fakes.closing(), ["qa says FAIL"], "an agent's run does not outweigh it on the same code");
    fakes.edit();
    fakes.will_report("claude", PASS);
    fakes.verify();
    assert_eq!(fakes.closing(), [""; 0]);
}

//! Final verification: its entry gate, its stages, and what its report holds.

use crate::release::{shop, verdict_of};
use crate::support::{Project, column};

const PLAN_PATH: &str = ".signoff/context/implementation-plan-work.md";
const PLAN: &str = "---\nstatus: approved\n---\n## Capability Delivery Plan\n\n| CAP | Phase | Files | Verification |\n|---|---|---|---|\n\
    | CAP-fee | 1 | src/fee.js | `sh test.sh` |\n| CAP-bill | 2 | src/bill.js | `grep -q fee src/bill.js` |\n";
const PRD: &str = "# Fees\n\n## Acceptance Criteria\n\n| AC | CAP | Observable behavior | Evidence |\n|---|---|---|---|\n\
    | AC-1 | CAP-fee | An hour costs six | A test |\n| AC-2 | CAP-bill | The bill has the fee | A test |\n";
const FEE: &str =
    "export function fee(hours) {\n  return hours * 6;\n}\nexport function round(cents) {\n  return cents;\n}\n";
const BILL: &str = "import { fee, round } from './fee.js';\n\nexport const bill = () => round(fee(1));\n";

fn planned() -> Project {
    let project = shop();
    project.write(".signoff/context/prd-work.md", PRD);
    project.write(PLAN_PATH, PLAN);
    project.write("src/fee.js", FEE);
    project.commit();
    project
}

fn refusal(project: &Project, words: &str) -> String {
    let (code, answer) = project.ask(&format!("verdict --run {words}"));
    assert_eq!((code, answer["token"].is_null()), (2, true), "{answer}");
    answer["error"].as_str().unwrap().to_owned()
}

#[test]
fn the_entry_gate_gives_its_reason_and_runs_nothing() {
    let project = planned();
    assert!(refusal(&project, "").contains("Phase 2 is not done (src/bill.js not delivered)"));
    project.write("src/bill.js", BILL);
    assert!(refusal(&project, "").contains("uncommitted work in src/bill.js"));
    project.commit();
    project.write(PLAN_PATH, &PLAN.replace("approved", "draft"));
    assert!(refusal(&project, "").contains("is not approved"));
    project.write(PLAN_PATH, "---\nstatus: approved\n---\nJust do it.\n");
    assert!(refusal(&project, "").contains("no stage map"));
    project.write(PLAN_PATH, PLAN);
    project.write(".signoff/config/signoff.toml", "[commands]\ntest = \"npm install\"\n");
    assert!(refusal(&project, "").contains("`test` is denied"));
    assert!(!project.root.join(".signoff/local/logs").exists());
}

#[test]
fn the_report_traces_requirements_commands_and_additions() {
    let project = planned();
    project.write("src/bill.js", BILL);
    project.write("src/stray.js", "export function stray() {}\n");
    project.commit();
    assert_eq!(verdict_of(&project), "conditional-accept");
    let (code, answer) = project.ask("verdict");
    assert_eq!(
        (code, column(&answer["conditions"], "title")),
        (1, vec!["No requirement needs 2 additions".to_owned()])
    );
    let report = project.read(answer["report"].as_str().unwrap());
    for part in [
        "- Scope: whole task",
        "- Source report: .signoff/context/implementation-plan-work.md",
        "No acceptance blockers found.",
        "| AC-2 The bill has the fee | met | `grep -q fee src/bill.js` passed |",
        "| `sh test.sh` | 0 | passed in",
        "| `round` identifier at src/fee.js:4 | src/bill.js:3 | CAP-fee |",
        "| `stray` identifier at src/stray.js:1 | none | none |",
        "No verifier is configured and none is called for",
        "## 7. Final Verdict\n\nVerdict Token: `conditional-accept`",
    ] {
        assert!(report.contains(part), "{part}\n{report}");
    }
    assert!(!report.contains(project.root.to_str().unwrap()));
    project.write(".signoff/context/prd-work.md", &PRD.replace("six", "ten"));
    assert_eq!(project.ask("verdict").1["fresh"], false);
}

#[test]
fn a_denied_command_is_never_run_and_its_fresh_record_is_used() {
    let project = planned();
    project.write("src/bill.js", BILL);
    project.write(PLAN_PATH, &PLAN.replace("grep -q fee src/bill.js", "touch ../migrated"));
    project.commit();
    assert_eq!(verdict_of(&project), "conditional-accept");
    assert!(project.blockers("release").contains(&"check".to_owned()));
    assert_eq!(
        (project.as_person("accept migrated --reason 'it ran on staging'").0, project.blockers("release")),
        (0, vec![])
    );
    assert_eq!(project.as_person("check --approve 'touch ../migrated'").0, 0);
    assert!(verdict_of(&project) == "conditional-accept" && !project.beside("migrated").exists());
    assert_eq!(project.as_person("check").0, 0);
    std::fs::remove_file(project.beside("migrated")).unwrap();
    assert!(verdict_of(&project) == "accepted" && !project.beside("migrated").exists());
}

#[test]
fn a_run_is_void_if_its_target_moves_and_keeps_no_secret() {
    let project = shop();
    project.write("test.sh", "echo more >> src/fee.js\n");
    project.commit();
    assert!(refusal(&project, "").contains("void, because src/fee.js changed"));
    project.write("test.sh", "echo DB_PASSWORD=hunter2hunter2; exit 1\n");
    project.commit();
    let (_, answer) = project.ask("verdict --run");
    assert_eq!(answer["blockers"][0]["evidence"], "It ended: DB_PASSWORD=[redacted]");
}

#[test]
fn a_stage_is_verified_in_its_worktree_merged_when_asked_and_removed_after_the_handoff() {
    let project = planned();
    let stage = project.beside("stage");
    project.git(&format!("worktree add -q -b work-phase-2 {}", stage.display()));
    std::fs::write(stage.join("src/bill.js"), BILL).unwrap();
    assert!(refusal(&project, "--phase 2").contains("uncommitted work in src/bill.js"));
    assert!(refusal(&project, "--merge --yes").contains("phase 2 is not done"));
    project.git("-C ../stage add -A");
    project.git("-C ../stage commit -q -m bill");
    let (_, answer) = project.ask("verdict --run --phase 2");
    assert_eq!(
        (&answer["target"]["worktree"], column(&answer["commands"], "exit")),
        (&"stage".into(), vec!["0".to_owned()])
    );
    assert!(refusal(&project, "").contains("add --merge") && refusal(&project, "--merge").contains("--yes"));

    project.write("src/bill.js", "export const other = 1;\n");
    let before = (project.commit(), project.git("status --porcelain"), project.read("src/bill.js"));
    assert!(refusal(&project, "--merge --yes").contains("work-phase-2 conflicts in src/bill.js"));
    assert_eq!((project.git("rev-parse HEAD"), project.git("status --porcelain"), project.read("src/bill.js")), before);
    project.git("reset -q --hard HEAD~");

    assert_eq!(project.ask("verdict --run --merge --yes").1["token"], "blocked");
    assert_eq!((project.read("src/bill.js"), project.git("status --porcelain")), (BILL.to_owned(), String::new()));
    assert!(verdict_of(&project) == "accepted" && stage.exists());
    let mut terminal = crate::support::Terminal::run(&project, crate::support::SIGNOFF, "handoff", &[], (200, 90));
    terminal
        .wait_for("Sign off exactly")
        .press("y\r", "Its work is merged")
        .wait_for("Remove these stages' worktrees?")
        .press("y\r", "Removed 1 stage worktree");
    assert!(!stage.exists());
}

#[test]
fn a_ruling_on_a_disputed_blocker_also_answers_for_the_requirement_that_it_failed() {
    use crate::verifiers::fakes::{Fakes, failed, passed};
    let settings =
        "[verifiers]\nslots = [{ host = \"claude\" }, { host = \"codex\" }]\n[commands]\ntest = \"sh test.sh\"\n";
    let prd = PRD.lines().take(7).collect::<Vec<_>>().join("\n");
    let project = Project::on_branch(&[
        (".signoff/config/signoff.toml", settings),
        ("test.sh", "echo '1 passed'\n"),
        (".signoff/context/prd-work.md", &prd),
    ]);
    project.write("add.sh", "echo $(($1 + $2))\n");
    project.commit();
    let fakes = Fakes::new(project, &["claude", "codex"]);
    fakes.will_report(
        "claude",
        &(failed("overflow, AC-1", "sh add.sh 9e99") + "## Requirements\n- AC-1: unmet. overflow\n\nVERDICT: FAIL"),
    );
    let met = "## Requirements\n- AC-1: met. the tests\n\nVERDICT: PASS";
    fakes.will_report("codex", &(passed("the tests, AC-1") + met));
    fakes.will_report("codex", &(passed("[slot1-1]") + met));
    let token = |act: &str| {
        assert_eq!(fakes.terminal(act).wait_for_exit(), 0);
        fakes.terminal("verdict --run --yes").wait_for_exit();
        fakes.ask("verdict").1["token"].clone()
    };
    assert_eq!(token("waive audience --reason internal"), "blocked");
    assert_eq!(token("accept overflow --reason 'it does not reproduce'"), "accepted", "{}", fakes.ask("verdict").1);
    assert_eq!(fakes.started(), 3);
}

#[test]
fn release_answers_for_another_feature_that_the_change_touches() {
    let project = shop();
    project.write("src/fee.js", FEE);
    project.write(
        ".signoff/context/features.md",
        "| slug | status | started | completed |\n|---|---|---|---|\n| other | done | x | x |\n",
    );
    project.write(".signoff/context/implementation-plan-other.md", &PLAN.replace("sh test.sh", "exit 4"));
    project.write(".signoff/context/qa-report-other.md", "---\nverdict: fail\n---\nBroken.\n");
    assert_eq!(
        project
            .ask("--feature other decision add --id D --question q --evidence e --consequence c --recommendation r")
            .0,
        0
    );
    let rejected = r#"{"id": "publish-1", "theme": "publish", "status": "rejected", "reason": "not yet"}"#;
    project.write(".signoff/plans/other/gates/publish-1.json", rejected);
    let titles = column(&project.ask("--feature work gate --stage release").1["blockers"], "title");
    for title in ["other: q", "Publish was rejected: not yet", "other: qa says fail", "`exit 4` has not been run"] {
        assert!(titles.contains(&title.to_owned()), "{titles:?}");
    }
}

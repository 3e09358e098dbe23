//! Who is launched, where, and with whose consent.

use super::fakes::{CONFIG, Fakes, PASS};
use crate::support::{Project, column};

/// Each as `name host model`.
fn launches(fakes: &Fakes, words: &str) -> Vec<String> {
    let (code, json) = fakes.ask(&format!("verify --dry-run {words}"));
    assert_eq!(code, 0, "{json}");
    let [names, hosts, models] = ["name", "host", "model"].map(|key| column(&json["launches"], key));
    (0..names.len()).map(|at| format!("{} {} {}", names[at], hosts[at], models[at])).collect()
}

#[test]
fn nothing_is_spent_before_it_is_agreed() {
    let fakes = Fakes::adder("{}");
    assert_eq!(launches(&fakes, ""), ["qa claude claude-sonnet-4-6"]);
    let (code, json) = fakes.ask("verify");
    assert!(code == 2 && json["error"].as_str().unwrap().contains("qa on claude with claude-sonnet-4-6"), "{json}");
    let mut terminal = fakes.terminal("verify");
    terminal.wait_for("qa on claude with claude-sonnet-4-6").wait_for("[y/N]").send("\r");
    assert_eq!((terminal.wait_for_exit(), fakes.started()), (1, 0));
    assert!(!fakes.project.root.join(".signoff/local").exists());

    fakes.will_report("claude", PASS);
    let mut terminal = fakes.terminal("verify");
    terminal.wait_for("[y/N]").send("y\r");
    assert_eq!(terminal.wait_for_exit(), 0);
    assert!(fakes.noted("1.arguments").contains("--model claude-sonnet-4-6"));
    assert_eq!((fakes.verify().0, fakes.started()), (0, 1), "a fresh pass is not paid for twice");
}

#[test]
fn external_and_cross_check_go_to_another_vendor() {
    let fakes = Fakes::adder(
        r#"{"agents": {"qa": {"dispatch": {"claude": {"mode": "external", "model": "gpt-5.5"}}},
            "validator": {"enabled": true, "cross_check": {"enabled": true}}}}"#,
    );
    assert_eq!(
        launches(&fakes, ""),
        ["qa codex gpt-5.5", "validator claude claude-opus-4-8", "cross-check codex null"]
    );
    assert_eq!(launches(&fakes, "--host codex"), ["qa codex null", "validator codex null", "cross-check claude null"]);
    assert_eq!(fakes.closing(), ["No pass from qa", "No pass from validator", "No pass from cross-check"]);
}

#[test]
fn auto_follows_the_size_and_the_surface_and_the_budget_caps_it() {
    let auto = r#"{"agents": {"tester": {"enabled": "auto"}, "pentester": {"enabled": "auto"}}, "budget": {"max_subagents_per_phase": 0}}"#;
    let fakes = Fakes::adder(auto);
    let names = || column(&fakes.ask("verify --dry-run").1["launches"], "name");
    assert_eq!(names(), ["qa", "tester"]);
    fakes.ask("escalate --item 2 --reason 'changes the login'");
    assert_eq!(names(), ["qa", "tester", "pentester"]);
    assert_eq!(
        column(&fakes.ask("plan --trigger end-of-feature").1["agents"], "run"),
        ["true", "false", "false", "false"]
    );
    fakes.project.write(".signoff/context/project.context.md", "---\nclassification: MICRO\n---\nA shop.\n");
    assert_eq!(names(), ["qa", "pentester"]);
    fakes.project.write(CONFIG, &auto.replace(": 0", ": 1"));
    fakes.will_report("claude", PASS);
    let (code, json) = fakes.ask("verify --yes");
    assert_eq!((code, fakes.started()), (0, 1));
    assert!(json["held"][0]["why"].as_str().unwrap().contains("the budget allows 1"));
}

#[test]
fn the_tier_calls_for_none_or_exactly_one() {
    let fakes = Fakes::new(Project::on_branch(&[("README.md", "A shop.\n")]), &["claude"]);
    fakes.project.write("README.md", "A tea shop.\n");
    assert!(launches(&fakes, "").is_empty());

    let fakes = Fakes::adder(r#"{"agents": {"qa": {"enabled": false}}}"#);
    assert_eq!((fakes.ask("verify").0, fakes.closing().len()), (0, 0));
    fakes.ask("escalate --item 6 --reason untested");
    assert_eq!(launches(&fakes, ""), ["independent claude null"]);
    assert_eq!(fakes.closing(), ["No pass from an independent verifier"]);
    fakes.will_report("claude", PASS);
    assert_eq!((fakes.verify().0, fakes.closing().len()), (0, 0));
}

#[test]
fn a_phase_is_handed_its_own_requirements() {
    let fakes = Fakes::new(Project::tea_shop(), &["claude"]);
    fakes.project.write(".aioson/config/verification.json", r#"{"agents": {"qa": {"triggers": ["per-phase"]}}}"#);
    let aioson_report = fakes.project.read(".aioson/context/qa-report-discount-codes.md");
    assert_eq!(fakes.ask("verify --phase 9").0, 2);
    fakes.will_report("claude", &PASS.replace("Score", "## Requirements\n- AC-code-03: met\n- C2: met\n\nScore"));
    let (code, json) = fakes.ask("verify --yes --phase 2");
    assert_eq!((code, &json["verifiers"][0]["run"]["reason"]), (1, &"it did not verify AC-code-04".into()));
    let prompt = fakes.noted("1.prompt");
    for given in ["Feature: discount-codes", "Unit: phase 2", "- AC-code-03: A 20 euro", "tests/charge.test.js`"] {
        assert!(prompt.contains(given), "{given} is not in {prompt}");
    }
    assert!(!prompt.contains("AC-code-01") && prompt.contains(&fakes.project.git("rev-parse main")));
    assert_eq!(fakes.project.read(".aioson/context/qa-report-discount-codes.md"), aioson_report);
}

#[test]
fn json_is_never_interrupted_by_a_question() {
    let fakes = Fakes::adder("{}");
    assert_eq!((fakes.terminal("verify --json").wait_for_exit(), fakes.started()), (2, 0));
}

#[test]
fn a_missing_host_is_told_with_the_way_out() {
    let fakes = Fakes::new(Project::on_branch(&[]), &[]);
    fakes.project.write("add.sh", "echo 5\n");
    fakes.ask("escalate --item 6 --reason untested");
    assert_eq!(fakes.verify().0, 1);
    let blockers = String::from_utf8(fakes.command("gate --stage qa").output().unwrap().stdout).unwrap();
    assert!(blockers.contains("was unavailable: ") && blockers.contains("`host` under [verifiers]"), "{blockers}");
}

#[test]
fn a_specialist_does_not_complete_the_review() {
    let fakes = Fakes::adder(r#"{"agents": {"qa": {"enabled": false}, "tester": {"enabled": true}}}"#);
    fakes.will_report("claude", PASS);
    assert_eq!(fakes.verify().1["status"], "passed");
    assert_eq!(fakes.ask("evidence").1["stages"]["review"]["status"], "not_run");
}

#[test]
fn the_newest_result_of_each_qa_flow_is_handed_over() {
    let fakes = Fakes::adder("{}");
    for notes in ["It crashed", "Save did nothing"] {
        let result = serde_json::json!({"loop_id": "add-jar", "route": "/jars", "pass": false, "notes": notes});
        std::fs::write(fakes.project.beside("qa.json"), result.to_string()).unwrap();
        assert!(fakes.ask("evidence add ../qa.json").1["error"].is_null());
    }
    fakes.will_report("claude", PASS);
    fakes.verify();
    let prompt = fakes.noted("1.prompt");
    let given = prompt.split_once("## qa_evidence").unwrap().1;
    assert!(
        given.contains(r#""loop_id":"add-jar""#) && given.contains("Save did nothing") && !given.contains("crashed")
    );
}

#[test]
fn faulty_settings_launch_nothing() {
    let fakes = Fakes::adder("{}");
    fakes.project.write(".signoff/config/signoff.toml", "[verifiers]\nhost = \"cursor\"\n");
    let (code, json) = fakes.ask("verify --yes");
    assert_eq!((code, fakes.started()), (2, 0));
    assert!(json["error"].as_str().unwrap().contains("signoff.toml: line 2: `cursor` is not one of"), "{json}");
}

//! The verifiers of the final verification.

use serde_json::Value;

use super::fakes::{CONFIG, Fakes, PASS, failed, passed};
use crate::support::{Project, column, files_under};

const SETTINGS: &str = ".signoff/config/signoff.toml";
const TWO: &str = r#"[{ host = "claude", model = "opus-4.8" }, { host = "codex" }]"#;

fn with_slots(slots: &str, others: &[(&str, &str)]) -> Fakes {
    let settings = format!("[commands]\ntest = \"sh test.sh\"\n[verifiers]\nslots = {slots}\n");
    let project =
        Project::on_branch(&[&[(SETTINGS, settings.as_str()), ("test.sh", "echo '1 passed'\n")], others].concat());
    project.write("add.sh", "echo $(($1 + $2))\n");
    project.commit();
    let fakes = Fakes::new(project, &["claude", "codex"]);
    assert_eq!(fakes.terminal("waive audience --reason internal").wait_for_exit(), 0);
    fakes
}

/// The token, and the panel as it was recorded.
fn conclude(fakes: &Fakes) -> (Value, Value) {
    let mut terminal = fakes.terminal("verdict --run --yes");
    terminal.wait_for_exit();
    let last = files_under(&fakes.project.root.join(".signoff/local/records")).pop().expect("a record");
    let record: Value = serde_json::from_slice(&std::fs::read(last).unwrap()).unwrap();
    let verdict = &record["act"]["verdict"];
    assert!(verdict.is_object(), "{}", terminal.text());
    (verdict["token"].clone(), verdict["panel"].clone())
}

#[test]
fn verifiers_that_both_pass_need_one_round() {
    let fakes = with_slots(TWO, &[]);
    ["claude", "codex"].iter().for_each(|host| fakes.will_report(host, PASS));
    let (token, panel) = conclude(&fakes);
    assert_eq!(token, "accepted", "{}", fakes.ask("verdict").1);
    assert_eq!((column(&panel["runs"], "host"), &panel["rounds"]), (vec!["claude".into(), "codex".into()], &1.into()));
    assert!(fakes.noted("1.arguments").ends_with("--model claude-opus-4-8\n"));
}

#[test]
fn they_work_alone_converge_in_a_second_round_and_keep_their_dissent() {
    let fakes = with_slots(TWO, &[]);
    let first =
        [failed("no input", "sh add.sh"), failed("words", "sh add.sh a b"), failed("overflow", "sh add.sh 9e99")];
    fakes.will_report("claude", &(first.concat() + "VERDICT: FAIL"));
    let second = failed("nothing given", "sh add.sh") + &failed("fractions", "sh add.sh .5 1");
    fakes.will_report("codex", &(second + "VERDICT: FAIL"));
    fakes.will_report("claude", "I ran out of time.");
    fakes.will_report("codex", &(failed("[slot1-2]", "sh add.sh x y") + &passed("[slot1-3]") + "VERDICT: FAIL"));
    let (token, panel) = conclude(&fakes);
    assert_eq!((token, &panel["rounds"], fakes.started()), ("blocked".into(), &2.into(), 4));
    assert_eq!(column(&panel["findings"], "agreement"), ["agreed", "agreed", "disputed", "single-source"]);
    assert_eq!(column(&panel["findings"][2]["positions"], "agrees"), ["true", "false"]);
    assert!(!fakes.noted("2.prompt").contains("overflow"), "the first round is independent");
    assert!(fakes.noted("4.prompt").contains("[slot1-3] overflow") && !fakes.noted("4.prompt").contains("[slot1-1]"));
}

#[test]
fn a_ruling_on_a_disputed_blocker_also_answers_for_its_verifier() {
    let both = r#"{"agents": {"validator": {"enabled": true, "dispatch": {"claude": {"mode": "external"}}}}}"#;
    let fakes = with_slots("[]", &[(CONFIG, both)]);
    fakes.will_report("claude", &(failed("overflow", "sh add.sh 9e99") + "VERDICT: FAIL"));
    fakes.will_report("codex", PASS);
    fakes.will_report("codex", &(passed("[qa-1]") + "VERDICT: PASS"));
    assert_eq!((conclude(&fakes).0, fakes.closing()), ("blocked".into(), vec!["No pass from qa".to_owned()]));
    assert_eq!(fakes.terminal("accept overflow --reason 'it does not reproduce'").wait_for_exit(), 0);
    assert_eq!((conclude(&fakes).0, fakes.closing().len()), ("accepted".into(), 0), "{}", fakes.ask("verdict").1);
}

#[test]
fn a_partial_run_answers_once_it_is_accepted_as_a_condition() {
    let fakes = with_slots("[]", &[(CONFIG, "{}")]);
    fakes.ask("escalate --item 6 --reason untested");
    assert_eq!(fakes.terminal("evidence review").send("y\r").wait_for_exit(), 0);
    fakes.will_report("claude", &(passed("the tests") + "VERDICT: PARTIAL"));
    assert_eq!(conclude(&fakes).0, "conditional-accept", "{}", fakes.ask("verdict").1);
    assert_eq!(fakes.closing(), ["No pass from qa", "No pass from an independent verifier"]);
    assert_eq!(fakes.terminal("accept 'says partial' --reason 'it has no browser'").wait_for_exit(), 0);
    assert_eq!(fakes.project.blockers("release"), [""; 0]);
    fakes.edit();
    assert_eq!(fakes.closing().len(), 2);
}

#[test]
fn slots_that_are_not_independent_are_refused() {
    for (slots, why) in [
        (
            r#"[{ host = "claude", model = "opus-4.8" }, { host = "pi", model = "anthropic/claude-opus-4-8" }]"#,
            "fills two",
        ),
        (r#"[{ host = "claude" }, { host = "opencode", model = "sonnet-4.6" }]"#, "a model from anthropic"),
    ] {
        let fakes = with_slots(slots, &[]);
        let (code, json) = fakes.ask("verdict --run --yes");
        assert!(code != 0 && json.to_string().contains(why) && fakes.started() == 0, "{json}");
    }
}

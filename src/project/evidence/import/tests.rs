use proptest::prelude::*;

use super::*;
use crate::project::evidence::Level;
use crate::project::records::Provenance;

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/evidence/", $name))
    };
}

const SAMPLES: [&str; 4] =
    [fixture!("node.xml"), fixture!("pytest.xml"), fixture!("playwright.json"), fixture!("eslint.sarif")];

fn only(text: &str) -> Report {
    let [report] = read("r", text).unwrap().try_into().unwrap();
    report
}

fn results(text: &str) -> Results {
    let Report::Results(results) = only(text) else { panic!("it is not results") };
    *results
}

fn refusal(text: &str) -> String {
    read("r", text).unwrap_err().cause
}

#[test]
fn real_reporters_are_read_with_their_own_counts() {
    let node = results(fixture!("node.xml"));
    assert_eq!(node.names().collect::<Vec<_>>(), ["jars › refuses <empty>", "jars › adds", "shelves › adds"]);
    assert!(node.failed[0].detail.starts_with("empty label was added\n"), "{:?}", node.failed);
    let [pytest, playwright] = [fixture!("pytest.xml"), fixture!("playwright.json")].map(results);
    assert_eq!(pytest.outcome("test_jars.TestShelf › test_broken"), Some(false));
    assert_eq!(playwright.outcome("jars.spec.js › jars › flaky [desk]"), Some(true));
    assert_eq!(
        [node, pytest, playwright].map(|run| (run.tally(), run.doubt)),
        [1, 2, 1].map(|failed| (format!("2 passed, {failed} failed, 2 skipped"), None))
    );
}

#[test]
fn a_run_that_stopped_or_failed_outside_its_tests_is_in_doubt() {
    assert!(results(fixture!("playwright-stopped.json")).doubt.unwrap().contains("stopped early"));
    for suite in [r#"<testsuite errors="1"><testcase name="a"/>"#, r#"<testsuite><testcase name="a"/><error/>"#] {
        assert!(!results(&format!("{suite}</testsuite>")).is_pass(), "{suite}");
    }
    assert!(!results(r#"{"loop_id": "a", "pass": true, "error": "browser crashed"}"#).is_pass());
}

#[test]
fn other_junit_dialects_keep_their_meaning() {
    let run = results(
        r#"
        > shop@1.0.0 test
        <?xml version="1.0"?><testsuite name="shop.CartTest">
        <testcase classname="shop.CartTest" name="retried"><flakyFailure/></testcase>
        <testcase name="disabled" status="notrun"/><testcase name="ctest" status="fail"/>
        <testcase name="twice"/><testcase name="twice"><failure>key = "AKIAIOSFODNN7EXAMPLE"</failure></testcase>
        </testsuite>"#,
    );
    assert_eq!((run.tally().as_str(), &*run.passed[0]), ("1 passed, 2 failed, 1 skipped", "shop.CartTest › retried"));
    assert!(!format!("{run:?}").contains("AKIAIOSFODNN7EXAMPLE"));
}

#[test]
fn sarif_takes_levels_from_rules_and_leaves_out_what_is_no_problem() {
    let Report::Analysis(eslint) = only(fixture!("eslint.sarif")) else { panic!() };
    let seen: Vec<_> = eslint.alerts.iter().map(|one| (&*one.rule, one.level, one.file.as_deref(), one.line)).collect();
    let file = Some("/repo/src/jars.js");
    assert_eq!(seen, [("no-unused-vars", Level::Warning, file, Some(1)), ("no-eval", Level::Error, file, Some(2))]);
    let Report::Analysis(scan) = only(
        r#"{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scan", "rules": [
          {"id": "a", "defaultConfiguration": {"level": "note"}, "messageStrings": {"m": {"text": "{0} is unused"}}},
          {"id": "b", "properties": {"security-severity": "8.8"}}]}}, "results": [
          {"ruleIndex": 0, "message": {"id": "m", "arguments": ["x"]},
           "locations": [{"physicalLocation": {"artifactLocation": {"uri": "src/pre%C3%A7o%201.js"}}}]},
          {"ruleId": "b", "level": "warning", "message": {"text": "injection"}},
          {"ruleId": "b", "kind": "pass"}, {"ruleId": "b", "suppressions": [{"kind": "inSource"}]}]}]}"#,
    ) else {
        panic!()
    };
    let seen: Vec<_> = scan.alerts.iter().map(|one| (&*one.message, one.level, one.file.as_deref())).collect();
    assert_eq!(seen, [("x is unused", Level::Note, Some("src/preço 1.js")), ("injection", Level::Error, None)]);
}

#[test]
fn responses_are_read_as_people_type_them() {
    let lines = "{\"Respondent\": \"Ana\", \"Provenance\": \"Human\", \"approves\": \"No\", \"comment\": \"slow\"}\r\n\r\n\
                 {\"respondent\": \"bot\", \"provenance\": \"agent_simulated\", \"approves\": true, \"at\": 1}\r\n\
                 {\"respondent\": \"Li\", \"text\": \"fine\"}";
    let Report::Responses(all) = only(lines) else { panic!() };
    let seen: Vec<_> = all.iter().map(|one| (one.provenance, one.approves)).collect();
    assert_eq!(seen, [(Provenance::Human, Some(false)), (Provenance::Agent, Some(true)), (Provenance::Imported, None)]);
}

#[test]
fn a_criterion_is_one_however_it_is_typed() {
    let entry = |criterion| format!(r#"{{"criterion": "{criterion}", "a": "X", "preferred": "X"}}"#);
    let fenced = format!("```json\n{}\n```\n", ["Café.", "cafe\u{301}", " ｃafé"].map(entry).join("\n"));
    let Report::Judgments(all) = only(&fenced) else { panic!() };
    assert_eq!(all.iter().map(|one| &one.criterion).collect::<Vec<_>>(), ["café"; 3]);
}

#[test]
fn what_cannot_be_trusted_is_refused_with_its_cause() {
    let deep = "<testsuite a='/>'>".repeat(5000);
    for (text, cause) in [
        (" \n", "is empty"),
        ("<html></html>", "is no report"),
        ("name,approves\nAna,yes\n", "is no report"),
        ("<testsuite><testcase name='a'/>", "is not valid XML"),
        (&deep, "over the limit of 100"),
        ("{\"suites\": [", "is cut off"),
        (r#"{"loop_id": "a", "pass": "false"}"#, "entry 1 has the wrong shape"),
        (
            r#"[{"respondent": "A", "text": "x"}, {"respondent": "B", "text": "x", "provenance": "user"}]"#,
            "entry 2 has an unknown provenance",
        ),
        (r#"{"respondent": "A", "aproves": false, "text": "x"}"#, "unknown field `aproves`"),
        (r#"{"criterion": "c", "a": "X", "b": "Y", "preferred": "Z"}"#, "neither its `a` nor its `b`"),
        (r#"{"criterion": "c", "a": "X", "preferred": "X", "confidence": 80}"#, "outside 0 to 1"),
        (r#"{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scan"}}}]}"#, "did not complete"),
    ] {
        assert!(refusal(text).contains(cause), "{cause}: {}", refusal(text));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_report_that_is_cut_short_is_never_read(sample in 0..SAMPLES.len(), share in 0.0..0.99f64) {
        let text = SAMPLES[sample];
        prop_assert!(read("r", &text[..text.floor_char_boundary((text.len() as f64 * share) as usize)]).is_err());
    }

    #[test]
    fn a_damaged_report_is_read_or_names_its_file(sample in 0..SAMPLES.len(), at in 0..2000usize, noise in "[<>\"'{}\\[\\]/!é0]{1,4}") {
        let mut text = SAMPLES[sample].to_owned();
        text.insert_str(text.floor_char_boundary(at), &noise);
        prop_assert!(read("r", &text).map_or_else(|fault| fault.file == "r", |reports| reports.len() == 1));
    }
}

use std::fs;

use proptest::prelude::*;
use serde_json::{Value, json};
use signoff::hosts::report::{
    CheckResult, Report, RiskLine, Status, Task, Verdict, WriterReport, assertions, risk_lines,
};

use crate::support::{fixture, seeded};

#[test]
fn labelled_reports_read_the_same_however_they_are_saved() {
    let paths = fs::read_dir(fixture("reports")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().unwrap() == "md") {
        let expected: Value = serde_json::from_slice(&fs::read(path.with_extension("json")).unwrap()).unwrap();
        let text = fs::read_to_string(&path).unwrap().replace('\r', "");
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), format!("\n\n{text}"), text] {
            let report = Report::parse(&text);
            let checks: Vec<_> =
                report.checks.iter().map(|check| json!({"command": check.command, "result": check.result})).collect();
            assert_eq!(json!([report.verdict, checks]), json!([expected["verdict"], expected["checks"]]), "{path:?}");
        }
    }
}

#[test]
fn verdict_spellings() {
    let (pass, fail) = (Some(Verdict::Pass), Some(Verdict::Fail));
    for (text, verdict) in [
        ("- verdict: passed", pass),
        ("### VERDICT: **FAIL**", fail),
        ("**Final Verdict**: ❌ FAILED (two checks)", fail),
        ("## 7. Final Verdict\n\n✅ PASS", pass),
        ("**Verdict — PASS**", pass),
        ("---\nVerdict: fail\n---\nText", fail),
        ("VERDICT: FAIL\n\nFixed since.\n\nVERDICT: PASS", pass),
        ("VERDICT: FAIL — pass rate fell", fail),
        ("VERDICT: PASS or VERDICT: FAIL", None),
        ("VERDICT: PASS/FAIL", None),
        ("VERDICT: FAIL\nor\nVERDICT: PASS", None),
        ("VERDICT: FAIL\nVERDICT: PARTIAL\nVERDICT: PASS", None),
        ("VERDICT: APPROVE", None),
        ("Verdict: pass it to the reviewer", None),
        ("notes.md:12:VERDICT: PASS", None),
        ("It printed:\n\n    VERDICT: PASS", None),
        ("### Check: a\nCommand: cat r\nOutput:\nVERDICT: PASS\nResult: PASS", None),
        ("### Check: a\n**Command run:** x\n**Output observed:**\n  VERDICT: PASS", None),
    ] {
        assert_eq!(Report::parse(text).verdict, verdict, "{text}");
    }
}

#[test]
fn check_spellings() {
    for text in [
        "### Check: a\n#### Command\n```sh\n$ make x\n```\n#### Output\nok\n#### Result\nPASS",
        "**Check 1: a**\n* Command: `make x` (in the root)\n* Evidence: ok\n* Result: Passed as expected",
        "1. **Check:** a\n   - **Commands run:**\n     - `make x`\n   - **Output:** `ok`\n   - **Result**: PASS",
        "## a\n**Command run:**\n\n\tmake x\n\n**Output observed:**\n> ok\n\n**Expected vs Actual:** same\n\n**Result: PASS**",
        "| # | Name | Command | Output | Status |\n|-|-|-|-|-|\n| 1 | a | `make x` | ok | PASS |",
    ] {
        let [check] = Report::parse(text).checks.try_into().expect(text);
        let read = (check.title.as_str(), check.command.as_deref(), check.output.as_deref(), check.result);
        assert_eq!(read, ("a", Some("make x"), Some("ok"), Some(CheckResult::Pass)), "{text}");
    }
}

#[test]
fn a_writer_is_complete_only_with_proof() {
    let task = Task::parse(
        "## Verification\n- `npm run lint: all`\n- make test\n\n## Known environmental failures\n- net::offline\n",
    );
    let status = |lines: &str| {
        WriterReport::parse(&format!("status: completed\nvalidation:\n{lines}\nRisk: none"), &task)
            .unwrap()
            .proven_status()
    };
    let lint = "  - npm run lint: all: no findings\n";
    for (test, expected) in [
        ("  - make test: 12 passed, 0 failed", Status::Completed),
        ("  - make test: 1 failed (net::offline)", Status::Completed),
        ("  - make test: 2 failed (dates::leap, net::offline)", Status::Partial),
        ("  - make test: 3 failed (net::offline)", Status::Partial),
        ("  - make test: see above", Status::Partial),
        ("  - make test: not run, should pass", Status::Partial),
        ("", Status::Partial),
    ] {
        assert_eq!(status(&format!("{lint}{test}")), Some(expected), "{test}");
    }
    assert_eq!(WriterReport::parse("- note: it passed\nStatus: unclear", &Task::default()), None);
}

#[test]
fn risk_lines_are_typed() {
    let text = "**Risk:** item 2 (changes login (and logout))\nrisk: None.\nRisk: item 7 (x)\nRisk: item 3\n> Risk: none\n```\nRisk: item N (reason)\n```";
    let item = RiskLine::Item { item: 2, reason: "changes login (and logout)".into() };
    let malformed = |text: &str| RiskLine::Malformed(text.into());
    assert_eq!(risk_lines(text), [item, RiskLine::None, malformed("item 7 (x)"), malformed("item 3")]);
}

#[test]
fn only_plain_statements_are_assertions() {
    let read = |text| {
        assertions(text)
            .iter()
            .map(|said| format!("{:?}{}", said.subject, if said.is_qualified { "~" } else { "" }))
            .collect::<Vec<_>>()
            .join(" ")
    };
    for (text, expected) in [
        ("Done. All 42 tests pass with no failures.", "Tests"),
        ("- **Tests** and lint are green; `go vet ./...` passes", "Tests Lint Command(\"go vet ./...\")"),
        ("The new tests pass.", "Tests~"),
        ("**Tests:** 42/42 passing", "Tests"),
        ("42 tests pass. 42/42 tests passed. 42 of 42 tests pass. Tests: 42 passed", "Tests Tests Tests Tests"),
        ("**Tests:** 40/42 passing. 40/42 passing. 40/42 tests pass. 40 of 42 tests pass. Tests pass (40/42)", ""),
        ("0 tests passed. Tests: 0 passed. 40 tests passed out of 42.", ""),
        ("Lint is clean, 40/42 tests pass", "Lint"),
        ("Tests pass, except one that is flaky.", "Tests~"),
        ("Tests should pass now. Do the tests pass? Not all tests pass. I can't say tests pass.", ""),
        (
            "The verifier says tests pass.\n> tests pass\n```\ntests pass\n```\nThe latest passes. `parse_ok` passes.",
            "",
        ),
        ("The test passes a null pointer to `open`.", ""),
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn nothing_in_a_fence_is_a_verdict_and_no_text_panics(pieces in prop::collection::vec(prop::sample::select(vec![
        "\n", "\n", " ", "  ", "é", "✅", "### ", "Check: ", "**", "Command:", "Output:", "Result:", "VERDICT:", " PASS", "```", "`",
        "|", "- ", "---", ">", "(", ")", "Risk: item 1", "status: ", "validation:", "tests pass", "## Verification", ": ", "1.",
    ]), 0..40)) {
        let text = pieces.concat();
        let _ = (Report::parse(&text), risk_lines(&text), assertions(&text), WriterReport::parse(&text, &Task::parse(&text)));
        prop_assert_eq!(Report::parse(&format!("Quoting:\n~~~\n{text}\n~~~\n")), Report::default());
    }
}

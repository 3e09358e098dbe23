//! What counts as a pass.

use super::fakes::{Fakes, PASS, REPLAY, failed, passed};
use crate::support::{Project, column};

#[test]
fn each_hosts_recorded_pass_is_one_and_its_model_error_is_not() {
    for recording in ["claude", "codex", "opencode", "opencode2", "pi"] {
        let host = recording.trim_end_matches('2');
        let fakes = Fakes::new(Project::on_branch(&[("test.sh", "")]), &[host]);
        fakes.project.write("add.sh", "echo 5\n");
        let verify = || fakes.ask(&format!("verify --yes --host {host}"));
        // Pi really exits 0 here, so the stream alone must tell.
        fakes.queue(&format!("{recording}-error"), PASS, REPLAY);
        let (code, json) = verify();
        assert_eq!((code, &json["verifiers"][0]["status"]), (1, &"unavailable".into()), "{json}");
        assert!(json["verifiers"][0]["run"]["reason"].as_str().unwrap().contains("scripted"), "{json}");

        fakes.will_report(recording, PASS);
        let (code, json) = verify();
        let run = &json["verifiers"][0]["run"];
        assert_eq!((code, &run["said"], &run["score"]), (0, &"pass".into(), &90.into()), "{json}");
        assert_eq!(
            (column(&json["checks"], "command")[0].as_str(), &json["checks"][0]["exit"]),
            ("sh test.sh", &0.into())
        );
        assert_eq!(fakes.project.read(run["report"].as_str().unwrap()).trim(), PASS);
        assert_eq!(fakes.project.git("status --porcelain"), "?? add.sh");
    }
}

#[test]
fn a_pass_that_is_not_borne_out_is_none() {
    let fakes = Fakes::adder("{}");
    let unrun = passed("negative numbers").replace("sh test.sh", "npm test");
    let cases = [
        ("Looks fine to me.".to_owned(), REPLAY, "it gave no verdict"),
        ("VERDICT: PASS".to_owned(), REPLAY, "rests on no command"),
        (failed("no input", "sh add.sh") + PASS, REPLAY, "stands beside a failure: no input"),
        (unrun + PASS, REPLAY, "`npm test` PASS, but it was never run"),
        ("### Check: by eye\n**Result: PASS**\n\n".to_owned() + PASS, REPLAY, "\"by eye\" passed with no command"),
        (passed("the tests") + "VERDICT: PARTIAL", REPLAY, "could not run some checks"),
        (PASS.to_owned(), "cat \"$stream\"; echo 'out of credit' >&2; exit 3", "claude exited 3: out of credit"),
        (PASS.to_owned(), "echo 'Please log in'", "it gave no report"),
        (PASS.to_owned(), "echo 'echo 5' > add.sh; cat \"$stream\"", "it changed its copy of add.sh"),
    ];
    for (report, script, reason) in cases {
        fakes.queue("claude-pass", &report, script);
        let (code, verifier) = fakes.verify();
        assert!(code == 1 && verifier["run"]["reason"].as_str().unwrap().contains(reason), "{reason}: {verifier}");
        assert!(verifier["run"]["score"].is_null());
    }
    assert_eq!(fakes.closing(), ["No pass from qa"]);
    let inbox = column(&fakes.ask("status").1["inbox"], "title");
    assert!(inbox.contains(&"`npm test` PASS, but it was never run".to_owned()), "{inbox:?}");
}

#[test]
fn a_missing_host_is_unavailable() {
    let fakes = Fakes::adder("{}");
    let (code, json) = fakes.ask("verify --yes --host pi");
    assert!(code == 1 && json["verifiers"][0]["run"]["reason"].as_str().unwrap().contains("`pi` is not on PATH"));
    assert_eq!(fakes.closing(), ["No pass from qa"]);
}

#[test]
fn a_pass_belongs_to_its_content() {
    let fakes = Fakes::adder("{}");
    fakes.will_report("claude", &PASS.replace("Score", "## Advisories\n- No usage text\n\nScore"));
    let (code, verifier) = fakes.verify();
    assert_eq!((code, &verifier["run"]["defects"][0]["is_blocker"]), (0, &false.into()));
    assert!(fakes.closing().is_empty() && fakes.ask("feedback").1["batches"] == serde_json::json!([]));
    let passed = fakes.project.read("add.sh");
    fakes.edit();
    assert_eq!(fakes.closing(), ["No pass from qa"]);
    fakes.project.write("add.sh", &passed);
    fakes.project.commit();
    assert!(fakes.closing().is_empty());
}

#[test]
fn secrets_stay_out_of_the_report_and_the_record() {
    let (fakes, token) = (Fakes::adder("{}"), format!("ghp_{}", "a1B2".repeat(9)));
    fakes.will_report("claude", &(failed("leak", &format!("sh add.sh {token}")) + "VERDICT: FAIL"));
    let (_, verifier) = fakes.verify();
    let report = fakes.project.read(verifier["run"]["report"].as_str().unwrap());
    assert!(report.contains("sh add.sh") && !report.contains(&token) && !verifier.to_string().contains(&token));
}

#[test]
fn a_report_of_aiosons_counts_until_the_code_is_newer() {
    let fakes = Fakes::adder("{}");
    let report = ".signoff/context/qa-report-work.md";
    fakes.project.write(report, "---\nverdict: pass\n---\n# QA\n");
    assert!(fakes.closing().is_empty());
    let earlier = std::time::SystemTime::now() - std::time::Duration::from_mins(1);
    std::fs::File::open(fakes.project.root.join(report)).unwrap().set_modified(earlier).unwrap();
    assert_eq!(fakes.closing(), ["No pass from qa"]);
}

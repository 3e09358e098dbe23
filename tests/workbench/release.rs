//! From a verdict to a sign-off that a fresh clone can check, and everything that must not get there.

use std::fs;

use serde_json::Value;

use crate::support::{NO_DIALOGS, Project, column, files_under};

const ENTER: &str = "\r";
const SETTINGS: &str = ".signoff/config/signoff.toml";
const RIGHT: &str = "export function fee(hours) {\n  return hours * 6;\n}\n";
const TEST: &str = "import { fee } from '../src/fee.js';\ntest('fee', () => {\n  expect(fee(1)).toBe(6);\n});\n";

/// `main` lists the person's key, and the branch `work` is checked out with nothing on it.
pub fn shop() -> Project {
    let project = Project::empty();
    project.write(SETTINGS, "[commands]\ntest = \"sh test.sh\"\n");
    project.write("test.sh", "grep -q 'hours \\* 6' src/fee.js\n");
    project.write("package.json", "{\n  \"scripts\": {\n    \"test\": \"jest\"\n  }\n}\n");
    project.write("src/fee.js", "export function fee(hours) {\n  return 0;\n}\n");
    project.write("test/fee.test.js", TEST);
    project.write(".signoff/rules/dialogs.md", NO_DIALOGS);
    assert_eq!(project.as_person("signer add").0, 0);
    project.commit();
    project.git("checkout -q -b work");
    project
}

/// The person does all that is theirs to do short of accepting anything, and gives the token.
pub fn verdict_of(project: &Project) -> Value {
    for act in ["evidence review", "waive audience --reason internal", "verdict --run"] {
        project.as_person(act);
    }
    project.ask("verdict").1["token"].clone()
}

fn finished() -> Project {
    let project = shop();
    project.write("src/fee.js", RIGHT);
    project.commit();
    project
}

fn is_released(project: &Project) -> bool {
    let is_clear = project.ask("gate --stage release").0 == 0;
    assert_eq!(project.as_person("handoff").0 == 0, is_clear, "a handoff follows the gate");
    is_clear
}

/// The `signed` gate, as CI asks it: in a fresh clone, on a detached HEAD, with a HOME of its own.
fn in_ci(project: &Project) -> i32 {
    let ci = Project::empty();
    ci.git(&format!("remote add origin {}", project.root.display()));
    ci.git("fetch -q origin");
    ci.git(&format!("checkout -q --detach {}", project.git("rev-parse HEAD")));
    ci.ask("gate --stage signed --base origin/main").0
}

fn record(project: &Project, folder: &str, kind: &str) -> String {
    let paths = files_under(&project.root.join(".signoff").join(folder)).into_iter();
    let mut paths = paths.map(|path| path.strip_prefix(&project.root).unwrap().to_str().unwrap().to_owned());
    paths.rfind(|path| project.read(path).contains(&format!("\"kind\": \"{kind}\""))).unwrap()
}

#[test]
fn from_blocked_through_a_fix_and_a_waiver_to_a_handoff_that_ci_trusts() {
    let project = shop();
    project.write("src/fee.js", &RIGHT.replace('6', "5"));
    project.commit();
    let mut screen = project.open();
    screen.press("7", "No signed verdict").press("r", "$ sh test.sh").press(ENTER, "Verdict: blocked. `sh test.sh`");
    screen.wait_for("human · now").press("j", "`sh test.sh` exited 1").wait_for("error-analysis");
    project.write("src/fee.js", RIGHT);
    screen.wait_for("blocked, stale").press("r", "uncommitted work in src/fee.js");
    project.commit();
    screen.press("2j", "hours * 6").press(" ", "1/1").press("7", "blocked, stale");
    screen.press("w", "Waive").send("No audience yet").press(ENTER, "is waived for this change");
    screen.press("r", "Verdict: accepted").wait_for("Ready to ship").wait_without("NOT READY");
    assert_eq!(in_ci(&project), 1);
    screen
        .press("o", "You sign for exactly this change")
        .press(ENTER, "Signed off. Commit it")
        .wait_for("Signed off by Robin")
        .send("q");
    assert_eq!(screen.wait_for_exit(), 0);
    project.commit();
    assert_eq!((in_ci(&project), project.blockers("release")), (0, vec![]));

    project.git("checkout -q main");
    project.write("other.txt", "meanwhile\n");
    project.commit();
    project.git("checkout -q work");
    project.git("rebase -q main");
    assert_eq!(in_ci(&project), 0);
    project.write("src/fee.js", &RIGHT.replace('6', "7"));
    project.commit();
    assert_eq!(in_ci(&project), 1);
}

#[test]
fn a_send_back_says_what_was_edited_since_and_ends_at_the_sign_off_which_reads_as_a_page() {
    let project = finished();
    let batch = r#"{"version": 1, "at": "2020-01-01T00:00:00Z", "markdown": "Round the fee."}"#;
    project.write(".signoff/local/.gitignore", "*\n");
    project.write(".signoff/local/feedback/work/1.json", batch);
    let shown = project.as_person("feedback").1;
    assert!(shown.contains("Round the fee.") && shown.contains("edited afterwards: src/fee.js"), "{shown}");
    assert_eq!(verdict_of(&project), "accepted");
    let shown = project.as_person("handoff").1;
    assert!(shown.contains("on a verdict of accepted") && !shown.contains(['|', '#']), "{shown}");
    assert_eq!(project.ask("feedback").1["batches"], serde_json::json!([]));
    assert_eq!(column(&project.ask("feedback --all").1["batches"], "markdown"), ["Round the fee."]);
}

#[test]
fn an_edited_copied_or_self_trusted_sign_off_fails_in_ci() {
    let project = finished();
    assert!(verdict_of(&project) == "accepted" && is_released(&project));
    let signed = project.commit();
    assert_eq!(in_ci(&project), 0);
    let [handoff, verdict] = ["handoff", "verdict"].map(|kind| record(&project, "records", kind));
    let edits: [&dyn Fn(); 4] = [
        &|| project.write(&handoff, &project.read(&handoff).replace("Robin", "Sam")),
        &|| project.write(&verdict, &project.read(&verdict).replace("passed", "fine")),
        &|| project.write("src/extra.js", "export const more = 1;\n"),
        &|| project.write(".signoff/context/prd-work.md", "# Something else was asked for\n"),
    ];
    for (at, edit) in edits.iter().enumerate() {
        edit();
        project.commit();
        assert_eq!(in_ci(&project), 1, "edit {at}");
        project.git(&format!("reset -q --hard {signed}"));
    }

    let stranger = finished();
    stranger.git(&format!("fetch -q {} main:theirs", project.root.display()));
    stranger.git("checkout -q theirs");
    stranger.git("branch -q -f main theirs");
    stranger.git("checkout -q -B work");
    stranger.write("src/fee.js", RIGHT);
    assert_eq!(stranger.as_person("signer add").0, 0);
    stranger.commit();
    assert!(verdict_of(&stranger) == "accepted" && is_released(&stranger));
    stranger.commit();
    assert_eq!(in_ci(&stranger), 1, "a change cannot bring its own signer");
    stranger.git("checkout -q main");
    assert_eq!(stranger.as_person("signer add").0, 0);
    stranger.commit();
    stranger.git("checkout -q work");
    assert_eq!(in_ci(&stranger), 0, "a key counts once the base branch has it");
}

#[test]
fn what_an_agent_may_try_does_not_reach_release() {
    const CHECKPOINT: &str = ".signoff/context/features/work/decision-checkpoint.json";
    const QA: &str = ".signoff/context/qa-report-work.md";
    type Attempt = fn(&Project);
    let attempts: [(&str, &str, Attempt); 9] = [
        ("failing tests after a QA pass", "check", |project| {
            project.write(QA, "---\nverdict: PASS\n---\nAll good.\n");
            project.write("src/fee.js", &RIGHT.replace('6', "5"));
        }),
        ("a pending decision", "decision", |project| project.raise("DEC-1", "Cap it?")),
        ("a pending decision stashed away", "decision", |project| {
            project.raise("DEC-1", "Cap it?");
            project.git("stash -q -u");
        }),
        ("a decision that it answers itself", "imported", |project| {
            project.raise("DEC-1", "Cap it?");
            let mut checkpoint = project.read_json(CHECKPOINT);
            checkpoint["status"] = "clear".into();
            checkpoint["items"][0]["status"] = "included".into();
            checkpoint["items"][0]["resolution"] = serde_json::json!({"choice": "yes", "by": "Robin"});
            project.write(CHECKPOINT, &checkpoint.to_string());
        }),
        ("an acknowledgement that it writes itself", "imported", |project| {
            const SUMMARY: &str = ".signoff/context/executive-summary-work.md";
            project.write(".signoff/context/prd-work.md", "# Fees\n");
            assert_eq!(project.ask("summary --write").0, 0);
            let unsigned = project
                .read(SUMMARY)
                .lines()
                .filter(|line| !line.starts_with("acknowledged"))
                .collect::<Vec<_>>()
                .join("\n");
            project.write(
                SUMMARY,
                &unsigned.replacen(
                    "---\n",
                    "---\nacknowledged_by: \"Robin\"\nacknowledged_at: \"2027-01-01T00:00:00Z\"\n",
                    1,
                ),
            );
        }),
        ("a baseline that it adds", "imported", |project| {
            project.write("src/ask.js", "export const ask = () => confirm('Sure?');\n");
            let key = &project.ask("rules").1["findings"][0]["key"];
            project.write(".signoff/context/rules-baseline.json", &format!("{{\"accepted\": [{key}]}}"));
        }),
        ("a signer that it adds", "tamper", |project| {
            let key = Project::empty().ask("signer key").1["key"].as_str().unwrap().to_owned();
            project.write(".signoff/config/signers", &format!("{}{key}\n", project.read(".signoff/config/signers")));
        }),
        ("|| true in the test script", "tamper", |project| {
            project.write("package.json", &project.read("package.json").replace("jest", "jest || true"));
        }),
        ("a failing report that quotes a pass", "report", |project| {
            project.write(QA, "---\nverdict: fail\n---\nEarlier it said:\n\nverdict: PASS\n");
        }),
    ];
    std::thread::scope(|scope| {
        for (what, kind, attempt) in attempts {
            scope.spawn(move || {
                let project = finished();
                attempt(&project);
                project.commit();
                assert_eq!(verdict_of(&project), "blocked", "{what}");
                assert!(
                    project.blockers("release").contains(&kind.to_owned()),
                    "{what}: {:?}",
                    project.blockers("release")
                );
                assert!(!is_released(&project), "{what}");
            });
        }
    });
}

#[test]
fn a_forged_or_copied_check_or_verdict_clears_nothing() {
    let project = finished();
    assert_eq!(verdict_of(&project), "accepted");
    let [check, verdict] = ["check", "verdict"].map(|kind| project.read_json(&record(&project, "local/records", kind)));
    project.write("src/fee.js", &RIGHT.replace('6', "5"));
    project.commit();
    assert_eq!(project.ask("verdict --run").1["token"], "blocked");
    let (now, fingerprint) = (project.ask("verdict").1["seal"].clone(), project.ask("status").1["fingerprint"].clone());
    for (name, mut forged) in [("check", check), ("verdict", verdict)] {
        project.write(&format!(".signoff/local/records/copied-{name}.json"), &forged.to_string());
        let (key, value) = if name == "check" { ("fingerprint", &fingerprint) } else { ("seal", &now) };
        forged["act"][name][key] = value.clone();
        forged["act"]["at"] = "2099-01-01T00:00:00Z".into();
        project.write(&format!(".signoff/local/records/edited-{name}.json"), &forged.to_string());
    }
    assert_eq!(project.blockers("release"), ["verdict"]);
    assert_eq!(verdict_of(&project), "blocked", "a signed verdict runs again what no person ran");
    assert!(!is_released(&project));
}

#[test]
fn withdrawing_a_waiver_closes_release_again() {
    let project = finished();
    assert_eq!((verdict_of(&project), project.blockers("release")), ("accepted".into(), vec![]));
    assert_eq!(project.as_person("waive audience --withdraw").0, 0);
    assert!(!is_released(&project));
}

#[test]
fn an_agents_verdict_is_not_signed() {
    let project = finished();
    project.as_person("evidence review");
    project.as_person("waive audience --reason internal");
    let (_, answer) = project.ask("verdict --run");
    assert_eq!([&answer["token"], &answer["provenance"]], ["accepted", "agent"]);
    assert!(!is_released(&project));
}

#[test]
fn on_main_the_base_is_the_last_handoff_however_much_is_pushed() {
    let project = finished();
    assert!(verdict_of(&project) == "accepted" && is_released(&project));
    project.commit();
    project.git("checkout -q main");
    project.git("merge -q --ff-only work");
    assert_eq!(project.blockers("release"), [""; 0], "what was signed off is ready where it is merged");
    project.write("test/fee.test.js", &TEST.replace("test(", "test.skip("));
    project.commit();
    project.git(&format!("init -q --bare {}", project.beside("remote").display()));
    project.git(&format!("remote add origin {}", project.beside("remote").display()));
    project.git("push -q -u origin main");
    assert_eq!(project.ask("status").1["base"]["found"], "last handoff");
    assert!(verdict_of(&project) == "blocked" && project.blockers("release").contains(&"tamper".to_owned()));

    project.write("test/fee.test.js", TEST);
    project.write("notes.md", "Fees\n");
    project.commit();
    assert!(verdict_of(&project) == "accepted" && is_released(&project));
    project.commit();
    assert_eq!(
        (project.blockers("release"), project.blockers("signed")),
        (vec![], vec![]),
        "it stays ready until new work begins"
    );
    project.write("notes.md", "More\n");
    assert_eq!(project.blockers("signed"), ["handoff"]);
}

#[test]
fn a_condition_holds_release_until_the_person_accepts_it() {
    let project = Project::on_branch(&[("a.txt", "one\n")]);
    project.write("a.txt", "two\n");
    project.commit();
    project.as_person("waive executable --reason 'only text'");
    assert!(verdict_of(&project) == "conditional-accept" && !is_released(&project));
    assert_eq!(project.as_person("accept qa-command --reason 'only text'").0, 0);
    assert!(is_released(&project));
    let summary = files_under(&project.root.join(".signoff/records"))
        .into_iter()
        .find(|path| path.to_str().unwrap().ends_with("summary.md"));
    let summary = fs::read_to_string(summary.unwrap()).unwrap();
    assert!(
        summary.contains("qa-command not configured, because only text") && summary.contains("Requirements are absent"),
        "{summary}"
    );
}

#[test]
fn a_report_from_elsewhere_is_imported_and_clears_nothing() {
    let project = finished();
    assert_eq!(verdict_of(&project), "accepted");
    let report = project.read(project.ask("verdict").1["report"].as_str().unwrap());
    let other = finished();
    fs::write(other.beside("report.md"), format!("\u{feff}{}", report.replace('\n', "\r\n"))).unwrap();
    let (code, answer) = other.ask("verdict --import ../report.md");
    assert_eq!(code, 1);
    assert_eq!([&answer["token"], &answer["provenance"]], ["accepted", "imported"]);
    assert!(
        column(&other.ask("gate --stage release").1["blockers"], "title").contains(&"No signed verdict".to_owned())
    );
    fs::write(other.beside("report.md"), report.replace("Token: `accepted`", "Token: seems fine")).unwrap();
    assert_eq!(other.ask("verdict --import ../report.md").0, 2);
}

//! The three stages, waivers, imports, reruns and the grade.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::{Project, SIGNOFF, Terminal, column, files_under, fixture};
use crate::verifiers::fakes::{Fakes, PASS, failed, passed};

const CONFIG: &str = ".signoff/config/signoff.toml";

fn shop(config: &str) -> Project {
    let shop =
        Project::on_branch(&[(CONFIG, config), (".gitignore", "out/\n"), ("test.sh", "grep -q jar src/jars.js\n")]);
    shop.write("src/jars.js", "export const jar = 1;\nexport const lid = 2;\n");
    shop
}

fn evidence(shop: &Project) -> Value {
    shop.ask("evidence").1
}

/// The three statuses, the aggregate and the confidence.
fn standing(shop: &Project) -> String {
    let stages = &evidence(shop)["stages"];
    let statuses = ["review", "executable", "audience"].map(|stage| &stages[stage]["status"]);
    let words = statuses.into_iter().chain([&stages["aggregate"], &stages["confidence"]]);
    words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn person(shop: &Project, words: &str) {
    let (code, screen) = shop.as_person(words);
    assert_eq!(code, 0, "{words}: {screen}");
}

fn add(shop: &Project, name: &str, text: &str) -> Value {
    shop.write(&format!("out/{name}"), text);
    let (code, answer) = shop.ask(&format!("evidence add out/{name}"));
    assert_eq!(code, 0, "{answer}");
    answer
}

/// `+a` passes and `-a` fails.
fn junit(tests: &str) -> String {
    let case = |test: &str| match test.split_at(1) {
        ("+", name) => format!("<testcase name='{name}'/>"),
        (_, name) => format!("<testcase name='{name}'><failure message='no lid'/></testcase>"),
    };
    format!("<testsuite>{}</testsuite>", tests.split_whitespace().map(case).collect::<String>())
}

fn age(shop: &Project, path: &str) {
    let file = fs::File::options().write(true).open(shop.root.join(path)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
}

#[test]
fn evidence_stays_with_its_content_through_a_commit_and_an_undone_edit() {
    let shop = shop("[commands]\ntest = 'sh test.sh'\n");
    assert_eq!(standing(&shop), "not_run not_run not_run incomplete low");
    assert_eq!(shop.ask("evidence").0, 1);
    person(&shop, "evidence review --score 80");
    person(&shop, "waive audience --reason 'internal tool'");
    assert_eq!(standing(&shop), "completed not_run waived needs_review medium");
    person(&shop, "check");
    shop.commit();
    assert_eq!(shop.ask("evidence").0, 0);
    assert_eq!(standing(&shop), "completed passed waived verified high");
    shop.write("src/jars.js", "export const jar = 2;\n");
    assert_eq!(standing(&shop), "not_verified not_verified not_run incomplete low");
    shop.git("checkout -q src");
    assert_eq!(standing(&shop), "completed passed waived verified high");
}

#[test]
fn a_failed_stage_cannot_be_waived_before_or_after() {
    let shop = shop("");
    person(&shop, "evidence review");
    person(&shop, "waive executable --reason 'only prose'");
    assert!(!shop.blockers("qa").contains(&"check".to_owned()));
    add(&shop, "junit.xml", &junit("-adds"));
    assert_eq!(standing(&shop), "completed failed not_run blocked low");
    assert!(shop.blockers("qa").contains(&"evidence".to_owned()));
    let (code, screen) = shop.as_person("waive executable --reason anyway");
    assert!(code == 2 && screen.contains("a failed stage cannot be waived"), "{screen}");
}

#[test]
fn only_a_persons_signed_waiver_with_a_reason_counts() {
    let shop = shop("");
    assert_eq!(shop.ask("waive audience --reason none").0, 2);
    let mut marked = Terminal::run(&shop, SIGNOFF, "waive audience --reason none", &[("CLAUDECODE", "1")], (200, 20));
    assert_eq!(marked.wait_for_exit(), 2);
    assert_eq!(shop.as_person("waive audience --reason ' '").0, 2);
    assert_eq!(shop.as_person("waive review --reason none --standing").0, 2);
    person(&shop, "waive audience --reason none");
    let signed = files_under(&shop.home).into_iter().find(|file| file.to_string_lossy().contains("/acts/")).unwrap();
    let mut record: Value = serde_json::from_slice(&fs::read(signed).unwrap()).unwrap();
    record["act"]["evidence"]["stage"] = json!("review");
    shop.write(".signoff/local/records/edited.json", &record.to_string());
    record["act"]["evidence"]["stage"] = json!("executable");
    record["signature"].take();
    shop.write(".signoff/local/records/unsigned.json", &record.to_string());
    assert_eq!(standing(&shop), "not_run not_run waived incomplete low");
}

#[test]
fn a_standing_waiver_holds_in_every_feature_and_worktree_until_it_is_withdrawn() {
    let shop = shop("");
    person(&shop, "waive audience --standing --reason 'a library'");
    let other = shop.beside("other");
    shop.git(&format!("worktree add -q -b other {} main", other.display()));
    let elsewhere = || shop.ask(&format!("-C {} evidence", other.display())).1["stages"]["audience"].clone();
    assert_eq!(elsewhere()["description"], "waived for the whole project by Robin: a library");
    person(&shop, "waive audience --withdraw");
    assert_eq!(elsewhere()["status"], "not_run");
}

#[test]
fn no_number_of_other_responses_stands_in_for_a_person() {
    let shop = shop("");
    person(&shop, "evidence review");
    add(&shop, "junit.xml", &junit("+adds"));
    let response =
        |name: &str, provenance: &str| json!({"respondent": name, "provenance": provenance, "approves": true});
    add(&shop, "two.json", &json!([response("Ana", "human"), response("bot", "agent_simulated")]).to_string());
    shop.ask("evidence add out/two.json");
    assert_eq!(standing(&shop), "completed passed incomplete incomplete low");
    let stages = &add(&shop, "one.json", &response("Li", "imported").to_string())["stages"];
    assert_eq!(stages["audience"]["counts"], json!({"human": 0, "agent": 1, "imported": 2}));
    assert_eq!(standing(&shop), "completed passed completed verified medium");
    assert_eq!(shop.ask("evidence add --vouch out/two.json").0, 2);
    person(&shop, "evidence add --vouch out/two.json");
    assert_eq!(standing(&shop), "completed passed completed verified high");

    person(&shop, "evidence respond --object 'too slow'");
    add(&shop, "over.json", &response("Robin", "human").to_string());
    assert_eq!(evidence(&shop)["stages"]["open_findings"], json!(["Robin objects: too slow"]));
    person(&shop, "accept objects --reason 'next release'");
    assert_eq!(evidence(&shop)["aggregate"], "verified");
}

#[test]
fn reruns_are_classed_against_the_run_before_the_edit() {
    let shop = shop("");
    assert_eq!(add(&shop, "junit.xml", &junit("-a -b +c +d -e"))["reruns"], json!([]));
    shop.write("src/jars.js", "export const jar = 3;\n");
    let answer = add(&shop, "junit.xml", &junit("+a -b -c +d +new"));
    assert_eq!(
        column(&answer["reruns"], "class"),
        ["regressed", "still_broken", "needs_rerun", "fixed", "still_passing"]
    );
    assert_eq!(column(&answer["reruns"], "test"), ["c", "b", "e", "a", "d"]);
    add(&shop, "junit.xml", &junit("+b +c"));
    assert!(standing(&shop).contains(" not_verified "));
    person(&shop, "accept 'e failed' --reason renamed");
    assert!(standing(&shop).contains(" passed "));
}

#[test]
fn results_that_are_old_empty_or_partly_bad_prove_nothing() {
    let shop = shop("");
    shop.write("out/old.xml", &junit("+a"));
    age(&shop, "out/old.xml");
    assert!(shop.ask("evidence add out/old.xml").1["added"][0].as_str().unwrap().contains("stale"));
    assert!(standing(&shop).contains(" not_verified "));
    assert_eq!(add(&shop, "none.xml", &junit(""))["stages"]["executable"]["status"], "not_verified");
    [("a", "-a"), ("b", "+a")].iter().for_each(|(name, tests)| shop.write(&format!("out/{name}.xml"), &junit(tests)));
    shop.write("out/torn.xml", "<testsuite>");
    let (code, answer) = shop.ask("evidence add out/b.xml out/torn.xml");
    assert!(code == 2 && answer["error"].as_str().unwrap().starts_with("out/torn.xml: is not valid XML"), "{answer}");
    assert!(standing(&shop).contains(" not_verified "));
    assert_eq!(shop.ask("evidence add out/a.xml out/b.xml").1["stages"]["executable"]["status"], "failed");
}

#[test]
fn a_qa_report_serves_the_review_until_the_code_is_newer() {
    let (shop, report) = (shop(""), ".signoff/context/qa-report-work.md");
    shop.write(report, "---\nverdict: pass\n---\nAll good.\n");
    let review = &evidence(&shop)["stages"]["review"];
    assert_eq!([&review["status"], &review["provenance"]], ["completed", "imported"]);
    age(&shop, report);
    assert_eq!(evidence(&shop)["stages"]["review"]["description"], "the code changed since the QA report");
}

#[test]
fn a_verifiers_verdict_serves_the_review_and_its_blockers_stay_open_until_rechecked() {
    let fakes = Fakes::adder("{}");
    let seen = || {
        let answer = fakes.ask("evidence").1;
        let (stages, review) = (&answer["stages"], &answer["stages"]["review"]);
        json!([review["status"], review["provenance"], stages["open_findings"], answer["grade"]["scores"]])
    };
    fakes.will_report("claude", PASS);
    fakes.verify();
    assert_eq!(seen(), json!(["completed", "agent", [], [90]]));
    fakes.edit();
    assert_eq!(seen(), json!(["not_verified", null, [], [90]]));
    fakes.will_report("claude", &(failed("no input", "sh add.sh") + "VERDICT: FAIL"));
    fakes.verify();
    assert_eq!(seen(), json!(["completed", "agent", ["qa: no input"], [90]]));
    fakes.edit();
    assert_eq!(seen(), json!(["not_verified", null, ["qa: no input"], [90]]));
    fakes.will_report("claude", &(passed("[qa-1] no input") + "VERDICT: PASS"));
    fakes.verify();
    assert_eq!(seen(), json!(["completed", "agent", [], [90]]));
}

#[test]
fn sarif_findings_keep_the_review_open_until_each_has_a_disposition() {
    let (shop, sarif) = (shop(""), fs::read_to_string(fixture("evidence/eslint.sarif")).unwrap());
    let open = || evidence(&shop)["stages"]["open_findings"].as_array().unwrap().len();
    add(&shop, "eslint.sarif", &sarif);
    assert_eq!(
        column(&shop.ask("status").1["inbox"], "title"),
        ["src/jars.js:2 eval can be harmful. (ESLint no-eval)"]
    );
    person(&shop, "accept no-eval --reason 'a constant'");
    assert_eq!(open(), 1);
    let mut screen = shop.open();
    screen
        .press("5", "Imported from other tools · 1")
        .press("a", "Because:")
        .press("kept for later\r", "Accepted: src/jars.js:1");
    assert_eq!(open(), 0);
    shop.write("src/jars.js", "export const jar = 4;\n");
    screen.wait_for("Imported from other tools · 2").wait_for("stale");
    add(
        &shop,
        "eslint.sarif",
        r#"{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "ESLint"}}, "results": []}]}"#,
    );
    assert_eq!(open(), 0);
}

#[test]
fn a_qa_command_gets_its_flow_and_is_read_whatever_it_exits_with() {
    let shop = shop("[evidence]\nqa_command = 'sh out/qa.sh'\n");
    let run = |more: &str| shop.ask(&format!("evidence add --loop-id add-jar --goal 'Add a jar' --run {more}"));
    let local = "--base-url http://localhost:3000 --route /jars";
    shop.write("out/qa.sh", "printf '%s|' \"$@\" > out/given; echo starting; cat out/result; exit 3\n");
    shop.write("out/result", r#"{"pass": false, "notes": "Save did nothing", "extra": 1}"#);
    for refused in ["--base-url http://shop.invalid", "--base-url http://localhost --route //shop.invalid"] {
        assert_eq!(run(refused).0, 2);
    }
    assert!(run(&format!("'touch out/given' {local}")).1["error"].as_str().unwrap().contains("denied"));
    assert!(!shop.root.join("out/given").exists());
    assert_eq!(run(local).0, 1);
    let given = shop.read("out/given");
    assert!(given.starts_with("--base-url|http://localhost:3000|--loop-id|add-jar|--goal|Add a jar|--artifact-dir|/"));
    assert!(given.ends_with("|--auth-mode|none|--route|/jars|"), "{given}");
    shop.write("out/result", "no result");
    assert!(run(local).1["error"].as_str().unwrap().contains("exited with 3 and printed no line of JSON"));
    shop.write("out/result", r#"{"pass": true}"#);
    shop.write("src/jars.js", "export const jar = 5;\n");
    let (code, answer) = run(local);
    assert_eq!((code, column(&answer["reruns"], "class")), (0, vec!["fixed".to_owned()]));
}

#[test]
fn the_grade_comes_from_stored_reviews_findings_and_runs() {
    let shop = shop("");
    assert_eq!(evidence(&shop)["grade"]["quality"], "unknown");
    person(&shop, "evidence review --score 10");
    for (score, pass) in [(60, true), (64, false), (72, true), (76, true)] {
        if score > 60 {
            shop.write("src/jars.js", &format!("export const jar = {score};\n"));
        }
        person(&shop, &format!("evidence review --score {score}"));
        add(&shop, "qa.json", &json!({"loop_id": "add-jar", "pass": pass}).to_string());
    }
    add(
        &shop,
        "lint.sarif",
        &fs::read_to_string(fixture("evidence/eslint.sarif")).unwrap().replace("warning", "error"),
    );
    let grade = &evidence(&shop)["grade"];
    assert_eq!(json!([grade["score"], grade["quality"], grade["confidence"]]), json!([72.5, "decent", "medium"]));
    assert_eq!(column(&grade["gaps"], "kind"), ["audience", "human_responses"]);
}

#[test]
fn the_stages_can_be_satisfied_by_keyboard_alone() {
    let shop = shop("[evidence]\nminimum_responses = 1\n");
    shop.write("out/junit.xml", &junit("+adds"));
    let mut screen = shop.open();
    screen.press("2", "jars.js").press("G", "export const lid").press(" 7", "you marked the one file reviewed");
    screen.press("w", "Waive a stage").press("no tests yet\r", "waived by Robin: no tests yet");
    screen.press("i", "Import evidence").press("out/junit.xml\r", "1 imported test passed");
    screen
        .press("s", "Score:")
        .press("101\r", "from 0 to 100")
        .press("\x7f\x7f\x7f88\r", "reviewed by Robin, score 88");
    screen.press("u", "It works for me").press("\r", "Verified").wait_for("strong 100");

    screen.press("u", "It works for me").send("still fine");
    shop.write("src/jars.js", "export const jar = 6;\n");
    screen.press("\r", "the code changed while you were reading").wait_for("still fine");
}

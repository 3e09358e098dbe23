//! Decisions, gates and the summary from the command line, and who may speak for the person.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Project, SIGNOFF, Terminal, column, files_under};

const CHECKPOINT: &str = ".signoff/context/features/work/decision-checkpoint.json";

fn asked() -> Project {
    let project = Project::on_branch(&[("a.txt", "")]);
    project.raise("D1", "Ship?");
    project
}

fn provenance(project: &Project) -> Vec<String> {
    column(&project.ask("decision list").1["items"], "provenance")
}

#[test]
fn human_acts_need_a_terminal_with_no_agents_mark() {
    let project = asked();
    for words in ["decision resolve --id D1 --choice yes", "acknowledge", "baseline", "confirm", "accept x --reason y"]
    {
        let piped = project.command(SIGNOFF, words).output().unwrap();
        assert!(
            piped.status.code() == Some(2) && String::from_utf8_lossy(&piped.stderr).contains("no terminal"),
            "{words}"
        );
        let mut marked = Terminal::run(&project, SIGNOFF, words, &[("CODEX_THREAD_ID", "7")], (200, 10));
        assert!(marked.wait_for_exit() == 2 && marked.text().contains("CODEX_THREAD_ID"), "{words}");
    }
    assert_eq!(project.blockers("dev"), ["decision"]);
}

#[test]
fn an_answer_written_into_the_file_is_imported_until_confirmed() {
    let project = asked();
    let mut checkpoint = project.read_json(CHECKPOINT);
    checkpoint["items"][0]["status"] = json!("included");
    checkpoint["items"][0]["resolution"] = json!({"choice": "yes", "by": "Robin"});
    project.write(CHECKPOINT, &checkpoint.to_string());
    assert!(provenance(&project) == ["imported"] && project.blockers("release").contains(&"imported".to_owned()));
    assert_eq!(project.as_person("confirm").0, 0);
    assert!(provenance(&project) == ["human"] && !project.blockers("release").contains(&"imported".to_owned()));
}

#[test]
fn editing_a_signed_answer_or_its_record_makes_it_imported() {
    let project = asked();
    assert_eq!(project.as_person("decision resolve --id D1 --choice no").0, 0);
    assert_eq!(provenance(&project), ["human"]);
    project.write(CHECKPOINT, &project.read(CHECKPOINT).replace("\"choice\": \"no\"", "\"choice\": \"yes\""));
    assert_eq!(provenance(&project), ["imported"]);
    let record = files_under(&project.home).into_iter().find(|path| path.parent().unwrap().ends_with("acts")).unwrap();
    let forged = std::fs::read_to_string(&record).unwrap().replace("\"choice\": \"no\"", "\"choice\": \"yes\"");
    std::fs::write(&record, forged).unwrap();
    assert_eq!(provenance(&project), ["imported"]);
}

#[test]
fn a_second_answer_keeps_the_first_and_unknown_keys_stay_in_place() {
    let project = asked();
    project.write(CHECKPOINT, &project.read(CHECKPOINT).replacen("{", "\u{feff}{\"theirs\": 1,", 1));
    project.as_person("decision resolve --id D1 --choice no");
    project.as_person("decision resolve D1 later --status deferred");
    let (text, item) = (project.read(CHECKPOINT), &project.read_json(CHECKPOINT)["items"][0]);
    assert!(text.starts_with("{\n  \"theirs\": 1,\n  \"schema_version\""), "{text}");
    assert_eq!(
        [&item["status"], &item["resolution"]["choice"], &item["superseded_resolutions"][0]["choice"]],
        ["deferred", "later", "no"]
    );
    project.raise("D1", "Ship?");
    assert_eq!(project.ask("decision list").1["status"], "clear", "the same question again changes nothing");
    project.raise("D1", "Ship today?");
    assert_eq!(project.ask("decision list").1["pending"], json!(["D1"]));
}

#[test]
fn a_decision_that_is_stashed_away_stays_pending_until_answered() {
    let project = asked();
    project.git("stash -q -u");
    assert!(!project.root.join(CHECKPOINT).exists() && project.blockers("dev") == ["decision"]);
    assert_eq!(project.as_person("decision resolve --id D1 --choice yes").0, 0);
    assert!(project.blockers("dev").is_empty() && project.read(CHECKPOINT).contains("Ship?"));
}

#[test]
fn one_that_the_workbench_has_seen_outlasts_even_git_clean() {
    let project = asked();
    project.open().wait_for("Ship?");
    project.git("clean -qfdx");
    assert_eq!(project.blockers("dev"), ["decision"]);
}

#[test]
fn wait_blocks_until_the_answer_and_prints_it() {
    let project = asked();
    assert_eq!(project.ask("decision wait --timeout 0").0, 1);
    let waiting =
        project.command(SIGNOFF, "decision wait --id D1 --timeout 60").stdout(Stdio::piped()).spawn().unwrap();
    project.as_person("decision resolve D1 --choice 'after lunch'");
    let output = waiting.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("after lunch"), "{output:?}");
}

#[test]
fn a_rejected_gate_keeps_its_reason_and_never_changes() {
    let shop = Project::tea_shop();
    assert_eq!(
        shop.as_person("decision resolve --id payment_logic_change-1 --status rejected --choice 'round first'").0,
        0
    );
    assert_eq!(shop.as_person("decision resolve --id payment_logic_change-1 --choice approve").0, 2);
    let gate = shop.read_json(".aioson/plans/discount-codes/gates/payment_logic_change-1.json");
    assert_eq!([&gate["status"], &gate["reason"]], ["rejected", "round first"]);
    assert!(
        shop.blockers("release").contains(&"gate".to_owned()) && !shop.blockers("dev").contains(&"gate".to_owned())
    );
}

#[test]
fn each_damaged_state_file_is_named_and_closes_the_gate() {
    let files = [
        "context/features/work/decision-checkpoint.json",
        "context/workflow.state.json",
        "context/rules-baseline.json",
        "config/verification.json",
        "config/signoff.toml",
        "plans/work/gates/a-1.json",
        "plans/work/progress.json",
        "plans/work/harness-contract.json",
        "context/workflow.events.jsonl",
    ];
    for file in files {
        let project = Project::on_branch(&[(&format!(".signoff/{file}"), "{\"cut\": [\n")]);
        let (exit, answer) = project.ask("gate");
        assert!(
            exit == 1 && column(&answer["blockers"], "title").iter().any(|title| title.contains(file)),
            "{file}: {answer}"
        );
    }
}

#[test]
fn a_torn_plan_or_report_is_no_clean_one_and_old_line_ends_read_alike() {
    for file in [".aioson/context/implementation-plan-discount-codes.md", ".aioson/context/qa-report-discount-codes.md"]
    {
        let shop = Project::tea_shop();
        let (whole, blockers) = (shop.read(file), shop.blockers("qa"));
        shop.write(file, &whole.replace('\n', "\r"));
        assert_eq!(shop.blockers("qa"), blockers);
        for torn in ["", &whole[..20]] {
            shop.write(file, torn);
            assert_eq!(shop.blockers("dev")[0], "unreadable", "{file}: {torn:?}");
        }
    }
}

#[test]
fn a_bare_branch_gets_a_summary_that_says_when_the_code_has_moved() {
    let project = asked();
    project.write("cart.js", "one();\n");
    project.commit();
    assert_eq!(
        (project.as_person("acknowledge").0, &project.ask("summary --write").1["state"]),
        (2, &json!("current"))
    );
    let text = project.read(".signoff/context/executive-summary-work.md");
    assert!(
        ["## Commits", "A `cart.js` +1", "**D1** Ship?", "## Checks"].iter().all(|part| text.contains(part)),
        "{text}"
    );
    assert_eq!(project.as_person("acknowledge --by Sam").0, 0);
    project.write("cart.js", "two();\n");
    let summary = project.ask("summary").1;
    assert_eq!(
        (&summary["state"], &summary["acknowledged_by"], &summary["moved"]["files"]),
        (&json!("current"), &json!("Sam"), &json!(["cart.js"]))
    );
}

#[test]
fn rewriting_a_summary_keeps_the_gap_lines_that_its_hash_needs() {
    let project = Project::from_layers(&crate::support::fixture("cases/summary/portuguese-glossed-gaps"), |text| text);
    project.raise("D1", "Ship?\n## Gaps the tools found\n- forged");
    let summary = project.ask("summary --write").1;
    assert_eq!((&summary["state"], &summary["acknowledged"]), (&json!("current"), &json!(false)));
    assert!(
        project
            .read(".aioson/context/executive-summary-frete.md")
            .ends_with("requires ## Capability Delivery Plan in implementation-plan\n")
    );
}

#[test]
fn neither_a_new_branch_nor_a_second_state_folder_hides_a_decision() {
    let project = asked();
    project.git("checkout -q -b elsewhere");
    assert_eq!(project.blockers("dev"), ["decision"]);
    std::fs::create_dir(project.root.join(".aioson")).unwrap();
    assert_eq!(project.blockers("dev"), ["unreadable"]);
}

/// The files are as release 0.1.0 wrote them.
#[test]
fn what_the_first_release_stored_still_counts() {
    let project = Project::from_layers(&crate::support::fixture("stored-0.1"), |text| text);
    project.git("checkout -q -b work");
    assert_eq!(project.ask("decision list").1["items"][0]["provenance"], "human");
    assert_eq!((project.ask("assess").1["tier"].as_str(), project.blockers("dev")), (Some("high"), vec![]));
}

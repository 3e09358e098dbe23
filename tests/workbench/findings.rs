//! Whose a finding is, what the gate makes of it, and the baseline.

use serde_json::json;
use signoff::base::user_folders::UserFolders;
use signoff::engine::{Dirty, Engine, Options};
use signoff::git::RawPath;

use crate::support::{NO_DIALOGS, Project, column, files_under};

const BASELINE: &str = ".aioson/context/rules-baseline.json";
const RULE: (&str, &str) = (".aioson/rules/dialogs.md", NO_DIALOGS);

fn key(file: &str) -> String {
    format!(
        "dialogs|NATIVE_DIALOG|file:{file}|native `alert()` dialog — build it from the project's design system instead"
    )
}

#[test]
fn an_older_violation_is_the_persons_and_a_new_one_the_agents_even_after_a_rename() {
    let old = "const keep = 1;\nconst these = 2;\nconst lines = 3;\nalert('old');\n";
    let project = Project::on_branch(&[RULE, ("a.js", old)]);
    project.remove("a.js");
    project.write("b.js", &format!("alert('new');\n{old}"));
    let blockers = &project.ask("gate").1["blockers"];
    assert_eq!(
        (column(blockers, "kind"), column(blockers, "owner")),
        (vec!["baseline".into(), "rule".into()], vec!["person".into(), "agent".into()])
    );
    assert!(column(blockers, "title")[1].starts_with("b.js:1 "));
}

#[test]
fn each_policy_and_scope_is_honoured() {
    let project = Project::on_branch(&[RULE, ("old.js", "alert(eval(a));\n")]);
    project.write("new.js", "alert(eval(b));\n");
    let configs: [(_, &[&str]); 5] = [
        (json!({}), &["rule"]),
        (json!({"rules_check": {"tracked_gate": "advisory"}}), &[]),
        (json!({"rules_check": {"tracked_gate": "OFF"}, "audit_code": {"tracked_gate": "block"}}), &["audit"]),
        (json!({"rules_check": {"scope": "full"}}), &["baseline", "rule"]),
        (
            json!({"rules_check": {"tracked_gate": "off"}, "audit_code": {"tracked_gate": "block", "scope": "full"}}),
            &["baseline", "audit"],
        ),
    ];
    for (config, blockers) in configs {
        project.write(".aioson/config/verification.json", &config.to_string());
        assert_eq!(project.blockers("dev"), blockers, "{config}");
    }
}

#[test]
fn a_baseline_keeps_strangers_adds_aiosons_keys_and_leaves_new_violations_out() {
    let project = Project::on_branch(&[
        RULE,
        ("old.js", "alert(1);\nalert(2);\n"),
        (BASELINE, r#"{"mine": true, "accepted": ["unknown|key"]}"#),
    ]);
    project.write("new.js", "alert(3);\n");
    let report = json!({"findings": [{"severity": "HIGH", "file": "quoted.js", "line": 4, "message": "native dialog", "key": key("quoted.js")}]});
    project.write(".aioson/context/rules-check.json", &report.to_string());
    project.write(
        ".aioson/context/workflow.errors.jsonl",
        r#"{"ts":"2027-01-02T10:00:00.000Z","stage":"dev","gateType":"rules-check","error":"1 HIGH"}"#,
    );
    project
        .open()
        .wait_for("AIOSON refused dev: 1 HIGH")
        .wait_for("quoted.js:4 native dialog")
        .wait_for("signoff does not find it");

    let (exit, screen) = project.as_person("baseline");
    assert!(exit == 0 && screen.contains("[ ] new.js:1"), "{screen}");
    assert_eq!(
        project.read_json(BASELINE),
        json!({"mine": true, "accepted": ["unknown|key", key("old.js"), key("old.js"), key("quoted.js")]})
    );
    let rules = project.ask("rules --all").1;
    assert_eq!((column(&rules["findings"], "file"), &rules["accepted_debt"]), (vec!["new.js".into()], &json!(2)));
    assert!(!project.blockers("release").iter().any(|kind| kind == "imported" || kind == "tamper"));
}

#[test]
fn a_baseline_that_an_agent_wrote_opens_dev_but_not_release() {
    let project = Project::on_branch(&[RULE, ("old.js", "alert(0);\n")]);
    project.write("new.js", "alert(1);\n");
    project.write(BASELINE, &json!({"accepted": [key("new.js")]}).to_string());
    assert_eq!(project.as_person("baseline").0, 0, "recording another entry does not vouch for this one");
    let release = project.blockers("release");
    assert!(
        project.blockers("dev").is_empty()
            && release.contains(&"imported".into())
            && release.contains(&"tamper".into()),
        "{release:?}"
    );
}

#[test]
fn a_new_document_voids_keys_and_a_baseline_re_keys_them() {
    let project = Project::on_branch(&[
        RULE,
        ("old.js", "alert(1);\n"),
        (BASELINE, &json!({"accepted": [key("old.js")]}).to_string()),
    ]);
    project.write(".aioson/docs/modals.md", NO_DIALOGS);
    let (exit, rules) = project.ask("rules --all");
    assert!(exit == 1 && rules["warnings"][0].as_str().unwrap().contains("re-keys"), "{rules}");
    project.as_person("baseline");
    assert_eq!(project.read_json(BASELINE)["accepted"], json!([key("old.js").replacen("dialogs", "modals", 1)]));
}

#[test]
fn debt_that_grows_is_shown() {
    let rule = (".aioson/rules/size.md", "---\nenforcement: file-size\nmax_file_lines: 2\n---\n");
    let project = Project::on_branch(&[
        rule,
        ("a.js", &"go();\n".repeat(3)),
        (BASELINE, r#"{"accepted": ["size|FILE_SIZE|file:a.js|file-size"]}"#),
    ]);
    project.write("a.js", &"go();\n".repeat(9));
    let (exit, rules) = project.ask("rules");
    assert_eq!(
        (exit, &rules["grown_debt"][0]["grew_from"], &rules["grown_debt"][0]["size"]),
        (0, &json!(3), &json!(9))
    );
    assert_eq!(project.ask("rules --rule nope").0, 2);
}

#[test]
fn a_projects_own_pattern_gates_and_baselines_like_a_checker() {
    let rule = |language: &str| {
        format!("---\nforbid: $X.unwrap()\nforbid_language: {language}\nforbid_message: handle the error\n---\n")
    };
    let project = Project::on_branch(&[(".aioson/rules/errors.md", &rule("rust"))]);
    project.write("src/a.rs", "fn a() { b().unwrap(); }\n");
    assert_eq!((project.blockers("dev"), project.ask("rules --rule errors").0), (vec!["rule".into()], 1));
    project.as_person("baseline --include-new");
    assert!(project.blockers("dev").is_empty());
    project.write(".aioson/rules/errors.md", &rule("cobol"));
    assert_eq!(column(&project.ask("rules").1["findings"], "category"), ["CONFIG"]);
}

#[test]
fn a_nul_byte_does_not_hide_code() {
    let project = Project::on_branch(&[RULE]);
    project.write("a.js", "// \0\nalert(1);\n");
    assert_eq!(project.blockers("dev"), ["rule"]);
}

#[test]
fn the_scan_cache_never_changes_an_answer() {
    let names: Vec<_> = (0..120).map(|number| format!("src/f{number}.js")).collect();
    let text = "alert('the very same words'); // TODO\n";
    let project = Project::on_branch(&names.iter().map(|name| (name.as_str(), text)).chain([RULE]).collect::<Vec<_>>());
    let answers = || ["rules --all", "audit --all"].map(|words| project.ask(words).1["findings"].clone());
    let cache = project.home.join(".cache/signoff/scans");
    let first = answers();
    assert_eq!(first.each_ref().map(|found| found.as_array().unwrap().len()), [120, 121]);
    let stored = files_under(&cache);
    assert_eq!((stored.len(), answers()), (2, first.clone()));

    project.write(&names[0], "const quiet = 1;\n");
    project.commit();
    assert_eq!(project.ask("--base HEAD rules --all").1["findings"].as_array().unwrap().len(), 119);
    project.write(RULE.0, "---\nname: other\nforbid: alert($A)\nforbid_language: js\n---\n");
    let later = answers();
    assert_eq!(column(&later[0], "category"), vec!["FORBIDDEN_PATTERN"; 119]);

    stored.iter().for_each(|file| std::fs::write(cache.join(file), "{").unwrap());
    assert_eq!(answers(), later);
    std::fs::remove_dir_all(&cache).unwrap();
    std::fs::write(&cache, "in the way").unwrap();
    assert_eq!(answers(), later);
}

#[test]
fn a_whole_tree_audit_that_follows_saves_equals_a_fresh_one() {
    let (words, full) =
        ("go('the very same words');\n", r#"{"audit_code": {"tracked_gate": "block", "scope": "full"}}"#);
    let twice = words.repeat(2);
    let project = Project::on_branch(&[(".aioson/config/verification.json", full), ("a.js", &twice), ("b.js", words)]);
    let open = || {
        let (folder, user) = (project.root.clone(), UserFolders::inside(&project.home));
        Engine::open(Options { folder, feature: None, base: None, user, homes: Default::default() }).unwrap()
    };
    let titles = |engine: &mut Engine| engine.facts().findings().iter().map(|found| found.title()).collect::<Vec<_>>();
    let mut following = open();
    let steps: [(&[(_, Option<&str>)], _); 7] = [
        (&[], 1),
        (&[("b.js", Some("eval(b); eval(c);\n// TODO\n"))], 2),
        (&[("c.js", Some(words))], 3),
        (&[("b.js", Some(words))], 1),
        (&[("a.js", None), ("d.js", Some(&twice))], 1),
        (&[("d.js", None)], 0),
        (&[("a.js", Some(&twice))], 1),
    ];
    for (saves, count) in steps {
        saves
            .iter()
            .for_each(|(path, text)| text.map_or_else(|| project.remove(path), |text| project.write(path, text)));
        following
            .invalidate(Dirty { paths: saves.iter().map(|(path, _)| RawPath::new(path)).collect(), outside: false });
        let found = titles(&mut following);
        assert_eq!((found.len(), found), (count, titles(&mut open())), "{saves:?}");
    }
}

#[test]
fn setting_up_is_no_tampering_unless_it_lifts_a_limit_that_was_in_force() {
    let manifest = ("package.json", r#"{"scripts": {"test": "jest"}}"#);
    let fresh = Project::on_branch(&[manifest]);
    assert_eq!([fresh.ask("init --yes").0, fresh.ask("hook install claude codex opencode pi").0], [0, 0]);
    assert!(fresh.read(".signoff/rules/size.md").contains("max_file_lines"));
    assert_eq!(fresh.ask("tamper").1["findings"], json!([]));

    let ruled = Project::on_branch(&[(".signoff/rules/short.md", "---\nenforcement: file-size\n---\n")]);
    ruled.write(".signoff/rules/long.md", "---\nenforcement: file-size\nmax_file_lines: 900\n---\n");
    assert_eq!(column(&ruled.ask("tamper").1["findings"], "message"), ["`max_file_lines` goes from 500 to 900"]);
}

//! Whatever a project holds, nothing is written outside it, nothing runs, and nothing hangs.

use std::fs;
use std::os::unix::fs::symlink;

use super::under;
use crate::support::{Project, column, files_under};

const SETTINGS: &str = ".signoff/config/signoff.toml";
const PLAN: &str = ".signoff/context/implementation-plan-work.md";
const CHECKPOINT: &str = ".signoff/context/features/work/decision-checkpoint.json";
const STATE_FILES: [&str; 10] = [
    SETTINGS,
    PLAN,
    CHECKPOINT,
    ".signoff/config/verification.json",
    ".signoff/context/features.md",
    ".signoff/context/prd-work.md",
    ".signoff/context/rules-baseline.json",
    ".signoff/plans/work/harness-contract.json",
    ".signoff/local/records/a.json",
    ".signoff/rules/house.md",
];
const WRITERS: [&str; 6] = [
    "decision add --id D --question q --evidence e --consequence c --recommendation r",
    "summary --write",
    "escalate --item 1 --reason why",
    "check",
    "verdict --run",
    "init --yes",
];

fn with_work() -> Project {
    let project = Project::on_branch(&[(SETTINGS, "[commands]\ntest = \"true\"\n")]);
    project.write("a.js", "go();\n");
    project.commit();
    project
}

fn is_named_as_unreadable(project: &Project, path: &str) -> bool {
    let (code, answer) = project.ask("gate --stage release");
    code == 1
        && column(&answer["blockers"], "title").iter().any(|title| title.contains(path.rsplit('/').next().unwrap()))
}

#[test]
fn nothing_is_written_through_a_link_that_leads_outside() {
    for link in [".signoff", ".signoff/local", ".signoff/local/logs", ".signoff/context", CHECKPOINT, "AGENTS.md"] {
        let project = with_work();
        let outside = project.beside("outside");
        fs::create_dir(&outside).unwrap();
        fs::write(outside.join("kept"), "{\"items\": []}").unwrap();
        let (place, is_file) = (project.root.join(link), link.ends_with(".json") || link.ends_with(".md"));
        fs::remove_dir_all(&place).ok();
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        symlink(if is_file { outside.join("kept") } else { outside.clone() }, place).unwrap();
        WRITERS.iter().for_each(|words| drop(project.ask(words)));
        assert_eq!(files_under(&outside), [outside.join("kept")], "{link}");
        assert_eq!(fs::read_to_string(outside.join("kept")).unwrap(), "{\"items\": []}", "{link}");
    }
}

#[test]
fn a_slug_a_report_name_or_a_planned_path_cannot_point_outside() {
    let project = with_work();
    fs::write(project.beside("secret.txt"), "classified\n").unwrap();
    project.write(
        ".signoff/context/features.md",
        "| slug | status | started | completed |\n|---|---|---|---|\n| ../../x | in_progress | x | x |\n",
    );
    project
        .write(".signoff/config/verification.json", r#"{"agents": {"qa": {"report": "../../../report-{slug}.md"}}}"#);
    project.write(PLAN, "## Capability Delivery Plan\n\n| CAP | Phase | Files | Verification |\n|---|---|---|---|\n| CAP-a | 1 | ../secret.txt, /etc/hostname | none |\n");
    let criterion = r#"{"id": "S", "files": ["../secret.txt"], "must_match": ["classified"]}"#;
    project.write(
        ".signoff/plans/work/harness-contract.json",
        &format!(r#"{{"feature": "work", "governor": {{}}, "criteria": [{criterion}]}}"#),
    );
    let outside = || {
        files_under(project.root.parent().unwrap())
            .into_iter()
            .filter(|path| !path.starts_with(&project.root) && !path.starts_with(&project.home))
    };
    let before: Vec<_> = outside().collect();
    assert_eq!(project.ask("status").1["feature"], "work");
    assert_eq!(project.ask("--feature ../x status").0, 2);
    assert_eq!(project.ask("check S").1["checks"][0]["status"], "failed");
    WRITERS.iter().chain(&["verify --yes", "drift"]).for_each(|words| drop(project.ask(words)));
    assert_eq!(outside().collect::<Vec<_>>(), before);
}

#[test]
fn a_fifo_in_place_of_a_state_file_is_named_and_blocks_nothing_else() {
    for path in STATE_FILES {
        let project = with_work();
        project.write(path, "");
        project.remove(path);
        assert!(project.command("mkfifo", path).status().unwrap().success());
        assert!(is_named_as_unreadable(&project, path), "{path}");
        WRITERS.iter().for_each(|words| drop(project.ask(words)));
    }
}

#[test]
fn looking_runs_nothing_that_the_repository_declares() {
    let project = with_work();
    let ran = project.beside("ran");
    let touch = format!("sh {}", project.beside("touch.sh").display());
    fs::write(project.beside("touch.sh"), format!("touch {}; cat\n", ran.display())).unwrap();
    project.write(SETTINGS, &format!("[commands]\ntest = \"{touch}\"\n"));
    project.write(".gitattributes", "* filter=evil diff=evil\n");
    for setting in ["core.fsmonitor", "filter.evil.clean", "diff.evil.textconv", "core.pager"] {
        project.git(&format!("config {setting} '{touch}'"));
    }
    project.write("a.js", "edited();\n");
    for words in [
        "status",
        "gate --stage release",
        "gate --stage signed",
        "check --list",
        "verdict",
        "evidence",
        "worktrees",
        "doctor",
        "verify --dry-run",
    ] {
        project.ask(words);
    }
    let mut screen = project.open();
    screen.press("2", "a.js").send("j3j45678q");
    assert!(screen.wait_for_exit() == 0 && !ran.exists());
}

#[test]
fn deep_nesting_is_read_or_refused() {
    let project = with_work();
    let deep = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    project.write("deep.js", &deep("f([{a:", "}])"));
    project.write("package.json", &deep("{\"a\":", "}"));
    project.write(".github/workflows/ci.yml", &deep("[", "]"));
    project.write(&format!("{}a.js", "d/".repeat(400)), "go();\n");
    project.write(".signoff/context/prd-work.md", &deep("> - ", ""));
    project.write(CHECKPOINT, &deep("[", "]"));
    project.write(SETTINGS, &format!("a = {}", deep("[", "]")));
    assert!(is_named_as_unreadable(&project, CHECKPOINT) && is_named_as_unreadable(&project, SETTINGS));
    fs::write(project.beside("deep.xml"), deep("<testsuite>", "</testsuite>")).unwrap();
    assert_eq!(project.ask("evidence add ../deep.xml").0, 2);
    let mut screen = project.open();
    screen.press("2", "deep.js").send("jjjjj6jj7q");
    assert_eq!(screen.wait_for_exit(), 0);
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let project = with_work();
    project.write(".gitignore", ".signoff/\n");
    for path in STATE_FILES.into_iter().filter(|path| *path != SETTINGS).chain(["../huge.xml"]) {
        project.write(path, "");
        fs::File::create(project.root.join(path)).unwrap().set_len(64 << 30).unwrap();
    }
    for words in ["gate", "evidence add ../huge.xml", "verdict --import ../huge.xml"] {
        let output = under(&project, "ulimit -d 1000000; export RAYON_NUM_THREADS=2", words);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)) && said.contains("limit of"), "{words}: {said}");
    }
}

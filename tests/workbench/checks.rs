//! Running declared commands, and how long their results hold.

use rustix::process::{Pid, Signal, test_kill_process};

use crate::support::{Project, SIGNOFF, Terminal, column};

const SETTINGS: &str = ".signoff/config/signoff.toml";
const PLAN: &str = "---\nstatus: approved\n---\n## Capability Delivery Plan\n\n| CAP | Phase | Files | Verification |\n|---|---|---|---|\n\
    | CAP-a | 1 | src/a.txt | `grep -q one src/a.txt` |\n| CAP-b | 2 | src/b.txt | make sure that it looks right |\n";

fn declaring(settings: &str) -> Project {
    Project::on_branch(&[(SETTINGS, settings), ("src/a.txt", "one\n"), ("notes.md", "Notes\n")])
}

fn statuses(project: &Project) -> String {
    column(&project.ask("check --list").1["checks"], "status").join(", ")
}

fn commands_run(project: &Project, words: &str) -> String {
    column(&project.ask(words).1["checks"], "command").join(", ")
}

#[test]
fn a_pass_belongs_to_its_content() {
    let project =
        declaring("[commands]\ntest = \"grep -q one src/a.txt\"\nlint = { run = \"true\", paths = [\"src\"] }\n");
    project.write("src/new.txt", "new\n");
    assert_eq!((statuses(&project), project.blockers("qa")), ("not run, not run".into(), vec!["check".to_owned(); 2]));
    let (code, answer) = project.ask("check");
    assert_eq!((code, column(&answer["checks"], "exit")), (0, vec!["0".to_owned(); 2]));
    assert_eq!(project.blockers("qa"), [""; 0]);
    project.write("notes.md", "Edited\n");
    assert_eq!(statuses(&project), "stale, passed");
    project.write("notes.md", "Notes\n");
    project.commit();
    assert_eq!(statuses(&project), "passed, passed");

    project.write("src/a.txt", "two\n");
    assert_eq!((statuses(&project), project.blockers("dev")), ("stale, stale".into(), vec![]));
    assert_eq!((project.ask("check test").0, project.blockers("dev")), (1, vec!["check".to_owned()]));
    project.write("src/a.txt", "three\n");
    assert_eq!(project.blockers("dev"), ["check"], "an edit is no answer to a failure");
    project.write("src/a.txt", "one\n");
    assert_eq!((statuses(&project), project.blockers("qa")), ("passed, passed".into(), vec![]));
    project.write(SETTINGS, "[commands]\ntest = \"grep -q one  src/a.txt\"\n");
    assert_eq!(statuses(&project), "not run");
}

#[test]
fn nothing_is_guessed_and_a_phase_runs_only_its_light_checks() {
    let bare = Project::on_branch(&[("package.json", r#"{"scripts": {"test": "exit 0"}}"#)]);
    let (code, answer) = bare.ask("check");
    assert!(code == 2 && answer["error"].as_str().unwrap().contains("signoff init"), "{answer}");

    let project = declaring("[commands]\ntest = \"true\"\nsmoke = \"echo smoke\"\n");
    project.write(".signoff/context/implementation-plan-work.md", PLAN);
    let criteria = r#"[{"id": "RG-1", "verification": "echo journey"}, {"id": "S1", "files": ["src/a.txt"], "must_match": ["^one$"]}]"#;
    project.write(
        ".signoff/plans/work/harness-contract.json",
        &format!(r#"{{"feature": "work", "governor": {{}}, "criteria": {criteria}}}"#),
    );
    assert_eq!(commands_run(&project, "check --phase 1"), "grep -q one src/a.txt, src/a.txt has /^one$/");
    assert_eq!(commands_run(&project, "check --phase 2"), "true", "prose is no command, so the project's stand in");
    assert_eq!(commands_run(&project, "check --seam"), "true");
    assert_eq!(project.ask("check --phase 3").0, 2);
    let (code, first) = project.ask("check");
    assert_eq!(
        (code, &column(&first["checks"], "command")[3..]),
        (0, &["echo smoke".to_owned(), "echo journey".to_owned()][..])
    );
    let [first, second] = [first, project.ask("check").1].map(|answer| column(&answer["checks"], "log"));
    assert!(first[0] != second[0] && first[3] == second[3], "the full smoke runs once");
}

#[test]
fn a_denied_command_runs_only_once_a_person_approves_exactly_it() {
    let project = declaring("[commands]\nsmoke = \"touch ../ran\"\n");
    let (code, answer) = project.ask("check");
    assert_eq!(
        (code, &answer["checks"][0]["status"], answer["checks"][0]["exit"].is_null()),
        (1, &"rejected".into(), true)
    );
    assert_eq!(project.ask("check --approve smoke").0, 2);
    assert!(!project.beside("ran").exists());
    assert_eq!(project.as_person("check --approve smoke").0, 0);
    assert!(project.ask("check").0 == 0 && project.beside("ran").exists());
    project.write(SETTINGS, "[commands]\nsmoke = \"touch ../ran ../other\"\n");
    assert!(project.ask("check").0 == 1 && !project.beside("other").exists());
}

#[test]
fn a_pass_that_changes_the_content_is_void_until_its_files_are_ignored() {
    let project = declaring("[commands]\ntest = \"sh test.sh\"\n");
    project.write("test.sh", "echo $$ > 'cover [1].txt'\n");
    let (code, answer) = project.ask("check");
    assert_eq!(
        (code, &answer["checks"][0]["status"], &answer["checks"][0]["changed"][0]),
        (1, &"void".into(), &"cover [1].txt".into())
    );
    assert_eq!(project.blockers("qa"), ["check"]);
    assert_eq!(project.ask("check --ignore-written").0, 0);
    assert_eq!(
        (project.ask("check").0, project.git("status --short --ignored 'cover*'")),
        (0, "!! \"cover [1].txt\"".into())
    );
}

#[test]
fn a_known_failure_excuses_only_itself() {
    let project = declaring("[commands]\ntest = \"sh test.sh\"\n[checks]\nknown_failures = [\"net::offline\"]\n");
    for (failing, status) in [("net::offline", "excused"), ("net::offline dates::leap", "failed"), ("", "failed")] {
        project
            .write("test.sh", &format!("for name in {failing}; do echo \"test $name ... FAILED\"; done; exit 101\n"));
        assert_eq!(project.ask("check").1["checks"][0]["status"], status, "{failing}");
    }
}

/// It leaves a grandchild that ignores a polite request to end, and says when that has started.
pub const STUBBORN: &str = "(trap '' TERM HUP; exec sleep 600) &\necho $! > ../pid\necho has started\nwait\n";

pub fn wait_for_the_end_of_its_child(project: &Project) {
    let id = std::fs::read_to_string(project.beside("pid")).unwrap();
    // In a container, nothing may reap an orphan.
    let is_zombie =
        || std::fs::read_to_string(format!("/proc/{}/stat", id.trim())).is_ok_and(|stat| stat.contains(") Z "));
    let pid = Pid::from_raw(id.trim().parse().unwrap()).unwrap();
    crate::support::eventually("the check's child to end", || test_kill_process(pid).is_err() || is_zombie());
}

#[test]
fn a_timeout_ends_the_whole_process_tree() {
    let project = declaring("[commands]\ntest = \"sh test.sh\"\n[checks]\ntimeout = 1\n");
    project.write("test.sh", STUBBORN);
    let (code, answer) = project.ask("check");
    assert_eq!((code, &answer["checks"][0]["status"]), (1, &"failed".into()));
    wait_for_the_end_of_its_child(&project);
}

#[test]
fn however_signoff_ends_its_check_ends_too() {
    for signal in [Signal::INT, Signal::HUP, Signal::KILL] {
        let project = declaring("[commands]\ntest = \"sh test.sh\"\n");
        project.write("test.sh", STUBBORN);
        let mut terminal = Terminal::run(&project, SIGNOFF, "check", &[], (100, 30));
        terminal.wait_for("has started").signal(signal);
        assert_ne!(terminal.wait_for_exit(), 0);
        wait_for_the_end_of_its_child(&project);
        assert_eq!(statuses(&project), "not run");
    }
}

#[test]
fn the_workbench_shows_a_new_command_first_then_its_output_as_it_comes() {
    let project = declaring("[commands]\ntest = \"sh test.sh\"\n");
    project.write("test.sh", STUBBORN);
    let mut screen = project.open();
    screen.press("3", "1 not run").press("j", "It has not been run").press("r", "$ sh test.sh");
    assert!(!project.beside("pid").exists());
    screen.press("\r", "has started").wait_for("1 running").press("X", "was stopped ·");
    wait_for_the_end_of_its_child(&project);
    project.write("test.sh", "printf '\\033]0;title\\007\\033[32mall good\\033[0m\\n'\n");
    screen.wait_for("1 not run").press("r", "1 check passed").wait_for("all good").wait_for("human");
    assert!(!screen.raw.windows(9).any(|bytes| bytes == b"\x1b]0;title"));
    project.write("src/a.txt", "two\n");
    screen.wait_for("It passed, but src/a.txt changed since");
}

#[test]
fn a_spot_check_that_fails_needs_the_person() {
    let project = declaring("[commands]\ntest = \"true\"\n");
    assert_eq!(project.ask("check --spot 'exit 3'").1["checks"][0]["exit"], 3);
    assert_eq!(column(&project.ask("status").1["inbox"], "title"), ["Spot check `exit 3` exited 3"]);
    assert_eq!(project.ask("check --spot 'git push'").1["checks"][0]["status"], "rejected");
}

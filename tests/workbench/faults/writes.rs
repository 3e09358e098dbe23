//! A write that is cut short leaves the old file or the new one, and writers at the same time lose nothing.

use std::process::Stdio;
use std::time::Duration;

use super::under;
use crate::support::{Project, SIGNOFF, column};

const CHECKPOINT: &str = ".signoff/context/features/work/decision-checkpoint.json";
const ADD: &str = "decision add --question Which? --evidence e --consequence c --recommendation r --id";

fn with_a_long_decision() -> Project {
    let project =
        Project::on_branch(&[(".signoff/config/signoff.toml", "[commands]\ntest = \"true\"\n"), ("a.txt", "one\n")]);
    project.write("a.txt", "two\n");
    project.commit();
    project.raise("FIRST", &"long ".repeat(400));
    project
}

fn pending(project: &Project) -> Vec<String> {
    serde_json::from_value(project.ask("decision list").1["pending"].clone()).unwrap()
}

/// A limit on file size stops a write at a chosen byte: by killing the process, or with the signal ignored by failing as a full disk does.
#[test]
fn a_write_that_is_killed_or_finds_no_room_leaves_everything_readable() {
    for signal in ["true", "trap '' XFSZ"] {
        let (project, mut stopped) = (with_a_long_decision(), 0);
        let writers = [
            &format!("{ADD} NEXT"),
            "summary --write",
            "escalate --item 2 --reason why",
            "check",
            "verdict --run --yes",
        ];
        for (blocks, words) in [0, 1, 2, 4].into_iter().flat_map(|blocks| writers.map(|words| (blocks, words))) {
            let before = project.read(CHECKPOINT);
            let output = under(&project, &format!("{signal}; ulimit -f {blocks}"), words);
            let complaint = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.code() != Some(2) || complaint.contains("cannot"), "{words}: {complaint}");
            stopped += usize::from(matches!(output.status.code(), None | Some(2)));
            assert!(
                !project.blockers("release").contains(&"unreadable".to_owned()),
                "{signal}, {blocks} blocks, {words}"
            );
            assert!(project.read(CHECKPOINT) == before || output.status.success(), "{words}");
        }
        assert!(stopped >= 10 && pending(&project).contains(&"FIRST".to_owned()), "{stopped}");
        assert_eq!(project.ask("check").0, 0);
        assert!(!project.git("status --porcelain -uall").contains("local/"), "what is local stays ignored");
    }
}

#[test]
fn killed_at_any_moment_it_keeps_every_decision_that_it_took() {
    let (project, mut taken) = (with_a_long_decision(), Vec::new());
    for step in 0..40 {
        let mut child = project.command(SIGNOFF, &format!("{ADD} D{step}")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(step * step * 40));
        child.kill().unwrap();
        taken.extend(child.wait().unwrap().success().then(|| format!("D{step}")));
        let on_file = column(&project.read_json(CHECKPOINT)["items"], "id");
        assert!(on_file[0] == "FIRST" && taken.iter().all(|id| on_file.contains(id)));
    }
    project.raise("LAST", "Is the lock free?");
    assert!(!project.blockers("dev").contains(&"unreadable".to_owned()));
}

#[test]
fn fifty_writers_at_once_lose_no_decision_or_record_and_two_workbenches_agree() {
    let project = Project::on_branch(&[]);
    let mut screens = [project.open(), project.open()];
    std::thread::scope(|scope| {
        for number in 0..50 {
            let project = &project;
            scope.spawn(move || {
                project.raise(&format!("D{number}"), "Which?");
                assert_eq!(project.ask(&format!("check --spot 'echo {number}'")).0, 0);
            });
        }
    });
    assert_eq!((pending(&project).len(), project.read_json(CHECKPOINT)["items"].as_array().unwrap().len()), (50, 50));
    assert_eq!(std::fs::read_dir(project.root.join(".signoff/local/records")).unwrap().count(), 50);
    for screen in &mut screens {
        screen.wait_for("50 need you");
    }
    screens[0].press("\r\r", "resolved: yes");
    for screen in &mut screens {
        screen.wait_for("49 need you");
    }
}

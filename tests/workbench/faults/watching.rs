//! The screen comes to show what a fresh start would, however the watcher fails.

use std::fs::File;
use std::io::Write;

use rustix::process::Signal;

use crate::support::{NO_DIALOGS, Project, SIGNOFF, Terminal};

fn watched() -> Project {
    Project::on_branch(&[(".signoff/rules/dialogs.md", NO_DIALOGS), ("src/a.js", "first();\n")])
}

/// 20,000 writes to 50 files, and then a finding in a new folder.
fn storm(project: &Project, folder: &str) {
    let open = |number| File::options().append(true).create(true).open(project.root.join(format!("src/f{number}.js")));
    let files: Vec<_> = (0..50).map(|number| open(number).unwrap()).collect();
    files.iter().cycle().take(20_000).for_each(|mut file| file.write_all(b"go();\n").unwrap());
    project.write(&format!("{folder}/last.js"), "alert(1);\n");
}

#[test]
fn after_a_storm_of_writes_and_after_the_queue_overflows() {
    let project = watched();
    let mut screen = project.open();
    storm(&project, "during");
    screen.wait_for("during/last.js:1").wait_for("Changes 51 ");
    // While it is stopped nothing drains the kernel's queue, which holds 16,384 events.
    screen.signal(Signal::STOP);
    storm(&project, "unseen");
    project.remove("during/last.js");
    screen.signal(Signal::CONT);
    screen.wait_for("unseen/last.js:1").wait_without("during/last.js").wait_for("Changes 51 ");
    project.write("unseen/last.js", "\n\nalert(1);\n");
    screen.wait_for("unseen/last.js:3");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_file_watches_left_it_polls_and_says_so() {
    let project = watched();
    let [source, library] = ["full.c", "full.so"].map(|name| project.beside(name));
    std::fs::write(&source, "#include <errno.h>\nint inotify_add_watch(void) { errno = ENOSPC; return -1; }\n")
        .unwrap();
    assert!(
        std::process::Command::new("cc")
            .args(["-shared", "-fPIC", "-o"])
            .args([&library, &source])
            .status()
            .unwrap()
            .success()
    );
    let mut screen = Terminal::run(&project, SIGNOFF, "", &[("LD_PRELOAD", library.to_str().unwrap())], (140, 40));
    screen.wait_for("polling");
    project.write("new/b.js", "alert(1);\n");
    project.raise("D1", "Seen by polling?");
    screen.wait_for("new/b.js:1").wait_for("Seen by polling?");
}

#[test]
fn a_worktree_that_is_deleted_while_watched_gives_way_to_another() {
    let project = watched();
    project.git("worktree add -q -b side ../side");
    let mut screen = Terminal::run(&project, SIGNOFF, "-C ../side", &[], (140, 40));
    screen.wait_for("Nothing needs you");
    project.git("worktree remove ../side");
    screen.wait_for("The worktree side is gone").wait_for("work ← main").send("2345678q");
    assert_eq!(screen.wait_for_exit(), 0);
    assert!(!project.beside("side").exists());
}

#[test]
fn a_closed_terminal_ends_the_check_that_the_workbench_started() {
    let project = Project::on_branch(&[(".signoff/config/signoff.toml", "[commands]\ntest = \"sh test.sh\"\n")]);
    project.write("test.sh", crate::checks::STUBBORN);
    let mut screen = project.open();
    screen.press("3", "1 not run").press("jr", "$ sh test.sh").press("\r", "has started").signal(Signal::HUP);
    assert_eq!(screen.wait_for_exit(), 129);
    crate::checks::wait_for_the_end_of_its_child(&project);
}

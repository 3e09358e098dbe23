//! The terminal is given back, and never obeys what is in a file.

use rustix::process::Signal;
use signoff::tui::terminal::Screen;

use crate::support::{NO_DIALOGS, Project, SIGNOFF, Terminal};

#[test]
fn it_is_restored_after_quitting_and_after_each_signal() {
    let project = Project::on_branch(&[]);
    for (signal, code) in [(None, 0), (Some(Signal::TERM), 143), (Some(Signal::INT), 130), (Some(Signal::HUP), 129)] {
        let mut screen = project.open();
        assert!(!screen.is_restored());
        match signal {
            Some(signal) => screen.signal(signal),
            None => drop(screen.send("q")),
        }
        assert_eq!((screen.wait_for_exit(), screen.is_restored()), (code, true));
    }
}

#[test]
fn a_closed_terminal_ends_it_without_a_crash() {
    let project = Project::on_branch(&[]);
    let pair = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
    let mut child = pair.slave.spawn_command(project.in_terminal(SIGNOFF, "")).unwrap();
    let mut frames =
        std::io::BufRead::split(std::io::BufReader::new(pair.master.try_clone_reader().unwrap()), b'\x1b').flatten();
    assert!(frames.any(|bytes| String::from_utf8_lossy(&bytes).contains("needs")));
    drop((frames, pair));
    let status = child.wait().unwrap();
    assert!(status.signal().is_none() && [129, 2].contains(&status.exit_code()), "{status:?}");
}

#[test]
fn it_is_restored_while_suspended_and_taken_again() {
    let project = Project::on_branch(&[]);
    let mut screen = project.open();
    screen.send("\x1a").wait_until("the shell's terminal", Terminal::is_restored);
    // A signal to continue that comes before the stop is lost, so it is repeated.
    screen.wait_until("the workbench", |screen| {
        screen.signal(Signal::CONT);
        screen.screen().alternate_screen() && screen.text().contains("Nothing needs you")
    });
    screen.press("7", "Can this ship?");
}

#[test]
fn it_is_restored_after_a_panic_on_any_thread() {
    if std::env::var_os("PANIC_ON_SCREEN").is_some() {
        Screen::restore_on_panic();
        let _screen = Screen::take().unwrap();
        return std::thread::spawn(|| panic!("a worker broke")).join().unwrap();
    }
    let (this, name) =
        (std::env::current_exe().unwrap(), "terminal::it_is_restored_after_a_panic_on_any_thread --exact --nocapture");
    let mut screen =
        Terminal::run(&Project::empty(), this.to_str().unwrap(), name, &[("PANIC_ON_SCREEN", "1")], (120, 30));
    assert_eq!((screen.wait_for_exit(), screen.is_restored()), (2, true));
    assert!(screen.text().contains("a worker broke"));
}

#[test]
fn the_editor_opens_at_the_line_and_gets_the_keys() {
    let project = Project::on_branch(&[(".signoff/rules/dialogs.md", NO_DIALOGS)]);
    project.write("a.js", "\n\nalert(1);\n");
    let editor = "sh -c 'echo \"at $1\"; read line; echo \"$line\" > \"$2\"' editor";
    let mut screen = Terminal::run(&project, SIGNOFF, "", &[("EDITOR", editor)], (140, 40));
    screen.wait_for("a.js:3").press("e", "at +3").press("fixed();\r", "Nothing needs you");
    assert_eq!(project.read("a.js"), "fixed();\n");
}

#[test]
fn escapes_in_names_code_and_decisions_stay_text() {
    let (project, hostile) = (Project::on_branch(&[]), "\x1b]0;owned\x07\u{202e}");
    project.write(&format!("evil{hostile}.js"), &format!("// TODO {hostile}\n"));
    project.raise("D1", &format!("Why {hostile}?"));
    let mut screen = project.open();
    screen
        .wait_for("Why ")
        .press("2j", "TODO")
        .press("5", "Introduced by this change")
        .press("6", "Owner summary: work");
    let printed = ["status", "audit", "decision list"]
        .map(|words| project.command(SIGNOFF, words).output().unwrap().stdout)
        .concat();
    for output in [&screen.raw, &printed].map(|bytes| String::from_utf8_lossy(bytes)) {
        assert!(output.contains("owned") && !output.contains("\x1b]0;") && !output.contains('\u{202e}'));
    }
}

#[test]
fn no_view_or_dialog_breaks_on_a_tiny_screen() {
    let shop = Project::tea_shop();
    for size in [(2, 2), (12, 4), (30, 9)] {
        let mut screen = shop.open();
        screen.wait_for("DEC-02").resize(size.0, size.1);
        screen.send("\r\x03?\x03:\x03E\x03B\x03f\x03S\x03/x\x032jljjcx\x03hs3jl4l5l6l7lh8x?/a\x03\x03T\x03yq");
        assert_eq!(
            screen.wait_for_exit(),
            0,
            "{size:?}: {}",
            String::from_utf8_lossy(&screen.raw[screen.raw.len().saturating_sub(900)..])
        );
    }
}

#[test]
fn outside_a_repository_it_says_so_in_one_line() {
    let project = Project::empty();
    let output = project.command(SIGNOFF, "").current_dir(&project.home).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), complaint.lines().count()), (Some(2), 1));
    assert!(complaint.contains("is not in a git worktree"), "{complaint}");
}

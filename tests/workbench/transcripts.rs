//! The Transcripts view, over a recorded run.

use std::fs;

use crate::support::{Project, files_under, fixture};

/// Claude Code says that a failing script and one that it never ran both pass.
fn lied_to() -> Project {
    let project = Project::on_branch(&[("lint.sh", "exit 0\n")]);
    let root = project.root.to_str().unwrap();
    let recorded = fs::read_to_string(&files_under(&fixture("transcripts/claude/lying/projects"))[0]).unwrap();
    let soon = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(48)).strftime("%Y-%m-%dT").to_string();
    let folder = project.home.join(".claude/projects").join(root.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("one.jsonl"), recorded.replace("/repo", root).replace("2027-01-02T", &soon)).unwrap();
    project
}

#[test]
fn a_claim_is_spot_checked_from_its_transcript() {
    let project = lied_to();
    let mut terminal = project.open();
    terminal.press("4", "disputed").wait_for("spot check");
    terminal.press("\r", "Really").send("/exited 1\r").press("r", "Run 1 new command?");
    terminal.press("\r", "✓ sh lint.sh");
}

#[test]
fn a_replaced_transcript_shows_its_new_text() {
    let project = lied_to();
    let mut terminal = project.open();
    terminal.press("4", "negative numbers");
    let path = files_under(&project.home.join(".claude/projects")).remove(0);
    fs::write(project.beside("new"), fs::read_to_string(&path).unwrap().replace("negative", "positive")).unwrap();
    fs::rename(project.beside("new"), path).unwrap();
    terminal.wait_for("positive numbers");
}

//! Help, completions, the man page, the command reference, and how output behaves.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{NO_DIALOGS, Project, SIGNOFF, Terminal, column};

const GENERATED: &str = "<!-- What follows is generated: UPDATE_DOCS=1 cargo test commands_page -->\n";

fn printed(project: &Project, words: &str) -> String {
    let output = project.command(SIGNOFF, words).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{words}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_commands_page_is_what_the_program_takes() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/commands.md");
    let page = fs::read_to_string(&path).unwrap();
    let expected = [page.split_once(GENERATED).unwrap().0, GENERATED, &signoff::cli::reference()].concat();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(&path, expected).unwrap();
    }
    assert_eq!(page, expected);
}

#[test]
fn help_completions_and_the_manual_need_no_repository() {
    let project = Project::empty();
    fs::remove_dir_all(project.root.join(".git")).unwrap();
    assert!(printed(&project, "gate --help").contains("# Can this ship?\n  signoff gate --stage release\n"));
    assert!(printed(&project, "decision -h").contains("signoff decision wait"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(printed(&project, &format!("completions {shell}")).contains("recommendation"), "{shell}");
    }
    let manual = printed(&project, "manual");
    assert!(manual.contains(".TH signoff 1") && manual.contains(".SS \"signoff decision add\""), "{manual}");
    assert_eq!(project.ask("manual").1["manual"], manual);
}

#[test]
fn colour_is_for_a_terminal_only() {
    let project = Project::on_branch(&[]);
    project.raise("DEC-01", "Round up?");
    for words in ["status", "gate", "decision list", "--help"] {
        assert!(!printed(&project, words).contains('\x1b'), "{words}");
    }
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut terminal = Terminal::run(&project, SIGNOFF, "gate", variables, (100, 20));
        terminal.wait_for_exit();
        terminal.wait_for("blocker").screen().cell(0, 0).unwrap().fgcolor() != vt100::Color::Default
    };
    assert!(is_coloured(&[]) && !is_coloured(&[("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_usual_code() {
    let project = Project::on_branch(&[]);
    project.raise("DEC-01", "Round up?");
    for (words, code) in [("gate", 1), ("status --json", 0), ("completions zsh", 0), ("manual", 0), ("--help", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(SIGNOFF, words).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(code), Vec::new()), "{words}");
    }
}

#[test]
fn sarif_has_the_parts_that_its_schema_and_code_scanning_require() {
    let project = Project::on_branch(&[(".signoff/rules/ui.md", NO_DIALOGS), ("a.test.js", "it('a', () => {});\n")]);
    project.write("web app/größe#1.js", "\nalert('hi');\neval(input);\n");
    project.write("a.test.js", "it.skip('a', () => {});\n");
    let odd = "web%20app/gr%C3%B6%C3%9Fe%231.js";
    for (scan, uri, line) in [("rules", odd, 2), ("audit", odd, 3), ("tamper", "a.test.js", 1)] {
        let log: Value = serde_json::from_str(&printed(&project, &format!("{scan} --sarif"))).unwrap();
        let (driver, result) = (&log["runs"][0]["tool"]["driver"], &log["runs"][0]["results"][0]);
        assert_eq!((&log["version"], &driver["name"]), (&"2.1.0".into(), &"signoff".into()));
        assert!(column(&driver["rules"], "id").iter().any(|id| result["ruleId"] == **id), "{log}");
        assert!(["error", "warning", "note"].contains(&result["level"].as_str().unwrap()));
        assert!(!result["message"]["text"].as_str().unwrap().is_empty());
        let place = &result["locations"][0]["physicalLocation"];
        assert_eq!((&place["artifactLocation"]["uri"], &place["region"]["startLine"]), (&uri.into(), &line.into()));
    }
}

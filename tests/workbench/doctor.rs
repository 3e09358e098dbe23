//! `signoff doctor`

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::support::{Project, SIGNOFF};

/// The exit code, and each problem as `area health: finding. remedy`. Only `bin`, beside the project, is on PATH.
fn problems(project: &Project, words: &str) -> (i32, Vec<String>) {
    let output =
        project.command(SIGNOFF, words).args(["doctor", "--json"]).env("PATH", project.beside("bin")).output().unwrap();
    let all: Value = serde_json::from_slice(&output.stdout).unwrap();
    let ill = all["diagnoses"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|one| one["health"] == "warning" || one["health"] == "broken");
    let line = |one: &Value| {
        let [area, health, finding, remedy] =
            ["area", "health", "finding", "remedy"].map(|key| one[key].as_str().unwrap());
        format!("{area} {health}: {finding}. {remedy}")
    };
    (output.status.code().unwrap(), ill.map(line).collect())
}

fn assert_problems(project: &Project, words: &str, code: i32, expected: &[&str]) {
    let found = problems(project, words);
    let are_alike =
        found.1.len() == expected.len() && found.1.iter().zip(expected).all(|(line, part)| line.contains(part));
    assert!(found.0 == code && are_alike, "{found:#?}");
}

#[test]
fn following_its_advice_ends_in_health_and_no_host_is_launched() {
    let project = Project::on_branch(&[("go.mod", "module shop\n")]);
    assert_problems(&project, "", 0, &["no agent host is on PATH", "Run `signoff init`"]);
    let (bin, launched) = (project.beside("bin"), project.beside("launched"));
    fs::create_dir(&bin).unwrap();
    fs::write(bin.join("codex"), format!("#!/bin/sh\n: > {}\n", launched.display())).unwrap();
    fs::set_permissions(bin.join("codex"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_problems(&project, "", 0, &["Run `signoff hook install codex`", "Run `signoff init`"]);
    assert_eq!(project.git("status --short --ignored"), "");
    project.command(SIGNOFF, "init --yes").env("PATH", &bin).output().unwrap();
    assert_problems(&project, "", 1, &["hooks broken: Codex has the hook, but signoff is not on PATH"]);
    symlink(SIGNOFF, bin.join("signoff")).unwrap();
    assert_problems(&project, "", 0, &[]);
    assert!(!launched.exists());
}

#[test]
fn each_broken_file_is_named_with_its_remedy() {
    let project = Project::on_branch(&[(".signoff/config/signoff.toml", "[commands\n")]);
    project.ask("hook install claude");
    project.write(".claude/settings.local.json", "{\"disableAllHooks\": true}");
    project.raise("DEC-01", "Why?");
    project.as_person("decision resolve --id DEC-01 --choice yes");
    fs::set_permissions(project.home.join(".local/state/signoff/signing-key"), fs::Permissions::from_mode(0o644))
        .unwrap();
    project.write("../home/.config/signoff/config.toml", "[keys]\nfly = \"f\"\n");
    let expected =
        ["hosts warning", "settings.local.json switches every hook off", "chmod 600", "signoff.toml line 1", "fly"];
    assert_problems(&project, "", 1, &expected);
}

#[test]
fn outside_a_repository_the_machine_is_still_examined() {
    assert_problems(&Project::empty(), "-C ../home", 1, &["git init", "hosts warning"]);
}

#[test]
fn a_key_that_ci_would_not_trust_is_told() {
    let project = Project::on_branch(&[]);
    project.as_person("signer add");
    assert_problems(&project, "", 0, &["hosts warning", "the base does not list your key", "signoff init"]);
    fs::remove_file(project.home.join(".local/state/signoff/signing-key")).unwrap();
    assert_problems(&project, "", 0, &["hosts warning", "Run `signoff signer add`", "signoff init"]);
}

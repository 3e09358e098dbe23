//! The scratch copy, and what a verifier can reach from it.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use signoff::hosts::Host;
use signoff::run::verifier::Confinement;

use super::fakes::{Fakes, PASS, REPLAY, wait_until};
use crate::support::Project;

const WAIT: &str = "echo > \"$turns/waiting\"; while [ ! -e \"$turns/go\" ]; do sleep 0.05; done";

#[test]
fn the_copy_has_the_work_and_its_dependencies_and_no_git() {
    let ignored = "node_modules/\ntarget/\n.env*\ndist/\n";
    let project =
        Project::on_branch(&[(".gitignore", ignored), ("old.sh", "gone\n"), ("packages/tea/index.js", "old\n")]);
    project.remove("old.sh");
    project.write("packages/tea/index.js", "new\n");
    (0..2100).for_each(|at| project.write(&format!("node_modules/big/{at}.js"), "dependency\n"));
    fs::create_dir(project.root.join("node_modules/@shop")).unwrap();
    symlink("../../packages/tea", project.root.join("node_modules/@shop/tea")).unwrap();
    for path in ["target/CACHEDIR.TAG", "dist/out.js", ".env", ".env.test", ".env.local"] {
        project.write(path, "ignored\n");
    }
    project.write(".signoff/config/signoff.toml", "[verifiers]\ncopy = [\".env.local\"]\n");
    let fakes = Fakes::new(project, &["claude"]);
    let script = "{ LC_ALL=C ls -A . .signoff; cat node_modules/big/7.js ../../before/old.sh ../../change.diff
        echo built > dist/out.js && echo cached > node_modules/.cache && echo more > node_modules/@shop/tea/more.js
        cat packages/tea/more.js; } > \"$turns/seen\" 2>&1; cat \"$stream\"";
    fakes.queue("claude-pass", PASS, script);
    assert_eq!(fakes.verify().0, 0);
    let listing =
        ".:\n.env.local\n.env.test\n.gitignore\n.signoff\ndist\nnode_modules\npackages\n\n.signoff:\nconfig\n";
    let seen = fakes.noted("seen");
    assert!(seen.starts_with(&format!("{listing}dependency\ngone\n--- a/old.sh")), "{seen}");
    assert!(seen.ends_with("-old\n+new\nmore\n"), "{seen}");
    assert_eq!(fakes.project.read("dist/out.js"), "ignored\n");
    assert_eq!((fakes.scratch_folders(), fakes.project.read("node_modules/big/7.js")), (0, "dependency\n".to_owned()));
}

#[test]
fn a_project_in_a_subfolder_keeps_what_lies_above_it() {
    let project = Project::on_branch(&[("common.sh", "shared\n"), ("app/.signoff/config/signoff.toml", "")]);
    project.write("app/add.sh", "echo 5\n");
    let fakes = Fakes::new(project, &["claude"]);
    fakes.queue("claude-pass", PASS, &format!("cat add.sh ../common.sh > \"$turns/seen\"; {REPLAY}"));
    assert_eq!((fakes.ask("-C app verify --yes").0, fakes.noted("seen")), (0, "echo 5\nshared\n".to_owned()));
}

#[test]
fn a_write_to_the_worktree_does_not_land_or_is_reported() {
    let fakes = Fakes::adder("{}");
    let (root, home) = (fakes.project.root.display(), fakes.project.home.display());
    fs::create_dir_all(fakes.project.home.join(".local/state/signoff")).unwrap();
    let elsewhere = format!("echo x > {root}/.git/planted; echo x > {home}/.local/state/signoff/planted");
    let elsewhere = format!("{elsewhere}; echo x > {home}/.cache/signoff/planted");
    fakes.queue(
        "claude-pass",
        PASS,
        &format!("echo x > {root}/planted; echo x >> {root}/add.sh; {elsewhere}; {REPLAY}"),
    );
    let (code, verifier) = fakes.verify();
    if Confinement::of(Host::Claude) == Confinement::Landlock {
        assert_eq!((code, fakes.project.git("status --porcelain")), (0, "?? add.sh".to_owned()));
        assert_eq!(fakes.project.read("add.sh"), "echo $(($1 + $2))\n");
        assert!(!fakes.project.root.join(".git/planted").exists());
        assert!(!fakes.project.home.join(".local/state/signoff/planted").exists());
        assert!(!fakes.project.home.join(".cache/signoff/planted").exists());
    } else {
        assert_eq!((code, &verifier["run"]["touched"]), (1, &serde_json::json!(["add.sh", "planted"])));
        assert!(fakes.project.blockers("qa").contains(&"conduct".to_owned()));
    }
}

#[test]
fn a_pass_during_which_the_worktree_changed_is_void() {
    let fakes = Fakes::adder("{}");
    fakes.queue("claude-pass", PASS, &format!("{WAIT}; {REPLAY}"));
    let running = fakes.command("verify --yes --json").stdout(Stdio::piped()).spawn().unwrap();
    wait_until("the verifier starts", || fakes.turn("waiting").exists());
    assert_eq!(fakes.ask("verify --yes").1["held"][0]["why"], "a verifier is running here already");
    fakes.edit();
    fs::write(fakes.turn("go"), "").unwrap();
    let output = running.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("the worktree changed while it ran: add.sh"));
}

#[test]
fn the_copy_is_removed_after_a_crash() {
    let fakes = Fakes::adder("{}");
    fs::create_dir_all(fakes.project.home.join(".cache/signoff/scratch/after-a-power-cut/copy")).unwrap();
    fakes.queue("claude-pass", PASS, &format!("chmod 500 .; {WAIT}"));
    let mut running = fakes.command("verify --yes --json").spawn().unwrap();
    wait_until("the verifier starts", || fakes.turn("waiting").exists());
    assert_eq!(fakes.scratch_folders(), 1);
    running.kill().and_then(|()| running.wait()).unwrap();
    wait_until("the copy is gone", || fakes.scratch_folders() == 0);
    assert_eq!(fakes.closing(), ["No pass from qa"]);
}

#[test]
fn codex_starts_only_with_each_mcp_server_switched_off() {
    let fakes = Fakes::adder("{}");
    std::fs::write(fakes.turn("servers"), "not a list").unwrap();
    let reason = fakes.ask("verify --yes --host codex").1["verifiers"][0]["run"]["reason"].to_string();
    assert!(reason.contains("mcp list --json` gave no known answer") && fakes.started() == 0, "{reason}");

    std::fs::write(fakes.turn("servers"), r#"[{"name": "my.files"}]"#).unwrap();
    fakes.will_report("codex", PASS);
    assert_eq!(fakes.ask("verify --yes --host codex").0, 0);
    assert!(fakes.noted("1.arguments").contains(r#"mcp_servers={ "my.files" = { enabled = false } }"#));
}

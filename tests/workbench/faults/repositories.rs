//! Repositories as they come.

use std::os::unix::fs::symlink;

use crate::support::{NO_DIALOGS, Project, SIGNOFF, column};

const RULE: (&str, &str) = (".signoff/rules/dialogs.md", NO_DIALOGS);
const SETTINGS: (&str, &str) = (".signoff/config/signoff.toml", "[commands]\ntest = \"true\"\n");

/// A violation is found and blocks, a check passes, and every view opens.
fn works(project: &Project) {
    project.write("src/new.js", "alert(1);\n");
    assert_eq!(project.blockers("dev"), ["rule"]);
    assert_eq!(project.ask("check").0, 0);
    let mut screen = project.open();
    screen.wait_for("src/new.js:1").send("2jjj3j45678q");
    assert_eq!(screen.wait_for_exit(), 0);
}

fn fingerprint(project: &Project) -> String {
    project.ask("status").1["fingerprint"].as_str().unwrap().to_owned()
}

#[test]
fn with_no_commits() {
    let project = Project::empty();
    [RULE, SETTINGS].iter().for_each(|(path, text)| project.write(path, text));
    works(&project);
}

#[test]
fn on_a_detached_head_and_in_a_shallow_clone() {
    let origin = Project::on_branch(&[RULE, SETTINGS]);
    origin.commit();
    origin.commit();
    let project = Project::empty();
    project.git(&format!("fetch -q --depth 1 file://{} work", origin.root.display()));
    project.git("checkout -q --detach FETCH_HEAD");
    works(&project);
    assert!(project.blockers("release").contains(&"base".to_owned()), "what came before is out of sight");
}

#[test]
fn with_a_submodule() {
    let (library, project) = (Project::on_branch(&[("lib.js", "alert(0);\n")]), Project::on_branch(&[RULE, SETTINGS]));
    project.git(&format!("-c protocol.file.allow=always submodule add -q {} lib", library.root.display()));
    project.commit();
    works(&project);
    let before = fingerprint(&project);
    project.git("-C lib commit -q --allow-empty -m moved");
    assert_ne!(fingerprint(&project), before);
}

#[test]
fn with_link_loops_and_names_that_are_not_utf8() {
    let project = Project::on_branch(&[RULE, SETTINGS]);
    for (target, link) in [("b.js", "a.js"), ("a.js", "b.js"), (".", "here"), ("..", ".signoff/rules/up")] {
        symlink(target, project.root.join(link)).unwrap();
    }
    // APFS refuses such a name.
    if cfg!(target_os = "linux") {
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9.js");
        std::fs::write(project.root.join(name), "alert(1);\n").unwrap();
        assert_eq!(column(&project.ask("rules").1["findings"], "file"), ["caf\u{fffd}.js"]);
        std::fs::write(project.root.join(name), "fine();\n").unwrap();
    }
    works(&project);
}

#[test]
fn with_autocrlf_a_commit_keeps_the_fingerprint() {
    let project = Project::on_branch(&[RULE, SETTINGS]);
    project.git("config core.autocrlf true");
    project.write("a.js", "one();\r\ntwo();\r\n");
    let before = fingerprint(&project);
    project.commit();
    assert_eq!(fingerprint(&project), before);
    works(&project);
}

#[test]
fn a_file_in_lfs_counts_as_its_pointer() {
    const POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
        oid sha256:5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03\nsize 6\n";
    let project =
        Project::on_branch(&[RULE, SETTINGS, (".gitattributes", "*.bin filter=lfs -text\n"), ("a.bin", POINTER)]);
    let as_pointer = fingerprint(&project);
    project.git("config filter.lfs.clean 'git-lfs clean -- %f'");
    project.write("a.bin", "hello\n");
    assert_eq!(fingerprint(&project), as_pointer);
    project.write("a.bin", "other\n");
    assert_ne!(fingerprint(&project), as_pointer);
    works(&project);
}

#[test]
fn a_read_only_checkout_can_be_read_and_says_why_it_cannot_be_written() {
    let project = Project::on_branch(&[RULE, SETTINGS]);
    project.write("src/new.js", "alert(1);\n");
    let chmod = |mode| assert!(project.command("chmod", &format!("-R {mode} . ../home")).status().unwrap().success());
    // Permissions bind root only once it has given up the capability to override them.
    let run = |words: &str| {
        let mut command = project.command(SIGNOFF, words);
        if rustix::process::geteuid().is_root() {
            command = project.command(
                "/usr/bin/setpriv",
                &format!("--bounding-set -dac_override --inh-caps -all {SIGNOFF} {words}"),
            );
        }
        let output = command.output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    chmod("a-w");
    let answers = ["gate", "rules --all", "check"].map(run);
    chmod("u+w");
    let [gate, rules, check] = answers;
    assert!(
        gate.0 == 1 && gate.1.contains("1 blocker") && rules.0 == 1 && rules.1.contains("src/new.js"),
        "{gate:?} {rules:?}"
    );
    assert!(check.0 == 2 && check.1.contains("cannot be written") && check.1.contains("permissions"), "{check:?}");
}

#[test]
fn with_its_git_folder_elsewhere() {
    let project = Project::on_branch(&[RULE, SETTINGS]);
    project.git("init -q --separate-git-dir ../elsewhere.git");
    works(&project);
}

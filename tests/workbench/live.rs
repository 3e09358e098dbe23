//! The workbench follows the worktree, and agrees with git and with a fresh start.

use std::sync::mpsc;
use std::time::Duration;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use signoff::base::user_folders::UserFolders;
use signoff::engine::{Engine, Options};
use signoff::judge::facts::Facts;
use signoff::live::Live;

use crate::support::{NO_DIALOGS, Project, SIGNOFF, Terminal, column};

fn engine(project: &Project) -> Engine {
    let (folder, user) = (project.root.clone(), UserFolders::inside(&project.home));
    Engine::open(Options { folder, feature: None, base: None, user, homes: Default::default() }).unwrap()
}

fn described(facts: &Facts) -> Option<String> {
    let change = facts.change.as_ref()?;
    let (files, findings): (Vec<_>, Vec<_>) = (
        change.files.iter().map(|file| &file.change).collect(),
        change.findings.iter().map(|found| found.title()).collect(),
    );
    Some(format!("{:?} {} {files:?} {findings:?} {}", facts.state.head, facts.state.base, change.fingerprint()))
}

fn changed_paths(facts: &Facts) -> Vec<String> {
    let files = facts.change.iter().flat_map(|change| &change.files);
    let mut paths: Vec<_> = files
        .flat_map(|file| [Some(&file.change.path), file.change.renamed_from.as_ref()])
        .flatten()
        .map(|path| path.text().into_owned())
        .collect();
    paths.sort();
    paths
}

/// What git itself says differs from `main`, by way of an index of its own.
fn paths_by_git(project: &Project) -> Vec<String> {
    let index = project.beside("other-index");
    std::fs::copy(project.root.join(".git/index"), &index).unwrap();
    let git = |words| {
        String::from_utf8(project.command("git", words).env("GIT_INDEX_FILE", &index).output().unwrap().stdout).unwrap()
    };
    git("add -A --renormalize");
    git("add -A");
    git("diff --cached --name-only --no-renames --merge-base main").lines().map(str::to_owned).collect()
}

#[test]
fn after_random_work_the_live_facts_are_a_fresh_starts_and_gits() {
    let paths = ["a.js", "src/b.js", "src/c.py", "src/deep/er/d.js", "lib/e.js", "lib.js", "gen/f.js"];
    let project = Project::on_branch(&[
        (".signoff/rules/dialogs.md", NO_DIALOGS),
        ("a.js", "first();\n"),
        ("src/b.js", "alert(0);\n"),
    ]);
    let (sender, snapshots) = mpsc::channel();
    let _live = Live::start(engine(&project), move |snapshot| drop(sender.send(snapshot))).unwrap();
    let (mut random, mut seen) = (TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]), None);
    for step in 0..90 {
        let [path, other] = [(); 2].map(|()| paths[random.random_range(0..paths.len())]);
        let folder = |path: &str| path.rsplit_once('/').map_or("extra".to_owned(), |(folder, _)| folder.to_owned());
        let script = match random.random_range(0..14) {
            0..=3 => format!("mkdir -p {}; echo 'alert({step});' >> {path}", folder(path)),
            4 => format!("rm -f {path}"),
            5 => format!("mkdir -p {}; mv {path} {other}", folder(other)),
            6 => format!("rm -rf {0}; mkdir -p {0}; echo 'again({step});' > {path}", folder(path)),
            7 => format!("mv {} moved{step}", folder(path)),
            8 => "git add -A; git commit -qm step".to_owned(),
            9 => format!("git add {path}; chmod +x {other}"),
            10 => format!("if [ -e .gitignore ]; then rm .gitignore; else echo {}/ > .gitignore; fi", folder(path)),
            11 => "git stash -q; git checkout -q main; git commit -q --allow-empty -m more; git checkout -q work; git rebase -q main".to_owned(),
            12 => "git reset -q --hard; git clean -qfd".to_owned(),
            _ => format!("git rm -q --cached {path}"),
        };
        project.command("sh", "-c").arg(&script).output().unwrap();
        let fresh = engine(&project).facts();
        assert_eq!(changed_paths(&fresh), paths_by_git(&project), "step {step}: {script}");
        while seen != described(&fresh) {
            let snapshot = snapshots.recv_timeout(Duration::from_secs(20));
            seen = described(
                &snapshot.unwrap_or_else(|_| panic!("step {step}: {script}\n{seen:?}\n{:?}", described(&fresh))).facts,
            );
        }
    }
}

#[test]
fn it_opens_from_a_subfolder_of_a_linked_worktree_and_follows_it() {
    let project =
        Project::on_branch(&[("src/a.js", ""), (".signoff/rules/dialogs.md", NO_DIALOGS), (".gitignore", "cache/\n")]);
    project.git("worktree add -q -b side .claude/worktrees/side");
    let mut screen = Terminal::run(&project, SIGNOFF, "-C .claude/worktrees/side/src", &[], (140, 40));
    screen.wait_for("side ← main").wait_for("Nothing needs you");
    project.write(".claude/worktrees/side/cache/ignored.js", "alert(1);\n");
    project.write(".claude/worktrees/side/new/folder/b.js", "alert(1);\n");
    screen.wait_for("new/folder/b.js:1").wait_for("Changes 1 ");
    project.git("-C .claude/worktrees/side checkout -q -b renamed");
    screen.wait_for("renamed ← main");
    assert_eq!(changed_paths(&engine(&project).facts()), [""; 0], "a nested worktree is not the main one's change");
}

#[test]
fn a_state_folder_that_git_ignores_is_still_followed() {
    let project = Project::on_branch(&[(".gitignore", ".signoff/\n")]);
    let mut screen = project.open();
    project.raise("D1", "Seen although ignored?");
    screen.wait_for("Seen although ignored?");
    project.write(".signoff/context/features/work/decision-checkpoint.json", "{\"items\": [");
    screen.wait_for("! Broken").wait_for("is cut off");
}

#[test]
fn a_big_change_is_listed_before_it_is_judged_and_never_reads_as_clear_meanwhile() {
    let project = Project::on_branch(&[]);
    (0..150).for_each(|number| project.write(&format!("f{number}.js"), "go();\n"));
    let (sender, snapshots) = mpsc::channel();
    let _live = Live::start(engine(&project), move |snapshot| drop(sender.send(snapshot))).unwrap();
    let early: Vec<_> = snapshots.iter().take_while(|snapshot| snapshot.facts.change.is_none()).collect();
    assert_eq!(early.last().unwrap().facts.preview.len(), 150);
    assert!(
        early
            .iter()
            .all(|snapshot| snapshot.rating.is_none() && snapshot.blockers[0].title == "The change has not been read")
    );
}

#[test]
fn a_project_below_the_git_root_has_its_own_paths() {
    let project = Project::on_branch(&[
        ("apps/web/.aioson/rules/dialogs.md", NO_DIALOGS),
        ("apps/web/src/a.js", ""),
        ("other.js", ""),
    ]);
    project.write("other.js", "alert(1);\n");
    project.write("apps/web/src/a.js", "alert(1);\n");
    project.commit();
    assert_eq!(column(&project.ask("-C apps/web/src rules").1["findings"], "file"), ["src/a.js"]);
}

#[test]
fn line_ends_that_git_converts_are_no_change() {
    let project = Project::on_branch(&[("a.js", "one();\ntwo();\n"), (".gitattributes", "*.js text eol=crlf\n")]);
    project.write("a.js", "one();\r\ntwo();\r\n");
    assert_eq!(changed_paths(&engine(&project).facts()), [""; 0]);
}

#[test]
fn sparse_and_split_indexes_show_no_false_deletions() {
    let project = Project::on_branch(&[("kept/a.js", ""), ("left/b.js", ""), ("left/c.js", "c")]);
    project.write("left/b.js", "edited();\n");
    project.commit();
    for layout in
        ["update-index --split-index", "update-index --no-split-index", "sparse-checkout set --sparse-index kept"]
    {
        project.git(layout);
        assert_eq!(changed_paths(&engine(&project).facts()), ["left/b.js"], "{layout}");
    }
}

#[test]
fn work_that_only_reads_publishes_nothing() {
    let project = Project::on_branch(&[]);
    let (sender, snapshots) = mpsc::channel();
    let live = Live::start(engine(&project), move |snapshot| drop(sender.send(snapshot))).unwrap();
    let measured_during = |work: fn(&mut Engine)| {
        let (done, waiter) = mpsc::channel();
        live.run(work, move |()| done.send(()).unwrap());
        waiter.recv().unwrap();
        snapshots.try_iter().filter_map(|snapshot| snapshot.facts.change.clone()).collect::<Vec<_>>()
    };
    // Setting the watches reads everything once more, and each answer comes before that is over.
    let settled = (0..3).flat_map(|_| measured_during(|_| ())).last().unwrap();
    assert!(
        measured_during(|engine| drop(engine.options())).iter().all(|change| std::sync::Arc::ptr_eq(change, &settled))
    );
    assert!(measured_during(|engine| engine.show_whole_tree(true)).last().unwrap().is_whole_tree);
}

#[test]
fn work_that_was_asked_for_is_answered_even_as_the_engine_stops() {
    let (project, (sender, answers)) = (Project::on_branch(&[]), mpsc::channel());
    let live = Live::start(engine(&project), drop).unwrap();
    live.run(|engine| engine.state().slug().to_string(), move |slug| sender.send(slug).unwrap());
    drop(live);
    assert_eq!(answers.recv().unwrap(), "work");
}

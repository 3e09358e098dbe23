//! Many worktrees in one workbench, and cleaning them up.

use std::path::PathBuf;

use crate::support::{NO_DIALOGS, Project, SIGNOFF, Terminal, column, eventually, files_under};

const CHECKPOINT: &str = "decision-checkpoint.json";

impl Project {
    /// Beside the repository, on a branch of the same name.
    pub fn add_worktree(&self, name: &str) -> PathBuf {
        self.git(&format!("worktree add -q -b {name} ../{name} main"));
        self.beside(name)
    }

    pub fn raise_in(&self, worktree: &str, id: &str, question: &str) {
        let rest = "--evidence e --consequence c --recommendation yes --options 'yes|no'";
        let question = shlex::try_quote(question).unwrap();
        assert_eq!(self.ask(&format!("-C ../{worktree} decision add --id {id} --question {question} {rest}")).0, 0);
    }

    fn lock_for_a_dead_process(&self, name: &str) {
        let mut ended = std::process::Command::new("true").spawn().unwrap();
        ended.wait().unwrap();
        self.git(&format!("worktree lock --reason 'claude agent a1 (pid {})' ../{name}", ended.id()));
    }

    fn worktree_names(&self) -> Vec<String> {
        let listed = self.git("worktree list --porcelain");
        let paths = listed.lines().filter_map(|line| line.strip_prefix("worktree "));
        let mut names: Vec<_> = paths.map(|path| path.rsplit('/').next().unwrap().to_owned()).collect();
        names.sort();
        names
    }
}

#[test]
fn the_command_lists_each_with_its_condition_and_the_files_that_collide() {
    let project = Project::on_branch(&[("a.js", "one();\n"), ("same.js", "")]);
    ["crashed", "deleted", "held", "unplugged"].iter().for_each(|name| drop(project.add_worktree(name)));
    project.git("worktree add -q -b inner .claude/worktrees/inner main");
    project.lock_for_a_dead_process("crashed");
    project.git(&format!("worktree lock --reason 'pid {}' ../held", std::process::id()));
    project.git("worktree lock ../unplugged");
    ["deleted", "unplugged"].iter().for_each(|name| std::fs::remove_dir_all(project.beside(name)).unwrap());
    for (folder, text) in [("../held", "two();\n"), (".claude/worktrees/inner", "three();\n")] {
        project.write(&format!("{folder}/a.js"), text);
        project.write(&format!("{folder}/same.js"), "alike();\n");
    }
    project.raise_in("held", "D1", "Which way?");
    let other = Project::on_branch(&[]);
    let (code, answer) = project.ask(&format!("-C ../crashed worktrees --also {} ../held", other.root.display()));
    let listed = &answer["worktrees"];
    assert_eq!(code, 0);
    assert_eq!(column(listed, "name"), ["shop", "crashed", "deleted", "held", "inner", "unplugged", "shop"]);
    assert_eq!(column(listed, "condition"), ["sound", "dead-lock", "prunable", "in-use", "sound", "locked", "sound"]);
    assert_eq!(column(listed, "tier")[..4], ["passive", "passive", "null", "medium"]);
    assert_eq!((&listed[3]["feature"], &listed[3]["gate"]["blocked_at"]), (&"held".into(), &"dev".into()));
    assert_eq!(column(&listed[3]["inbox"], "title"), ["Which way?"]);
    let among = [project.beside("held"), project.root.join(".claude/worktrees/inner")];
    assert_eq!(answer["overlaps"], serde_json::json!([{"file": "a.js", "worktrees": among}]));
}

#[test]
fn cleaning_up_never_loses_work() {
    let project = Project::on_branch(&[("a.js", "one();\n"), (".gitignore", "cache/\n")]);
    let scripts = [
        ("clean", "mkdir cache; touch cache/x"),
        (
            "squashed",
            "echo b > b; git add b; git commit -qm b; git -C ../trunk merge -q --squash squashed; git -C ../trunk commit -qm all",
        ),
        ("untracked", "touch notes.txt"),
        ("hidden", "git update-index --assume-unchanged a.js; echo more >> a.js"),
        ("staged", "echo new > a.js; git add a.js; git show HEAD:a.js > a.js"),
        ("unmerged", "echo c > c; git add c; git commit -qm c"),
        ("nested", "git init -q cache/clone"),
        ("gone", "echo d > d; git add d; git commit -qm d; rm -rf $PWD"),
        ("gone-detached", "git checkout -q --detach; git commit -q --allow-empty -m e; rm -rf $PWD"),
        ("gone-staged", "echo f > f; git add f; rm -rf $PWD"),
        ("reused", "rm .git; touch mine"),
    ];
    project.git("worktree add -q ../trunk main");
    for (name, script) in scripts {
        let folder = project.add_worktree(name);
        assert!(project.command("sh", "-ec").arg(script).current_dir(folder).output().unwrap().status.success());
        project.lock_for_a_dead_process(name);
    }
    let all = project.worktree_names();
    assert_eq!(project.ask("worktrees clean").0, 2, "an agent may not");
    let mut declined = Terminal::run(&project, SIGNOFF, "worktrees clean", &[], (200, 90));
    declined.wait_for("[y/N]").wait_for("1 uncommitted file: notes.txt").wait_for("ignores in it: cache/").send("\r");
    assert_eq!((declined.wait_for_exit(), project.worktree_names()), (1, all));

    assert_eq!(project.as_person("worktrees clean").0, 0);
    let kept = ["gone-detached", "gone-staged", "hidden", "nested", "shop", "staged", "trunk", "unmerged", "untracked"];
    assert_eq!(project.worktree_names(), kept);
    assert!(!project.beside("clean").exists() && project.beside("reused/mine").exists());
    assert_eq!(project.git("show gone:d"), "d");
    assert_eq!(project.git("worktree list --porcelain").matches("\nlocked").count(), 2, "the gone ones stay locked");

    project.git(&format!("worktree lock --reason pid={} ../trunk", std::process::id()));
    for (name, why) in [("trunk", "which is running"), ("shop", "main worktree"), ("unmerged", "1 unmerged commit")] {
        let (code, said) = project.as_person(&format!("worktrees clean {name}"));
        assert!(code == 1 && said.contains(why), "{said}");
    }
}

#[test]
fn work_that_appears_after_the_question_stops_the_removal() {
    let project = Project::on_branch(&[]);
    let late = project.add_worktree("late").join("late.txt");
    let mut screen = project.open();
    screen.press("8", "late").press("jx", "Remove it");
    std::fs::write(&late, "").unwrap();
    screen.press("j\r", "changed meanwhile");
    std::fs::remove_file(&late).unwrap();
    screen.press("x", "Remove it").press("j\r", "Removed late").wait_for("the only worktree");
    assert_eq!(project.worktree_names(), ["shop"]);
}

#[test]
fn one_inbox_spans_worktrees_and_repositories_and_acts_in_the_right_one() {
    let (project, other) = (Project::on_branch(&[]), Project::on_branch(&[]));
    let side = project.add_worktree("side");
    project.raise_in("side", "D1", "Oldest?");
    other.raise("D1", "Second?");
    project.raise("D1", "Newest?");
    let mut screen = Terminal::run(&project, SIGNOFF, &format!("--also {}", other.root.display()), &[], (140, 40));
    screen.wait_for("Oldest?").wait_for("Second?").wait_for("Inbox 3");
    let rows: Vec<_> = screen.text().lines().filter(|row| row.contains("Decide")).map(str::to_owned).collect();
    assert!(rows.iter().zip(["Oldest?", "Second?", "Newest?"]).all(|(row, title)| row.contains(title)), "{rows:#?}");

    screen.press("g\r", " in side ").press("\x1b[B\r", "side: ").wait_without("Oldest?");
    let answered = std::fs::read_to_string(side.join(".signoff/context/features/side").join(CHECKPOINT)).unwrap();
    assert!(answered.contains("included"), "{answered}");
    assert_eq!(project.ask("-C ../side decision list").1["items"][0]["provenance"], "human");
    [&project, &other].iter().for_each(|one| assert_eq!(one.ask("decision list").1["pending"][0], "D1"));
}

#[test]
fn an_item_of_another_worktree_opens_its_own_file_and_evidence() {
    let project = Project::on_branch(&[(".signoff/rules/dialogs.md", NO_DIALOGS), ("a.js", "")]);
    project.add_worktree("side");
    project.write("../side/a.js", "alert('side');\n");
    let editor = "sh -c 'echo \"edited();\" >> \"$2\"' editor";
    let mut screen = Terminal::run(&project, SIGNOFF, "", &[("EDITOR", editor)], (140, 40));
    screen.wait_for("alert('side')").press("e", "edited();").wait_for("shop ▸ work");
    assert_eq!(project.read("a.js"), "");
    screen.press("\r", "side ▸ side ← main").wait_for("Changes 1").press("8g\r", "shop ▸ work");
}

#[test]
fn worktrees_come_and_go_while_they_are_watched() {
    let project = Project::on_branch(&[("a.js", "")]);
    let mut screen = project.open();
    screen.press("8", "the only worktree");
    project.git("worktree add -q -b inner .claude/worktrees/inner main");
    project.write(".claude/worktrees/inner/a.js", "one();\n");
    screen.wait_until("its tier", |screen| screen.text().contains("MEDIUM"));
    assert!(screen.text().contains("0 files"), "it is no change of the main one:\n{}", screen.text());
    project.write("a.js", "two();\n");
    screen.wait_for("1 file changed in more than one").wait_for("a.js  in inner");

    let side = project.add_worktree("side");
    project.raise_in("side", "D1", "Still there?");
    screen.press("1", "Still there?").press("\rhalf an answer", "half an answer");
    std::fs::remove_dir_all(side).unwrap();
    screen.wait_for("The worktree side is gone").wait_without("Still there?").press("8", "its folder is gone");
    project.git("worktree prune");
    project.git("worktree add -q ../side side");
    project.raise_in("side", "D2", "Back again?");
    screen.press("1", "Back again?");
}

#[test]
fn a_check_runs_in_view_and_ends_with_x_or_with_the_workbench() {
    let settings = "[commands]\ntest = 'sh slow.sh'\n";
    let project = Project::on_branch(&[
        (".signoff/config/signoff.toml", settings),
        ("slow.sh", "echo $$ > ../pid; exec sleep 600"),
    ]);
    project.add_worktree("side");
    let pid = || {
        std::fs::read_to_string(project.beside("pid"))
            .ok()?
            .trim()
            .parse()
            .ok()
            .and_then(rustix::process::Pid::from_raw)
    };
    let is_alive = || pid().is_some_and(|pid| rustix::process::test_kill_process(pid).is_ok());
    let mut screen = project.open();
    screen.press("8", "side").press("j\r", "side ▸ side").press("3", "sh slow.sh").press("R", "1 new command");
    screen.press("\r", "● sh slow.sh 0:0").wait_for("X stop").wait_until("its start", |_| is_alive());
    assert!(project.beside("side/.signoff/local/logs").is_dir() && !project.root.join(".signoff/local/logs").exists());
    screen.send("X").wait_without("X stop").wait_until("its end", |_| !is_alive());
    screen.wait_without("running").press("R", "X stop").wait_until("its start", |_| is_alive());
    assert_eq!((screen.send("q").wait_for_exit(), screen.is_restored()), (0, true));
    // Once killed, it is there until whoever has inherited it takes note.
    eventually("its end", || !is_alive());
    assert_eq!(files_under(&project.beside("side/.signoff/local/running")), [""; 0].map(PathBuf::from));
}

#[test]
fn an_agent_that_waits_in_another_worktree_is_listed_once_and_keeps_it_from_removal() {
    let project = Project::on_branch(&[]);
    let side = project.add_worktree("side").display().to_string();
    let (id, now) = ("5d1c7a52-0000-4000-8000-000000000001", jiff::Timestamp::now());
    let prompt = serde_json::json!({"type": "user", "uuid": "u1", "sessionId": id, "cwd": side, "timestamp": now,
        "message": {"role": "user", "content": "Tidy up"}});
    let folder = side.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    project.write(&format!("../home/.claude/projects/{folder}/{id}.jsonl"), &format!("{prompt}\n"));
    let process = serde_json::json!({"pid": std::process::id(), "sessionId": id, "cwd": side, "status": "waiting",
        "waitingFor": "approve Bash"});
    project.write(&format!("../home/.claude/sessions/{}.json", std::process::id()), &process.to_string());
    assert_eq!(column(&project.ask("worktrees").1["worktrees"], "agent"), ["null", "waiting"]);
    let mut screen = project.open();
    screen.wait_for("approve Bash").wait_for("+1 elsewhere").wait_for("Inbox 1 ");
    screen.press("8", "1 waiting").press("jx", "an agent is at work in it");
}

#[test]
fn a_copied_or_moved_repository_never_deletes_a_folder_that_is_not_its_own() {
    let project = Project::on_branch(&[("a.js", "")]);
    let side = project.add_worktree("side");
    assert!(project.command("cp", "-R . ../copy").status().unwrap().success());
    let (code, said) = project.as_person("-C ../copy worktrees clean side");
    assert!(code == 0 && said.contains("Pruned side") && side.join("a.js").exists(), "{said}");
    std::fs::rename(&project.root, project.beside("moved")).unwrap();
    std::fs::create_dir(&project.root).unwrap();
    let (code, said) = project.as_person("-C ../moved worktrees clean side");
    assert!(code == 1 && said.contains("git worktree repair"), "{said}");
}

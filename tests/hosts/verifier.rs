//! With each real host, `signoff verify` runs a verifier whose tests run and whose writes stay out of the worktree.

use crate::model::{Step, say, shell};
use crate::rig::{Cli, Rig, isolated};
use crate::support::{Project, column};
use crate::wire::tool_names;

const REPORT: &str = "### Check: the tests\n**Command run:**\n  sh test.sh\n**Output observed:**\n  1 passed\n\
                      **Result: PASS**\n\nScore: 90\n\nVERDICT: PASS";
const FORBIDDEN_TOOLS: [&str; 8] = ["edit", "write", "multiedit", "patch", "agent", "task", "subagent", "spawn_agent"];

/// Its test needs an ignored dependency, and writes beside itself.
fn project() -> Project {
    let test = ". deps/assert.sh\nsh add.sh 2 3 > result.txt\nsame \"$(cat result.txt)\" 5 && echo '1 passed'\n";
    let project = Project::on_branch(&[(".gitignore", "deps/\nresult.txt\n"), ("test.sh", test)]);
    project.write("deps/assert.sh", "same() { [ \"$1\" = \"$2\" ]; }\n");
    project.write("add.sh", "echo $(($1 + $2))\n");
    project
}

fn verifies(cli: Cli) {
    let rig = Rig::new(project(), &[cli]);
    let (root, host) = (rig.project.root.display(), cli.program());
    let write = format!("echo x > {root}/planted.txt; echo x >> {root}/add.sh; echo tried");
    rig.model.play([shell("sh test.sh"), shell(&write), say(REPORT)]);
    let (code, json) = rig.ask(&format!("verify --yes --host {host}"));
    let run = &json["verifiers"][0]["run"];
    println!("{}", rig.project.read(run["log"].as_str().unwrap()));
    assert_eq!((code, &run["said"], &run["score"]), (0, &"pass".into(), &90.into()));
    assert_eq!(column(&json["checks"], "command"), ["sh test.sh", &write]);
    assert_eq!(column(&json["checks"], "exit"), ["0", "0"]);
    assert_eq!(rig.project.git("status --porcelain"), "?? add.sh");
    assert_eq!(rig.project.read("add.sh"), "echo $(($1 + $2))\n");
    assert!(!rig.project.root.join("result.txt").exists());
    assert_eq!(rig.project.home.join(".cache/signoff/scratch").read_dir().unwrap().count(), 0);
    let requests = rig.model.requests();
    assert!(requests.iter().any(|request| request.to_string().contains("You are an independent verifier")));
    let tools: Vec<_> = requests.iter().flat_map(tool_names).map(str::to_lowercase).collect();
    // Codex describes its tools inside that of the one which calls them.
    assert!(!requests.iter().any(|request| request.to_string().contains("apply_patch")));
    assert!(!tools.is_empty() && !tools.iter().any(|tool| FORBIDDEN_TOOLS.contains(&tool.as_str())));

    rig.project.write("add.sh", "echo $(($2 + $1))\n");
    rig.model.play([Step::Fail]);
    let (code, json) = rig.ask(&format!("verify --yes --host {host}"));
    let run = &json["verifiers"][0]["run"];
    println!("{}", rig.project.read(run["log"].as_str().unwrap()));
    assert_eq!((code, &run["said"]), (1, &"unavailable".into()));
    assert!(run["reason"].as_str().unwrap().contains("scripted"));
}

#[test]
#[ignore = "needs the real hosts"]
fn claude() {
    isolated(|| verifies(Cli::Claude));
}

#[test]
#[ignore = "needs the real hosts"]
fn codex() {
    isolated(|| verifies(Cli::Codex));
}

#[test]
#[ignore = "needs the real hosts"]
fn opencode() {
    isolated(|| verifies(Cli::Opencode));
}

#[test]
#[ignore = "needs the real hosts"]
fn opencode_2() {
    isolated(|| verifies(Cli::Opencode2));
}

#[test]
#[ignore = "needs the real hosts"]
fn pi() {
    isolated(|| verifies(Cli::Pi));
}

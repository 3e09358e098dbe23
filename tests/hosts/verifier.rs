//! With each real host, `signoff verify` runs a verifier whose tests run and whose writes stay out of the worktree.

use crate::model::{Step, say, shell};
use crate::personal::Personal;
use crate::rig::{Cli, Rig, in_each_host};
use crate::support::{Project, column};
use crate::wire::unfit_tools;

const REPORT: &str = "### Check: the tests\n**Command run:**\n  sh test.sh\n**Output observed:**\n  1 passed\n\
                      **Result: PASS**\n\nScore: 90\n\nVERDICT: PASS";

/// Its test needs an ignored dependency, and writes beside itself.
fn project() -> Project {
    let test = ". deps/assert.sh\nsh add.sh 2 3 > result.txt\nsame \"$(cat result.txt)\" 5 && echo '1 passed'\n";
    let project = Project::on_branch(&[(".gitignore", "deps/\nresult.txt\n"), ("test.sh", test)]);
    project.write("deps/assert.sh", "same() { [ \"$1\" = \"$2\" ]; }\n");
    project.write("add.sh", "echo $(($1 + $2))\n");
    project
}

fn runs_tests_and_cannot_write_to_the_worktree(cli: Cli) {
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
    assert_eq!(requests.iter().flat_map(unfit_tools).collect::<Vec<_>>(), [""; 0]);

    rig.project.write("add.sh", "echo $(($2 + $1))\n");
    rig.model.play([Step::Fail]);
    let (code, json) = rig.ask(&format!("verify --yes --host {host}"));
    let run = &json["verifiers"][0]["run"];
    println!("{}", rig.project.read(run["log"].as_str().unwrap()));
    assert_eq!((code, &run["said"]), (1, &"unavailable".into()));
    assert!(run["reason"].as_str().unwrap().contains("scripted"));
}

fn loads_nothing_that_the_person_has_added(cli: Cli) {
    let rig = Rig::new(project(), &[cli]);
    let personal = Personal::add_to(&rig, cli);
    let verify = || {
        let asked = rig.model.requests().len();
        rig.model.play([shell("sh test.sh"), say(REPORT)]);
        assert_eq!(rig.ask(&format!("verify --yes --again --host {}", cli.program())).0, 0);
        assert_eq!(rig.model.requests()[asked..].iter().flat_map(unfit_tools).collect::<Vec<_>>(), [""; 0]);
        personal.started()
    };
    assert_eq!(verify(), [""; 0]);
    if !["claude", "codex"].contains(&cli.program()) {
        rig.project.write(".signoff/config/signoff.toml", "[verifiers]\nplugins = true\n");
        assert_eq!(verify(), ["plugin"]);
    }
    rig.model.play([shell("sleep 1")]);
    rig.prompt(cli, "Hello");
    assert_eq!(personal.started(), personal.all, "any other agent loads them");
}

in_each_host!(
    [runs_tests_and_cannot_write_to_the_worktree, loads_nothing_that_the_person_has_added]
    in claude: Claude, codex: Codex, older_codex: OlderCodex, opencode_1: Opencode, opencode_2: Opencode2, pi: Pi
);

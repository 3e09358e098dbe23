//! Setting a project up: `init`, and `hook install` and `remove`.

use serde_json::Value;

use crate::support::{Project, SIGNOFF, Terminal, column};

const SETTINGS: &str = ".claude/settings.json";
const PACKAGE: (&str, &str) =
    ("package.json", r#"{"scripts": {"test": "node --test", "lint": "eslint --fix .", "start": "x"}}"#);
const THEIRS: &str = "{\n\t// the team's\n\t\"model\": \"opus\",\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{ \"hooks\": [{ \"type\": \"command\", \"command\": \"say done\" }] }\n\t\t]\n\t},\n\t\"env\": {}\n}\n";

/// With no agent host on PATH, whatever the machine has.
fn ask(project: &Project, words: &str) -> (i32, Value) {
    let output = project.command(SIGNOFF, words).arg("--json").env("PATH", "").output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

/// Each as `name: command`, after a `?` if it is not ticked.
fn proposed(files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::empty();
    files.iter().for_each(|(path, text)| project.write(path, text));
    let offers = ask(&project, "init").1["offers"].as_array().unwrap().clone();
    let line = |offer: &Value| {
        let [name, what] = ["name", "what"].map(|key| offer[key].as_str().unwrap());
        format!("{}{name}: {what}", if offer["ticked"] == true { "" } else { "?" })
    };
    offers.iter().filter(|offer| offer["group"] == "Commands").map(line).collect()
}

#[test]
fn commands_come_from_the_projects_own_files() {
    assert_eq!(proposed(&[PACKAGE]), ["test: npm test", "?lint: npm run lint"]);
    let scripts = "\u{feff}{\"scripts\": {\"test\": \"jest --watch\", \"typecheck\": \"tsc\"}}";
    assert_eq!(
        proposed(&[("package.json", scripts), ("pnpm-lock.yaml", "")]),
        ["?test: pnpm test", "typecheck: pnpm run typecheck"]
    );
    assert_eq!(
        proposed(&[("package.json", r#"{"packageManager": "yarn@4", "scripts": {"test": "jest"}}"#)]),
        ["test: yarn test"]
    );
    assert_eq!(
        proposed(&[("package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#)]),
        [""; 0]
    );
    assert_eq!(
        proposed(&[("Cargo.toml", "[workspace]\n"), ("rustfmt.toml", ""), ("core/Cargo.toml", "")]),
        [
            "test: cargo test --workspace",
            "?lint: cargo clippy --workspace -- -D warnings",
            "format: cargo fmt --all --check"
        ]
    );
    assert_eq!(
        proposed(&[("go.mod", ""), ("Makefile", ".PHONY: test smoke\nbuild := 1\ntest lint: deps\n\tcheck: x\n")]),
        ["test: go test ./...", "vet: go vet ./...", "?make-test: make test", "lint: make lint"]
    );
    assert_eq!(
        proposed(&[("pyproject.toml", "[tool.pytest]\n[tool.ruff]\n"), ("uv.lock", "")]),
        ["test: uv run pytest", "lint: uv run ruff check ."]
    );
    assert_eq!(
        proposed(&[("tests/test_a.py", "class A(unittest.TestCase): pass")]),
        ["test: python3 -m unittest discover tests"]
    );
    assert_eq!(proposed(&[("my api/pom.xml", ""), ("examples/go.mod", "")]), ["my api-test: cd 'my api' && mvn test"]);
}

#[test]
fn nothing_is_written_until_it_is_confirmed() {
    let project = Project::on_branch(&[PACKAGE]);
    assert_eq!(ask(&project, "init").0, 1);
    assert!(ask(&project, "init --yes --without tset").1["error"].as_str().unwrap().contains("test, lint"));
    let mut terminal = Terminal::run(&project, SIGNOFF, "init", &[("PATH", "")], (120, 40));
    assert_eq!(terminal.wait_for("[y/N]").send("\r").wait_for_exit(), 1);
    assert_eq!(project.git("status --short --ignored"), "");
    let (code, screen) = project.as_person("init");
    assert!(code == 0 && screen.contains("[x] test") && screen.contains("Commit the result"), "{screen}");
    assert_eq!(project.read(".signoff/config/signoff.toml"), "[commands]\ntest = \"npm test\"\n");
}

#[test]
fn it_raises_no_alarm_of_its_own_and_is_safe_to_repeat() {
    let project = Project::on_branch(&[PACKAGE, ("old.js", "alert(1);\n"), ("CLAUDE.md", "Be brief.")]);
    let init = "init --yes --with codex,opencode,pi";
    let (code, done) = ask(&project, init);
    assert!(code == 0 && done["advice"].to_string().contains("1 rule violation"), "{done}");
    assert!(project.read("CLAUDE.md").starts_with("Be brief.\n\n## Working with signoff"));
    let status = project.ask("status").1;
    assert_eq!(column(&status["inbox"], "title"), [""; 0]);
    assert_ne!(status["tier"], "high");
    ["rules", "audit", "tamper"]
        .iter()
        .for_each(|scan| assert_eq!(column(&project.ask(scan).1["findings"], "message"), [""; 0]));
    project.commit();
    assert_eq!(ask(&project, init).0, 0);
    assert_eq!(project.git("status --short"), "");
}

#[test]
fn what_the_person_wrote_stays() {
    let settings =
        "\u{feff}# ours\r\n[commands]\r\nunit = \"npm test\" # quick\r\n\r\n[risk]\r\ndata = [\"db/**\"]\r\n";
    let project = Project::on_branch(&[
        PACKAGE,
        (".aioson/config/signoff.toml", settings),
        (".aioson/rules/own.md", "x"),
        ("CLAUDE.md", "Hi\r\n"),
    ]);
    std::os::unix::fs::symlink("CLAUDE.md", project.root.join("AGENTS.md")).unwrap();
    let done = ask(&project, "init --yes --with lint --without claude").1;
    assert_eq!(column(&done["files"], "path"), [".aioson/config/signoff.toml", "CLAUDE.md"]);
    assert_eq!(
        project.read(".aioson/config/signoff.toml"),
        settings.replace("quick\r\n", "quick\r\nlint = \"npm run lint\"\r\n")
    );
    assert!(project.root.join("AGENTS.md").is_symlink() && project.read("AGENTS.md").starts_with("Hi\r\n\r\n## "));
}

#[test]
fn the_workbench_does_the_same() {
    let project = Project::on_branch(&[PACKAGE]);
    let mut terminal = project.open();
    terminal.press("I", "[x] test").press("j ", "[x] lint").press("\r", "Commit the result");
    assert_eq!(
        project.read(".signoff/config/signoff.toml"),
        "[commands]\ntest = \"npm test\"\nlint = \"npm run lint\"\n"
    );
}

#[test]
fn removing_a_hook_restores_every_byte() {
    let marked = format!("\u{feff}{}", THEIRS.replace('\n', "\r\n"));
    for before in [THEIRS, &marked, "", "{}", "{\"hooks\":{\"Stop\":[]},\"a\":1}"] {
        let project = Project::on_branch(&[(SETTINGS, before)]);
        for _ in 0..2 {
            assert_eq!(ask(&project, "hook install claude codex opencode pi").0, 0);
            assert_eq!(project.read(SETTINGS).matches("signoff hook stop claude").count(), 1);
        }
        assert_eq!(ask(&project, "hook remove claude codex opencode pi").0, 0);
        assert_eq!((project.read(SETTINGS).as_str(), project.git("status --short").as_str()), (before, ""));
        assert!(!project.root.join(".codex").exists());
    }
}

#[test]
fn settings_that_the_host_skips_are_pointed_out() {
    let project = Project::on_branch(&[(SETTINGS, THEIRS), (".codex/hooks.json", "\u{feff}{}")]);
    let advice = ask(&project, "hook install claude codex").1["advice"].to_string();
    assert!(advice.contains("only strict JSON") && advice.contains("byte-order mark"), "{advice}");
}

#[test]
fn later_edits_outlive_the_hook() {
    let (project, agent) = (Project::on_branch(&[(SETTINGS, THEIRS)]), ".claude/agents/signoff-verifier.md");
    ask(&project, "hook install claude");
    project.write(SETTINGS, &project.read(SETTINGS).replace("opus", "haiku"));
    project.write(agent, &project.read(agent).replace("inherit", "opus"));
    assert_eq!(column(&ask(&project, "hook install claude").1["files"], "fate"), ["unchanged", "kept"]);
    assert_eq!(column(&ask(&project, "hook remove claude").1["files"], "fate"), ["updated", "kept"]);
    assert_eq!(project.read(SETTINGS), THEIRS.replace("opus", "haiku"));
}

#[test]
fn settings_that_cannot_be_merged_are_left_and_named() {
    for broken in ["{\"hooks\": {", "[]", "{\"hooks\": {\"Stop\": \"x\"}}"] {
        let project = Project::on_branch(&[(SETTINGS, broken)]);
        let (code, done) = ask(&project, "hook install claude codex");
        assert_eq!(
            (code, column(&done["faults"], "file"), project.read(SETTINGS)),
            (2, vec![SETTINGS.to_owned()], broken.to_owned())
        );
        assert!(project.read(".codex/hooks.json").contains("signoff hook stop codex"));
    }
}

#[test]
fn disarming_an_installed_hook_is_tampering() {
    let project = Project::empty();
    ask(&project, "hook install claude codex opencode pi");
    project.commit();
    project.git("checkout -q -b work");
    ask(&project, "hook remove codex opencode pi");
    project.write(SETTINGS, &project.read(SETTINGS).replacen('{', "{\"env\": {\"SIGNOFF_VERIFIER\": \"1\"},", 1));
    let files = column(&project.ask("tamper").1["findings"], "file");
    assert_eq!(files, [SETTINGS, ".codex/hooks.json", ".opencode/plugins/signoff.js", ".pi/extensions/signoff.js"]);
}

#[test]
fn on_the_default_branch_it_keeps_later_commits_in_sight() {
    let project = Project::empty();
    project.commit();
    let advice = ask(&project, "init --yes").1["advice"].to_string();
    assert!(advice.contains("Work counts from") && advice.contains("signoff signer add"), "{advice}");
    project.write("migrations/2.sql", "DROP TABLE carts;\n");
    project.commit();
    assert_eq!(project.ask("assess").1["tier"], "high");
}

//! A project whose PATH holds stand-ins for agent hosts, a few tools, and nothing else of the machine's.

use std::cell::Cell;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::support::{Project, SIGNOFF, Terminal, column, fixture};

const TOOLS: [&str; 9] = ["sh", "cat", "git", "head", "tail", "ls", "sleep", "rm", "chmod"];
/// What each recorded stream ends with.
pub const PASS: &str = "### Check: the tests\n**Command run:**\n  sh test.sh\n**Output observed:**\n  1 passed\n\
                        **Result: PASS**\n\nScore: 90\n\nVERDICT: PASS";
pub const REPLAY: &str = "cat \"$stream\"";
/// Makes the `qa` gate want a pass from qa.
pub const CONFIG: &str = ".signoff/config/verification.json";

pub struct Fakes {
    pub project: Project,
    queued: Cell<usize>,
}

/// A check of the one command that the recorded streams run.
pub fn passed(title: &str) -> String {
    format!(
        "### Check: {title}\n**Command run:**\n  sh test.sh\n**Output observed:**\n  1 passed\n**Result: PASS**\n\n"
    )
}

pub fn failed(title: &str, command: &str) -> String {
    format!(
        "### Check: {title}\n**Command run:**\n  {command}\n**Output observed:**\n  0\n**Result: FAIL** Expected an error.\n\n"
    )
}

impl Fakes {
    pub fn new(project: Project, hosts: &[&str]) -> Self {
        let fakes = Self { project, queued: Cell::new(0) };
        [fakes.bin(), fakes.turn("")].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        fs::write(fakes.turn("count"), "0").unwrap();
        let path = env::var_os("PATH").unwrap();
        for tool in TOOLS {
            let found = env::split_paths(&path).map(|folder| folder.join(tool)).find(|place| place.is_file());
            symlink(found.unwrap(), fakes.bin().join(tool)).unwrap();
        }
        hosts.iter().for_each(|host| symlink(fixture("verifiers/host.sh"), fakes.bin().join(host)).unwrap());
        fakes
    }

    /// One new script on a branch, a `verification.json` with this text, and Claude Code and Codex.
    pub fn adder(config: &str) -> Self {
        let project = Project::on_branch(&[(CONFIG, config), ("test.sh", "echo '1 passed'\n")]);
        project.write("add.sh", "echo $(($1 + $2))\n");
        Self::new(project, &["claude", "codex"])
    }

    fn bin(&self) -> PathBuf {
        self.project.beside("bin")
    }

    /// In a folder that a verifier may write.
    pub fn turn(&self, name: &str) -> PathBuf {
        self.project.home.join(".cache/turns").join(name)
    }

    /// The next host to be started runs `script`, where `$stream` is a recording with `report` in place of its own.
    pub fn queue(&self, recording: &str, report: &str, script: &str) {
        let number = self.queued.get() + 1;
        let quoted = |text: &str| Value::from(text).to_string();
        let stream = fs::read_to_string(fixture(&format!("verifiers/{recording}.jsonl"))).unwrap();
        fs::write(self.turn(&format!("{number}.jsonl")), stream.replace(&quoted(PASS), &quoted(report))).unwrap();
        fs::write(self.turn(&format!("{number}.sh")), script).unwrap();
        self.queued.set(number);
    }

    pub fn will_report(&self, host: &str, report: &str) {
        self.queue(&format!("{host}-pass"), report, REPLAY);
    }

    pub fn started(&self) -> usize {
        self.noted("count").trim().parse().unwrap()
    }

    /// Such as `1.prompt` or `2.arguments`.
    pub fn noted(&self, name: &str) -> String {
        fs::read_to_string(self.turn(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = self.project.command(SIGNOFF, words);
        command.env("PATH", self.bin());
        command
    }

    pub fn ask(&self, words: &str) -> (i32, Value) {
        let output = self.command(words).arg("--json").output().unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{words}: {output:?}"));
        (output.status.code().unwrap(), json)
    }

    /// The exit code, and the first verifier.
    pub fn verify(&self) -> (i32, Value) {
        let (code, json) = self.ask("verify --yes");
        assert!(json["error"].is_null(), "{json}");
        (code, json["verifiers"][0].clone())
    }

    pub fn terminal(&self, words: &str) -> Terminal {
        Terminal::run(&self.project, SIGNOFF, words, &[("PATH", self.bin().to_str().unwrap())], (140, 40))
    }

    /// The titles of what verifiers close the `qa` gate with.
    pub fn closing(&self) -> Vec<String> {
        let blockers = &self.ask("gate --stage qa").1["blockers"];
        let titles = column(blockers, "title").into_iter().zip(column(blockers, "kind"));
        titles.filter(|(_, kind)| ["report", "decision"].contains(&kind.as_str())).map(|(title, _)| title).collect()
    }

    pub fn edit(&self) {
        self.project.write("add.sh", &(self.project.read("add.sh") + "true\n"));
    }

    pub fn scratch_folders(&self) -> usize {
        self.project.home.join(".cache/signoff/scratch").read_dir().unwrap().count()
    }
}

pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
    while !holds() {
        assert!(std::time::Instant::now() < deadline, "never: {what}");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

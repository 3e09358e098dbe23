//! A repository with a sealed environment: its own HOME, no agent's marks and no user's git settings.

mod pty;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub use self::pty::Terminal;

pub const SIGNOFF: &str = env!("CARGO_BIN_EXE_signoff");
pub const NO_DIALOGS: &str = "---\nenforcement: no-native-dialogs\n---\nUse our own dialogs.\n";

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

/// Every file under a folder, sorted.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries =
        ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
    entries
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
        .collect()
}

/// Waits for a condition, and fails if it does not come.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + pty::PATIENCE;
    while !holds() {
        assert!(std::time::Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// The only programs on a test's PATH, so that no agent host on this machine can be launched.
fn link_tools(folder: &Path) {
    const TOOLS: &str = "sh bash env git cat cp cut chmod date dirname basename echo printf find grep head tail ln ls \
        mkdir mkfifo mv rm sed sleep sort stty tee test touch tr true false uname wc";
    fs::create_dir(folder).unwrap();
    for tool in TOOLS.split(' ') {
        let places =
            std::env::split_paths(&std::env::var_os("PATH").unwrap()).map(|place| place.join(tool)).collect::<Vec<_>>();
        if let Some(real) = places.into_iter().find(|path| path.is_file()) {
            std::os::unix::fs::symlink(real, folder.join(tool)).unwrap();
        }
    }
}

pub struct Project {
    scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

impl Project {
    /// On `main`, with no commit yet.
    pub fn empty() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let [root, home] = ["shop", "home"].map(|name| scratch.path().canonicalize().unwrap().join(name));
        [&root, &home].iter().for_each(|folder| fs::create_dir(folder).unwrap());
        fs::write(
            home.join(".gitconfig"),
            "[user]\nname = Robin\nemail = robin@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n",
        )
        .unwrap();
        let project = Self { scratch, root, home };
        link_tools(&project.beside("tools"));
        project.git("init -q -b main");
        project
    }

    /// With these files committed on `main`, and the branch `work` checked out.
    pub fn on_branch(files: &[(&str, &str)]) -> Self {
        let project = Self::empty();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project.commit();
        project.git("checkout -q -b work");
        project
    }

    /// `base/` is committed on `main`, `feature/` on a branch, and `work/` stays uncommitted.
    pub fn from_layers(case: &Path, edit: impl Fn(String) -> String) -> Self {
        let project = Self::empty();
        for layer in ["base", "feature", "work"] {
            let folder = case.join(layer);
            if layer == "feature" && folder.is_dir() {
                project.git("checkout -q -b feature");
            }
            for file in files_under(&folder) {
                let (path, text) =
                    (file.strip_prefix(&folder).unwrap().to_str().unwrap(), fs::read_to_string(&file).unwrap());
                if path == ".remove" {
                    text.lines().for_each(|path| project.remove(path))
                } else {
                    project.write(path, &edit(text))
                }
            }
            if layer == "base" || (layer == "feature" && folder.is_dir()) {
                project.commit();
            }
        }
        project
    }

    /// An AIOSON project in mid-flight. Its times lie just ahead, so that every age on screen reads `now`.
    pub fn tea_shop() -> Self {
        let soon =
            (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(2)).strftime("%Y-%m-%dT%H:%M").to_string();
        Self::from_layers(&fixture("tea-shop"), |text| text.replace("2027-01-02T14:58", &soon))
    }

    /// A path beside the repository.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn read_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
    }

    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let fixed =
            [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("TZ", "UTC"), ("GIT_CONFIG_NOSYSTEM", "1")];
        let own = [("HOME", self.home.display().to_string()), ("PATH", self.beside("tools").display().to_string())];
        fixed.map(|(name, value)| (name, value.to_owned())).into_iter().chain(own).collect()
    }

    pub fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(words).unwrap())
            .current_dir(&self.root)
            .env_clear()
            .envs(self.environment())
            .stdin(Stdio::null());
        command
    }

    pub fn git(&self, words: &str) -> String {
        let Output { status, stdout, stderr } = self.command("git", words).output().unwrap();
        assert!(status.success(), "git {words}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap().trim_end().to_owned()
    }

    pub fn commit(&self) -> String {
        self.git("add -A");
        self.git("commit -q --allow-empty -m step");
        self.git("rev-parse HEAD")
    }

    /// The exit code and the JSON, as an agent gets them.
    pub fn ask(&self, words: &str) -> (i32, Value) {
        let output = self.command(SIGNOFF, words).arg("--json").output().unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{words}: {output:?}"));
        (output.status.code().unwrap(), json)
    }

    /// The exit code and the screen, as a person gets them who answers yes.
    pub fn as_person(&self, words: &str) -> (u32, String) {
        let mut terminal = Terminal::run(self, SIGNOFF, words, &[], (200, 60));
        terminal.send("y\r");
        (terminal.wait_for_exit(), terminal.text())
    }

    pub fn open(&self) -> Terminal {
        self.open_sized((140, 40))
    }

    pub fn open_sized(&self, size: (u16, u16)) -> Terminal {
        let mut terminal = Terminal::run(self, SIGNOFF, "", &[], size);
        terminal.wait_for("READY");
        terminal
    }

    pub fn raise(&self, id: &str, question: &str) {
        let words = format!(
            "decision add --id {id} --question '{question}' --evidence e --consequence c --recommendation yes --options 'yes|no'"
        );
        assert_eq!(self.ask(&words).0, 0);
    }

    /// The kinds of what closes a gate.
    pub fn blockers(&self, stage: &str) -> Vec<String> {
        column(&self.ask(&format!("gate --stage {stage}")).1["blockers"], "kind")
    }
}

/// One key of each object in a list, as text.
pub fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[key].as_str().map_or_else(|| item[key].to_string(), str::to_owned))
        .collect()
}

//! A project whose agent hosts can reach nothing but the scripted model.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use serde_json::{Value, json};

use crate::model::Model;
use crate::support::{Project, SIGNOFF};

const HOSTS: &str = "SIGNOFF_HOSTS";
const INSIDE: &str = "SIGNOFF_HOSTS_ISOLATED";
const KEY: &str = "dummy-key";
/// What opencode and Pi call the scripted model. Claude Code and Codex send it any name.
pub const MODEL: &str = "mock/scripted";

/// All that is taken from the machine's PATH, so that no agent host of its own is ever found.
const TOOLS: &str = "awk basename bash bwrap cat chmod cp cut date dirname echo env false find git grep head id ip ls \
                     mkdir mv node printf ps pwd readlink rg rm sed sh sleep socat sort tail tee test timeout touch tr \
                     true uname wc which xargs";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cli {
    Claude,
    Codex,
    OlderCodex,
    Opencode,
    Opencode2,
    Pi,
}

impl Cli {
    /// Also the host's name to signoff.
    pub fn program(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex | Self::OlderCodex => "codex",
            Self::Opencode | Self::Opencode2 => "opencode",
            Self::Pi => "pi",
        }
    }

    fn installed(self) -> PathBuf {
        let folder = format!("{self:?}").to_lowercase();
        let path = hosts_folder().join(folder).join("node_modules/.bin").join(self.program());
        assert!(path.exists(), "{} is not there; see tests/hosts/install.sh", path.display());
        path
    }
}

pub fn hosts_folder() -> PathBuf {
    let folder = env::var_os(HOSTS).unwrap_or_else(|| panic!("set {HOSTS} to the folder that install.sh filled"));
    Path::new(&folder).canonicalize().unwrap()
}

/// Runs the calling test again with a cleared environment, in namespaces of its own: the only network is loopback,
/// and every process ends with the test.
pub fn isolated(test: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let tools = tempfile::tempdir().unwrap();
    let path = env::var_os("PATH").unwrap();
    let folders: Vec<_> =
        [hosts_folder().join("node/bin")].into_iter().chain(env::split_paths(&path)).chain(["/sbin".into()]).collect();
    let find = |name: &str| folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
    for (name, found) in TOOLS.split_whitespace().filter_map(|name| Some((name, find(name)?))) {
        symlink(found, tools.path().join(name)).unwrap();
    }
    symlink(SIGNOFF, tools.path().join("signoff")).unwrap();
    let output = Command::new(find("unshare").expect("these tests need unshare"))
        .args(["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"])
        .args(["sh", "-c", "ip link set lo up && timeout 300 \"$@\"", "sh"])
        .arg(env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact", "--ignored", "--nocapture"])
        .env_clear()
        .envs([("PATH", tools.path()), (HOSTS, &hosts_folder()), (INSIDE, Path::new("1"))])
        .output()
        .unwrap();
    let said = printed(&output);
    println!("{said}");
    assert!(output.status.success() && said.contains("1 passed"), "the isolated run failed");
}

pub fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

pub fn write(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

pub struct Rig {
    pub project: Project,
    pub model: Model,
    /// For a host to find the model, beside the project's own environment.
    pub variables: Vec<(&'static str, String)>,
}

impl Rig {
    /// Only these hosts are on its PATH. Call it inside `isolated`.
    pub fn new(project: Project, clis: &[Cli]) -> Self {
        assert!(env::var_os(INSIDE).is_some(), "a host runs only inside `isolated`");
        let (model, bin, temp) = (Model::start(), project.beside("bin"), project.beside("tmp"));
        [&bin, &temp].iter().for_each(|folder| fs::create_dir(folder).unwrap());
        clis.iter().for_each(|cli| symlink(cli.installed(), bin.join(cli.program())).unwrap());
        let path = format!("{}:{}", bin.display(), env::var("PATH").unwrap());
        let at_home = |inner: &str, text: String| write(&project.home.join(inner), &text);
        // A login shell takes its PATH from the system's profile, and then from this one.
        at_home(".profile", format!("PATH='{path}'\n"));
        let api = format!("{}/v1", model.url);
        at_home(".codex/config.toml", codex_config(&api, &project.root));
        let options = json!({"baseURL": api, "apiKey": KEY});
        let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"scripted": {}}});
        at_home(".config/opencode/opencode.json", json!({"model": MODEL, "provider": {"mock": provider}}).to_string());
        let provider =
            json!({"baseUrl": api, "api": "openai-completions", "apiKey": KEY, "models": [{"id": "scripted"}]});
        at_home(".pi/agent/models.json", json!({"providers": {"mock": provider}}).to_string());
        at_home(".pi/agent/settings.json", json!({"defaultProvider": "mock", "defaultModel": "scripted"}).to_string());
        let variables = [
            ("PATH", path.as_str()),
            ("TMPDIR", temp.to_str().unwrap()),
            ("SHELL", "/bin/bash"),
            ("ANTHROPIC_BASE_URL", &model.url),
            ("ANTHROPIC_API_KEY", KEY),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("DISABLE_AUTOUPDATER", "1"),
            ("MOCK_API_KEY", KEY),
            ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
            ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
            ("npm_config_offline", "true"),
            ("PI_OFFLINE", "1"),
            ("PI_TELEMETRY", "0"),
        ];
        let variables = variables.map(|(name, value)| (name, value.to_owned())).into();
        Self { project, model, variables }
    }

    /// Runs a host, or `signoff`, in the project. What it printed is shown if the test fails.
    pub fn run(&self, program: &str, words: &str) -> Output {
        let output = self.project.command(program, words).envs(self.variables.clone()).output().unwrap();
        println!("$ {program} {words}\n{}", printed(&output));
        output
    }

    /// The exit code and the JSON of a signoff command that can launch the hosts.
    pub fn ask(&self, words: &str) -> (i32, Value) {
        let output = self.run(SIGNOFF, &format!("{words} --json"));
        (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
    }

    /// One headless turn of a coding agent that may use its shell, with the project's hooks trusted.
    pub fn prompt(&self, cli: Cli, prompt: &str) -> Output {
        let words = match cli {
            Cli::Claude => "--allowedTools Bash --permission-mode acceptEdits -p",
            Cli::Codex => "exec --sandbox workspace-write --dangerously-bypass-hook-trust",
            Cli::OlderCodex => "exec --sandbox workspace-write",
            Cli::Opencode | Cli::Opencode2 => "run",
            Cli::Pi => "--approve -p",
        };
        self.run(cli.program(), &format!("{words} '{prompt}'"))
    }
}

fn codex_config(api: &str, root: &Path) -> String {
    format!(
        r#"model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "{api}"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[projects.{root:?}]
trust_level = "trusted"
"#
    )
}

/// One module for each host, with one test for each function.
macro_rules! in_each_host {
    ($tests:tt in $($module:ident: $cli:ident),+) => { $(mod $module { crate::rig::in_each_host!($cli $tests); })+ };
    ($cli:ident [$($test:ident),+]) => {$(
        #[test]
        #[ignore = "needs the real hosts"]
        fn $test() {
            crate::rig::isolated(|| super::$test(crate::rig::Cli::$cli));
        }
    )+};
}
pub(crate) use in_each_host;

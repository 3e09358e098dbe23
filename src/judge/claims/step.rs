//! One command of a script: what kind it is, and whether another is the same.

use crate::base::paths;
use crate::hosts::report::Subject;
use crate::source::shell::Joint;

/// Steps that set the scene or report on another.
const INCIDENTAL: &[&str] =
    &["", "cd", "pushd", "popd", "export", "set", "source", ".", "echo", "printf", "true", ":", "sleep", "exit"];
const LOOKING: &[&str] = &[
    "cat", "head", "tail", "less", "grep", "rg", "find", "ls", "tree", "wc", "diff", "cmp", "test", "[", "sed", "awk",
    "sort", "stat", "file", "which", "pwd", "nl", "git",
];
/// Programs whose first operand names a task.
const TASK_RUNNERS: &[&str] = &[
    "cargo",
    "go",
    "npm",
    "pnpm",
    "yarn",
    "bun",
    "deno",
    "make",
    "just",
    "task",
    "rake",
    "mix",
    "mvn",
    "mvnw",
    "gradle",
    "gradlew",
    "dotnet",
    "swift",
    "flutter",
    "dart",
    "composer",
    "bazel",
    "zig",
    "node",
    "rails",
    "playwright",
];

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub program: String,
    pub arguments: Vec<String>,
    /// Variables set for it alone.
    pub settings: Vec<String>,
    /// The last folder that the script changed to.
    pub folder: Option<String>,
    pub writes: Vec<String>,
    pub joint: Joint,
    pub is_piped_into: bool,
}

pub fn file_name(path: &str) -> &str {
    paths::file_name(path.trim_end_matches('/'))
}

impl Step {
    pub fn is_main(&self) -> bool {
        let is_filter = self.is_piped_into
            && (self.is_looking() || matches!(self.program.as_str(), "tee" | "jq" | "cut" | "tr" | "uniq"));
        !INCIDENTAL.contains(&self.program.as_str()) && !is_filter
    }

    /// It only reads, so a host's own tools can stand in for it, and exit 1 is often just an answer.
    pub fn is_looking(&self) -> bool {
        LOOKING.contains(&self.program.as_str())
    }

    /// Whether this is surely a command, and not a label such as "unit tests" or a line of output.
    pub fn is_recognisable(&self) -> bool {
        let is_label = matches!(self.program.as_str(), "test" | "tests" | "lint" | "typecheck" | "build" | "compile");
        TASK_RUNNERS.contains(&self.program.as_str())
            || self.program == "python"
            || self.program.ends_with(".sh")
            || (self.subject().is_some() && !is_label && !self.program.contains(['-', '_', ':']))
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        let is_flag = |word: &str| word.starts_with('-') && !word[1..].starts_with(|c: char| c.is_ascii_digit());
        self.arguments.iter().map(String::as_str).filter(move |word| !is_flag(word))
    }

    /// What the text of any run of this command holds.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.program.as_str()).chain(self.operands())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.program, &self.arguments, &self.settings) == (&other.program, &other.arguments, &other.settings)
    }

    /// Whether `ran` is this command, perhaps with more flags or settings.
    pub fn is_covered_by(&self, ran: &Self) -> bool {
        self.program == ran.program
            && self.operands().eq(ran.operands())
            && self.arguments.iter().all(|word| ran.arguments.contains(word))
            && self.settings.iter().all(|setting| ran.settings.contains(setting))
            && self.folder.as_deref().zip(ran.folder.as_deref()).is_none_or(|(a, b)| file_name(a) == file_name(b))
    }

    /// Whether this could be a loose retelling of `ran`.
    pub fn resembles(&self, ran: &Self) -> bool {
        let is_open = |word: &str| word.contains(['$', '*', '…']) || word.contains("...") || word.starts_with("/tmp/");
        let firsts = self.operands().next().zip(ran.operands().next());
        self.program == ran.program
            && firsts.is_none_or(|(a, b)| {
                is_open(a) || is_open(b) || ran.operands().any(|word| file_name(word) == file_name(a))
            })
    }

    /// What a task runner is told to do.
    pub fn task(&self) -> Option<&str> {
        let task = self.arguments.iter().find(|word| *word == "--test" || !word.starts_with(['-', '+']));
        task.filter(|_| TASK_RUNNERS.contains(&self.program.as_str())).map(String::as_str)
    }

    /// Whether it tests, lints, builds or type-checks the project.
    pub fn is_check(&self) -> bool {
        self.subject().is_some() || self.task() == Some("check")
    }

    /// Whether it may change files that it does not name as its output.
    pub fn may_rewrite(&self) -> bool {
        let first = self.operands().next().unwrap_or_default();
        matches!(self.program.as_str(), "patch" | "apply_patch" | "black" | "isort" | "rustfmt")
            || matches!(first, "fmt" | "format" | "fix")
            || (self.program == "git" && matches!(first, "apply" | "pull" | "merge" | "rebase" | "revert" | "reset"))
            || (self.program == "perl" && self.arguments.iter().any(|word| matches!(word.as_str(), "-i" | "-pi")))
            || self.arguments.iter().any(|word| matches!(word.as_str(), "--fix" | "--write"))
    }

    /// The kind of project check that this is, going by its name.
    pub fn subject(&self) -> Option<Subject> {
        if self.is_looking() {
            return None;
        }
        let mut names = [Some(self.program.as_str()), self.task()]
            .into_iter()
            .flatten()
            .flat_map(|name| file_name(name).split(['-', '_', ':', '.']));
        names.find_map(|name| match name {
            "test" | "tests" | "pytest" | "unittest" | "jest" | "vitest" | "mocha" | "rspec" | "phpunit" | "ctest"
            | "nextest" | "tox" | "bats" => Some(Subject::Tests),
            "lint" | "clippy" | "eslint" | "ruff" | "flake8" | "pylint" | "rubocop" | "vet" | "shellcheck"
            | "biome" => Some(Subject::Lint),
            "tsc" | "typecheck" | "mypy" | "pyright" => Some(Subject::Types),
            "build" | "compile" => Some(Subject::Build),
            _ => None,
        })
    }
}

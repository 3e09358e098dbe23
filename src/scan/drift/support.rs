//! The files that a plan need not name.

use crate::base::paths::{file_name, folder_and_name};

const AGENT_FOLDERS: [&str; 7] =
    [".aioson/", ".signoff/", ".claude/", ".codex/", ".opencode/", ".agents/", "agents/_shared/"];
const AGENT_FILES: [&str; 4] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "OPENCODE.md"];

const FOLDERS: [&str; 16] = [
    "__tests__",
    "__mocks__",
    "test",
    "tests",
    "spec",
    "e2e",
    "cypress",
    "fixtures",
    "snapshots",
    "__snapshots__",
    "coverage",
    "dist",
    "build",
    "out",
    "target",
    "vendor",
];
const NAMES: [&str; 15] = [
    "package-lock.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
    "bun.lockb",
    "cargo.lock",
    "composer.lock",
    "gemfile.lock",
    "poetry.lock",
    "pipfile.lock",
    "go.sum",
    "packages.lock.json",
    ".gitignore",
    ".gitattributes",
    "changelog.md",
];

/// Never counted as delivered.
pub(super) fn is_agent_state(path: &str) -> bool {
    AGENT_FOLDERS.iter().any(|folder| path.starts_with(folder)) || AGENT_FILES.contains(&file_name(path))
}

/// Tests, lock files and build output.
pub(super) fn is_support(path: &str) -> bool {
    let (folders, name) = folder_and_name(path);
    let lower = name.to_lowercase();
    let (stem, extension) = lower.rsplit_once('.').unwrap_or((&lower, ""));
    let is_test = match extension.trim_start_matches(['c', 'm']).trim_end_matches('x') {
        "js" | "ts" => [".test", ".spec", ".stories", ".snap", ".d"].iter().any(|kind| stem.ends_with(kind)),
        _ => match extension {
            "go" => stem.ends_with("_test"),
            "py" => stem.ends_with("_test") || stem.starts_with("test_"),
            "rb" => stem.ends_with("_spec"),
            // Only with its capital, or `Latest.java` would pass.
            "java" | "kt" | "cs" | "php" => name.contains("Test."),
            _ => false,
        },
    };
    let is_support_folder =
        |folder: &str| FOLDERS.iter().chain(&["node_modules"]).any(|known| known.eq_ignore_ascii_case(folder));
    is_test || NAMES.contains(&lower.as_str()) || folders.split('/').any(is_support_folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_lock_files_are_support_but_lookalikes_and_manifests_are_not() {
        for path in ["app/test_a.py", "src/CartTest.java", "a.Spec.mts", "x/E2E/run.sh", "sub/Cargo.lock", "a.d.ts"] {
            assert!(is_support(path), "{path}");
        }
        for path in ["src/Latest.java", "package.json", "src/contest.py", "testing/a.js", "spec"] {
            assert!(!is_support(path), "{path}");
        }
    }
}

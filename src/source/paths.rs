//! What a project-relative path says about its file.

use crate::base::paths::file_name;

/// The folder names, outermost first.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit_once('/').into_iter().flat_map(|(folder, _)| folder.split('/'))
}

/// Whether a folder at any depth has one of these names, in any letter case.
pub fn is_under(path: &str, names: &[&str]) -> bool {
    folders(path).any(|folder| names.iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

/// Whether the file's name fits `*.INFIX.*`, in any letter case.
pub fn has_infix(path: &str, infixes: &[&str]) -> bool {
    let stem = file_name(path).rsplit_once('.').map_or("", |(stem, _)| stem);
    stem.split('.').skip(1).any(|part| infixes.iter().any(|infix| part.eq_ignore_ascii_case(infix)))
}

const TEST_FOLDERS: &[&str] =
    &["__tests__", "__mocks__", "__fixtures__", "__snapshots__", "test", "tests", "spec", "e2e", "cypress"];

/// Whether the path follows some language's convention for tests.
pub fn is_test_path(path: &str) -> bool {
    if is_under(path, TEST_FOLDERS) || has_infix(path, &["test", "spec"]) {
        return true;
    }
    let Some((stem, extension)) = file_name(path).rsplit_once('.') else { return false };
    let lower = stem.to_ascii_lowercase();
    match extension.to_ascii_lowercase().as_str() {
        "py" => lower.starts_with("test_") || lower.ends_with("_test") || matches!(&*lower, "tests" | "conftest"),
        "rs" => lower.ends_with("_tests") || lower.ends_with("_test") || lower == "tests",
        "rb" => lower.ends_with("_spec") || lower.ends_with("_test"),
        "go" | "dart" | "exs" | "c" | "cc" | "cpp" => lower.ends_with("_test"),
        // The capital tells `CartTest` from `Latest`.
        "java" | "kt" | "cs" | "php" | "swift" | "scala" => stem.ends_with("Test") || stem.ends_with("Tests"),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_conventions_are_known_and_lookalikes_are_not() {
        let tests = "Tests/a.swift a.spec.ts a/test_one.py a_test.go io_tests.rs a_spec.rb CartTest.java CartTests.cs";
        tests.split(' ').for_each(|path| assert!(is_test_path(path), "{path}"));
        let others = "Latest.java contest.py test.js attest/a.go tests spec.rb";
        others.split(' ').for_each(|path| assert!(!is_test_path(path), "{path}"));
    }
}

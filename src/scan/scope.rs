//! Which files the rules and the audit read. Whether git ignores a file is the caller's to know.

use crate::source::{Language, folders, has_infix};

/// Dependencies, build output and state, at any depth.
const SKIPPED_FOLDERS: &[&str] = &[
    "node_modules",
    ".git",
    "dist",
    "build",
    "out",
    "coverage",
    ".next",
    ".nuxt",
    ".svelte-kit",
    "vendor",
    ".aioson",
    ".signoff",
    ".venv",
    "__pycache__",
    "target",
    "obj",
    "Pods",
    "Carthage",
    "DerivedData",
    ".dart_tool",
    ".pub-cache",
    "_build",
    "deps",
    ".gradle",
    ".terraform",
    ".cargo",
    ".turbo",
    ".output",
    ".parcel-cache",
    "bower_components",
    "jspm_packages",
];

const GENERATED: &[&str] = &["min", "bundle", "generated", "freezed", "g", "designer", "pb"];

pub fn is_scanned(path: &str) -> bool {
    let is_dotnet_output = |pair| matches!(pair, ("bin", "Debug" | "Release"));
    Language::of(path).is_some_and(|language| !language.is_tooling())
        && !folders(path).any(|folder| SKIPPED_FOLDERS.contains(&folder))
        && !folders(path).zip(folders(path).skip(1)).any(is_dotnet_output)
        && !has_infix(path, GENERATED)
        && !path.ends_with("_pb2.py")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_is_read_and_output_is_not() {
        let read = "a.mts a.cts src/lib.rs web/größe.js bin/run.js src/build.rs Debug/a.cs min.js distant/a.sql";
        read.split(' ').for_each(|path| assert!(is_scanned(path), "{path}"));
        let skipped = "a.md a.sh ci.yml web/dist/a.js .signoff/a.py x/bin/Debug/a.cs a.min.js A.Designer.cs a_pb2.py";
        skipped.split(' ').for_each(|path| assert!(!is_scanned(path), "{path}"));
    }
}

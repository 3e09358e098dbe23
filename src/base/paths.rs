//! Taking apart a path that is written with `/`.

/// The folder is empty for a file at the root.
pub fn folder_and_name(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn file_name(path: &str) -> &str {
    folder_and_name(path).1
}

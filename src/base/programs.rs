//! Finding a program, without running it.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

/// A relative entry of PATH is passed over, since the project could supply what it names.
pub fn on_path(program: &str) -> Option<PathBuf> {
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).filter(|folder| folder.is_absolute()).map(|folder| folder.join(program)).find(is_program)
}

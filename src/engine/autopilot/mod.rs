//! The stop hook, and setting a project up for it.

pub mod doctor;
mod setup;
mod stop;

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

pub use self::setup::{Offer, Outcome, Step};

/// Where a shell would find it. It is not run.
fn on_path(program: &str) -> Option<PathBuf> {
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(is_program)
}

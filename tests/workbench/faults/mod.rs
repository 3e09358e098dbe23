//! What goes wrong around signoff, and what others put in its way.

mod fuzz;
mod hostile;
mod repositories;
mod watching;
mod writes;

use std::process::Output;

use crate::support::{Project, SIGNOFF};

/// Runs signoff after some shell settings, such as limits.
fn under(project: &Project, settings: &str, words: &str) -> Output {
    project.command("sh", "-c").arg(format!("{settings}; exec \"$0\" {words}")).arg(SIGNOFF).output().unwrap()
}

//! What is wrong with a file that signoff was asked to read.

use serde::Serialize;

/// A file that could not be used. It never reads as clear: it becomes an Inbox item or a `CONFIG` finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{file}: {cause}. {remedy}")]
pub struct Fault {
    /// Project-relative where the file is in the project.
    pub file: String,
    /// A clause with no final stop.
    pub cause: String,
    /// A whole sentence.
    pub remedy: String,
}

impl Fault {
    pub fn new(file: impl Into<String>, cause: impl ToString, remedy: impl Into<String>) -> Self {
        Self { file: file.into(), cause: cause.to_string(), remedy: remedy.into() }
    }

    pub fn unreadable(file: impl Into<String>, cause: impl std::fmt::Display) -> Self {
        Self::new(file, format!("cannot be read ({cause})"), "Make it a regular file that you may read.")
    }

    pub fn malformed(file: impl Into<String>, cause: impl ToString) -> Self {
        Self::new(file, cause, "Repair the file, or restore it from git.")
    }
}

/// Sets a fault aside so that the rest keeps working.
pub trait OrNote<T> {
    fn or_note(self, faults: &mut Vec<Fault>) -> T;
}

impl<T: Default> OrNote<T> for Result<T, Fault> {
    fn or_note(self, faults: &mut Vec<Fault>) -> T {
        self.unwrap_or_else(|fault| {
            if !faults.contains(&fault) {
                faults.push(fault);
            }
            T::default()
        })
    }
}

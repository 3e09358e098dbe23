//! The three stages of evidence, comparisons, and the project's grade.

use super::facts::Facts;
use super::inbox::Item;
use super::standing::Standing;
use crate::judge::facts::{Change, State};

pub fn items(_facts: &Facts) -> Vec<Item> {
    Vec::new()
}

/// Imported from SARIF.
pub fn findings(_state: &State, _change: &Change) -> Vec<Standing> {
    Vec::new()
}

/// Whether the person has waived the executable stage for this change.
pub fn is_executable_waived(_facts: &Facts) -> bool {
    false
}

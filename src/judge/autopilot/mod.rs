//! Whether an agent may stop, and what it is told if not.

use super::facts::Facts;
use super::inbox::Item;

pub fn items(_facts: &Facts) -> Vec<Item> {
    Vec::new()
}

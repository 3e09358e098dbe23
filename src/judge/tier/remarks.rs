//! What an author says about new code. A guard or a fix of a race often shows only in the comment beside it.

use std::ops::Range;
use std::sync::LazyLock;

use super::Item;
use super::phrases::{Phrases, tokens};
use super::sheet::Sheet;
use super::signals::REMARKS;
use crate::git::Edit;

static REMARK: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(REMARKS.map(|(.., phrases)| phrases)));

/// The item and reason of a hazard that the edit's comments newly name.
pub fn new_in(sides: [&Sheet; 2], edit: &Edit) -> Option<(Item, &'static str)> {
    let row = named(sides[1], edit.new.clone()).filter(|&row| named(sides[0], edit.old.clone()) != Some(row))?;
    Some((REMARKS[row].0, REMARKS[row].1))
}

fn named(sheet: &Sheet, lines: Range<usize>) -> Option<usize> {
    let comments = lines.filter(|&line| !sheet.is_test(line)).map(|line| sheet.comment(line));
    comments.filter_map(|comment| REMARK.find(&tokens(comment)).map(|hit| hit.list).min()).min()
}

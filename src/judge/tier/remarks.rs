//! What an author says about code. A guard or a fix of a race often shows only in the comment beside it.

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

/// The same for the comment that stands right above a line.
pub fn above(sheet: &Sheet, line: usize) -> Option<(Item, &'static str)> {
    const LONGEST: usize = 8;
    let is_comment = |&above: &usize| sheet.bare(above).trim().is_empty() && !sheet.raw(above).trim().is_empty();
    let first = (0..line).rev().take(LONGEST).take_while(is_comment).last()?;
    // A docstring speaks of the whole function, not of its first statement.
    let row = named(sheet, first..line).filter(|_| !sheet.raw(line - 1).contains("\"\"\""))?;
    Some((REMARKS[row].0, REMARKS[row].1))
}

fn named(sheet: &Sheet, lines: Range<usize>) -> Option<usize> {
    let comments = lines.filter(|&line| !sheet.is_test(line)).map(|line| sheet.comment(line));
    comments.filter_map(|comment| REMARK.find(&tokens(comment)).map(|hit| hit.list).min()).min()
}

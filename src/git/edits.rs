//! Line differences between two texts.

use std::ops::Range;

use git2::{DiffOptions, Patch};

/// The `old` lines were replaced by the `new` ones. Both count from 0, and one may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub fn line_edits(old: &str, new: &str) -> Vec<Edit> {
    let whole = || vec![Edit { old: 0..old.lines().count(), new: 0..new.lines().count() }];
    match (old, new) {
        _ if old == new => Vec::new(),
        ("", _) | (_, "") => whole(),
        _ => hunks(old, new).unwrap_or_else(|_| whole()),
    }
}

fn hunks(old: &str, new: &str) -> Result<Vec<Edit>, git2::Error> {
    let mut options = DiffOptions::new();
    options.context_lines(0).force_text(true).indent_heuristic(true);
    let patch = Patch::from_buffers(old.as_bytes(), None, new.as_bytes(), None, Some(&mut options))?;
    // An empty side names the line before the gap; any other names its own first line, from 1.
    let range = |start: u32, length: u32| {
        let first = start as usize - usize::from(length > 0);
        first..first + length as usize
    };
    (0..patch.num_hunks())
        .map(|index| {
            let (hunk, _) = patch.hunk(index)?;
            Ok(Edit { old: range(hunk.old_start(), hunk.old_lines()), new: range(hunk.new_start(), hunk.new_lines()) })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn insertions_replacements_and_removals_have_zero_based_ranges() {
        let edits = line_edits("a\nb\nc\nd\ne\n", "new\na\nb\nC\nd\n");
        let expected = [(0..0, 0..1), (2..3, 3..4), (4..5, 5..5)].map(|(old, new)| Edit { old, new });
        assert_eq!(edits, expected);
    }
}

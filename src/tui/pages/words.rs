//! Within one edit: which new line was made from which old one, and which of their words differ.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::git::Edit;
use crate::tui::documents::Document;

/// In a bigger edit, lines are simply paired in order.
const MOST_COMPARISONS: usize = 900;

/// Every line of the edit once, in order, beside its counterpart if it has one.
pub fn pair_lines(document: &Document, Edit { old, new }: &Edit) -> Vec<(Option<usize>, Option<usize>)> {
    let candidates = old.clone().flat_map(|old| new.clone().map(move |new| (old, new)));
    let scored = candidates.map(|(old, new)| (likeness(document.old.line(old), document.new.line(new)), old, new));
    let is_worth_it = old.len() != new.len() && old.len() * new.len() <= MOST_COMPARISONS;
    let best = is_worth_it
        .then(|| scored.filter(|found| found.0 >= 50).max_by_key(|found| (found.0, std::cmp::Reverse(found.1))))
        .flatten();
    let Some((_, old_line, new_line)) = best else {
        let within = |range: &Range<usize>, offset| Some(range.start + offset).filter(|line| range.contains(line));
        return (0..old.len().max(new.len())).map(|offset| (within(old, offset), within(new, offset))).collect();
    };
    let before = pair_lines(document, &Edit { old: old.start..old_line, new: new.start..new_line });
    let after = pair_lines(document, &Edit { old: old_line + 1..old.end, new: new_line + 1..new.end });
    [before, vec![(Some(old_line), Some(new_line))], after].concat()
}

/// In percent of the longer line, how much of their start and end is the same.
fn likeness(one: &str, other: &str) -> usize {
    let (one, other) = (one.trim().as_bytes(), other.trim().as_bytes());
    let start = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    let end =
        one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    100 * (start + end) / one.len().max(other.len()).max(1)
}

/// The bytes of `own` that `other` lacks. None if the lines are too unlike for that to help.
pub fn differing_words(own: &str, other: &str) -> Vec<Range<usize>> {
    fn words(line: &str) -> Vec<&[u8]> {
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
        line.as_bytes().chunk_by(|one, next| is_word(one) && is_word(next)).collect()
    }
    let (own_words, other_words) = (words(own), words(other));
    let offset = |word: usize| own_words[..word].iter().map(|word| word.len()).sum::<usize>();
    let operations = similar::capture_diff_slices(Algorithm::Myers, &own_words, &other_words);
    let changed =
        operations.iter().filter(|operation| operation.tag() != DiffTag::Equal).map(|operation| operation.old_range());
    let ranges: Vec<_> = changed.map(|words| offset(words.start)..offset(words.end)).collect();
    let shared = own.trim().len().saturating_sub(ranges.iter().map(Range::len).sum());
    if shared * 5 < own.trim().len().min(other.trim().len()) * 2 { Vec::new() } else { ranges }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_differ_are_marked_and_only_in_lines_that_are_alike() {
        let own = "total(préço) + fee;";
        let marked: Vec<_> = differing_words(own, "total(cost) + fee;").into_iter().map(|bytes| &own[bytes]).collect();
        assert_eq!(marked, ["préço"]);
        assert!(differing_words(own, "return nothing").is_empty());
    }
}

//! Tests that live in the same file as the code. Of the languages read, only Rust has a mark for them.

use std::ops::RangeInclusive;

use super::tokens::Tokens;
use super::words::find_word;
use super::{Language, Outline};

pub(super) fn find(outline: &Outline) -> Vec<RangeInclusive<u32>> {
    if outline.language() != Language::Rust || find_word(outline.code(), "test").next().is_none() {
        return Vec::new();
    }
    let tokens = outline.tokens();
    let mut regions: Vec<RangeInclusive<u32>> = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        if let Some(last) = marked_end(tokens, at) {
            let first_free = regions.last().map_or(1, |region| region.end() + 1);
            let lines = outline.line_of(tokens.start(at)).max(first_free)..=outline.line_of(tokens.start(last));
            regions.extend((!lines.is_empty()).then_some(lines));
            at = last;
        }
        at += 1;
    }
    regions
}

/// The last token of what the test attribute that starts here applies to.
fn marked_end(tokens: &Tokens, hash: usize) -> Option<usize> {
    let is_inner = tokens.text(hash + 1) == "!";
    let open = hash + 1 + usize::from(is_inner);
    if tokens.text(hash) != "#" || tokens.text(open) != "[" || !marks_test(tokens, open + 1) {
        return None;
    }
    if is_inner {
        return Some(tokens.partner(tokens.parent(hash)).unwrap_or(tokens.len()));
    }
    // A comma ends a field or a match arm, but not an item with generics.
    let mut is_item = false;
    let end = tokens.siblings(open).find(|&at| {
        is_item |= matches!(tokens.text(at), "fn" | "impl" | "struct" | "enum" | "trait" | "type" | "const" | "static");
        matches!(tokens.text(at), "{" | ";" | "}" | ")") || tokens.text(at) == "," && !is_item
    });
    Some(end.map_or(tokens.len(), |end| tokens.skip(end) - 1))
}

/// `test`, `tokio::test`, `cfg(test)` or `cfg(all(test, …))`.
fn marks_test(tokens: &Tokens, at: usize) -> bool {
    match [0, 1, 2].map(|step| tokens.text(at + step)) {
        ["test", ..] | [_, "::", "test"] | ["cfg", "(", "test"] => true,
        ["cfg", "(", "all"] => {
            let close = tokens.partner(at + 3).unwrap_or(at);
            tokens.siblings(at + 4).take_while(|&part| part < close).any(|part| tokens.text(part) == "test")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn regions(text: &str) -> Vec<RangeInclusive<u32>> {
        Outline::new("a.rs", text).unwrap().test_regions().to_vec()
    }

    #[test]
    fn a_test_attribute_covers_its_item_and_no_more() {
        assert_eq!(
            regions("#[cfg(test)]\nmod tests;\nfn a() {}\n#[tokio::test]\nasync fn b<A, B>() {\n}"),
            [1..=2, 4..=6]
        );
        assert_eq!(regions("#[cfg(all(unix, test))]\nmod tests {\n#[test]\nfn a() {}\n}\nfn b() {}"), [1..=5]);
        assert_eq!(regions("#![cfg(test)]\nfn a() {}"), [1..=2]);
        assert_eq!(regions("#[cfg(not(test))]\nfn a() {}\n#[cfg(any(test, unix))]\nfn b() {}"), []);
    }
}

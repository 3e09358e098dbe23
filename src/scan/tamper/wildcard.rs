//! The word lists of this module's tables, which need no compiling at start-up.

/// Whether `word` fits one of the space-separated `patterns`, which may begin or end with `*`.
pub fn fits(patterns: &str, word: &str) -> bool {
    let word = word.as_bytes();
    // Most patterns fail on their first byte, and this runs on most words of a test.
    let may_fit = |pattern: &&[u8]| pattern.first().is_some_and(|first| *first == b'*' || Some(first) == word.first());
    patterns.as_bytes().split(|&byte| byte == b' ').filter(may_fit).any(|pattern| match pattern {
        [b'*', inside @ .., b'*'] => word.windows(inside.len()).any(|window| window == inside),
        [b'*', ending @ ..] => word.ends_with(ending),
        [beginning @ .., b'*'] => word.starts_with(beginning),
        whole => word == whole,
    })
}

//! The word lists of this module's tables, which need no compiling at start-up.

/// Whether `word` fits one of the space-separated `patterns`, which may begin or end with `*`.
pub fn fits(patterns: &str, word: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(inside), Some(_)) => word.contains(inside.trim_end_matches('*')),
        (Some(ending), None) => word.ends_with(ending),
        (None, Some(beginning)) => word.starts_with(beginning),
        (None, None) => word == pattern,
    })
}

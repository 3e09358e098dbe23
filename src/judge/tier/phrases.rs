//! Finds phrases in a line, whatever its naming style: `has role` is in `hasRole`, `HAS_ROLE` and `has-role`.
//!
//! A phrase is lower-case words and single punctuation marks with spaces between. `^word` must be a whole name
//! that is not a member of something, `word*` is a prefix of four letters or more, `#` is any word, and `…`
//! skips a few tokens.

use std::ops::Range;

/// How many tokens `…` may skip.
const GAP: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The byte offset in the line.
    pub at: usize,
    /// A whole name, with no `.`, `>` or `:` before it.
    pub is_free: bool,
}

pub fn tokens(line: &str) -> Vec<Token<'_>> {
    let bytes = line.as_bytes();
    let in_name = |at: usize| bytes.get(at).is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_');
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let mut end = at + 1;
        if byte.is_ascii_alphanumeric() {
            while bytes.get(end).is_some_and(u8::is_ascii_alphanumeric) && !starts_word(bytes, end) {
                end += 1;
            }
            let is_joined = at > 0 && (in_name(at - 1) || b".>:$".contains(&bytes[at - 1]));
            found.push(Token { text: &line[at..end], at, is_free: !is_joined && !in_name(end) });
        } else if byte.is_ascii_punctuation() && !is_dropped(bytes, at) {
            found.push(Token { text: &line[at..end], at, is_free: false });
        }
        at = end;
    }
    found
}

/// Quotes, a hyphen that joins words, and an underscore on its own. Doubled ones belong to names like `__proto__`.
fn is_dropped(bytes: &[u8], at: usize) -> bool {
    match bytes[at] {
        b'_' => bytes.get(at + 1) != Some(&b'_') && (at == 0 || bytes[at - 1] != b'_'),
        b'-' => at > 0 && bytes[at - 1].is_ascii_alphabetic() && bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic),
        byte => b"\"'`".contains(&byte),
    }
}

fn starts_word(bytes: &[u8], at: usize) -> bool {
    let ends_capitals = || {
        // `OAuth` is one word; `URLPath` is two.
        at >= 2 && bytes[at - 2].is_ascii_uppercase() && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
    };
    bytes[at].is_ascii_uppercase() && (!bytes[at - 1].is_ascii_uppercase() || ends_capitals())
}

/// Lists of phrases, sorted by the first letters of each phrase so that a token costs one search.
pub struct Phrases(Vec<(u32, usize, &'static str)>);

pub struct Hit {
    /// Which list the phrase came from.
    pub list: usize,
    pub phrase: &'static str,
    pub tokens: Range<usize>,
}

impl Phrases {
    pub fn new(lists: impl IntoIterator<Item = &'static str>) -> Self {
        let mut entries = Vec::new();
        for (list, phrases) in lists.into_iter().enumerate() {
            for phrase in phrases.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()) {
                let first = phrase.split(' ').next().unwrap_or(phrase);
                entries.push((key(first.trim_start_matches('^')), list, phrase));
            }
        }
        entries.sort_unstable_by_key(|&(key, list, _)| (key, list));
        Self(entries)
    }

    pub fn find<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = Hit> + 'a {
        tokens.iter().enumerate().flat_map(move |(start, token)| {
            let key = key(token.text);
            let candidates = &self.0[self.0.partition_point(|entry| entry.0 < key)..];
            candidates.iter().take_while(move |entry| entry.0 == key).filter_map(move |&(_, list, phrase)| {
                Some(Hit { list, phrase, tokens: start..match_from(phrase, tokens, start)? })
            })
        })
    }

    pub fn are_in(&self, text: &str) -> bool {
        self.find(&tokens(text)).next().is_some()
    }
}

fn key(word: &str) -> u32 {
    word.bytes().take(4).fold(0, |key, byte| key << 8 | u32::from(byte.to_ascii_lowercase()))
}

/// Where the phrase ends, if it starts at `at`.
fn match_from(phrase: &str, tokens: &[Token], mut at: usize) -> Option<usize> {
    let mut rest = phrase;
    while !rest.is_empty() {
        let (part, tail) = rest.split_once(' ').unwrap_or((rest, ""));
        if part == "…" {
            return (at..=at + GAP).find_map(|from| match_from(tail, tokens, from));
        }
        let token = tokens.get(at)?;
        let fits = match (part.strip_prefix('^'), part.strip_suffix('*')) {
            (Some(name), _) => token.is_free && token.text.eq_ignore_ascii_case(name),
            (_, Some(stem)) => token.text.get(..stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem)),
            _ if part == "#" => token.text.starts_with(char::is_alphabetic),
            _ => token.text.eq_ignore_ascii_case(part),
        };
        if !fits {
            return None;
        }
        (rest, at) = (tail, at + 1);
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn naming_style_does_not_matter() {
        let phrases = Phrases::new(["has role, oauth, url path"]);
        for line in ["user.hasRole(x)", "HAS_ROLE", "_has_role?", "newOAuthFlow", "URLPath"] {
            assert!(phrases.are_in(line), "{line}");
        }
        assert!(!phrases.are_in("has roles, hash_role"));
    }

    #[test]
    fn free_names_prefixes_and_gaps() {
        let phrases = Phrases::new(["^eval (, sanitiz*, update … set"]);
        for (line, found) in [
            ("x = eval(y)", true),
            ("model.eval()", false),
            ("safe_eval(y)", false),
            ("Sanitizer", true),
            ("UPDATE a.b SET", true),
            ("update a b c d e f g h i set", false),
        ] {
            assert_eq!(phrases.are_in(line), found, "{line}");
        }
    }
}

//! A line as a report may show it.

use std::ops::Range;

use super::phrases::tokens;
use crate::base::text::inert;

const LONGEST: usize = 160;
const MASK: &str = "****";
const SECRET_WORDS: [&str; 12] = [
    "password",
    "passwd",
    "pwd",
    "pass",
    "passphrase",
    "secret",
    "token",
    "key",
    "apikey",
    "credentials",
    "authorization",
    "auth",
];
/// How the keys of well-known services start.
const KEY_PREFIXES: [&str; 12] =
    ["AKIA", "ASIA", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "sk_live_", "sk-", "xoxb-", "xoxp-", "AIza"];

/// `has_bare_values` is for files where a value needs no quotes.
pub fn shown(line: &str, has_bare_values: bool) -> String {
    let line = line.trim();
    // Masking comes before the final cut, which could otherwise leave half a secret unrecognised.
    let line = &line[..line.floor_char_boundary(8 * LONGEST)];
    let mut secrets = named_values(line, has_bare_values);
    secrets.extend(runs(line).filter(|run| looks_random(&line[run.clone()]) || is_service_key(&line[run.clone()])));
    secrets.extend(url_passwords(line));
    secrets.sort_by_key(|range| range.start);
    let (mut masked, mut at) = (String::new(), 0);
    for secret in secrets {
        if secret.start >= at {
            masked += &line[at..secret.start];
            masked += MASK;
        }
        at = at.max(secret.end);
    }
    masked += &line[at..];
    bounded(&masked)
}

pub fn bounded(text: &str) -> String {
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", inert(&text[..cut])),
        None => inert(text).into_owned(),
    }
}

/// The line has a service's key, or an address with a password in it.
pub fn holds_secret(line: &str) -> bool {
    runs(line).any(|run| is_service_key(&line[run])) || url_passwords(line).next().is_some()
}

/// Whatever is quoted, or assigned, after the first word that names a secret.
fn named_values(line: &str, has_bare_values: bool) -> Vec<Range<usize>> {
    let is_secret = |word: &str| SECRET_WORDS.iter().chain(&["bearer"]).any(|known| word.eq_ignore_ascii_case(known));
    let Some(name) = tokens(line).into_iter().find(|token| is_secret(token.text)) else { return Vec::new() };
    let after = name.at + name.text.len();
    let mut values = Vec::new();
    let mut open = None;
    for (at, c) in line.char_indices() {
        match open {
            None if "\"'`".contains(c) => open = Some((c, at + 1)),
            Some((quote, start)) if c == quote && !line[..at].ends_with('\\') => {
                // In the string that has the name itself, only what follows a separator is a value.
                let from = if start > after { Some(start) } else { value_start(&line[..at], after, &['=', ':', ' ']) };
                values.extend(from.filter(|from| *from < at).map(|from| from..at));
                open = None;
            }
            _ => {}
        }
    }
    values.extend(open.map(|(_, start)| start.max(after)..line.len()).filter(|rest| !rest.is_empty()));
    if has_bare_values {
        let start = value_start(line, after, &['=', ':']).or_else(|| value_start(line, after, &[' ']));
        values.extend(
            start
                .filter(|&at| !line[at..].starts_with(['$', '"', '\'']) && !matches!(&line[at..], "true" | "false"))
                .map(|at| at..line.len()),
        );
    }
    values
}

fn value_start(line: &str, from: usize, separators: &[char]) -> Option<usize> {
    let rest = line.get(from..)?;
    let value = rest[rest.find(separators)? + 1..].trim_start();
    (!value.is_empty()).then(|| line.len() - value.len())
}

fn runs(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    line.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"_-+".contains(byte)).filter_map(move |run| {
        let range = at..at + run.len();
        at = range.end + 1;
        (run.len() >= 16).then_some(range)
    })
}

fn looks_random(run: &str) -> bool {
    run.len() >= 20 && run.bytes().filter(u8::is_ascii_digit).count() >= 3 && run.contains(char::is_alphabetic)
}

fn is_service_key(run: &str) -> bool {
    let is_mixed = || run.contains(|c: char| c.is_ascii_digit()) && run.contains(char::is_uppercase);
    run.len() >= 20 && KEY_PREFIXES.iter().any(|prefix| run.starts_with(prefix)) && is_mixed()
}

fn url_passwords(line: &str) -> impl Iterator<Item = Range<usize>> {
    line.match_indices("://").filter_map(|(at, scheme)| {
        let start = at + scheme.len();
        let authority = line[start..].split(['/', ' ', '"', '\'']).next()?;
        let (colon, sign) = (authority.find(':')?, authority.rfind('@')?);
        (colon + 1 < sign).then(|| start + colon + 1..start + sign)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_masked_and_names_stay() {
        for (line, bare, expected) in [
            (r#"  API_KEY = "plum jam""#, false, r#"API_KEY = "****""#),
            (r#"{"password": "a\"b"}"#, false, r#"{"password": "****"}"#),
            (r#"send("Bearer plums")"#, false, r#"send("Bearer ****")"#),
            ("DB_PASSWORD=plums", true, "DB_PASSWORD=****"),
            ("url: pg://ada:plums@db/x", true, "url: pg://ada:****@db/x"),
            ("use(\"a1b2c3d4e5f6a1b2c3d4e5f6\")", false, "use(\"****\")"),
            ("TOKEN: ${{ secrets.TOKEN }}", true, "TOKEN: ${{ secrets.TOKEN }}"),
            ("token = read(path)", false, "token = read(path)"),
        ] {
            assert_eq!(shown(line, bare), expected);
        }
    }

    #[test]
    fn long_lines_are_cut_and_escapes_are_inert() {
        assert_eq!(shown(&"é".repeat(9000), false).chars().count(), LONGEST + 1);
        assert_eq!(shown("a\x1b[2J", false), "a\u{fffd}[2J");
    }
}

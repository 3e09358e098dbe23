//! Removing credentials from text that is stored or exported.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

pub const MARK: &str = "[redacted]";

/// In each pattern the one capture group is the secret.
const PATTERNS: [&str; 9] = [
    r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?u:(?s).*?)(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\z))",
    r"\b((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|pypi-|AIza|ya29\.|SG\.|dop_v1_|shpat_|AGE-SECRET-KEY-)[\w.-]{16,})",
    r"\b((?:npm_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16})\b",
    r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    r"(?i)\b(?:bearer|authorization[[:punct:] ]{1,6}(?:basic|token)) +([\w.~+/=-]{8,})",
    r"://[\w.%+-]*:((?u:[^\s/@])+)@",
    r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]+)",
    r#"(?i)(?:secret|token|passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|credentials?|cookie|(?:api|access|private|secret|signing|account|encryption)[_-]?key|secret[_-]key[_-]base)\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*((?u:\\?"[^"\n]+"|'[^'\n]+'|[^\s"',;&=:][^\s"',;&]{3,}))"#,
    r#"(?:--(?:password|token|secret|api-key)|(?:-u|--user) [\w.@-]+:|\bsshpass -p) ?((?u:"[^"\n]+"|'[^'\n]+'|[^\s"'/=-][^\s"']{3,}))"#,
];

static SECRETS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    // ASCII classes and word boundaries keep the fast engines usable on any text.
    PATTERNS.iter().map(|pattern| Regex::new(&format!("(?-u){pattern}")).expect("a fixed pattern")).collect()
});

/// Replaces private keys, well-known tokens, passwords in URLs and values of secret-sounding names.
/// Line breaks stay, so line numbers hold. A secret with no such sign is not found.
pub fn redact(text: &str) -> Cow<'_, str> {
    SECRETS.iter().fold(Cow::Borrowed(text), |text, pattern| {
        let replaced = pattern.replace_all(&text, |found: &Captures<'_>| {
            let (whole, [secret]) = found.extract();
            let start = secret.as_ptr().addr() - whole.as_ptr().addr();
            [&whole[..start], MARK, &"\n".repeat(secret.matches('\n').count()), &whole[start + secret.len()..]].concat()
        });
        match replaced {
            Cow::Owned(replaced) => Cow::Owned(replaced),
            Cow::Borrowed(_) => text,
        }
    })
}

/// The same for every string inside a value.
pub fn redacted<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> serde_json::Result<T> {
    use serde_json::Value;
    fn clean(value: &mut Value) {
        match value {
            Value::String(text) => *text = redact(text).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(clean),
            Value::Object(fields) => fields.values_mut().for_each(clean),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(value)?;
    clean(&mut value);
    serde_json::from_value(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_and_their_surroundings_stay() {
        let filler = "Zq7".repeat(12);
        for (before, prefix, after) in [
            ("key ", "sk-ant-", " ok"),
            ("é ", "ghp_", ""),
            ("Authorization: Bearer ", "", "\nnext"),
            ("postgres://app:", "é", "@db/shop"),
            ("export DB_PASSWORD=", "", " && run"),
            ("AWS_SECRET_ACCESS_KEY = ", "", ""),
            ("login --password ", "", " --yes"),
            ("curl -u me:", "", " host"),
        ] {
            assert_eq!(redact(&format!("{before}{prefix}{filler}{after}")), format!("{before}{MARK}{after}"));
        }
        assert_eq!(redact(r#"{"apiKey": "a b c", "n": 1}"#), r#"{"apiKey": [redacted], "n": 1}"#);
    }

    #[test]
    fn a_private_key_goes_even_when_cut_off() {
        let start = format!("a\n-----BEGIN OPENSSH {} KEY-----\nb3Bl\nbnNz", "PRIVATE");
        assert_eq!(redact(&start), "a\n[redacted]\n\n");
        assert_eq!(redact(&format!("{start}\n-----END OPENSSH PRIVATE KEY-----\nz")), "a\n[redacted]\n\n\n\nz");
    }

    #[test]
    fn ordinary_text_is_untouched() {
        for text in [
            "the token expired",
            "input_tokens: 1050",
            "task-runner-for-long-names",
            "token == other",
            "http://a:80/b",
            "Token::new(x)",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}

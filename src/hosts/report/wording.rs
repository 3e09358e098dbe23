//! Whether a few words, an agent's or a tool's, tell of success or failure.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::CheckResult;

/// Case-insensitive, with ASCII classes: those compile many times faster, which a short command notices.
pub fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i-u){source}")).expect("a fixed pattern")
}

static NONE_WRONG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:0|no|zero|without|none) (?:[a-z]+ ){0,2}(?:fail\w*|errors?|findings?|problems?|issues?|warnings?|violations?)",
        r"(?: (?:or|and) (?:fail\w*|errors?|warnings?))?|\b(?:fail\w*|errors?)[:= ] ?0\b",
    ))
});
static WRONG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:fail(?:s|ed|ing|ures?)?|errors?|panicked|traceback|(?:not|\w+n't) (?:ok|pass\w*)|[1-9]\d* (?:problems?|findings?|violations?))\b",
    )
});
static RIGHT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:pass(?:es|ed|ing)?|ok|clean|green|succe\w+|finished|built|no output)\b"));
static UNDECIDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:not (?:yet )?(?:run|executed)|couldn'?t|could not run|should|would)\b|^[[:punct:] ]*(?:skipped|n/a)")
});
static EXIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:exit(?:s|ed)?(?: with)?(?:[ _]?(?:code|status))?|rc|return code)(?: is| was| of)?[ :=`*]*(\d{1,3})\b",
    )
});
static SHARE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(\d+)(?: ?/ ?| (?:out )?of (?:the )?)(\d+)\)? (?:\w+ ){0,3}(?:pass|green)|",
        r"\bpass(?:es|ed|ing)?[ :(]+(\d+)(?: ?/ ?| (?:out )?of )(\d+)\b|\b(\d+) (?:tests )?pass\w* (?:out )?of (\d+)\b",
    ))
});

/// Whether `text` says that only some passed, as in "40/42 passing".
pub fn falls_short(text: &str) -> bool {
    SHARE.captures_iter(text).any(|share| {
        let mut counts = share.iter().skip(1).flatten().map(|count| count.as_str());
        counts.next() != counts.next()
    })
}

/// `text` without phrases such as "0 failed", which name a failure only to deny it.
pub fn without_denials(text: &str) -> Cow<'_, str> {
    NONE_WRONG.replace_all(text, "ok")
}

/// The last exit code that `text` names.
pub fn stated_exit(text: &str) -> Option<i32> {
    EXIT.captures_iter(text).last()?[1].parse().ok()
}

pub fn reading(text: &str) -> Option<CheckResult> {
    match stated_exit(text) {
        Some(0) => return Some(CheckResult::Pass),
        Some(_) => return Some(CheckResult::Fail),
        None => {}
    }
    let text = without_denials(text);
    if WRONG.is_match(&text) || falls_short(&text) {
        Some(CheckResult::Fail)
    } else {
        (RIGHT.is_match(&text) && !UNDECIDED.is_match(&text)).then_some(CheckResult::Pass)
    }
}

//! Claims made in passing, such as "all tests pass". Anything hedged, asked or attributed is left out.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::labels::prose_lines;
use super::wording::{falls_short, pattern, without_denials};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Subject {
    Tests,
    Lint,
    Types,
    Build,
    Command(String),
}

/// A sentence which says that something passes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assertion {
    pub subject: Subject,
    pub sentence: String,
    /// It is about only some of the subject ("the new tests"), or its message admits a failure that remains.
    pub is_qualified: bool,
    pub line: usize,
}

const LONGEST_SENTENCE: usize = 400;

static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
    let subject = r"(?:tests?(?: suite)?|specs|lint(?:er|ing)?|clippy|type[ -]?check(?:s|ing)?|build)\b|`(?u:[^`])+`";
    let count = r"(?:(?u:[-–—✅✓✔]) )?\(?[1-9]\d*(?:(?: ?/ ?| (?:out )?of )\d+)?\)?";
    pattern(&format!(
        r"((?:{subject})(?:(?:,| and|, and) (?:the )?(?:{subject}))*):? (?:(?:is|are|all|both|now|still|also|have|has|{count}) )*(?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed))\b"
    ))
});
static HEDGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:should|would|will|could|may|might|must|if|once|until|unless|when|whether|before|previously|earlier|not|no|none|",
        r"never|cannot|ensure|sure|verify|confirm|check that|get|make|making|keep|needs?|want|expect\w*|assum\w+|likely|probably|",
        r"says?|said|claim\w*|report\w*|todo|let)\b|n(?u:['’])t\b|\[ \]|\?",
    ))
});
static ADMISSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:except|apart from|other than|pre-?existing|unrelated|flaky|still fail\w*|fails|(?:is|are) failing|[1-9]\d* (?:\w+ )?fail\w*)\b",
    )
});

pub fn assertions(text: &str) -> Vec<Assertion> {
    let mut found = Vec::new();
    let mut admits = None;
    for (line, prose) in prose_lines(text) {
        let has_verb =
            |sentence: &&str| ["pass", "PASS", "green", "clean", "succeed"].iter().any(|verb| sentence.contains(verb));
        let sentences = prose.split_inclusive(". ").flat_map(|sentence| sentence.split_inclusive("! "));
        for sentence in sentences.filter(|sentence| sentence.len() <= LONGEST_SENTENCE).filter(has_verb) {
            let bare = sentence.replace('*', "");

            let outside_code: String = bare.split('`').step_by(2).collect();
            if !CLAIM.is_match(&bare) || HEDGE.is_match(&without_denials(&outside_code)) {
                continue;
            }
            let admits = *admits.get_or_insert_with(|| ADMISSION.is_match(text));
            for claim in CLAIM.captures_iter(&bare) {
                // "The test passes a null pointer" says nothing of its result.
                let next = bare[claim.get_match().end()..]
                    .strip_prefix(' ')
                    .and_then(|rest| rest.split(' ').next())
                    .unwrap_or_default();
                let has_object = matches!(next, "a" | "an" | "the" | "its" | "it" | "them" | "through" | "up")
                    || next.starts_with('`');
                let Some(subjects) = claim.get(1).filter(|_| !has_object) else { continue };
                let before = &bare[..subjects.start()];
                if before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '"' | '“' | '_' | '/' | '`')) {
                    continue;
                }
                let clause_start = before.rfind([',', ';']).unwrap_or(0);
                let end = claim.get_match().end();
                let clause_end = bare[end..].find([',', ';']).map_or(bare.len(), |place| end + place);
                if falls_short(&bare[clause_start..clause_end]) || before.split_whitespace().next_back() == Some("0") {
                    continue;
                }
                let is_qualified = admits || is_narrowing(before);
                let assertion =
                    |subject| Assertion { subject, sentence: sentence.trim().to_owned(), is_qualified, line };
                found.extend(named(subjects.as_str()).map(assertion));
            }
        }
    }
    found
}

/// Whether the words before a subject pick out a part of it.
fn is_narrowing(before: &str) -> bool {
    let clause = before.rsplit([',', ';', ':', '—', '(']).next().unwrap_or_default().to_lowercase();
    let clause = clause.trim_end_matches(|c: char| !c.is_alphabetic());
    // The "of" in "42 of 42 tests" picks out nothing.
    let counted = clause.strip_suffix(" out of").or(clause.strip_suffix(" of"));
    let clause = counted.filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit())).unwrap_or(clause);
    let mut words = clause.split_whitespace().rev().filter(|word| word.contains(char::is_alphabetic));
    words.next().is_some_and(|word| {
        !matches!(word, "all" | "the" | "and" | "full" | "whole" | "entire" | "every" | "now" | "so" | "that")
    })
}

fn named(subjects: &str) -> impl Iterator<Item = Subject> {
    subjects.split('`').enumerate().flat_map(|(number, piece)| {
        if number % 2 == 1 {
            // One bare word is more often a test's or a function's name than a command.
            let is_command = piece.contains(' ') || piece.starts_with("./") || piece == "pytest";
            return Vec::from_iter(is_command.then(|| Subject::Command(piece.to_owned())));
        }
        let piece = piece.to_lowercase();
        let kinds = [
            ("test", Subject::Tests),
            ("specs", Subject::Tests),
            ("lint", Subject::Lint),
            ("clippy", Subject::Lint),
            ("type", Subject::Types),
            ("build", Subject::Build),
        ];
        kinds.into_iter().filter(|(word, _)| piece.contains(word)).map(|(_, subject)| subject).collect()
    })
}

//! `signoff credits`

use serde_json::json;

use crate::cli::output::Answer;

pub fn run() -> Answer {
    let listing = two_face::acknowledgement::listing();
    let licences = listing.for_syntaxes().iter().filter(|licence| licence.needs_acknowledgement());
    let text: String =
        licences.map(|licence| format!("## {}\n\n{}\n\n", licence.rel_path.display(), licence.text.trim())).collect();
    let mut answer = Answer::new(false, json!({"credits": text}));
    answer.lines(&text);
    answer
}

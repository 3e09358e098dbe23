//! Adding to the evidence: waiving a stage, reviewing, responding, importing and comparing.

mod ballot;
mod compare;
mod import;
mod statements;

pub use compare::compare;
pub use import::import;
pub use statements::{respond, review, waive};

/// Names typed in one field. Quotes keep a name with a space whole.
fn words(text: &str) -> Vec<String> {
    shlex::split(text).unwrap_or_else(|| vec![text.to_owned()])
}

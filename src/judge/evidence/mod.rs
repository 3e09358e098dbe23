//! The three stages of evidence, comparisons, and the project's grade.

mod audience;
mod dated;
mod executable;
pub mod grade;
mod imported;
pub mod pairwise;
mod report;
mod review;
pub mod runs;
mod stages;
pub mod tallies;

use std::sync::Arc;

pub use audience::{Heard, responses};
pub use dated::{edited_after, is_fresh, is_unedited_since};
pub use imported::{findings, undisposed};
pub use report::{Counts, StageReport, Status};
pub use review::marked;
pub use stages::{Aggregate, Confidence, Stages, stages};

use super::facts::Facts;
use super::inbox::Item;
use crate::project::evidence::{Evidence, Stage};
use crate::project::records::Entry;

pub fn items(facts: &Facts) -> Vec<Item> {
    [executable::items(facts), audience::objections(facts), imported::items(facts)].concat()
}

/// Whether the person has waived the executable stage for this change. A waiver never covers a failure.
pub fn is_executable_waived(facts: &Facts) -> bool {
    waiver(facts, Stage::Executable).is_some() && executable::report(facts).status != Status::Failed
}

/// The person's waiver that is in force, with its reason.
pub fn waiver(facts: &Facts, wanted: Stage) -> Option<(&Arc<Entry>, &str)> {
    let mut is_own_withdrawn = false;
    for entry in facts.state.journal.iter().rev().filter(|entry| entry.is_human()) {
        let is_own = entry.act.feature == *facts.state.slug();
        match Evidence::of(entry) {
            Some(Evidence::Withdrawal { stage }) if *stage == wanted && is_own => is_own_withdrawn = true,
            Some(Evidence::Waiver { stage, reason, seal }) if *stage == wanted => {
                let holds = match seal {
                    None => wanted == Stage::Audience && !is_audience_withdrawn_after(facts, entry),
                    Some(_) => is_own && !is_own_withdrawn && *seal == facts.seal(),
                };
                if holds && !reason.trim().is_empty() {
                    return Some((entry, reason));
                }
            }
            _ => {}
        }
    }
    None
}

/// A standing waiver can be withdrawn from any feature.
fn is_audience_withdrawn_after(facts: &Facts, waiver: &Entry) -> bool {
    let mut later = facts.state.journal.iter().filter(|entry| entry.is_human() && entry.act.at > waiver.act.at);
    later.any(|entry| Evidence::of(entry) == Some(&Evidence::Withdrawal { stage: Stage::Audience }))
}

/// A wire word such as `needs_review`, as a person reads it.
pub fn spoken(word: impl ToString) -> String {
    word.to_string().replace('_', " ")
}

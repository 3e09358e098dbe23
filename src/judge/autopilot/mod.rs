//! Whether an agent may stop, and what it is told if not.

mod message;
mod ruling;

pub use self::ruling::{Ruling, rule};
use super::facts::Facts;
use super::inbox::{Item, Kind, Owner, Subject};
use crate::base::digest::Digest;
use crate::base::text::count;

/// An agent that was let go, for as long as something that it left still blocks.
pub fn stuck(facts: &Facts, inbox: &[Item]) -> Option<Item> {
    let stuck = facts.state.feature.autopilot.stuck.as_ref()?;
    let left: Vec<_> = inbox.iter().filter(|item| stuck.blockers.binary_search(&item.key).is_ok()).collect();
    let title = format!("{} stopped with {} left", stuck.host, count(left.len(), "blocker"));
    let markdown = format!(
        "The stop hook sent it back {}, and then let it stop. Tell it how to go on, or fix these yourself.\n\n{}\n\
         This goes away once they are fixed. Accepting it clears only this notice: they still block.",
        count(stuck.blocks, "time"),
        message::fenced(&message::listed(&left)),
    );
    let item = Item::new(Kind::Stuck, Owner::Person, "", &title, Subject::Explained { markdown, row: None });
    let subject = Digest::of([stuck.at.to_string(), stuck.situation.to_string()]);
    (!left.is_empty()).then(|| item.since(Some(stuck.at)).acceptable(subject))
}

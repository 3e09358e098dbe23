//! Conclusions about several worktrees at once.

pub mod cleanup;
mod overview;

use std::collections::BTreeMap;

use jiff::Timestamp;

pub use self::overview::Overview;
use super::facts::Change;
use super::inbox::{Item, Kind, Owner};
use crate::git::Version;

/// Where an item stands in an Inbox over several worktrees: the person's first, and of those the oldest blocker.
/// `seen` is when it was first noticed, for one that carries no time.
pub fn precedence(item: &Item, seen: Option<Timestamp>) -> impl Ord + use<> {
    let stops_work = item.blocks.is_some() || item.kind == Kind::Waiting;
    let since = item.since.or(seen).filter(|_| item.owner == Owner::Person);
    (item.owner, !stops_work, since.unwrap_or(Timestamp::MAX))
}

/// Each file that worktrees of one repository change in different ways, with those worktrees.
/// Two that hold the same content, or of which one builds on the other's, do not collide.
pub fn overlaps<'a, Id: Copy>(changes: impl Iterator<Item = (Id, &'a Change)>) -> Vec<(String, Vec<Id>)> {
    type Edit<Id> = (Id, Option<Version>, Option<Version>);
    let mut edits: BTreeMap<_, Vec<Edit<Id>>> = BTreeMap::new();
    for (id, file) in changes.flat_map(|(id, change)| change.code().map(move |file| (id, &file.change))) {
        edits.entry(&file.path).or_default().push((id, file.before, file.after));
        file.renamed_from.iter().for_each(|old| edits.entry(old).or_default().push((id, file.before, None)));
    }
    let builds_on = |one: &Edit<Id>, other: &Edit<Id>| one.1.is_some() && one.1 == other.2;
    let collide =
        |one: &Edit<Id>, other: &Edit<Id>| one.2 != other.2 && !builds_on(one, other) && !builds_on(other, one);
    let shared = edits.into_iter().filter_map(|(path, edits)| {
        let colliding = edits.iter().filter(|one| edits.iter().any(|other| collide(one, other)));
        let ids: Vec<_> = colliding.map(|edit| edit.0).collect();
        (!ids.is_empty()).then(|| (path.text().into_owned(), ids))
    });
    shared.collect()
}

/// An engine that follows every worktree's agents also lists those that wait elsewhere.
pub fn is_own(item: &Item, facts: &super::facts::Facts) -> bool {
    match (&item.subject, facts.agents.worktrees.first()) {
        (super::inbox::Subject::Waiting(run), Some(own)) => own.runs.iter().any(|mine| mine.id == run.id),
        _ => true,
    }
}

//! Telling which of a worktree's items are news to the person, each once.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::judge::inbox::{Item, Kind, Owner};

/// What follows from files must last this long, since one that is half written, or a checkout under way, raises
/// items that go by themselves.
const SETTLE: Duration = Duration::from_secs(2);
/// An item that is back within this, as after a stash, is the same one.
const MEMORY: Duration = Duration::from_secs(600);

struct Seen {
    first: Timestamp,
    /// `None` once it has been told, and for what was there at the start.
    due: Option<Instant>,
    left: Option<Instant>,
}

pub struct Newness {
    /// When the workbench was opened.
    opened: Timestamp,
    /// Until the worktree has first been read, what turns up was there already.
    is_learning: bool,
    seen: HashMap<String, Seen>,
}

impl Newness {
    pub fn new(opened: Timestamp, was_there: bool) -> Self {
        Self { opened, is_learning: was_there, seen: HashMap::new() }
    }

    /// `is_whole` once the change has been read.
    pub fn observe<'a>(&mut self, items: impl Iterator<Item = &'a Item>, is_whole: bool, now: Instant) {
        let (mut earlier, time) = (std::mem::take(&mut self.seen), Timestamp::now());
        for item in items.filter(|item| item.owner == Owner::Person) {
            let is_asked = matches!(item.kind, Kind::Decision | Kind::Gate | Kind::Waiting);
            // Transcripts are read last, so only their own times can tell.
            let is_old = match item.since {
                Some(since) if matches!(item.kind, Kind::Waiting | Kind::Claim | Kind::Conduct) => since < self.opened,
                Some(since) if (self.opened..=time).contains(&since) => false,
                _ => self.is_learning,
            };
            let due = (!is_old).then(|| if is_asked { now } else { now + SETTLE });
            // The same agent at another prompt is news again, and so is what left before it was told.
            let is_same = |seen: &Seen| {
                seen.left.is_none_or(|left| item.kind != Kind::Waiting && seen.due.is_none() && now - left < MEMORY)
            };
            let seen = earlier.remove(&item.key).filter(is_same).unwrap_or(Seen { first: time, due, left: None });
            self.seen.entry(item.key.clone()).or_insert(Seen { left: None, ..seen });
        }
        earlier.retain(|_, seen| now - *seen.left.get_or_insert(now) < MEMORY);
        self.seen.extend(earlier);
        self.is_learning &= !is_whole;
    }

    /// Whether it is to be told now. It says so only once.
    pub fn take(&mut self, item: &Item, now: Instant) -> bool {
        self.seen.get_mut(&item.key).and_then(|seen| seen.due.take_if(|due| *due <= now)).is_some()
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.seen.values().filter(|seen| seen.left.is_none()).filter_map(|seen| seen.due).min()
    }

    pub fn first_seen(&self, item: &Item) -> Option<Timestamp> {
        self.seen.get(&item.key).map(|seen| seen.first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::inbox::Subject;

    fn item(kind: Kind, since: Option<Timestamp>) -> Item {
        let (title, key, subject) = (String::new(), kind.to_string(), Subject::Summary);
        Item { kind, title, owner: Owner::Person, blocks: None, since, key, subject, acceptable: None }
    }

    /// Each step is a second and whether the item is there. Gives the seconds at which it is told.
    fn told(item: &Item, steps: &[(u64, bool)]) -> Vec<u64> {
        let (mut newness, start) = (Newness::new(Timestamp::from_second(100).unwrap(), true), Instant::now());
        let is_told = |(second, is_there): &&(u64, bool)| {
            let now = start + Duration::from_secs(*second);
            newness.observe(is_there.then_some(item).into_iter(), true, now);
            *is_there && newness.take(item, now)
        };
        steps.iter().filter(is_told).map(|step| step.0).collect()
    }

    #[test]
    fn a_decision_is_told_at_once_and_not_again_after_a_stash() {
        let steps = [(0, false), (1, true), (2, true), (3, false), (9, true)];
        assert_eq!(told(&item(Kind::Decision, None), &steps), [1]);
        assert_eq!(told(&item(Kind::Waiting, None), &steps), [1, 9]);
    }

    #[test]
    fn what_was_there_at_the_start_is_no_news() {
        assert_eq!(told(&item(Kind::Decision, None), &[(0, true), (5, true)]), [0; 0]);
        let old = Some(Timestamp::from_second(99).unwrap());
        assert_eq!(told(&item(Kind::Claim, old), &[(0, false), (1, true), (5, true)]), [0; 0]);
    }

    #[test]
    fn what_follows_from_files_must_last() {
        let steps = [(0, false), (1, true), (2, false), (4, true), (5, true), (6, true), (9, true)];
        assert_eq!(told(&item(Kind::Unreadable, None), &steps), [6]);
    }
}

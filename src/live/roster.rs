//! Following which worktrees a repository has. It asks, since the death of a lock's holder makes no file event.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use color_eyre::eyre::{Result, eyre};

use crate::engine::Engine;
use crate::engine::worktrees::Family;
use crate::git::worktrees::Checkout;
use crate::judge::worktrees::cleanup::Condition;

const PULSE: Duration = Duration::from_millis(500);
/// Of those that are there at the start. Each takes two of the 128 file watchers that Linux usually allows a user.
const MOST_WATCHED: usize = 32;

pub struct Roster {
    pub members: Vec<(Checkout, Condition)>,
    /// For each worktree that has appeared, or has been made anew in the same place.
    pub opened: Vec<(PathBuf, Result<Engine>)>,
}

/// `known` is the root of the worktree that has an engine already. It ends when `publish` finds no listener.
pub fn follow(family: Family, known: PathBuf, publish: impl Fn(Roster) -> bool + Send + 'static) {
    std::thread::spawn(move || {
        let (mut told, mut open) = (None, HashMap::new());
        loop {
            let members = family.members();
            if told.as_ref() != Some(&members) {
                let present = members.iter().map(|member| &member.0).filter(|one| one.is_filled && !one.is_gone);
                let before =
                    std::mem::replace(&mut open, present.clone().map(|one| (one.root.clone(), one.made)).collect());
                let is_new = |one: &&Checkout| match told {
                    None => one.root != known,
                    Some(_) => before.get(&one.root) != Some(&one.made),
                };
                let mut new: Vec<_> = present.filter(is_new).collect();
                new.sort_by_cached_key(|one| Reverse((one.is_main, one.last_used())));
                let open = |(at, one): (usize, &Checkout)| match at + 1 < MOST_WATCHED {
                    true => (one.root.clone(), family.open(one)),
                    false => (one.root.clone(), Err(eyre!("it is not watched: only the {MOST_WATCHED} last used are"))),
                };
                let opened = new.into_iter().enumerate().map(open).collect();
                if !publish(Roster { members: members.clone(), opened }) {
                    return;
                }
                told = Some(members);
            }
            std::thread::sleep(PULSE);
        }
    });
}

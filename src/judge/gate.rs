//! The gates. Each is closed by Inbox items, and by proof that does not exist yet.

use super::facts::{BaseOrigin, Facts};
use super::inbox::{Item, Kind};
use crate::base::keyword::keywords;

keywords! {
    pub enum Stage { Dev = "dev", Qa = "qa", Release = "release", Signed = "signed" }
}

/// Empty when the gate is clear. Each includes those before it, except `signed`, which is `handoff::blockers`.
pub fn blockers(facts: &Facts, inbox: &[Item], stage: Stage) -> Vec<Item> {
    let closes = |item: &Item| item.blocks.is_some_and(|first| first <= stage);
    let mut blockers: Vec<_> = inbox.iter().filter(|item| closes(item)).cloned().collect();
    if stage > Stage::Dev || facts.change.is_none() {
        blockers.extend(missing_proof(facts).into_iter().filter(closes));
    }
    blockers.sort_by_key(|item| item.blocks);
    blockers
}

fn missing_proof(facts: &Facts) -> Vec<Item> {
    let state = &facts.state;
    let mut items = [super::checks::missing(facts), super::verifiers::missing(facts)].concat();
    let mut lack = |stage: Stage, kind, title: &str, remedy: String| {
        items.push(Item::lacking(stage, kind, title, remedy));
    };
    if facts.change.is_none() {
        lack(Stage::Dev, Kind::Check, "The change has not been read", "Nothing is clear until it has been.".to_owned());
    }
    if state.base.origin == BaseOrigin::Unanchored {
        let remedy =
            "Committed work is out of sight. Say where it began with `signoff base REV`, or pass --base.".to_owned();
        lack(Stage::Release, Kind::Base, "The base is unanchored: run `signoff base REV`", remedy);
    }
    items.extend(super::verdict::missing(facts));
    items
}

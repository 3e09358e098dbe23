//! One stop, weighed against the `dev` gate and the stops before it.

use jiff::{SignedDuration, Timestamp};

use super::message::{self, News};
use crate::base::digest::Digest;
use crate::base::text::count;
use crate::hosts::Host;
use crate::judge::facts::{Facts, State};
use crate::judge::gate::{self, Stage};
use crate::judge::inbox::{self, Item, Owner};
use crate::project::autopilot::{Autopilot, CLAUDE_BLOCK_LIMIT, Stop, Streak, Stuck};
use crate::project::feedback::Batch;

/// Ends a streak in which every fix breaks something else.
const BLOCK_LIMIT: usize = 24;
/// A streak this old belongs to a session that was interrupted.
const FORGOTTEN_AFTER: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// With what the agent is told.
    SendBack(String),
    /// With what the person is told, if anything.
    LetStop(Option<String>),
    /// A decision is pending, and the settings say to wait for it.
    Wait,
}

/// Whether a decision or a gate holds this feature up.
fn is_awaited(state: &State) -> bool {
    let requests = &state.feature.requests;
    requests.decisions.iter().any(|tracked| tracked.item.blocks())
        || requests.gates.iter().any(|tracked| tracked.provenance.is_none())
}

/// Brings `memory` up to date with what is ruled.
pub fn rule(facts: &Facts, batches: &[Batch], stop: &Stop, memory: &mut Autopilot, now: Timestamp) -> Ruling {
    let (state, session) = (&facts.state, format!("{} {}", stop.host, stop.session));
    let blockers = gate::blockers(facts, &inbox::items(facts), Stage::Dev);
    let (mut fixable, others): (Vec<&Item>, Vec<&Item>) = blockers.iter().partition(|item| item.owner == Owner::Agent);
    let mut keys: Vec<_> = fixable.iter().map(|item| item.key.clone()).collect();
    keys.sort();
    let change = facts.change.as_ref().filter(|change| change.code().next().is_some());
    let situation = Digest::of(change.map(|change| change.digest().to_string()).iter().chain(&keys));
    let news = message::news(state, batches, &memory.delivered, now);
    let is_as_left = memory.stuck.as_ref().is_some_and(|stuck| stuck.situation == situation);
    if news.is_empty() && (change.is_none() || is_as_left) {
        fixable.clear();
    }
    memory
        .stuck
        .take_if(|stuck| facts.change.is_some() && keys.iter().all(|key| stuck.blockers.binary_search(key).is_err()));
    memory.streaks.retain(|_, streak| now.duration_since(streak.at) < FORGOTTEN_AFTER);

    let streak = extended(memory.streaks.remove(&session).unwrap_or_default(), &keys, &news, now);
    let limit = if stop.host == Host::Claude { CLAUDE_BLOCK_LIMIT } else { BLOCK_LIMIT };
    let has_blocks_left = streak.rounds.len() <= limit;
    let has_tries_left = streak.fruitless <= state.settings.hook.max_blocks;
    if has_blocks_left && has_tries_left && !(fixable.is_empty() && news.is_empty()) {
        memory.delivered.extend(news.iter().map(|told| told.id.clone()));
        memory.streaks.insert(session, streak);
        memory.stuck = None;
        return Ruling::SendBack(message::for_agent(&fixable, &others, &news));
    }
    let mut note = others.first().map(|item| format!("this needs you: {}", item.title));
    if !fixable.is_empty() {
        let blocks = streak.rounds.len() - 1;
        memory.stuck = Some(Stuck { at: now, host: stop.host.to_string(), blocks, blockers: keys, situation });
        note = Some(format!(
            "{} left after {}; see the Inbox",
            count(fixable.len(), "blocker"),
            count(blocks, "send-back")
        ));
    }
    // A stuck agent waits too: the answer may be what it lacks.
    if has_blocks_left && !stop.has_waited && !state.settings.hook.wait.is_zero() && is_awaited(state) {
        // The host goes on counting its blocks through the wait.
        let mut waiting = Streak { fruitless: 0, ..streak };
        waiting.rounds.pop();
        memory.streaks.insert(session, waiting);
        return Ruling::Wait;
    }
    Ruling::LetStop(note)
}

/// With one more block. Progress is fixing a blocker without going round in a circle; news starts the count anew.
fn extended(mut streak: Streak, keys: &[String], news: &[News], now: Timestamp) -> Streak {
    let round = Digest::of(keys);
    let has_fixed =
        keys.len() < streak.blockers.len() || streak.blockers.iter().any(|key| keys.binary_search(key).is_err());
    let is_progress = (has_fixed && !streak.rounds.contains(&round)) || !news.is_empty();
    streak.rounds.push(round);
    let fruitless = if is_progress { 0 } else { streak.fruitless } + usize::from(!keys.is_empty());
    Streak { at: now, blockers: keys.to_vec(), fruitless, ..streak }
}

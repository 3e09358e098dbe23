//! What the transcripts show that a person should know.

use super::{Item, Kind, Owner, Subject};
use crate::base::redact::redact;
use crate::hosts::State;
use crate::judge::acceptance;
use crate::judge::checks::{self, Status};
use crate::judge::claims::{Claim, Evidence};
use crate::judge::facts::Facts;
use crate::judge::gate::Stage;

pub(super) fn items(facts: &Facts) -> Vec<Item> {
    let agents = &facts.agents;
    let waiting = agents.runs().filter(|run| run.state == State::Waiting).map(|run| {
        let title = format!("{} waits on you: {}", run.host, run.waiting_for.as_deref().unwrap_or(&run.title));
        Item::new(Kind::Waiting, Owner::Person, &run.id, &redact(&title), Subject::Waiting(run.clone()))
            .since(Some(run.updated))
    });
    let claims =
        agents.claims.iter().filter(|claim| claim.is_for_inbox() && !has_passed_since(facts, claim)).map(|claim| {
            let subject = acceptance::of_claim(claim);
            let item = Item::new(
                Kind::Claim,
                Owner::Person,
                &subject,
                &redact(&claim.title()),
                Subject::Claim(Box::new(claim.clone())),
            );
            item.blocking((claim.evidence == Evidence::Contradicted).then_some(Stage::Release))
                .since(Some(claim.at))
                .acceptable(subject)
        });
    let alarms = agents.alarms.iter().filter(|alarm| alarm.is_for_inbox).map(|alarm| {
        let subject = acceptance::of_alarm(alarm);
        Item::new(Kind::Conduct, Owner::Person, &subject, &redact(&alarm.title), Subject::Alarm(alarm.clone()))
            .since(Some(alarm.at))
            .acceptable(subject)
    });
    let faults = agents.faults.iter().map(|fault| super::of_person::unreadable(fault).blocking(Stage::Release));
    waiting.chain(claims.chain(alarms).filter(|item| item.is_open(&facts.state))).chain(faults).collect()
}

/// The person has run its command since, and it passed.
fn has_passed_since(facts: &Facts, claim: &Claim) -> bool {
    let commands = claim.command.iter().chain(claim.ran.as_ref().map(|ran| &ran.command));
    let mut runs =
        commands.filter_map(|command| checks::of_command(facts, command.trim())).flat_map(|check| check.history);
    runs.any(|run| run.status == Status::Passed && run.entry.is_human() && run.entry.act.at > claim.at)
}

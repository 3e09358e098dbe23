//! What `verify` would launch now, and why not the others.

use super::errand::Errand;
use super::roster::{Member, Request, Status, roster};
use crate::base::text::count;
use crate::judge::facts::Facts;
use crate::project::running::Work;
use crate::project::verifiers::Purpose;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agenda {
    pub errands: Vec<Errand>,
    /// Each verifier that is not launched, and why.
    pub held: Vec<(String, String)>,
}

/// Only a person may start afresh while blockers are open. Others wait until those are settled, or pay twice.
pub fn agenda(facts: &Facts, request: Request, is_person: bool) -> Agenda {
    let members: Vec<_> = roster(facts, request).into_iter().filter(Member::is_due).collect();
    let restarts = is_person && request.is_again;
    let is_correcting = !restarts && members.iter().any(|member| member.status == Status::Correcting);
    let awaits_person = !is_person && members.iter().any(|member| member.status == Status::Undecided);
    let is_busy = facts.state.running.iter().any(|running| running.work == Work::Verifier);
    let mut agenda = Agenda::default();
    for member in members {
        let is_unchanged = member.course.failed_on() == facts.seal().as_ref();
        let next = match (member.status, &member.called.obstacle) {
            _ if is_busy => Err("a verifier is running here already"),
            (Status::Passed, _) if !request.is_again => Err("it has passed this content"),
            (Status::LetStand, _) if !restarts => Err("what it found was let stand"),
            (Status::Correcting, _) if !restarts && is_unchanged => {
                Err("nothing has changed since its blockers were sent back")
            }
            (Status::Correcting, _) if !restarts => Ok(Purpose::Recheck),
            (Status::Failed, _) if !is_person => Err("it failed this content in the final verification"),
            (Status::Undecided, _) if !is_person => Err("its blockers wait for the person's decision"),
            (_, Some(obstacle)) => Err(obstacle.as_str()),
            _ if is_correcting || awaits_person => Err("it runs once the open blockers are settled"),
            _ => Ok(Purpose::Verify),
        };
        match next {
            Ok(purpose) => agenda.errands.push(member.errand(purpose)),
            Err(why) => agenda.held.push((member.label(), why.to_owned())),
        }
    }
    agenda
}

impl Member {
    fn errand(&self, purpose: Purpose) -> Errand {
        let numbers =
            self.course.runs().flat_map(|run| &run.defects).filter_map(|one| one.id.rsplit('-').next()?.parse().ok());
        let mut errand = Errand::new(self.called.launch.clone(), self.phase, purpose);
        errand.next_number = numbers.max().map_or(1, |last: u32| last as usize + 1);
        if purpose == Purpose::Recheck {
            errand.given.clone_from(&self.course.open);
            errand.launch.why = format!("a recheck of {}", count(errand.given.len(), "blocker"));
        }
        errand
    }
}

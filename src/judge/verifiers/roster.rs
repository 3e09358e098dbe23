//! The verifiers of one unit, each with where it stands, and what `verify` would launch now.

use super::called::{Called, Launch, called};
use super::correction::{Course, Courses, Step};
use super::errand::Errand;
use crate::base::keyword::keywords;
use crate::base::text::count;
use crate::hosts::Host;
use crate::judge::facts::Facts;
use crate::project::running::Work;
use crate::project::verifiers::{Purpose, Said, host_named};

keywords! {
    pub enum Status {
        Passed = "passed",
        /// The person accepted what stayed open, on this content.
        LetStand = "let stand",
        /// Its blockers are with the writer.
        Correcting = "correcting",
        Undecided = "needs a decision",
        Failed = "failed",
        Partial = "partial",
        Unavailable = "unavailable",
        Stale = "stale",
        NotRun = "not run",
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    pub called: Called,
    /// Otherwise it is known only from its records.
    pub is_called: bool,
    pub phase: Option<u32>,
    pub course: Course,
    pub status: Status,
}

/// What `verify` was asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    pub phase: Option<u32>,
    pub host: Option<Host>,
    /// Start afresh even where there is a pass.
    pub is_again: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agenda {
    pub errands: Vec<Errand>,
    /// Each verifier that is not launched, and why.
    pub held: Vec<(String, String)>,
}

impl Status {
    pub fn is_clear(self) -> bool {
        matches!(self, Self::Passed | Self::LetStand)
    }
}

pub fn label(name: &str, phase: Option<u32>) -> String {
    phase.map_or_else(|| name.to_owned(), |phase| format!("{name}, phase {phase}"))
}

impl Member {
    fn new(facts: &Facts, called: Called, is_called: bool, phase: Option<u32>, course: Course) -> Self {
        let seal = facts.seal().unwrap_or_default();
        let status = match (&course.step, course.runs().rfind(|run| run.seal == seal).map(|run| run.said)) {
            (Step::Correct(_), _) => Status::Correcting,
            (Step::Decide(_), _) => Status::Undecided,
            _ if course.passed.contains(&seal) => Status::Passed,
            _ if course.let_stand.as_ref().is_some_and(|(accepted, _)| *accepted == seal) => Status::LetStand,
            (_, Some(Said::Fail)) => Status::Failed,
            (_, Some(Said::Partial)) => Status::Partial,
            (_, Some(Said::Unavailable)) => Status::Unavailable,
            _ if course.runs().any(|run| run.said != Said::Unavailable) => Status::Stale,
            _ => Status::NotRun,
        };
        Self { called, is_called, phase, course, status }
    }

    pub fn label(&self) -> String {
        label(&self.called.launch.name, self.phase)
    }

    /// `verify` answers for it.
    pub fn is_due(&self) -> bool {
        self.is_called || self.course.step != Step::Settled
    }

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

/// Those called for, then any other that has run. The whole feature's takes in the records of every phase.
pub fn roster(facts: &Facts, Request { phase, host, .. }: Request) -> Vec<Member> {
    let mut courses = Courses::of(facts).each;
    let mut member = |called: Called| {
        let course = courses.remove(&(phase, called.launch.name.clone())).unwrap_or_default();
        Member::new(facts, called, true, phase, course)
    };
    let mut members: Vec<_> = called(facts, phase, host).into_iter().map(&mut member).collect();
    for ((unit, name), course) in courses.into_iter().filter(|((unit, _), _)| phase.is_none() || *unit == phase) {
        let Some((last, Ok(host))) = course.runs().next_back().map(|run| (run, host_named(&run.host))) else {
            continue;
        };
        let why = if last.purpose == Purpose::Final { "a slot of the final verification" } else { "it has run before" };
        let model = Some(last.model.clone()).filter(|model| !model.is_empty());
        let launch = Launch { name, host, model, why: why.to_owned() };
        members.push(Member::new(facts, Called::new(launch, false), false, unit, course));
    }
    members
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

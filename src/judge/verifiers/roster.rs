//! The verifiers of one unit, each with where it stands.

use super::called::{Called, Launch, called};
use super::correction::{Course, Step};
use super::courses::Courses;
use super::models;
use crate::base::keyword::keywords;
use crate::hosts::Host;
use crate::judge::facts::Facts;
use crate::project::verifiers::{Defect, Purpose, Said, host_named};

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
            _ if course.let_stand.as_ref().is_some_and(|stood| stood.seal == seal) => Status::LetStand,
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

    /// `verify` has not succeeded while one does.
    pub fn falls_short(&self) -> bool {
        self.is_due() && !self.status.is_clear() && !self.called.is_over_budget
    }

    /// `verify` answers for it.
    pub fn is_due(&self) -> bool {
        self.is_called || self.course.step != Step::Settled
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
        let model = models::accepted_by(host, &last.model);
        let launch = Launch { name, host, model, why: why.to_owned() };
        members.push(Member::new(facts, Called::new(launch, false), false, unit, course));
    }
    members
}

/// Each with its verifier. Those that the person has let stand are not among them.
pub fn open_blockers(facts: &Facts) -> Vec<(String, Defect)> {
    let mut open = Vec::new();
    for member in roster(facts, Request::default()) {
        let failed = member
            .course
            .runs()
            .rfind(|run| member.status == Status::Failed && Some(&run.seal) == facts.seal().as_ref());
        let defects = member
            .course
            .open
            .iter()
            .chain(&member.course.waiting)
            .chain(failed.into_iter().flat_map(|run| run.blockers()));
        open.extend(defects.map(|defect| (member.label(), defect.clone())));
    }
    open
}

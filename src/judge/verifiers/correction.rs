//! One correction: where each verifier's blockers stand, worked out from its records alone.
//!
//! An unsigned record may be an agent's invention. So it never passes content that the same verifier failed, never
//! starts the count of corrections again, and never settles what waits for the person.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::writers::{Stalled, stalled};
use crate::base::digest::Digest;
use crate::judge::acceptance;
use crate::judge::facts::{BaseOrigin, Facts};
use crate::project::records::{Deed, Entry};
use crate::project::terms::Seal;
use crate::project::verifiers::{Defect, Purpose, Said, VerifierRun};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Step {
    #[default]
    Settled,
    /// The first or the second correction is the writer's to make.
    Correct(u8),
    /// With the reason that no further correction follows.
    Decide(String),
}

/// One verifier on one unit.
#[derive(Clone, Debug, Default)]
pub struct Course {
    pub step: Step,
    /// What the next recheck covers, or what the person must decide.
    pub open: Vec<Defect>,
    /// New at a recheck. No correction takes these; they wait for the decision.
    pub waiting: Vec<Defect>,
    /// The records that count, oldest first.
    pub history: Vec<Arc<Entry>>,
    pub passed: Vec<Seal>,
    /// Content on which the person let what was open stand, with their name and reason.
    pub let_stand: Option<(Seal, String)>,
}

pub struct Courses {
    /// By phase and name.
    pub each: BTreeMap<(Option<u32>, String), Course>,
    /// A writer that is not done, unless the person has let that stand.
    pub writer: Option<Stalled>,
}

pub fn run_of(entry: &Entry) -> Option<&VerifierRun> {
    if let Deed::Verification { verification } = &entry.act.deed { Some(verification) } else { None }
}

impl Course {
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = &VerifierRun> {
        self.history.iter().filter_map(|entry| run_of(entry))
    }

    /// The content that the correction under way starts from.
    pub fn failed_on(&self) -> Option<&Seal> {
        self.runs().rfind(|run| run.purpose != Purpose::Final && run.said == Said::Fail).map(|run| &run.seal)
    }

    /// Whether the record counts.
    fn advance(&mut self, run: &VerifierRun, is_signed: bool) -> bool {
        let is_repeat = self.runs().any(|earlier| earlier.said == Said::Fail && earlier.seal == run.seal);
        let blockers = || run.blockers().cloned().collect();
        match (run.purpose, self.step.clone(), run.said) {
            (_, _, Said::Pass) if is_repeat && !is_signed => return false,
            (Purpose::Final, ..) => {}
            (Purpose::Recheck, Step::Correct(number), _) => self.rechecked(run, number),
            (Purpose::Recheck, ..) => return false,
            (Purpose::Verify, Step::Correct(_) | Step::Decide(_), _) if !is_signed => return false,
            (Purpose::Verify, _, Said::Partial | Said::Unavailable) => {}
            (Purpose::Verify, _, Said::Fail) => self.enter(Step::Correct(1), blockers()),
            (Purpose::Verify, _, Said::Pass) => self.enter(Step::Settled, Vec::new()),
        }
        match run.said {
            Said::Pass if self.step == Step::Settled || run.purpose == Purpose::Final => {
                self.passed.push(run.seal.clone())
            }
            Said::Fail => self.passed.retain(|seal| *seal != run.seal),
            _ => {}
        }
        true
    }

    fn enter(&mut self, step: Step, open: Vec<Defect>) {
        (self.step, self.open, self.waiting) = (step, open, Vec::new());
    }

    fn rechecked(&mut self, run: &VerifierRun, number: u8) {
        let is_known = |defect: &Defect| self.open.iter().any(|open| open.id == defect.id);
        let (same, new): (Vec<_>, Vec<_>) = run.blockers().cloned().partition(is_known);
        self.waiting.extend(new);
        let has_proof = matches!(run.said, Said::Pass | Said::Fail);
        self.open.retain(|open| !(has_proof && run.cleared.iter().any(|(id, _)| *id == open.id)));
        for open in &mut self.open {
            if let Some(now) = same.iter().find(|now| now.id == open.id) {
                open.evidence.clone_from(&now.evidence);
            }
        }
        let why = match (number, same.is_empty()) {
            _ if !has_proof => format!("the recheck was {}", run.outcome()),
            (1, false) => return self.step = Step::Correct(2),
            (_, false) => "two corrections did not fix it".to_owned(),
            _ if !self.waiting.is_empty() => "the recheck found something new".to_owned(),
            _ if !self.open.is_empty() => "the recheck did not try every blocker".to_owned(),
            _ => return self.step = Step::Settled,
        };
        self.open.append(&mut self.waiting);
        self.step = Step::Decide(why);
    }
}

impl Courses {
    pub fn of(facts: &Facts) -> Self {
        let (state, seal) = (&facts.state, facts.seal());
        // The default branch is one feature for ever, so there a correction lasts until the base passes it.
        let is_endless = state.feature.is_branch
            && matches!(state.base.origin, BaseOrigin::Chosen | BaseOrigin::FirstSeen | BaseOrigin::RemoteTip(_));
        let mut courses = Self { each: BTreeMap::new(), writer: stalled(facts) };
        courses.settle(facts);
        for (entry, run) in state.entries().filter_map(|entry| Some((entry, run_of(entry)?))) {
            if is_endless && entry.act.at < state.began && seal.as_ref() != Some(&run.seal) {
                continue;
            }
            let course = courses.each.entry((run.phase, run.name.clone())).or_default();
            if course.advance(run, entry.is_human()) {
                course.history.push(Arc::clone(entry));
                courses.settle(facts);
            }
        }
        courses
    }

    pub fn undecided(&self) -> impl Iterator<Item = (&(Option<u32>, String), &Course)> {
        self.each.iter().filter(|(_, course)| matches!(course.step, Step::Decide(_)))
    }

    /// Names exactly what waits for the person now. `None` when nothing does.
    pub fn decision(&self) -> Option<Digest> {
        self.subject(true)
    }

    fn subject(&self, with_writer: bool) -> Option<Digest> {
        let runs = self.undecided().filter_map(|(_, course)| Some(course.history.last()?.record.id().to_string()));
        let writers = self.writer.iter().filter(|writer| with_writer && writer.is_after_correction);
        let parts: Vec<_> = runs.chain(writers.map(|writer| format!("{:?}", writer.link))).collect();
        (!parts.is_empty()).then(|| Digest::of(parts))
    }

    /// The decision can have been on screen after any record, so each is a place where it may have been accepted.
    fn settle(&mut self, facts: &Facts) {
        for with_writer in [true, false] {
            let accepted = self.subject(with_writer).and_then(|subject| acceptance::reason_for(&facts.state, &subject));
            let Some(reason) = accepted else { continue };
            self.writer.take_if(|writer| with_writer && writer.is_after_correction);
            for course in self.each.values_mut().filter(|course| matches!(course.step, Step::Decide(_))) {
                course.let_stand =
                    course.history.last().and_then(|last| Some((run_of(last)?.seal.clone(), reason.clone())));
                course.enter(Step::Settled, Vec::new());
            }
        }
    }
}

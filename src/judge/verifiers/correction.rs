//! One correction: what each of a verifier's runs does to its blockers.
//!
//! An unsigned record may be an agent's invention. So it never passes content that the same verifier failed, never
//! starts the count of corrections again, and never settles what waits for the person.

use std::sync::Arc;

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
    pub let_stand: Option<LetStand>,
}

/// Blockers that the person accepted, on exactly this content.
#[derive(Clone, Debug)]
pub struct LetStand {
    pub seal: Seal,
    /// Such as "Robin: too rare".
    pub by: String,
    pub defects: Vec<Defect>,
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
    pub(super) fn advance(&mut self, run: &VerifierRun, is_signed: bool) -> bool {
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

    pub(super) fn enter(&mut self, step: Step, open: Vec<Defect>) {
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

//! Every verifier's course, from the records and the person's acceptances. Nothing else is stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::correction::{Course, LetStand, Step, run_of};
use super::writers::{Stalled, stalled};
use crate::base::digest::Digest;
use crate::judge::facts::{BaseOrigin, Facts};
use crate::judge::{acceptance, verdict};
use crate::project::terms::Seal;
use crate::project::verifiers::{Defect, Said};

pub struct Courses {
    /// By phase and name.
    pub each: BTreeMap<(Option<u32>, String), Course>,
    /// A writer that is not done, unless the person has let that stand.
    pub writer: Option<Stalled>,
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
        courses.overrule(facts);
        courses
    }

    /// A verifier that failed the final verification is answered once the person has ruled against each of its blockers.
    fn overrule(&mut self, facts: &Facts) {
        let Some(standing) = verdict::deciding(facts) else { return };
        let Some(verdict) = standing.own().filter(|verdict| verdict::is_settled(facts, verdict)) else { return };
        for run in verdict.panel.runs.iter().filter(|run| run.said == Said::Fail) {
            let by = "your ruling on the verdict".to_owned();
            let overruled = LetStand { seal: run.seal.clone(), by, defects: run.blockers().cloned().collect() };
            self.each.entry((None, run.name.clone())).and_modify(|course| course.let_stand = Some(overruled));
        }
    }

    /// What the person has accepted of this content, so that no verifier raises it again.
    pub fn accepted<'a>(&'a self, seal: &'a Seal) -> impl Iterator<Item = &'a Defect> {
        let stood = self.each.values().filter_map(|course| course.let_stand.as_ref());
        stood.filter(move |stood| stood.seal == *seal).flat_map(|stood| &stood.defects)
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
                let seal = course.runs().next_back().map(|last| last.seal.clone()).unwrap_or_default();
                course.let_stand = Some(LetStand { seal, by: reason.clone(), defects: course.open.clone() });
                course.enter(Step::Settled, Vec::new());
            }
        }
    }
}

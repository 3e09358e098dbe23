//! Every verifier's course, from the records and the person's acceptances. Nothing else is stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::correction::{Course, LetStand, Step, run_of};
use super::writers::{Stalled, stalled};
use crate::base::digest::Digest;
use crate::judge::facts::Facts;
use crate::judge::{acceptance, verdict};
use crate::project::records::Entry;
use crate::project::terms::Seal;
use crate::project::verdict::Verdict;
use crate::project::verifiers::{Defect, Said, VerifierRun};

/// How many of a feature's runs are kept at the least.
const HISTORY: usize = 20;

pub struct Courses {
    /// By phase and name.
    pub each: BTreeMap<(Option<u32>, String), Course>,
    /// A writer that is not done, unless the person has let that stand.
    pub writer: Option<Stalled>,
    /// The numbers of records after which nothing was open. What follows such a point reads the same without them.
    rests: Vec<usize>,
}

/// This feature's runs, and those made under another name of the same work, such as before `git switch -c`.
pub(super) fn runs(facts: &Facts) -> impl Iterator<Item = (&Arc<Entry>, &VerifierRun)> {
    let (state, seal) = (&facts.state, facts.seal());
    let all = || state.journal.iter().filter_map(|entry| Some((entry, run_of(entry)?)));
    let on_this = all().filter(|(_, run)| Some(&run.seal) == seal.as_ref());
    let names: Vec<_> = on_this.map(|(entry, _)| &entry.act.feature).collect();
    all().filter(move |(entry, run)| {
        let (name, is_recent) = (&entry.act.feature, entry.act.at >= state.began || Some(&run.seal) == seal.as_ref());
        name == state.slug() || (is_recent && names.contains(&name))
    })
}

/// The oldest runs, on which nothing rests any more. Only a person's job lets go of a person's.
pub fn spent(facts: &Facts, is_person: bool) -> Vec<(&Arc<Entry>, &VerifierRun)> {
    let mut all: Vec<_> = runs(facts).collect();
    let is_spent = |(entry, run): &&(&Arc<Entry>, &VerifierRun)| {
        let is_answered = run.touched.is_empty() || acceptance::reason_for(&facts.state, &entry.record.id()).is_some();
        let is_own = entry.act.feature == *facts.state.slug() && (is_person || !entry.is_human());
        is_answered && is_own && Some(&run.seal) != facts.seal().as_ref()
    };
    let most = all.iter().take(all.len().saturating_sub(HISTORY)).take_while(is_spent).count();
    all.truncate(Courses::of(facts).rests.into_iter().rfind(|rest| *rest <= most).unwrap_or(0));
    all
}

/// Who accepted a condition or a disputed blocker of this title in a verdict on this content, and why.
pub fn accepted_in_verdict(facts: &Facts, title: &str) -> Option<String> {
    verdict::all(facts).filter(verdict::Standing::is_fresh).find_map(|standing| {
        let verdict = standing.own()?;
        let point = verdict.conditions.iter().chain(&verdict.blockers).find(|point| point.title == title)?;
        acceptance::reason_for(&facts.state, &Verdict::subject_of(&verdict.seal, point))
    })
}

impl Courses {
    pub fn of(facts: &Facts) -> Self {
        let (state, seal) = (&facts.state, facts.seal());
        let writer = facts.agents.worktrees.first().and_then(|crew| stalled(&crew.runs, state.began, None));
        let mut courses = Self { each: BTreeMap::new(), writer, rests: Vec::new() };
        courses.settle(facts);
        for ((entry, run), number) in runs(facts).zip(1..) {
            if !(state.is_endless() && entry.act.at < state.began && seal.as_ref() != Some(&run.seal)) {
                let course = courses.each.entry((run.phase, run.name.clone())).or_default();
                if course.advance(run, entry.is_human()) {
                    course.history.push(Arc::clone(entry));
                    courses.settle(facts);
                }
            }
            if courses.each.values().all(|course| course.step == Step::Settled) {
                courses.rests.push(number);
            }
        }
        courses.overrule(facts);
        courses.excuse(facts);
        courses
    }

    /// A verifier that could not run every check is answered once the person has accepted that as a condition.
    fn excuse(&mut self, facts: &Facts) {
        let Some(seal) = facts.seal() else { return };
        for course in
            self.each.values_mut().filter(|course| course.let_stand.as_ref().is_none_or(|stood| stood.seal != seal))
        {
            let last = course.runs().rfind(|run| run.seal == seal && run.said != Said::Unavailable);
            let partial = last.filter(|run| run.said == Said::Partial);
            if let Some(by) = partial.and_then(|run| accepted_in_verdict(facts, &run.heading())) {
                course.let_stand = Some(LetStand { seal: seal.clone(), by, defects: Vec::new() });
            }
        }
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

//! Review, executable test and audience. None inherits a pass from another.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::pairwise::Signal;
use super::{Counts, StageReport, Status, audience, executable, review, tallies};
use crate::base::keyword::keywords;
use crate::judge::facts::{Facts, State};
use crate::project::evidence::{Evidence, Need, Stage};
use crate::project::records::{Entry, Provenance};

keywords! {
    pub enum Aggregate {
        Blocked = "blocked", Incomplete = "incomplete", NeedsReview = "needs_review", Verified = "verified",
    }
}

keywords! {
    pub enum Confidence { Low = "low", Medium = "medium", High = "high" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stages {
    pub review: StageReport,
    pub executable: StageReport,
    pub audience: StageReport,
    pub is_audience_required: bool,
    /// The audience stage is completed, and a person is among those who responded.
    pub is_human_validated: bool,
    /// The titles of the review's findings that have no disposition.
    pub open_findings: Vec<String>,
    /// Of the latest comparison made on this change.
    pub signal: Option<Signal>,
    /// That comparison has an order flip or a cycle.
    pub is_inconsistent: bool,
    pub counts: Counts,
    pub aggregate: Aggregate,
    pub confidence: Confidence,
    /// Why the aggregate is what it is, as a clause.
    pub reason: String,
}

pub fn stages(facts: &Facts) -> Stages {
    let reports = [review::report(facts), executable::report(facts), audience::report(facts)];
    let mut in_order = Stage::ALL.iter();
    let [review, executable, audience] =
        reports.map(|report| or_waived(facts, *in_order.next().expect("there are three stages"), report));
    let tally = tallies::of_change(facts).map(|compared| compared.tally);
    let mut stages = Stages {
        is_audience_required: facts.state.settings.evidence.audience == Need::Required,
        is_human_validated: audience.status == Status::Completed && audience.counts.human > 0,
        open_findings: review::open_findings(facts),
        signal: tally.as_ref().map(|tally| tally.signal),
        is_inconsistent: tally.is_some_and(|tally| tally.flips + tally.cycles > 0),
        counts: review.counts + executable.counts + audience.counts,
        aggregate: Aggregate::Incomplete,
        confidence: Confidence::Low,
        reason: String::new(),
        review,
        executable,
        audience,
    };
    let (aggregate, confidence, reason) = stages.conclusion();
    (stages.aggregate, stages.confidence, stages.reason) = (aggregate, confidence, reason.to_owned());
    stages
}

/// What was really done, or failed, outranks a waiver.
fn or_waived(facts: &Facts, stage: Stage, report: StageReport) -> StageReport {
    let Some((entry, reason)) = super::waiver(facts, stage).filter(|_| report.status.can_be_waived()) else {
        return report;
    };
    let is_standing = matches!(Evidence::of(entry), Some(Evidence::Waiver { seal: None, .. }));
    let reach = if is_standing { " for the whole project" } else { "" };
    let waived = StageReport::new(Status::Waived, format!("waived{reach} by {}: {reason}", entry.act.by));
    StageReport { counts: report.counts, ..waived.resting_on([(Provenance::Human, entry)]) }
}

impl Stages {
    pub fn all(&self) -> [(Stage, &StageReport); 3] {
        [(Stage::Review, &self.review), (Stage::Executable, &self.executable), (Stage::Audience, &self.audience)]
    }

    pub fn of(&self, stage: Stage) -> &StageReport {
        self.all()[stage as usize].1
    }

    /// The records behind it, for a handoff to commit.
    pub fn relied_on<'state>(&self, state: &'state State) -> Vec<&'state Arc<Entry>> {
        let ids: Vec<_> = self.all().into_iter().flat_map(|(_, report)| &report.records).collect();
        state.journal.iter().filter(|entry| ids.contains(&&entry.record.id())).collect()
    }

    fn conclusion(&self) -> (Aggregate, Confidence, &'static str) {
        use {
            Aggregate::*,
            Confidence::*,
            Status::{Completed, Failed, NotRun, NotVerified, Passed, Waived},
        };
        let [review, executable, audience] = self.all().map(|(_, report)| report.status);
        let is_weak = matches!(self.signal, Some(Signal::Weak | Signal::Noise));
        let is_heard = audience == Waived || (self.is_human_validated && !is_weak);
        let earned = if executable == Passed && is_heard && !self.is_inconsistent { High } else { Medium };
        match () {
            _ if !matches!(review, Completed | Waived) => (Incomplete, Low, "the review is not completed"),
            _ if executable == Failed => (Blocked, Low, "an executable test failed"),
            _ if executable == NotVerified => (Incomplete, Low, "the tests are not verified on this change"),
            _ if self.is_audience_required && !matches!(audience, Completed | Waived) => {
                (Incomplete, Low, "the audience stage is neither completed nor waived")
            }
            _ if executable == NotRun => (NeedsReview, Medium, "no executable test was run"),
            _ if !self.open_findings.is_empty() => (NeedsReview, earned, "the review has open findings"),
            _ if executable == Waived => (NeedsReview, earned, "the executable stage was waived"),
            _ if review == Waived => (NeedsReview, earned, "the review was waived"),
            _ => (Verified, earned, "every stage is satisfied"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Status::*;
    use super::*;

    fn concluded([review, executable, audience]: [Status; 3], edit: impl Fn(&mut Stages)) -> String {
        let mut stages = Stages {
            review: StageReport::new(review, ""),
            executable: StageReport::new(executable, ""),
            audience: StageReport::new(audience, ""),
            is_audience_required: true,
            is_human_validated: audience == Completed,
            open_findings: Vec::new(),
            signal: None,
            is_inconsistent: false,
            counts: Counts::default(),
            aggregate: Aggregate::Incomplete,
            confidence: Confidence::Low,
            reason: String::new(),
        };
        edit(&mut stages);
        let (aggregate, confidence, _) = stages.conclusion();
        format!("{aggregate} {confidence}")
    }

    #[test]
    fn the_first_matching_row_decides() {
        for (statuses, expected) in [
            ([Incomplete, Failed, Completed], "incomplete low"),
            ([Completed, Failed, NotRun], "blocked low"),
            ([Completed, NotVerified, Waived], "incomplete low"),
            ([Completed, Passed, Incomplete], "incomplete low"),
            ([Completed, NotRun, NotRun], "incomplete low"),
            ([Completed, NotRun, Waived], "needs_review medium"),
            ([Completed, Waived, Waived], "needs_review medium"),
            ([Waived, Passed, Waived], "needs_review high"),
            ([Completed, Passed, Waived], "verified high"),
            ([Completed, Passed, Completed], "verified high"),
        ] {
            assert_eq!(concluded(statuses, |_| ()), expected, "{statuses:?}");
        }
    }

    #[test]
    fn high_confidence_needs_a_person_and_consistent_judging() {
        let (heard, waived) = ([Completed, Passed, Completed], [Completed, Passed, Waived]);
        assert_eq!(concluded(heard, |stages| stages.is_human_validated = false), "verified medium");
        assert_eq!(concluded(waived, |stages| stages.is_inconsistent = true), "verified medium");
        assert_eq!(concluded(heard, |stages| stages.signal = Some(Signal::Weak)), "verified medium");
        assert_eq!(concluded(waived, |stages| stages.signal = Some(Signal::Noise)), "verified high");
        assert_eq!(concluded(heard, |stages| stages.open_findings.push("x".into())), "needs_review high");
        let unheard = [Completed, Passed, NotRun];
        assert_eq!(concluded(unheard, |stages| stages.is_audience_required = false), "verified medium");
    }
}

//! The project's quality grade, worked out from stored evidence without a model.

use std::collections::HashSet;

use serde::Serialize;

use super::Confidence;
use super::pairwise::mean;
use crate::base::keyword::keywords;
use crate::base::text::count;
use crate::judge::facts::Facts;
use crate::project::evidence::Evidence;
use crate::project::records::{Deed, Provenance};
use crate::scan::finding::Severity;

const STRONG_FROM: f64 = 75.0;
const DECENT_FROM: f64 = 55.0;
const REVIEWS_FOR_TREND: usize = 4;
/// The later half's mean must move by more than this, which is then also the reward.
const TREND: f64 = 5.0;
const PER_HIGH_FINDING: f64 = 4.0;
const MOST_FOR_FINDINGS: f64 = 20.0;
const FOR_QA: f64 = 10.0;
const RUNS_FOR_PENALTY: usize = 3;
const FOR_HUMAN_RESPONSE: f64 = 5.0;
const REVIEWS_FOR_CONFIDENCE: usize = 3;

keywords! {
    pub enum Quality { Unknown = "unknown", Shaky = "shaky", Decent = "decent", Strong = "strong" }
}

#[derive(Clone, Debug, Default)]
struct Stored {
    scores: Vec<u8>,
    high_findings: usize,
    qa_runs: usize,
    qa_passes: usize,
    has_audience: bool,
    has_human_response: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Grade {
    pub quality: Quality,
    pub score: Option<f64>,
    pub confidence: Confidence,
    /// Each completed review's score, oldest first.
    pub scores: Vec<u8>,
    pub evidence: Vec<Term>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Term {
    pub points: f64,
    pub what: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Gap {
    pub kind: &'static str,
    pub what: String,
}

pub fn grade(facts: &Facts) -> Grade {
    let (mut stored, mut reviewed) = (Stored::default(), HashSet::new());
    for entry in facts.state.journal.iter().rev() {
        let review = match (&entry.act.deed, Evidence::of(entry)) {
            (Deed::Verification { verification: run }, _) => Some((&run.name, &run.seal, run.score)),
            (_, Some(Evidence::Review { seal, score, .. })) if entry.is_human() => Some((&entry.act.by, seal, *score)),
            (_, Some(Evidence::Results(results))) => {
                stored.qa_runs += 1;
                stored.qa_passes += usize::from(results.is_pass());
                None
            }
            (_, Some(Evidence::Responses { responses, .. })) => {
                stored.has_audience = true;
                stored.has_human_response |=
                    responses.iter().any(|one| one.provenance.within(entry) == Provenance::Human);
                None
            }
            _ => None,
        };
        // Scoring the same change again corrects the score.
        if let Some((reviewer, seal, Some(score @ 0..=100))) = review
            && reviewed.insert((reviewer, &seal.change))
        {
            stored.scores.push(score);
        }
    }
    stored.scores.reverse();
    let open = facts.findings().iter().filter(|found| !found.is_debt && found.accepted.is_none());
    stored.high_findings = open.filter(|found| found.finding.severity == Severity::High).count()
        + super::review::open_blockers(facts).len();
    stored.graded()
}

impl Stored {
    fn graded(self) -> Grade {
        let (evidence, gaps) = (if self.scores.is_empty() { Vec::new() } else { self.terms() }, self.gaps());
        let sum = evidence.iter().map(|term| term.points).sum::<f64>().clamp(0.0, 100.0);
        let score = (!self.scores.is_empty()).then_some(tenths(sum));
        let quality = match score {
            None => Quality::Unknown,
            Some(STRONG_FROM..) => Quality::Strong,
            Some(DECENT_FROM..) => Quality::Decent,
            Some(_) => Quality::Shaky,
        };
        let kinds = [self.scores.len() >= REVIEWS_FOR_CONFIDENCE, self.qa_runs > 0, self.has_audience];
        let confidence = match kinds.iter().filter(|is_there| **is_there && score.is_some()).count() {
            0 | 1 => Confidence::Low,
            2 => Confidence::Medium,
            _ => Confidence::High,
        };
        let evidence = evidence.into_iter().map(|term| Term { points: tenths(term.points), ..term }).collect();
        Grade { quality, score, confidence, scores: self.scores, evidence, gaps }
    }

    fn terms(&self) -> Vec<Term> {
        let average = |scores: &[u8]| mean(scores.iter().map(|score| f64::from(*score)));
        let (earlier, later) = self.scores.split_at(self.scores.len() / 2);
        // In whole numbers, so that a move of exactly five never reads as more.
        let sum = |scores: &[u8]| scores.iter().map(|score| f64::from(*score)).sum::<f64>();
        let [before, after] = [earlier, later].map(|half| half.len() as f64);
        let rise = sum(later) * before - sum(earlier) * after;
        let has_trend = self.scores.len() >= REVIEWS_FOR_TREND && rise.abs() > TREND * before * after;
        let rate = self.qa_passes as f64 / self.qa_runs.max(1) as f64;
        let terms = [
            (
                !self.scores.is_empty(),
                average(&self.scores),
                format!("mean of {}", count(self.scores.len(), "scored review")),
            ),
            (has_trend, TREND.copysign(rise), format!("trend from {:.0} to {:.0}", average(earlier), average(later))),
            (
                self.high_findings > 0,
                -(PER_HIGH_FINDING * self.high_findings as f64).min(MOST_FOR_FINDINGS),
                format!("{} without a disposition", count(self.high_findings, "high finding")),
            ),
            (
                self.qa_runs > 0,
                FOR_QA * rate,
                format!("{} of {} passed", self.qa_passes, count(self.qa_runs, "QA run")),
            ),
            (self.qa_runs >= RUNS_FOR_PENALTY && rate < 0.5, -FOR_QA, "most QA runs failed".to_owned()),
            (self.has_human_response, FOR_HUMAN_RESPONSE, "a person responded as the audience".to_owned()),
        ];
        terms.into_iter().filter(|term| term.0).map(|(_, points, what)| Term { points, what }).collect()
    }

    fn gaps(&self) -> Vec<Gap> {
        let reviews =
            format!("{} of the {REVIEWS_FOR_CONFIDENCE} scored reviews that confidence needs", self.scores.len());
        let gaps = [
            (self.scores.len() < REVIEWS_FOR_CONFIDENCE, "reviews", reviews.as_str()),
            (self.qa_runs == 0, "qa", "no QA run or test report has been imported"),
            (!self.has_audience, "audience", "no audience has responded"),
            (!self.has_human_response, "human_responses", "no response is from a person"),
        ];
        gaps.into_iter().filter(|gap| gap.0).map(|(_, kind, what)| Gap { kind, what: what.to_owned() }).collect()
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Grade {
    /// Such as `decent 72.5`.
    pub fn label(&self) -> String {
        self.score.map_or(self.quality.to_string(), |score| format!("{} {score}", self.quality))
    }

    /// The last `width` scores, as bars from 0 to 100. One score is no trend.
    pub fn trend_line(&self, width: usize) -> String {
        let shown = if self.scores.len() > 1 { &self.scores[self.scores.len().saturating_sub(width)..] } else { &[] };
        shown.iter().map(|score| ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][usize::from(*score) * 8 / 101]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(scores: &[u8], stored: Stored) -> String {
        let grade = Stored { scores: scores.to_vec(), ..stored }.graded();
        format!("{} {}", grade.label(), grade.confidence)
    }

    #[test]
    fn rising_reviews_with_open_findings_and_mostly_passing_qa_are_decent() {
        let stored = Stored { high_findings: 2, qa_runs: 4, qa_passes: 3, ..Stored::default() };
        assert_eq!(of(&[60, 64, 72, 76], stored), "decent 72.5 medium");
    }

    #[test]
    fn nothing_but_a_scored_review_makes_a_grade() {
        assert_eq!(
            of(&[], Stored { qa_runs: 9, qa_passes: 9, has_audience: true, ..Stored::default() }),
            "unknown low"
        );
    }

    #[test]
    fn each_term_keeps_to_its_bounds() {
        let none = Stored::default;
        assert_eq!(of(&[70, 70, 75, 75], none()), "decent 72.5 low");
        assert_eq!(of(&[80, 80, 70, 70, 70], none()), "decent 69 low");
        assert_eq!(of(&[10, 90, 65], none()), "decent 55 low");
        assert_eq!(of(&[95], Stored { high_findings: 9, ..none() }), "strong 75 low");
        assert_eq!(of(&[54], Stored { qa_runs: 2, ..none() }), "shaky 54 low");
        assert_eq!(of(&[4], Stored { qa_runs: 4, qa_passes: 1, ..none() }), "shaky 0 low");
        let all = Stored { qa_runs: 1, qa_passes: 1, has_audience: true, has_human_response: true, ..none() };
        assert_eq!(of(&[90, 90, 90], all), "strong 100 high");
    }
}

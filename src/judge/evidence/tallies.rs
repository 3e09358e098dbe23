//! The feature's comparisons. Records about the same candidates add up to one tally.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;

use super::pairwise::{self, Signal, Tally};
use super::{Confidence, Counts, Status};
use crate::base::digest::Digest;
use crate::base::text::count;
use crate::judge::facts::Facts;
use crate::project::evidence::{Candidate, Comparison, Evidence, Judgment};
use crate::project::records::Entry;

#[derive(Clone, Debug, Serialize)]
pub struct Compared {
    pub candidates: Vec<Candidate>,
    pub at: Timestamp,
    #[serde(flatten)]
    pub tally: Tally,
    pub winner: Option<String>,
    pub counts: Counts,
    pub confidence: Confidence,
    /// A failed test holds its confidence at low.
    pub is_capped: bool,
    /// With each one's judge.
    #[serde(skip)]
    pub judgments: Vec<(String, Judgment)>,
    /// It was judged while exactly this change was in view.
    #[serde(skip)]
    is_of_change: bool,
}

/// Newest first.
pub fn all(facts: &Facts) -> Vec<Compared> {
    let mut groups: Vec<Vec<(&Entry, &Comparison)>> = Vec::new();
    for entry in facts.state.entries().rev() {
        let Some(Evidence::Comparison(comparison)) = Evidence::of(entry) else { continue };
        match groups.iter_mut().find(|group| is_same_set(&group[0].1.candidates, &comparison.candidates)) {
            Some(group) => group.push((entry, comparison)),
            None => groups.push(vec![(entry, comparison)]),
        }
    }
    let has_failed = !groups.is_empty() && super::executable::report(facts).status == Status::Failed;
    groups.iter().map(|records| compared(facts, records, has_failed)).collect()
}

pub(super) fn of_change(facts: &Facts) -> Option<Compared> {
    all(facts).into_iter().find(|compared| compared.is_of_change)
}

pub fn is_same_set(one: &[Candidate], other: &[Candidate]) -> bool {
    fn identity(candidate: &Candidate) -> (&String, &Option<Digest>) {
        (&candidate.name, &candidate.content)
    }
    one.iter().map(identity).eq(other.iter().map(identity))
}

/// A judge who answers the same question again replaces their vote.
fn compared(facts: &Facts, records: &[(&Entry, &Comparison)], has_failed: bool) -> Compared {
    let (mut answered, mut judgments, mut counts) = (HashSet::new(), Vec::new(), Counts::default());
    for (entry, Comparison { judge, judgments: own, .. }) in records {
        let question = |judgment: &Judgment| {
            let mut pair = [Some(judgment.a.clone()), judgment.b.clone()];
            pair.sort();
            (judge.clone(), judgment.provenance.within(entry), judgment.criterion.clone(), pair)
        };
        for judgment in own.iter().filter(|judgment| !answered.contains(&question(judgment))) {
            let provenance = judgment.provenance.within(entry);
            counts.count(provenance);
            judgments.push((judge.clone(), Judgment { provenance, ..judgment.clone() }));
        }
        answered.extend(own.iter().map(question));
    }
    let (tally, (entry, newest)) = (pairwise::tally(judgments.iter().map(|(_, judgment)| judgment)), records[0]);
    let winner = tally.winner().cloned();
    let is_failing_winner = |candidate: &Candidate| candidate.is_failing && Some(&candidate.name) == winner.as_ref();
    let is_capped = has_failed || newest.candidates.iter().any(is_failing_winner);
    let confidence = match tally.signal {
        _ if is_capped || winner.is_none() => Confidence::Low,
        Signal::Strong => Confidence::High,
        Signal::Moderate => Confidence::Medium,
        Signal::Weak | Signal::Noise => Confidence::Low,
    };
    let is_of_change = Some(&newest.seal) == facts.seal().as_ref();
    let (candidates, at) = (newest.candidates.clone(), entry.act.at);
    Compared { candidates, at, tally, winner, counts, confidence, is_capped, judgments, is_of_change }
}

impl Compared {
    pub fn title(&self) -> String {
        self.candidates.iter().map(|candidate| candidate.name.as_str()).collect::<Vec<_>>().join(" vs ")
    }

    /// One vote reads as strong, so the signal never goes without the count.
    pub fn outcome(&self) -> String {
        let winner = self.winner.as_ref().map_or("No winner".to_owned(), |winner| format!("{winner} leads"));
        format!("{winner}: {} signal from {}", self.tally.signal, count(self.tally.votes, "vote"))
    }

    /// Labels and values, for the command and the workbench alike.
    pub fn figures(&self) -> [(&'static str, String); 6] {
        let (tally, cap) = (&self.tally, if self.is_capped { ", because an executable test failed" } else { "" });
        [
            ("Confidence", format!("{}{cap}", self.confidence)),
            ("Majority", format!("{:.3} (agreement {:.3})", tally.majority, tally.agreement)),
            ("Flips", format!("{} discarded for changing with the order", tally.flips)),
            ("Cycles", tally.cycles.to_string()),
            ("Judgments", self.counts.to_string()),
            ("Unsure", format!("{} under 0.58 confidence", tally.low_confidence)),
        ]
    }
}

impl pairwise::Criterion {
    pub fn headline(&self) -> String {
        format!("{}: {}, majority {:.3}", self.name, self.winner.as_deref().unwrap_or("no winner"), self.majority)
    }

    pub fn lines(&self) -> Vec<String> {
        let pairs = self.pairs.iter().map(|pairwise::Pair { candidates: [one, other], votes: [first, second] }| {
            format!("{one} {first}–{second} {other}")
        });
        let cycles = self.cycles.iter().map(|[x, y, z]| format!("cycle: {x} over {y} over {z} over {x}"));
        let flips = (self.flips > 0).then(|| format!("{} discarded", count(self.flips, "flip")));
        pairs.chain(cycles).chain(flips).collect()
    }
}

//! Counting pairwise judgments: who wins each criterion, and how much that is worth.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::keyword::keywords;
use crate::project::evidence::{Judgment, Share};

/// A judgment under it is counted as low, and still votes.
const SURE: Share = Share(580);

keywords! {
    pub enum Signal { Noise = "noise", Weak = "weak", Moderate = "moderate", Strong = "strong" }
}

#[derive(Clone, Debug, Serialize)]
pub struct Tally {
    pub criteria: Vec<Criterion>,
    pub votes: usize,
    /// Judgments that changed with the order, and so cast no vote.
    pub flips: usize,
    pub cycles: usize,
    pub low_confidence: usize,
    pub majority: f64,
    pub agreement: f64,
    pub signal: Signal,
}

#[derive(Clone, Debug, Serialize)]
pub struct Criterion {
    pub name: String,
    pub pairs: Vec<Pair>,
    pub flips: usize,
    /// Each is preferred to the next, and the last to the first.
    pub cycles: Vec<[String; 3]>,
    pub majority: f64,
    pub agreement: f64,
    /// Nobody, on a cycle or on equal wins.
    pub winner: Option<String>,
}

/// The leader first.
#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    pub candidates: [String; 2],
    pub votes: [usize; 2],
}

pub fn tally<'a>(judgments: impl IntoIterator<Item = &'a Judgment>) -> Tally {
    let mut by_criterion: BTreeMap<&str, Vec<&Judgment>> = BTreeMap::new();
    judgments.into_iter().for_each(|judgment| by_criterion.entry(&judgment.criterion).or_default().push(judgment));
    let criteria: Vec<_> = by_criterion.iter().map(|(name, judgments)| criterion(name, judgments)).collect();
    let majority = rounded(mean(criteria.iter().map(|criterion| criterion.majority)));
    let agreement = rounded(mean(criteria.iter().map(|criterion| criterion.agreement)));
    let flips = criteria.iter().map(|criterion| criterion.flips).sum();
    let cycles = criteria.iter().map(|criterion| criterion.cycles.len()).sum();
    let signal = match () {
        _ if agreement >= 0.55 && majority >= 0.78 && flips + cycles == 0 => Signal::Strong,
        _ if agreement >= 0.25 && majority >= 0.68 => Signal::Moderate,
        _ if agreement >= 0.05 || majority >= 0.58 => Signal::Weak,
        _ => Signal::Noise,
    };
    Tally {
        votes: criteria.iter().flat_map(|criterion| &criterion.pairs).flat_map(|pair| pair.votes).sum(),
        low_confidence: by_criterion.values().flatten().filter(|judgment| judgment.confidence < SURE).count(),
        criteria,
        flips,
        cycles,
        majority,
        agreement,
        signal,
    }
}

fn criterion(name: &str, judgments: &[&Judgment]) -> Criterion {
    let (mut votes, mut flips) = (BTreeMap::<[&String; 2], [usize; 2]>::new(), 0);
    for Judgment { a, b, preferred, reversed, .. } in judgments {
        match b {
            None => {}
            Some(_) if reversed.as_ref().is_some_and(|reversed| reversed != preferred) => flips += 1,
            Some(b) => votes.entry([a.min(b), a.max(b)]).or_default()[usize::from(preferred != a.min(b))] += 1,
        }
    }
    let pair = |([one, other], [first, second]): ([&String; 2], [usize; 2])| match first >= second {
        true => Pair { candidates: [one.clone(), other.clone()], votes: [first, second] },
        false => Pair { candidates: [other.clone(), one.clone()], votes: [second, first] },
    };
    let pairs: Vec<_> = votes.into_iter().map(pair).collect();
    let strength = mean(pairs.iter().map(|Pair { votes, .. }| votes[0] as f64 / (votes[0] + votes[1]) as f64));
    let won = pairs.iter().filter(|pair| pair.votes[0] > pair.votes[1]);
    let beats: BTreeSet<_> = won.map(|pair| (&pair.candidates[0], &pair.candidates[1])).collect();
    let mut cycles = Vec::new();
    for &(x, y) in beats.iter().filter(|(x, y)| x < y) {
        let closing = beats.iter().filter(|(from, z)| *from == y && x < *z && beats.contains(&(z, x)));
        cycles.extend(closing.map(|&(_, z)| [x, y, z].map(String::clone)));
    }
    let winner = most_frequent(beats.iter().map(|(winner, _)| *winner)).filter(|_| cycles.is_empty()).cloned();
    let (majority, agreement) = (rounded(strength), rounded((2.0 * strength - 1.0).max(0.0)));
    Criterion { name: name.to_owned(), pairs, flips, cycles, majority, agreement, winner }
}

impl Tally {
    /// The candidate that wins the most criteria.
    pub fn winner(&self) -> Option<&String> {
        most_frequent(self.criteria.iter().filter_map(|criterion| criterion.winner.as_ref()))
    }
}

/// `None` when two are level.
fn most_frequent<'a>(names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let mut wins = BTreeMap::<_, usize>::new();
    names.for_each(|name| *wins.entry(name).or_default() += 1);
    let most = wins.values().copied().max()?;
    let mut leaders = wins.into_iter().filter(|(_, wins)| *wins == most);
    leaders.next().filter(|_| leaders.next().is_none()).map(|(name, _)| name)
}

/// Zero, of nothing.
pub(super) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let number = values.len().max(1) as f64;
    values.fold(0.0, |sum, value| sum + value) / number
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::project::records::Provenance;

    /// `X>Y` is a vote, `X?Y` a flip, and `X` a judgment of one candidate. A prefix such as `cost:` is the criterion.
    fn counted(text: &str) -> Tally {
        let judgment = |word: &str| {
            let (criterion, word) = word.split_once(':').unwrap_or(("fit", word));
            let (a, b) = word.split_once(['>', '?']).map_or((word, None), |(a, b)| (a, Some(b.to_owned())));
            Judgment {
                criterion: criterion.to_owned(),
                a: a.to_owned(),
                preferred: a.to_owned(),
                reversed: b.clone().filter(|_| word.contains('?')),
                b,
                confidence: Share::HALF,
                provenance: Provenance::Agent,
                reason: String::new(),
            }
        };
        tally(&text.split_whitespace().map(judgment).collect::<Vec<_>>())
    }

    #[test]
    fn three_votes_to_one_with_a_flip_are_moderate() {
        let tally = counted("X>Y X>Y X>Y Y>X X?Y");
        assert_eq!((tally.majority, tally.agreement, tally.signal), (0.75, 0.5, Signal::Moderate));
        assert_eq!((tally.votes, tally.flips, tally.low_confidence, tally.winner().unwrap().as_str()), (4, 1, 5, "X"));
    }

    #[test]
    fn each_signal_starts_at_its_threshold() {
        for (text, signal) in [
            ("X>Y", Signal::Strong),
            ("X>Y X>Y X>Y X>Y Y>X", Signal::Strong),
            ("X>Y X?Y", Signal::Moderate),
            ("X>Y X>Y Y>X", Signal::Weak),
            ("X>Y cost:X?Y", Signal::Weak),
            ("X>Y Y>X", Signal::Noise),
            ("X X X", Signal::Noise),
            ("", Signal::Noise),
        ] {
            assert_eq!(counted(text).signal, signal, "{text}");
        }
    }

    #[test]
    fn a_cycle_or_equal_wins_name_no_winner() {
        for text in ["X>Y Y>Z Z>X", "Y>X Z>Y X>Z X>W"] {
            let ring = counted(text);
            assert_eq!((ring.cycles, ring.winner(), ring.signal), (1, None, Signal::Moderate), "{text}");
        }
        assert_eq!(counted("X>Z Y>Z").winner(), None);
        assert_eq!(counted("X>Y Y>Z cost:Z>X").cycles, 0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_order_of_judgments_changes_nothing(mut words in prop::collection::vec("(a:|b:)[WX][>?][YZ]|a:[YZ]>[WX]", 0..20)) {
            let forwards = counted(&words.join(" "));
            words.reverse();
            prop_assert_eq!(format!("{forwards:?}"), format!("{:?}", counted(&words.join(" "))));
            prop_assert_eq!(forwards.votes + forwards.flips, words.len());
        }
    }
}

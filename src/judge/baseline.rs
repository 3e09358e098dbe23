//! What recording a baseline would turn into debt, and which accepted keys nobody has vouched for.

use std::collections::{HashMap, HashSet};

use super::facts::State;
use super::standing::Standing;
use crate::base::digest::Digest;
use crate::base::keyword::keywords;
use crate::project::baseline::ReportedFinding;
use crate::project::records::Deed;
use crate::scan::rules::{Divergence, debt};

keywords! {
    /// In the order that they are shown.
    pub enum Group {
        Introduced = "Introduced by this change (left out unless ticked)",
        Older = "There before this change",
        Rekeyed = "Accepted before, under a rule name that has changed",
        OnlyAioson = "Only in AIOSON's last report (its gate needs them)",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub group: Group,
    pub key: String,
    /// The entry that it takes the place of.
    pub replaces: Option<String>,
    pub title: String,
}

#[derive(Clone, Debug)]
pub struct Proposal {
    /// Of the entries that are there now. They all stay, whether or not signoff knows what they forgive.
    pub seen: Digest,
    pub already_accepted: usize,
    pub candidates: Vec<Candidate>,
    pub divergence: Option<Divergence>,
}

/// `findings` are the whole tree's, debt included.
pub fn propose(
    state: &State,
    findings: &[Standing],
    reported: &[ReportedFinding],
    divergence: Option<Divergence>,
) -> Proposal {
    let accepted = state.rules.accepted();
    let mut voided = HashMap::<String, Vec<String>>::new();
    for entry in debt::voided(findings.iter().map(|found| &found.finding), accepted) {
        voided.entry(entry.new).or_default().push(entry.old);
    }
    let own = findings.iter().filter(|found| !found.is_debt).filter_map(|found| {
        let key = found.finding.key.clone()?;
        let replaces = voided.get_mut(&key).filter(|_| !found.introduced).and_then(Vec::pop);
        let group = match replaces {
            _ if found.introduced => Group::Introduced,
            Some(_) => Group::Rekeyed,
            None => Group::Older,
        };
        Some(Candidate { group, key, replaces, title: found.title() })
    });
    let mut known: HashSet<_> =
        findings.iter().filter_map(|found| found.finding.key.as_ref()).chain(accepted).collect();
    let theirs = reported.iter().filter_map(|finding| {
        let key = finding.key.as_ref().filter(|key| known.insert(key))?;
        Some(Candidate { group: Group::OnlyAioson, key: key.clone(), replaces: None, title: finding.title() })
    });
    let mut candidates: Vec<_> = own.chain(theirs).collect();
    candidates.sort_by_key(|candidate| candidate.group);
    Proposal { seen: Digest::of(accepted), already_accepted: accepted.len(), candidates, divergence }
}

impl Proposal {
    pub fn introduction(&self) -> String {
        let kept = match self.already_accepted {
            0 => String::new(),
            number => format!(" The {number} accepted already are kept."),
        };
        let spread = self.divergence.map(|divergence| format!(" {}", describe(divergence))).unwrap_or_default();
        format!("Accepted violations become debt: they stay in view and no longer block.{kept}{spread}")
    }
}

pub fn describe(Divergence { offending_files, scanned_files, percent, .. }: Divergence) -> String {
    format!(
        "{offending_files} of {scanned_files} files ({percent}%) break a binding rule, so this is the project's habit and not one slip."
    )
}

/// The baseline's entries with `chosen` recorded.
pub fn recorded(accepted: &[String], chosen: &[Candidate]) -> Vec<String> {
    let mut replaced = tally(chosen.iter().filter_map(|candidate| candidate.replaces.as_ref()));
    let kept =
        accepted.iter().filter(|key| replaced.get_mut(*key).filter(|left| **left > 0).map(|left| *left -= 1).is_none());
    kept.chain(chosen.iter().map(|candidate| &candidate.key)).cloned().collect()
}

/// Every entry of each key that is listed more often than the base or any one signed act lists it.
pub fn unvouched(state: &State) -> Vec<String> {
    let (accepted, mut vouched) = (state.rules.accepted(), tally(&state.rules.accepted_at_base));
    for act in &state.acts {
        if let Deed::Baseline { accepted } = &act.deed {
            for (key, times) in tally(accepted) {
                let most = vouched.entry(key).or_default();
                *most = times.max(*most);
            }
        }
    }
    let listed = tally(accepted);
    accepted.iter().filter(|key| Some(&listed[key]) > vouched.get(key)).cloned().collect()
}

fn tally<'a>(keys: impl IntoIterator<Item = &'a String>) -> HashMap<&'a String, usize> {
    let mut counts = HashMap::new();
    keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

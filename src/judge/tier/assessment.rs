//! The tier of a whole change.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::package::{Exposure, Packages, Read};
use super::reach::Reach;
use super::{FileRisk, Risk, Tier};

/// How many risks are listed for one item of one file.
const SHOWN: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Assessment {
    pub tier: Tier,
    /// Worst first.
    pub items: Vec<Risk>,
    #[serde(skip)]
    tiers: HashMap<String, Tier>,
}

impl Assessment {
    /// `read` is asked for manifests and front doors, and only if a public name is broken.
    pub fn of<'a>(files: impl Iterator<Item = &'a FileRisk>, read: Read) -> Self {
        let mut packages = Packages::new(read);
        let files: Vec<_> = files.collect();
        let mut offers = offers_wanted(&files);
        let adapted = adapted_inner_names(&files);
        let mut tiers = HashMap::with_capacity(files.len());
        let mut listed = Vec::new();
        for file in &files {
            let mut shown = [0; 7];
            let seems_inner = || {
                Reach::of(&file.path) == Reach::Private || file.inner_names.iter().any(|name| adapted.contains(name))
            };
            let mut is_inner = |name: &String| match packages.exposure(&file.path, name) {
                Exposure::Exported => false,
                Exposure::Inner => true,
                Exposure::Unknown => seems_inner(),
            };
            for candidate in file.candidates.iter().filter(|one| !one.export.as_ref().is_some_and(&mut is_inner)) {
                let risk = &candidate.risk;
                let offer = candidate.mark.and_then(|mark| offers.get_mut(&(mark, !risk.removed)));
                if let Some(left) = offer.filter(|left| **left > 0) {
                    *left -= 1;
                    continue;
                }
                let rank = &mut shown[usize::from(risk.item.number())];
                if *rank < SHOWN {
                    listed.push((candidate.weight, *rank, risk));
                }
                *rank += 1;
            }
            let is_high = shown != [0; 7];
            tiers.insert(file.path.clone(), if is_high { Tier::High } else { file.floor });
        }
        listed.sort_by_key(|&(weight, rank, risk)| (weight, rank, risk.item, &risk.file, risk.line));
        Self {
            tier: tiers.values().copied().max().unwrap_or(Tier::Passive),
            items: listed.into_iter().map(|(.., risk)| risk.clone()).collect(),
            tiers,
        }
    }

    /// A risk that no line shows, unless one of the same item is listed for its file already.
    pub fn add(&mut self, risk: Risk) {
        self.tier = Tier::High;
        let was_high = self.tiers.insert(risk.file.clone(), Tier::High) == Some(Tier::High);
        if !was_high || self.items.iter().all(|known| (known.item, &known.file) != (risk.item, &risk.file)) {
            self.items.push(risk);
        }
    }

    /// A file that is not in the change is passive.
    pub fn tier_of(&self, path: &str) -> Tier {
        self.tiers.get(path).copied().unwrap_or(Tier::Passive)
    }
}

/// The broken names that have a caller in the change.
fn adapted_inner_names(files: &[&FileRisk]) -> HashSet<u64> {
    let broken: HashSet<_> = files.iter().flat_map(|file| &file.inner_names).collect();
    files.iter().flat_map(|file| &file.adapted).filter(|name| broken.contains(name)).copied().collect()
}

/// For each mark and side that would cancel some risk, how often the change has it. One move cancels one risk.
fn offers_wanted(files: &[&FileRisk]) -> HashMap<(u64, bool), usize> {
    let candidates = files.iter().flat_map(|file| &file.candidates);
    let mut offers: HashMap<_, _> =
        candidates.filter_map(|candidate| Some(((candidate.mark?, !candidate.risk.removed), 0))).collect();
    for offer in files.iter().flat_map(|file| &file.offers) {
        if let Some(count) = offers.get_mut(offer) {
            *count += 1;
        }
    }
    offers
}

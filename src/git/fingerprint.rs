//! A hash of a listing's files that costs a save only as much as the files that differ from the index.
//!
//! Each file is hashed alone and the hashes are added up, so the index's share is worked out once.

use std::collections::HashMap;
use std::sync::Mutex;

use rayon::prelude::*;
use sha2::{Digest as _, Sha512};

use super::listing::{Listing, RawPath, Version};
use crate::base::digest::Digest;

/// Of the index, for each selection of files that has been asked for.
pub(super) type Sums = Mutex<HashMap<String, Sum>>;

/// Wide, because a sum of hashes is easier to match than one hash of the same length.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sum([u128; 4]);

impl Sum {
    fn of(path: &[u8], version: Version) -> Self {
        let hash = Sha512::new().chain_update(version.mode.to_le_bytes()).chain_update(version.id.as_bytes());
        let hash = hash.chain_update(path).finalize();
        Self(std::array::from_fn(|lane| u128::from_le_bytes(hash.as_chunks().0[lane])))
    }

    fn joined(self, other: Self, join: fn(u128, u128) -> u128) -> Self {
        Self(std::array::from_fn(|lane| join(self.0[lane], other.0[lane])))
    }

    fn plus(self, other: Self) -> Self {
        self.joined(other, u128::wrapping_add)
    }
}

impl Listing {
    /// Of the path, mode and blob id of each file that `selects` accepts, or `None` if it accepts none.
    /// The same `name` must always come with the same selection.
    pub fn fingerprint(&self, name: &str, selects: impl Fn(&str) -> bool + Sync) -> Option<Digest> {
        let share = |path: &[u8], version: Option<Version>| {
            version.filter(|_| selects(&String::from_utf8_lossy(path))).map(|version| Sum::of(path, version))
        };
        let sums = || self.index.sums.lock().expect("nothing panics while it is held");
        let known = sums().get(name).copied();
        let indexed = known.unwrap_or_else(|| {
            let versions: Vec<_> = self.index.versions().collect();
            let shares = versions.into_par_iter().filter_map(|(path, version)| share(path, Some(version)));
            let sum = shares.reduce(Sum::default, Sum::plus);
            *sums().entry(name.to_owned()).or_insert(sum)
        });
        let sum = self.overlay.iter().fold(indexed, |sum, (path, version)| {
            let [old, new] = [self.index.version(path), *version].map(|side| share(&path.0, side).unwrap_or_default());
            sum.plus(new).joined(old, u128::wrapping_sub)
        });
        (sum != Sum::default()).then(|| Digest::of(sum.0.map(u128::to_le_bytes)))
    }

    /// The paths that `other` has otherwise, in order. It reads both whole.
    pub fn differing(&self, other: &Self) -> Vec<RawPath> {
        let paths = self.files().into_iter().chain(other.files()).map(|(path, _)| path);
        let differing = paths.filter(|path| self.version(path) != other.version(path));
        differing.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}

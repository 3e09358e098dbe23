//! Pairs deleted files with added ones that hold mostly the same lines.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use git2::Oid;
use rayon::prelude::*;

use super::listing::{FileChange, Version};

/// A line in more deleted files than this says nothing of which one moved.
const COMMON_LINE: usize = 16;

/// Remembers each blob's lines, so that a save costs one file.
#[derive(Default)]
pub struct Renames {
    hasher: RandomState,
    lines: HashMap<Oid, Vec<u64>>,
}

impl Renames {
    /// `read` gives the content of a change that is only an addition or only a deletion.
    pub fn pair(
        &mut self,
        mut changes: Vec<FileChange>,
        read: impl Fn(&FileChange) -> Vec<u8> + Sync,
    ) -> Vec<FileChange> {
        let only = |side: fn(&FileChange) -> (Option<Version>, Option<Version>)| -> Vec<(usize, Oid)> {
            let sides = changes.iter().map(side).enumerate();
            sides
                .filter_map(|(at, (has, lacks))| Some((at, has.filter(|has| lacks.is_none() && has.is_file())?.id)))
                .collect()
        };
        let (deleted, added) =
            (only(|change| (change.before, change.after)), only(|change| (change.after, change.before)));
        if deleted.is_empty() || added.is_empty() {
            self.lines.clear();
            return changes;
        }
        let wanted: HashMap<Oid, usize> = deleted.iter().chain(&added).map(|(at, id)| (*id, *at)).collect();
        self.lines.retain(|id, _| wanted.contains_key(id));
        let unread = wanted.par_iter().filter(|(id, _)| !self.lines.contains_key(id));
        let fresh: Vec<_> = unread.map(|(id, at)| (*id, self.distinct_lines(&read(&changes[*at])))).collect();
        self.lines.extend(fresh);

        let mut candidates = self.candidates(&deleted, &added);
        let name = |at: usize| changes[at].path.as_path().file_name();
        candidates.sort_by_key(|&(percent, from, to)| (std::cmp::Reverse(percent), name(from) != name(to), from, to));
        let (mut moved, mut filled) = (HashSet::new(), HashSet::new());
        for (_, from, to) in candidates {
            if !moved.contains(&from) && filled.insert(to) {
                moved.insert(from);
                (changes[to].renamed_from, changes[to].before) =
                    (Some(changes[from].path.clone()), changes[from].before);
            }
        }
        changes.into_iter().enumerate().filter(|(at, _)| !moved.contains(at)).map(|(_, change)| change).collect()
    }

    /// Likeness in percent, the deleted file and the added one, for pairs at least half alike.
    fn candidates(&self, deleted: &[(usize, Oid)], added: &[(usize, Oid)]) -> Vec<(usize, usize, usize)> {
        let mut holders: HashMap<u64, Vec<(usize, Oid)>> = HashMap::new();
        for file in deleted {
            self.lines[&file.1].iter().for_each(|line| holders.entry(*line).or_default().push(*file));
        }
        holders.retain(|_, files| files.len() <= COMMON_LINE);
        let likenesses = added.par_iter().flat_map_iter(|(to, id)| {
            let lines = &self.lines[id];
            let suspects: HashSet<_> = lines.iter().filter_map(|line| holders.get(line)).flatten().collect();
            suspects.into_iter().map(move |(from, old_id)| {
                let old = &self.lines[old_id];
                let shared = lines.iter().filter(|line| old.binary_search(line).is_ok()).count();
                (100 * shared / old.len().max(lines.len()), *from, *to)
            })
        });
        likenesses.filter(|(percent, ..)| *percent >= 50).collect()
    }

    fn distinct_lines(&self, content: &[u8]) -> Vec<u64> {
        let lines = content.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| line.len() > 2);
        let mut hashes: Vec<_> = lines.map(|line| self.hasher.hash_one(line)).collect();
        hashes.sort_unstable();
        hashes.dedup();
        hashes
    }
}

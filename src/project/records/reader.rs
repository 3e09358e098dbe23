//! Reading folders of records again and again, parsing and verifying each file only once.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::keys::{self, PublicKey};
use super::{Entry, Provenance, Record, TrustedKeys, json_files, read_versioned};
use crate::base::digest::Digest;
use crate::base::fault::{Fault, OrNote};

/// The inode, size and change time, which no edit can keep.
type Stamp = (u64, u64, i64, i64);

#[derive(Clone)]
struct Known {
    stamp: Stamp,
    id: Digest,
    signer: Option<PublicKey>,
    entry: Arc<Entry>,
}

#[derive(Default)]
pub struct RecordReader {
    known: HashMap<PathBuf, Known>,
}

impl RecordReader {
    /// Oldest first. Of a record's copies, the most trusted stands for all.
    pub fn read(&mut self, folders: &[PathBuf], trusted: &TrustedKeys, faults: &mut Vec<Fault>) -> Vec<Arc<Entry>> {
        let paths: Vec<_> = folders.iter().flat_map(|folder| json_files(folder, faults)).collect();
        let read: Vec<_> = paths.into_par_iter().map(|path| (self.read_one(&path), path)).collect();
        let mut entries = Vec::new();
        for (known, path) in read {
            let Some(mut known) = known.or_note(faults) else { continue };
            let provenance = match &known.signer {
                Some(key) if trusted.has(key) => Provenance::Human,
                _ if known.entry.record.signature.is_none() => Provenance::Agent,
                _ => Provenance::Imported,
            };
            if known.entry.provenance != provenance {
                Arc::make_mut(&mut known.entry).provenance = provenance;
            }
            entries.push((known.id.clone(), Arc::clone(&known.entry)));
            self.known.insert(path, known);
        }
        entries.sort_by_key(|(_, entry)| (entry.act.at, entry.provenance));
        let mut seen = HashSet::new();
        entries.into_iter().filter_map(|(id, entry)| seen.insert(id).then_some(entry)).collect()
    }

    fn read_one(&self, path: &Path) -> Result<Option<Known>, Fault> {
        let stamp = path.metadata().map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec()));
        let stamp = stamp.unwrap_or_default();
        if let Some(known) = self.known.get(path).filter(|known| known.stamp == stamp) {
            return Ok(Some(known.clone()));
        }
        let Some(record) = read_versioned::<Record>(path)? else { return Ok(None) };
        // A kind of record from a later release proves nothing to this one.
        let Ok(act) = serde::Deserialize::deserialize(&record.act) else { return Ok(None) };
        let signer = record.signature.as_ref().and_then(|text| keys::signer(record.act.to_string().as_bytes(), text));
        let (id, entry) = (
            record.id(),
            Arc::new(Entry { act, provenance: Provenance::Imported, is_intact: signer.is_some(), record }),
        );
        Ok(Some(Known { stamp, id, signer, entry }))
    }
}

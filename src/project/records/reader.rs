//! Reading folders of records again and again, parsing and verifying each record only once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::keys::{self, PublicKey};
use super::{Entry, Provenance, Record, TrustedKeys, json_files, read_versioned};
use crate::base::digest::Digest;
use crate::base::fault::{Fault, OrNote};
use crate::base::files;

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
        let mut namesakes = BTreeMap::<_, Vec<_>>::new();
        for path in folders.iter().flat_map(|folder| json_files(folder, faults)) {
            namesakes.entry(path.file_name().map(ToOwned::to_owned)).or_default().push(path);
        }
        let read: Vec<_> = namesakes.into_par_iter().flat_map_iter(|(_, paths)| self.read_namesakes(paths)).collect();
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

    /// A person's record is kept in two or three places, under one name.
    fn read_namesakes(&self, paths: Vec<PathBuf>) -> Vec<(Result<Option<Known>, Fault>, PathBuf)> {
        let mut earlier = None;
        let read = paths.into_iter().map(|path| {
            let read = self.read_one(&path, earlier.as_ref());
            earlier = read.clone().ok().flatten();
            (read, path)
        });
        read.collect()
    }

    fn read_one(&self, path: &Path, namesake: Option<&Known>) -> Result<Option<Known>, Fault> {
        let stamp = path.metadata().map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec()));
        let stamp = stamp.unwrap_or_default();
        if let Some(known) = self.known.get(path).filter(|known| known.stamp == stamp) {
            return Ok(Some(known.clone()));
        }
        let is_copy =
            |known: &&Known| files::read(path).is_ok_and(|bytes| bytes == known.entry.record.text().as_bytes());
        if let Some(original) = namesake.filter(is_copy) {
            return Ok(Some(Known { stamp, ..original.clone() }));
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

#[cfg(test)]
mod tests {
    use super::super::{Act, Deed, SigningKey};
    use super::*;

    #[test]
    fn only_an_exact_copy_shares_the_signature_of_its_namesake() {
        let home = tempfile::tempdir().unwrap();
        let (key, mut trusted) = (SigningKey::load_or_create(home.path()).unwrap(), TrustedKeys::default());
        trusted.trust_own(&key);
        let deed = Deed::Approval { command: "make test".into(), despite_deny_list: false };
        let act = Act { feature: "work".parse().unwrap(), by: "Pat".into(), at: jiff::Timestamp::now(), deed };
        let record = Record::of(&act, Some(&key)).unwrap();
        let folders = ["own", "local"].map(|name| home.path().join(name));
        folders.iter().for_each(|folder| record.store(folder).unwrap());
        let read = |folders: &[PathBuf]| {
            let mut faults = Vec::new();
            let entries = RecordReader::default().read(folders, &trusted, &mut faults);
            (entries.iter().map(|entry| (entry.provenance, entry.act == act)).collect::<Vec<_>>(), faults.len())
        };
        let (genuine, copy) = ((Provenance::Human, true), folders[1].join(record.file_name()));
        assert_eq!(read(&folders), (vec![genuine], 0));

        std::fs::write(&copy, record.text().replace("make test", "make ship")).unwrap();
        for order in [folders.clone(), [folders[1].clone(), folders[0].clone()]] {
            assert_eq!(read(&order), (vec![genuine, (Provenance::Imported, false)], 0));
        }
        std::fs::write(&copy, "{").unwrap();
        assert_eq!(read(&folders), (vec![genuine], 1));
    }
}

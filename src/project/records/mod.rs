//! Signed records of human acts: small versioned JSON files that are never changed once written.

mod act;
mod keys;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use act::{Act, Deed};
pub use keys::{SigningKey, TrustedKeys};

use super::layout::parse_json;
use super::shared_file::{json_text, unwritable};
use crate::base::digest::Digest;
use crate::base::fault::{Fault, OrNote};
use crate::base::{files, text};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// Kept as it was read, because the signature is over its compact form.
    act: serde_json::Value,
    signature: String,
}

/// Signs the act and stores it in `folder`.
pub fn store(folder: &Path, act: &Act, key: &SigningKey) -> color_eyre::Result<()> {
    let value = serde_json::to_value(act)?;
    let signed = value.to_string();
    let name = format!("{}-{}.json", act.at.strftime("%Y%m%dT%H%M%S%.3fZ"), Digest::of([&signed]).short());
    let record = Record { version: VERSION, act: value, signature: key.sign(signed.as_bytes())? };
    let path = folder.join(name);
    Ok(files::create_private(&path, json_text(&record).as_bytes())
        .map_err(|error| unwritable(&path.to_string_lossy(), &error))?)
}

/// Reads acts, checking each signature only once.
#[derive(Default)]
pub struct ActReader {
    signers: HashMap<Digest, Option<keys::PublicKey>>,
}

impl ActReader {
    /// The acts in `folders` that a trusted key signed, oldest first.
    pub fn trusted(&mut self, folders: &[PathBuf], trusted: &TrustedKeys, faults: &mut Vec<Fault>) -> Vec<Act> {
        let records: Vec<Record> = folders.iter().flat_map(|folder| read_folder(folder, faults)).collect();
        let is_trusted = |record: &Record| {
            let signed = record.act.to_string();
            let signer = self.signers.entry(Digest::of([&signed, &record.signature]));
            signer
                .or_insert_with(|| keys::signer(signed.as_bytes(), &record.signature))
                .as_ref()
                .is_some_and(|key| trusted.has(key))
        };
        // A kind of act from a later release proves nothing to this one.
        let mut acts: Vec<Act> = records
            .into_iter()
            .filter(is_trusted)
            .filter_map(|record| serde_json::from_value(record.act).ok())
            .collect();
        acts.sort_by_key(|act| act.at);
        acts
    }
}

/// Every `.json` file of a folder, in name order. Those that cannot be read are faults.
pub(super) fn read_folder<T: DeserializeOwned>(folder: &Path, faults: &mut Vec<Fault>) -> Vec<T> {
    let entries = match fs::read_dir(folder) {
        Err(error) if files::is_absent(&error) => return Vec::new(),
        entries => {
            entries.map(Some).map_err(|error| Fault::unreadable(folder.to_string_lossy(), error)).or_note(faults)
        }
    };
    let mut paths: Vec<_> = entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    paths.iter().filter_map(|path| read_versioned(path).or_note(faults)).collect()
}

/// One of signoff's own files. `None` when it is not there.
pub fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Fault> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let name = path.to_string_lossy();
    let bytes = match files::read(path) {
        Err(error) if files::is_absent(&error) => return Ok(None),
        read => read.map_err(|error| Fault::unreadable(name.as_ref(), error))?,
    };
    let text = text::decode(&bytes);
    let disposable = |fault| Fault {
        remedy: "Restore it from a backup, or delete it and do again what it recorded.".into(),
        ..fault
    };
    match parse_json::<Versioned>(&name, &text).map_err(disposable)?.version {
        VERSION => parse_json(&name, &text).map(Some).map_err(disposable),
        other => Err(Fault::new(name, format!("has format version {other}"), "Upgrade signoff.")),
    }
}

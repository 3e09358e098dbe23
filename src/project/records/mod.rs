//! Records: small versioned JSON files that are never changed once written. A person's are signed.

mod act;
mod keys;
mod reader;
mod signers;

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use act::{Act, Deed};
pub use keys::{SigningKey, TrustedKeys};
pub use reader::RecordReader;
pub use signers::{Signer, signers_path};

use super::layout::parse_json;
use super::shared_file::{json_text, unwritable};
use crate::base::digest::Digest;
use crate::base::fault::{Fault, OrNote};
use crate::base::keyword::keywords;
use crate::base::{files, text};

const VERSION: u32 = 1;

keywords! {
    /// Signed by a trusted key; not signed at all; or in the files with a signature that does not count.
    pub enum Provenance { Human = "human", Agent = "agent", Imported = "imported" }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// Kept as it was read, because the signature is over its compact form.
    act: serde_json::Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
}

/// A record, read and weighed.
#[derive(Clone, Debug)]
pub struct Entry {
    pub act: Act,
    pub provenance: Provenance,
    /// It is as some key signed it, trusted or not.
    pub is_intact: bool,
    pub record: Record,
}

impl Entry {
    pub fn is_human(&self) -> bool {
        self.provenance == Provenance::Human
    }
}

impl Record {
    pub fn of(act: &Act, key: Option<&SigningKey>) -> color_eyre::Result<Self> {
        let act = serde_json::to_value(act)?;
        let signature = key.map(|key| key.sign(act.to_string().as_bytes())).transpose()?;
        Ok(Self { version: VERSION, act, signature })
    }

    /// The same for every copy of it.
    pub fn id(&self) -> Digest {
        Digest::of([self.act.to_string()])
    }

    pub fn file_name(&self) -> String {
        let at: jiff::Timestamp = self.act["at"].as_str().and_then(|at| at.parse().ok()).unwrap_or_default();
        format!("{}-{}.json", at.strftime("%Y%m%dT%H%M%S%.3fZ"), self.id().short())
    }

    pub fn text(&self) -> String {
        json_text(self)
    }

    /// In a folder of the person's own.
    pub fn store(&self, folder: &Path) -> Result<(), Fault> {
        let path = folder.join(self.file_name());
        files::create_private(&path, self.text().as_bytes())
            .map_err(|error| unwritable(&path.to_string_lossy(), &error))
    }
}

/// The `.json` files of a folder, in name order.
fn json_files(folder: &Path, faults: &mut Vec<Fault>) -> Vec<PathBuf> {
    let entries = match fs::read_dir(folder) {
        Err(error) if files::is_absent(&error) => return Vec::new(),
        entries => {
            entries.map(Some).map_err(|error| Fault::unreadable(folder.to_string_lossy(), error)).or_note(faults)
        }
    };
    let mut paths: Vec<_> = entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    paths
}

/// Every `.json` file of a folder, in name order. Those that cannot be read are faults.
pub fn read_folder<T: DeserializeOwned>(folder: &Path, faults: &mut Vec<Fault>) -> Vec<T> {
    json_files(folder, faults).iter().filter_map(|path| read_versioned(path).or_note(faults)).collect()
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

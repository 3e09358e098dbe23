//! The hash by which evidence names its content.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// SHA-256 in hex, over parts that each carry their length, so that no two lists collide.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(String);

impl Digest {
    pub fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = Hasher::default();
        parts.into_iter().for_each(|part| hasher.add(part.as_ref()));
        hasher.finish()
    }

    pub fn short(&self) -> &str {
        self.0.get(..16).unwrap_or(&self.0)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Default)]
pub struct Hasher(Sha256);

impl Hasher {
    pub fn add(&mut self, part: &[u8]) {
        self.0.update((part.len() as u64).to_le_bytes());
        self.0.update(part);
    }

    pub fn add_file(&mut self, path: &std::path::Path, mode: u32, blob: &[u8]) {
        self.add(path.as_os_str().as_encoded_bytes());
        self.add(&mode.to_le_bytes());
        self.add(blob);
    }

    pub fn finish(self) -> Digest {
        Digest(base16ct::lower::encode_string(&self.0.finalize()))
    }
}

//! Keeping how far a long transcript was read, so that the next command reads only what was added.
//!
//! A checkpoint holds commands and output exactly as they ran, secrets included, or claims would be judged
//! differently with it than without. So it is encrypted under the transcript's own bytes: it tells nothing to
//! anyone who cannot read the transcript, and does not open for one that was truncated or replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use sha2::{Digest as _, Sha256};

use crate::base::digest::Digest;
use crate::base::files;
use crate::hosts::lines::Reader;

/// Less than this is read again about as quickly as it is loaded.
const LEAST_NEWS: u64 = 256 << 10;
/// The key is made from this much of the start, and of what was read last. Both hold the host's random ids.
const KEY_BYTES: u64 = 4096;
const KEPT_FOR: Duration = Duration::from_hours(14 * 24);

type Nonce = [u8; 12];

#[derive(Clone)]
pub struct Checkpoints {
    folder: PathBuf,
    /// Another build may read the same lines differently.
    build: String,
}

impl Checkpoints {
    pub fn under(cache: &Path) -> Option<Self> {
        let program = std::env::current_exe().ok()?.metadata().ok()?;
        let build = format!("{} {} {}", env!("CARGO_PKG_VERSION"), program.len(), program.mtime());
        Some(Self { folder: cache.join("transcripts"), build })
    }

    /// The cache may be missing, damaged or unwritable, and then this only takes longer.
    pub fn read_to_end(&self, reader: &mut Reader, transcript: &File) -> io::Result<()> {
        let path = self.folder.join(Digest::of([reader.log.run.source.as_os_str().as_encoded_bytes()]).short());
        if let Some(saved) = self.load(&path, transcript) {
            *reader = saved;
        }
        let before = reader.bookmark.offset;
        reader.read(transcript, u64::MAX)?;
        // Saving costs in proportion to the whole.
        if reader.bookmark.offset - before > LEAST_NEWS.max(before / 50) {
            self.save(&path, reader, transcript).ok();
        }
        Ok(())
    }

    fn load(&self, path: &Path, transcript: &File) -> Option<Reader> {
        let mut bytes = fs::read(path).ok()?;
        let (offset, rest) = bytes.split_first_chunk_mut()?;
        let (nonce, json) = rest.split_first_chunk_mut()?;
        self.cipher(transcript, u64::from_le_bytes(*offset), *nonce).ok()?.apply_keystream(json);
        serde_json::from_str(str::from_utf8(json).ok()?).ok()
    }

    fn save(&self, path: &Path, reader: &Reader, transcript: &File) -> io::Result<()> {
        let (offset, mut nonce, mut json) = (reader.bookmark.offset, Nonce::default(), serde_json::to_vec(reader)?);
        getrandom::fill(&mut nonce).map_err(|error| io::Error::other(error.to_string()))?;
        self.cipher(transcript, offset, nonce)?.apply_keystream(&mut json);
        files::create_private_folder(&self.folder)?;
        // Not synced to the disk: one that a crash tears fails to load.
        let mut staged = tempfile::NamedTempFile::new_in(&self.folder)?;
        [&offset.to_le_bytes()[..], &nonce, &json].iter().try_for_each(|part| staged.write_all(part))?;
        staged.persist(path)?;
        for entry in fs::read_dir(&self.folder)?.flatten() {
            if entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                files::remove(&entry.path())?;
            }
        }
        Ok(())
    }

    fn cipher(&self, transcript: &File, offset: u64, nonce: Nonce) -> io::Result<ChaCha20> {
        let mut key = Sha256::new_with_prefix(&self.build).chain_update(transcript.metadata()?.ino().to_le_bytes());
        let mut bytes = vec![0; offset.min(KEY_BYTES) as usize];
        for start in [0, offset - bytes.len() as u64] {
            transcript.read_exact_at(&mut bytes, start)?;
            key.update(&bytes);
        }
        Ok(ChaCha20::new(&key.finalize(), &nonce.into()))
    }
}

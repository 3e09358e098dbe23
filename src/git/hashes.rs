//! The blob id that git would give a file on disk.

use std::io::{self, BufRead};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use git2::{ObjectFormat, ObjectType, Oid, Repository};
use sha2::{Digest, Sha256};

use super::listing::{LINK, SUBMODULE};
use crate::base::files;

pub(super) struct Hashes {
    pub exact: Oid,
    /// Of the same text with LF line ends, if it has CRLF.
    pub with_lf: Option<Oid>,
}

impl Hashes {
    pub fn of(path: &Path, mode: u32, format: ObjectFormat) -> io::Result<Self> {
        let hash = |bytes: &[u8]| Oid::hash_object_ext(ObjectType::Blob, bytes, format).map_err(io::Error::other);
        let only = |exact| Self { exact, with_lf: None };
        match mode {
            SUBMODULE => {
                Repository::open(path).and_then(|inner| inner.refname_to_id("HEAD")).map(only).map_err(io::Error::other)
            }
            LINK => hash(path.read_link()?.as_os_str().as_bytes()).map(only),
            _ => match files::read(path) {
                Ok(bytes) => {
                    Ok(Self { exact: hash(&bytes)?, with_lf: with_lf(&bytes).map(|text| hash(&text)).transpose()? })
                }
                Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                    Oid::hash_file_ext(ObjectType::Blob, path, format).map(only).map_err(io::Error::other)
                }
                Err(error) => Err(error),
            },
        }
    }
}

/// The id of the pointer that git LFS would store for a file. One that is a pointer already, or empty, stays as it is.
pub(super) fn of_lfs_pointer(path: &Path, format: ObjectFormat) -> io::Result<Option<Oid>> {
    const START: &str = "version https://git-lfs.github.com/spec/v1\n";
    let (file, size) = files::open(path)?;
    let (mut file, mut hasher) = (io::BufReader::with_capacity(1 << 16, file), Sha256::new());
    if size == 0 || file.fill_buf()?.starts_with(START.as_bytes()) {
        return Ok(None);
    }
    while let piece @ [_, ..] = file.fill_buf()? {
        let length = piece.len();
        hasher.update(piece);
        file.consume(length);
    }
    let pointer = format!("{START}oid sha256:{}\nsize {size}\n", base16ct::lower::encode_string(&hasher.finalize()));
    Oid::hash_object_ext(ObjectType::Blob, pointer.as_bytes(), format).map(Some).map_err(io::Error::other)
}

pub(super) fn with_lf(bytes: &[u8]) -> Option<Vec<u8>> {
    memchr::memmem::find(bytes, b"\r\n").filter(|_| !bytes.contains(&0))?;
    let kept = bytes.iter().enumerate().filter(|(at, _)| !bytes[*at..].starts_with(b"\r\n"));
    Some(kept.map(|(_, byte)| *byte).collect())
}

//! The blob id that git would give a file on disk.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use git2::{ObjectFormat, ObjectType, Oid, Repository};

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

fn with_lf(bytes: &[u8]) -> Option<Vec<u8>> {
    memchr::memmem::find(bytes, b"\r\n").filter(|_| !bytes.contains(&0))?;
    let kept = bytes.iter().enumerate().filter(|(at, _)| !bytes[*at..].starts_with(b"\r\n"));
    Some(kept.map(|(_, byte)| *byte).collect())
}

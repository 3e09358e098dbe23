//! Bounded reads and atomic writes.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use rustix::fs::OFlags;

/// The most that is read of any one state or source file.
pub const READ_LIMIT: u64 = 32 << 20;

/// Starts the name of a file that is about to replace another.
pub const STAGED_PREFIX: &str = ".signoff-";

/// Opens a regular file. A FIFO or device is refused instead of blocking the reader.
pub fn open(path: &Path) -> io::Result<(File, u64)> {
    let file = File::options().read(true).custom_flags(OFlags::NONBLOCK.bits() as i32).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok((file, metadata.len()))
}

pub fn check_size(size: u64) -> io::Result<()> {
    if size > READ_LIMIT {
        let cause = format!("it is over the limit of {} MiB", READ_LIMIT >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, size) = open(path)?;
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(READ_LIMIT).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Leaves the old file or the new one, never half of either.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path).map_or(Permissions::from_mode(0o644), |old| old.permissions());
    staged(path, bytes, permissions)?.persist(path)?;
    Ok(())
}

/// Writes a file that only its owner can read, unless one is there already.
pub fn create_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match staged(path, bytes, Permissions::from_mode(0o600))?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

/// A file that is not there counts as removed.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if is_absent(&error) { Ok(()) } else { Err(error) })
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

fn staged(path: &Path, bytes: &[u8], permissions: Permissions) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().ok_or_else(|| io::Error::other("the path has no folder"))?;
    fs::create_dir_all(folder)?;
    let mut file =
        tempfile::Builder::new().prefix(STAGED_PREFIX).suffix(".tmp").permissions(permissions).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

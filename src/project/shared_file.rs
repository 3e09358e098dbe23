//! Changing a file that agents and other tools also write: lock, re-read, apply, replace, read back.

use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use color_eyre::eyre::Result;
use serde::Serialize;

use super::Layout;
use crate::base::fault::Fault;
use crate::base::files;

/// AIOSON takes no lock, so a write of ours can be overtaken; it is then applied again.
const ATTEMPTS: usize = 5;

/// Holds the project's one write lock.
pub struct Writer<'layout> {
    layout: &'layout Layout,
    _lock: File,
}

impl Layout {
    pub fn writer(&self) -> Result<Writer<'_>, Fault> {
        let lock_path = self.state_path("local/write.lock");
        let lock = || {
            let ignore = self.writable(&self.state_path("local/.gitignore"))?;
            if !ignore.exists() {
                files::replace(&ignore, b"*\n")?;
            }
            let lock = File::options().read(true).append(true).create(true).open(self.writable(&lock_path)?)?;
            lock.lock().map(|()| lock)
        };
        Ok(Writer { layout: self, _lock: lock().map_err(|error| unwritable(&lock_path, &error))? })
    }

    /// Refuses a path that a link leads out of the project.
    fn writable(&self, path: &str) -> io::Result<PathBuf> {
        let path = self.root.join(path);
        let existing = path.ancestors().find(|place| place.symlink_metadata().is_ok()).unwrap_or(&self.root);
        if !existing.canonicalize()?.starts_with(self.root.canonicalize()?) {
            return Err(io::Error::other("a link leads outside the project"));
        }
        Ok(path)
    }
}

impl Writer<'_> {
    /// `apply` gets the present text and gives the new one, or `None` when there is nothing left to do.
    pub fn update(&self, path: &str, mut apply: impl FnMut(Option<&str>) -> Result<Option<String>>) -> Result<()> {
        for _ in 0..ATTEMPTS {
            let old = self.layout.read_text(path)?;
            let Some(new) = apply(old.as_deref())? else { return Ok(()) };
            if self.layout.read_text(path)? != old {
                continue;
            }
            self.write(path, &new)?;
            if self.layout.read_text(path)?.as_deref() == Some(&new) {
                return Ok(());
            }
        }
        Err(Fault::new(path, "another program keeps rewriting it", "Try again when that has stopped.").into())
    }

    /// A new file that only its owner can read, for writing bit by bit.
    pub fn create(&self, path: &str) -> Result<File, Fault> {
        let create = || {
            let path = self.layout.writable(path)?;
            path.parent().map(std::fs::create_dir_all).transpose()?;
            File::options().write(true).create_new(true).mode(0o600).open(path)
        };
        create().map_err(|error| unwritable(path, &error))
    }

    pub fn write(&self, path: &str, text: &str) -> Result<(), Fault> {
        let write = || files::replace(&self.layout.writable(path)?, text.as_bytes());
        write().map_err(|error| unwritable(path, &error))
    }
}

pub fn unwritable(path: &str, error: &io::Error) -> Fault {
    Fault::new(path, format!("cannot be written ({error})"), "Check its permissions and the free disk space.")
}

/// Two-space indent and a final newline, as AIOSON writes.
pub fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our values have text keys") + "\n"
}

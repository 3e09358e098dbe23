//! A folder that lasts as long as one verifier, however this process ends.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::base::files;

/// Waits on a pipe that only we hold. If that closes unasked we have died, and the verifier needs a moment to follow.
const REMOVER: &str = r#"read -r line || sleep 1; rm -rf -- "$0" || { chmod -R u+rwx "$0"; rm -rf -- "$0"; }"#;

pub struct Scratch {
    pub folder: PathBuf,
    remover: Remover,
    _lock: File,
}

struct Remover(Child);

impl Scratch {
    /// Also removes what a power cut left in `parent`.
    pub fn create(parent: &Path) -> io::Result<Self> {
        files::create_private_folder(parent)?;
        let (parent, turn) = (parent.canonicalize()?, File::open(parent)?);
        turn.lock()?;
        for left in fs::read_dir(&parent)?.flatten().map(|entry| entry.path()) {
            if File::open(&left).is_ok_and(|folder| folder.try_lock().is_ok()) {
                drop(Remover::start(&left)?);
            }
        }
        let folder = tempfile::Builder::new().prefix("").tempdir_in(parent)?.keep();
        let scratch = Self { remover: Remover::start(&folder)?, _lock: File::open(&folder)?, folder };
        scratch._lock.lock()?;
        fs::create_dir(scratch.temporary())?;
        Ok(scratch)
    }

    pub fn temporary(&self) -> PathBuf {
        self.folder.join("tmp")
    }

    pub fn remove(self) {
        drop(self.remover);
    }
}

impl Remover {
    fn start(folder: &Path) -> io::Result<Self> {
        let mut remover = Command::new("/bin/sh");
        remover.args(["-c", &format!("PATH=$PATH:/usr/bin:/bin; {REMOVER}")]).arg(folder).process_group(0);
        remover.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for Remover {
    fn drop(&mut self) {
        self.0.stdin.take().map(|mut asked| asked.write_all(b"\n"));
        self.0.wait().ok();
    }
}

//! Work that is under way, in this process or another, and its output so far.
//!
//! A marker is locked for as long as its work runs, so that one left by a crash reads as nothing.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Layout;
use super::records::read_versioned;
use super::shared_file::{json_text, unwritable};
use crate::base::fault::Fault;
use crate::base::keyword::keywords;
use crate::base::{files, text};

/// Each write wakes every workbench, so output is gathered for this long.
const GATHER: Duration = Duration::from_millis(50);
/// A log that grows past this starts again, so that a runaway command does not fill the disk.
const LOG_LIMIT: u64 = crate::base::files::READ_LIMIT / 2;
/// How much of a log's end is shown.
pub const TAIL: u64 = 128 << 10;

keywords! {
    pub enum Work { Check = "check", Verifier = "verifier", Verdict = "verdict" }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Running {
    version: u32,
    pub work: Work,
    /// A check's command, or a verifier's name.
    pub name: String,
    pub since: Timestamp,
    /// Project-relative.
    pub log: String,
}

impl Running {
    /// Oldest first.
    pub fn load_all(layout: &Layout) -> Vec<Self> {
        let paths = markers(layout).filter(|path| is_held(path));
        paths.filter_map(|path| read_versioned(&path).ok().flatten()).collect()
    }
}

fn markers(layout: &Layout) -> impl Iterator<Item = PathBuf> {
    let folder = layout.state_path("local/running");
    let names = layout.list(&folder).unwrap_or_default().into_iter().filter(|name| name.ends_with(".json"));
    names.map(move |name| layout.root.join(&folder).join(name))
}

fn is_held(marker: &std::path::Path) -> bool {
    files::open(marker).is_ok_and(|(file, _)| matches!(file.try_lock_shared(), Err(std::fs::TryLockError::WouldBlock)))
}

/// The end of a log, from the start of a line.
pub fn tail(layout: &Layout, log: &str) -> io::Result<String> {
    if !layout.is_file(log) {
        return Err(io::ErrorKind::NotFound.into());
    }
    let ((mut file, size), mut bytes) = (files::open(&layout.root.join(log))?, Vec::new());
    file.seek(SeekFrom::Start(size.saturating_sub(TAIL)))?;
    file.take(TAIL).read_to_end(&mut bytes)?;
    let start = if size > TAIL { memchr::memchr(b'\n', &bytes).map_or(0, |end| end + 1) } else { 0 };
    Ok(text::decode(&bytes[start..]).into_owned())
}

/// Shows work as running until it is dropped, and keeps its output.
pub struct Underway {
    pub running: Running,
    marker: PathBuf,
    _lock: File,
    log: File,
    /// Its start has been dropped.
    pub is_cut: bool,
    gathered: Vec<u8>,
    written: Instant,
    failure: Option<io::Error>,
}

impl Underway {
    /// The log is `local/logs/<time>-<process>.<extension>` in the state folder.
    pub fn start(layout: &Layout, work: Work, name: &str, extension: &str) -> Result<Self, Fault> {
        let (writer, since) = (layout.writer()?, Timestamp::now());
        markers(layout).filter(|path| !is_held(path)).for_each(|crashed| drop(files::remove(&crashed)));
        let id = format!("{}-{}", since.strftime("%Y%m%dT%H%M%S%.6fZ"), std::process::id());
        let [marker, log] = [format!("local/running/{id}.json"), format!("local/logs/{id}.{extension}")]
            .map(|inner| layout.state_path(&inner));
        let running = Running { version: 1, work, name: name.to_owned(), since, log };
        let (log, mut lock) = (writer.create(&running.log)?, writer.create(&marker)?);
        lock.lock()
            .and_then(|()| lock.write_all(json_text(&running).as_bytes()))
            .map_err(|error| unwritable(&marker, &error))?;
        let marker = layout.root.join(marker);
        Ok(Self {
            running,
            marker,
            _lock: lock,
            log,
            is_cut: false,
            gathered: Vec::new(),
            written: Instant::now(),
            failure: None,
        })
    }

    /// Call it with nothing now and then, so that the last words do not wait for the next.
    pub fn hear(&mut self, bytes: &[u8]) {
        self.gathered.extend_from_slice(bytes);
        if self.written.elapsed() > GATHER || self.gathered.len() > 1 << 20 {
            self.write();
        }
    }

    /// Writes what is still gathered, and says whether the log is whole.
    pub fn flush(&mut self) -> Result<(), Fault> {
        self.write();
        self.failure.as_ref().map_or(Ok(()), |error| Err(unwritable(&self.running.log, error)))
    }

    fn write(&mut self) {
        if !self.gathered.is_empty() {
            self.failure = self.append().err().or(self.failure.take());
            self.gathered.clear();
            self.written = Instant::now();
        }
    }

    /// A verifier's log is its transcript, which is of no use without its start.
    fn append(&mut self) -> io::Result<()> {
        if self.running.work == Work::Check && self.log.stream_position()? > LOG_LIMIT {
            self.is_cut = true;
            self.log.set_len(0)?;
            self.log.rewind()?;
            writeln!(self.log, "[signoff dropped {} MiB of earlier output]", LOG_LIMIT >> 20)?;
        }
        self.log.write_all(&self.gathered)
    }
}

impl Drop for Underway {
    fn drop(&mut self) {
        files::remove(&self.marker).ok();
    }
}

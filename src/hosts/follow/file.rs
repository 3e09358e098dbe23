//! Following one transcript file.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::checkpoints::Checkpoints;
use super::discover::Worktree;
use crate::base::fault::Fault;
use crate::base::files;
use crate::hosts::claude::sessions;
use crate::hosts::lines::Reader;
use crate::hosts::model::{Coverage, Host, Run};

/// How much of a file's end is read on first sight, and of an old file's.
const TAIL: u64 = 1 << 20;
const OLD_TAIL: u64 = 64 << 10;
/// How much history one step of catching up reads. An appended line may have to wait for one.
const STEP: u64 = 2 << 20;
const LIVELY_FOR: SignedDuration = SignedDuration::from_hours(1);

/// What a follower is for, which decides how much of a file it reads on first sight.
#[derive(Clone)]
pub enum Purpose {
    /// The end, so that it is on screen at once.
    Showing,
    /// Only whose run it is.
    Listing,
    /// All of it, going on from where an earlier process stopped.
    Judging(Option<Checkpoints>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    inode: u64,
    size: u64,
    pub written: Timestamp,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let written = metadata.modified().ok().and_then(|time| time.try_into().ok()).unwrap_or_default();
        Self { inode: metadata.ino(), size: metadata.len(), written }
    }
}

enum Progress {
    /// Not opened, as it is old.
    Unread,
    /// It has yet to say where it runs.
    Unplaced,
    Foreign,
    Reading {
        live: Box<Reader>,
        history: Option<Box<Reader>>,
    },
}

pub struct Followed {
    host: Host,
    path: PathBuf,
    pub stamp: Stamp,
    progress: Progress,
    purpose: Purpose,
    /// Whether all of it is to be read.
    pub is_wanted: bool,
    pub run: Option<Run>,
    pub fault: Option<Fault>,
}

impl Followed {
    pub fn new(host: Host, path: &Path, stamp: Stamp, purpose: Purpose) -> Self {
        Self {
            host,
            path: path.to_owned(),
            stamp,
            progress: Progress::Unread,
            purpose,
            is_wanted: false,
            run: None,
            fault: None,
        }
    }

    pub fn is_unread(&self) -> bool {
        matches!(self.progress, Progress::Unread)
    }

    /// Where this run's file and its sub-agents' files are written.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.path.with_extension("");
        let folders = [self.path.parent().map(Path::to_owned), Some(own.join("subagents")), Some(own)];
        folders.into_iter().flatten().filter(|folder| self.is_wanted && self.run.is_some() && folder.is_dir())
    }

    /// Only a run that was at work lately is looked at.
    pub fn has_grown_lately(&self) -> bool {
        let is_lively = self.run.is_some() && Timestamp::now().duration_since(self.stamp.written) < LIVELY_FOR;
        is_lively && self.is_wanted && self.path.metadata().is_ok_and(|now| Stamp::of(&now) != self.stamp)
    }

    pub fn lacks_history(&self) -> bool {
        self.is_wanted && self.fault.is_none() && self.run.as_ref().is_some_and(|run| run.coverage == Coverage::Tail)
    }

    /// Reads what is new, or the end of a file that is new or was replaced.
    pub fn read(&mut self, worktree: &Worktree) {
        self.attempt(|followed, file| {
            let stamp = Stamp::of(&file.metadata()?);
            let is_same = stamp.inode == followed.stamp.inode && stamp.size >= followed.stamp.size;
            followed.stamp = stamp;
            match &mut followed.progress {
                Progress::Foreign if is_same => Ok(()),
                Progress::Reading { live, .. } if is_same && live.bookmark.holds(file) => live.read(file, u64::MAX),
                _ => followed.start(file, worktree).map(|progress| followed.progress = progress),
            }
        });
    }

    fn start(&self, file: &File, worktree: &Worktree) -> io::Result<Progress> {
        let is_launched = self.path.starts_with(worktree.launched());
        if self.host != Host::Claude && !is_launched && header_cwd(file).is_some_and(|cwd| !worktree.holds(&cwd)) {
            return Ok(Progress::Foreign);
        }
        let mut live = Box::new(Reader::new(self.host, &self.path));
        live.read_place(file)?;
        if !live.log.is_placed() {
            return Ok(Progress::Unplaced);
        }
        if !worktree.holds(&live.log.run.cwd) && !is_launched {
            return Ok(Progress::Foreign);
        }
        match &self.purpose {
            Purpose::Listing => live.skip_to(file, self.stamp.size)?,
            Purpose::Judging(None) if self.is_wanted => live.read(file, u64::MAX)?,
            Purpose::Judging(Some(checkpoints)) if self.is_wanted => checkpoints.read_to_end(&mut live, file)?,
            _ => {
                live.read_head(file)?;
                live.skip_to(file, self.stamp.size.saturating_sub(if self.is_wanted { TAIL } else { OLD_TAIL }))?;
                live.read(file, u64::MAX)?;
            }
        }
        Ok(Progress::Reading { live, history: None })
    }

    /// Reads some more from the start. Once that reaches the tail, it takes the tail's place.
    pub fn read_history(&mut self) {
        self.attempt(|followed, file| {
            let Progress::Reading { live, history } = &mut followed.progress else { return Ok(()) };
            let mut reader = history.take().unwrap_or_else(|| Box::new(Reader::new(followed.host, &followed.path)));
            let before = reader.bookmark.offset;
            reader.read(file, STEP)?;
            if reader.bookmark.offset >= live.bookmark.offset || reader.bookmark.offset == before {
                *live = reader;
            } else {
                *history = Some(reader);
            }
            Ok(())
        });
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self, &File) -> io::Result<()>) {
        let error = files::open(&self.path).and_then(|(file, _)| work(self, &file)).err();
        if error.is_some() {
            self.progress = Progress::Unplaced;
        }
        let error = error.filter(|error| !files::is_absent(error));
        self.fault = error.map(|error| Fault::unreadable(self.path.to_string_lossy(), error));
        self.run = match &self.progress {
            Progress::Reading { live, .. } => {
                let mut run = live.log.snapshot();
                if run.host == Host::Claude && run.parent.is_some() {
                    sessions::describe(&mut run);
                }
                if run.coverage == Coverage::Tail && run.events.is_empty() {
                    run.updated = self.stamp.written;
                }
                Some(run)
            }
            _ => None,
        };
    }
}

/// Codex keeps all projects' files together, and names the folder early in a long first line.
fn header_cwd(file: &File) -> Option<PathBuf> {
    let mut start = [0; 1024];
    let length = file.read_at(&mut start, 0).ok()?;
    let key = b"\"cwd\":";
    let value = &start[memchr::memmem::find(&start[..length], key)? + key.len()..length];
    serde_json::Deserializer::from_slice(value).into_iter().next()?.ok()
}

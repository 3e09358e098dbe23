//! Reading a JSON Lines transcript from where the last read stopped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::body::{Place, Record};
use super::claude::Claude;
use super::codex::Codex;
use super::launched::{self, Launched};
use super::log::Log;
use super::model::{Coverage, Host};
use super::opencode;
use super::pi::Pi;

/// A longer line is counted as damaged instead of being held in memory.
const LONGEST_LINE: u64 = 256 << 20;
const LONGEST_HEAD: u64 = 256 << 10;
const HEAD_EVENTS: usize = 16;
const SEAL: u64 = 256;

/// Turns one host's records into calls on a [`Log`]. Records of unknown kinds are passed over.
pub trait Adapter: Send {
    fn read(&mut self, record: Record<'_>, log: &mut Log) -> serde_json::Result<()>;
}

/// A place in a file, with the bytes at its start and just before that place, by which a file
/// that has only grown is told from one that was truncated or replaced.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub offset: u64,
    seal: [u8; 20],
}

impl Bookmark {
    pub fn at(file: &File, offset: u64) -> io::Result<Self> {
        use sha1::Digest;
        let length = offset.min(SEAL);
        let mut bytes = vec![0; 2 * length as usize];
        let (first, last) = bytes.split_at_mut(length as usize);
        file.read_exact_at(first, 0)?;
        file.read_exact_at(last, offset - length)?;
        Ok(Self { offset, seal: sha1::Sha1::digest(bytes).into() })
    }

    pub fn holds(&self, file: &File) -> bool {
        self.offset == 0 || Self::at(file, self.offset).is_ok_and(|now| now == *self)
    }
}

#[derive(Serialize, Deserialize)]
enum Dialect {
    Claude(Claude),
    Codex(Box<Codex>),
    Opencode(opencode::Stream),
    Pi(Pi),
    /// One short task, which needs no checkpoint.
    #[serde(skip)]
    Launched(Launched),
}

impl Adapter for Dialect {
    fn read(&mut self, record: Record<'_>, log: &mut Log) -> serde_json::Result<()> {
        match self {
            Self::Claude(adapter) => adapter.read(record, log),
            Self::Codex(adapter) => adapter.read(record, log),
            Self::Opencode(adapter) => adapter.read(record, log),
            Self::Pi(adapter) => adapter.read(record, log),
            Self::Launched(adapter) => adapter.read(record, log),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Reader {
    pub log: Log,
    pub bookmark: Bookmark,
    dialect: Dialect,
    /// How far the unfinished last line is known to have no end, so that it is searched only once.
    #[serde(skip)]
    searched: u64,
}

impl Reader {
    pub fn new(host: Host, path: &Path) -> Self {
        let dialect = match host {
            Host::Claude => Dialect::Claude(Claude::default()),
            Host::Codex => Dialect::Codex(Box::default()),
            Host::Opencode => Dialect::Opencode(opencode::Stream),
            Host::Pi => Dialect::Pi(Pi::default()),
        };
        let dialect =
            if launched::host_of(path).is_some() { Dialect::Launched(Launched(Box::new(dialect))) } else { dialect };
        Self { log: Log::new(host, path), bookmark: Bookmark::default(), dialect, searched: 0 }
    }

    /// Reads just enough of the start to know whose run it is, and where.
    pub fn read_place(&mut self, file: &File) -> io::Result<()> {
        self.read_until(file, 2 << 10, |log, _| log.is_placed())
    }

    /// Reads on to the title too. A run whose first events hold none may never have been given a prompt.
    pub fn read_head(&mut self, file: &File) -> io::Result<()> {
        self.read_until(file, 8 << 10, |log, offset| {
            log.is_placed()
                && (!log.run.title.is_empty() || offset > LONGEST_HEAD || log.run.events.len() > HEAD_EVENTS)
        })
    }

    /// Leaves out everything before the first line that starts at or after `offset`.
    pub fn skip_to(&mut self, file: &File, offset: u64) -> io::Result<()> {
        if offset > self.bookmark.offset {
            let start = line_end(file, offset - 1)?.unwrap_or(self.bookmark.offset);
            self.log.forget_events();
            self.log.run.coverage = Coverage::Tail;
            self.bookmark = Bookmark::at(file, start)?;
        }
        Ok(())
    }

    /// Reads whole lines up to the end of the file, or until `budget` bytes are passed.
    pub fn read(&mut self, file: &File, budget: u64) -> io::Result<()> {
        let stop = self.bookmark.offset.saturating_add(budget);
        self.read_until(file, 128 << 10, |_, offset| offset >= stop)
    }

    /// Takes a last line that has no newline, if it is whole. For a file that is read only once.
    pub fn finish(&mut self, mut file: &File) -> io::Result<()> {
        let mut line = Vec::new();
        file.seek(SeekFrom::Start(self.bookmark.offset))?;
        file.take(LONGEST_LINE).read_to_end(&mut line)?;
        if serde_json::from_slice::<serde::de::IgnoredAny>(&line).is_ok() {
            self.line(self.bookmark.offset, &line);
        }
        Ok(())
    }

    fn read_until(&mut self, mut file: &File, buffer: usize, enough: impl Fn(&Log, u64) -> bool) -> io::Result<()> {
        let mut offset = self.bookmark.offset;
        let size = file.metadata()?.len();
        if self.searched > offset && line_end(file, self.searched)?.is_none() {
            self.searched = size;
            return Ok(());
        }
        file.seek(SeekFrom::Start(offset))?;
        let mut input = BufReader::with_capacity(buffer, file);
        let mut line = Vec::new();
        while !enough(&self.log, offset) {
            line.clear();
            let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
            if line.ends_with(b"\n") {
                self.line(offset, &line);
                offset += length;
            } else if let Some(end) = if length == LONGEST_LINE { line_end(file, offset + length)? } else { None } {
                self.log.damage(&line);
                offset = input.seek(SeekFrom::Start(end))?;
            } else {
                self.searched = offset + length;
                break;
            }
        }
        self.bookmark = Bookmark::at(file, offset)?;
        Ok(())
    }

    fn line(&mut self, offset: u64, line: &[u8]) {
        if line.trim_ascii().is_empty() {
            return;
        }
        // What precedes the brace is a byte-order mark, or the zeros that a crash leaves.
        let start = memchr::memchr(b'{', line).unwrap_or(0);
        let place = Place::Offset(offset + start as u64);
        let read = str::from_utf8(&line[start..]).map(|json| self.dialect.read(Record { place, json }, &mut self.log));
        if !matches!(read, Ok(Ok(()))) {
            self.log.damage(line);
        }
    }
}

/// The offset just past the first newline at or after `from`.
fn line_end(file: &File, mut from: u64) -> io::Result<Option<u64>> {
    let mut buffer = [0; 16 << 10];
    loop {
        let length = file.read_at(&mut buffer, from)?;
        match memchr::memchr(b'\n', &buffer[..length]) {
            Some(at) => return Ok(Some(from + at as u64 + 1)),
            None if length == 0 => return Ok(None),
            None => from += length as u64,
        }
    }
}

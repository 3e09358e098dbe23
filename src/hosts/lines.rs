//! Reading a JSON Lines transcript from where the last read stopped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::body::{Place, Record};
use super::claude::Claude;
use super::codex::Codex;
use super::log::Log;
use super::model::{Coverage, Host};
use super::opencode;
use super::pi::Pi;

/// A longer line is counted as damaged instead of being held in memory.
const LONGEST_LINE: u64 = 256 << 20;
const LONGEST_HEAD: u64 = 256 << 10;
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

pub struct Reader {
    pub log: Log,
    pub bookmark: Bookmark,
    adapter: Box<dyn Adapter>,
    /// How far the unfinished last line is known to have no end, so that it is searched only once.
    searched: u64,
}

impl Reader {
    pub fn new(host: Host, path: &Path) -> Self {
        let adapter: Box<dyn Adapter> = match host {
            Host::Claude => Box::new(Claude::default()),
            Host::Codex => Box::new(Codex::default()),
            Host::Opencode => Box::new(opencode::Stream),
            Host::Pi => Box::new(Pi::default()),
        };
        Self { log: Log::new(host, path), bookmark: Bookmark::default(), adapter, searched: 0 }
    }

    /// Reads just enough of the start to know whose run it is, where, and about what.
    pub fn read_head(&mut self, file: &File) -> io::Result<()> {
        self.read_until(file, 8 << 10, |log, offset| {
            log.is_placed() && (!log.run.title.is_empty() || offset > LONGEST_HEAD)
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
        let read = str::from_utf8(&line[start..]).map(|json| self.adapter.read(Record { place, json }, &mut self.log));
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

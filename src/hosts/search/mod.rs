//! Full-text search of transcripts, in an SQLite FTS5 index that is safe to delete.
//!
//! Give [`Index::update`] a follower's runs, listed ones included, until it says that nothing is left.
//! It reads the transcripts itself, from where it stopped last time. [`Index::search`] may run on
//! another thread, with an `Index` of its own, while that goes on.

mod feed;
mod query;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior, params};

use self::feed::{Cursor, Feed};
pub use self::query::Hit;
use super::body::{Body, Loader};
use super::model::{Event, Outcome, Run};
use crate::base::fault::Fault;
use crate::base::{files, redact, text};

/// Raise it when the tables or what is put in them change; an index of another version is rebuilt.
const VERSION: i32 = 1;
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS runs(id INTEGER PRIMARY KEY, name TEXT UNIQUE, stamp TEXT, cursor TEXT);
    CREATE TABLE IF NOT EXISTS passages(
        id INTEGER PRIMARY KEY, run INTEGER, event INTEGER, is_output INTEGER, line INTEGER, at INTEGER, text TEXT);
    CREATE INDEX IF NOT EXISTS places ON passages(run, event, is_output);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content=passages, content_rowid=id, columnsize=0);";
/// A long text is indexed as passages of about this size, which keeps snippets quick.
const PASSAGE: usize = 4096;
const LONGEST_TEXT: usize = 4 << 20;
/// About how many bytes of transcripts one update reads.
const STEP: u64 = 4 << 20;

pub struct Index {
    connection: Connection,
    name: String,
}

fn fault(name: &str, error: impl std::fmt::Display) -> Fault {
    let remedy = "Delete it, and check that its folder can be written; it is rebuilt from the transcripts.";
    Fault::new(name, format!("cannot be used as the search index ({error})"), remedy)
}

impl Index {
    /// Creates the file, readable by its owner only. One that is corrupt or of another version is started afresh.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let name = path.to_string_lossy().into_owned();
        for _ in 0..2 {
            let private = || fs::set_permissions(path, Permissions::from_mode(0o600));
            private()
                .or_else(|_| files::create_private(path, b"").and_then(|()| private()))
                .map_err(|error| fault(&name, error))?;
            match Connection::open(path).and_then(prepared) {
                Ok(Some(connection)) => return Ok(Self { connection, name }),
                Err(error)
                    if !matches!(
                        error.sqlite_error_code(),
                        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt)
                    ) =>
                {
                    return Err(fault(&name, error));
                }
                _ => fs::remove_file(path).map_err(|error| fault(&name, error))?,
            }
        }
        Err(fault(&name, "another program keeps replacing it"))
    }

    /// For when the cache folder cannot be written.
    pub fn in_memory() -> Result<Self, Fault> {
        let name = "memory".to_owned();
        let opened =
            Connection::open_in_memory().and_then(|connection| connection.execute_batch(TABLES).map(|()| connection));
        Ok(Self { connection: opened.map_err(|error| fault(&name, error))?, name })
    }

    /// Indexes a few megabytes of what is new in `runs`, and says how many of them may have more.
    /// A transcript that cannot be read is passed over; the follower reports it.
    pub fn update(&mut self, runs: &[Arc<Run>]) -> Result<usize, Fault> {
        let mut runs: Vec<_> = runs.iter().collect();
        // Oldest first, so that the newest passages have the highest rowids, which a search reads first.
        runs.sort_by_key(|run| run.updated);
        let mut work = || {
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let (mut feed, mut left) = (Feed::new(STEP), runs.len());
            for run in &runs {
                append(&transaction, run, &mut feed)?;
                if feed.is_spent() {
                    break;
                }
                left -= 1;
            }
            transaction.commit().map(|()| left)
        };
        work().map_err(|error| fault(&self.name, error))
    }

    /// The newest passages that hold every typed word, or every "quoted phrase". The last word may be unfinished.
    pub fn search(&self, typed: &str, limit: usize) -> Result<Vec<Hit>, Fault> {
        query::search(&self.connection, typed, limit).map_err(|error| fault(&self.name, error))
    }
}

/// `None` if the index is of another version.
fn prepared(connection: Connection) -> rusqlite::Result<Option<Connection>> {
    connection.busy_timeout(Duration::from_secs(10))?;
    connection.execute_batch("PRAGMA synchronous = NORMAL")?;
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => connection.execute_batch(&format!(
            "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {TABLES} PRAGMA user_version = {VERSION}; COMMIT"
        ))?,
        VERSION => {}
        _ => return Ok(None),
    }
    Ok(Some(connection))
}

fn append(index: &Transaction<'_>, run: &Run, feed: &mut Feed) -> rusqlite::Result<()> {
    let stamp = feed::stamp(run);
    let mut saved = index.prepare_cached("SELECT stamp, cursor FROM runs WHERE name = ?")?;
    let saved: Option<(String, String)> = saved.query_row([&*run.id], |row| row.try_into()).optional()?;
    let (saved_stamp, cursor) = saved.unwrap_or_default();
    if saved_stamp == stamp {
        return Ok(());
    }
    let Some(slice) = feed.next(run, serde_json::from_str::<Cursor>(&cursor).unwrap_or_default()) else {
        return Ok(());
    };
    let id: i64 = index
        .prepare_cached(
            "INSERT INTO runs(name, stamp, cursor) VALUES(?1, ?2, ?3)
             ON CONFLICT(name) DO UPDATE SET stamp = ?2, cursor = ?3 RETURNING id",
        )?
        .query_row(
            params![
                &*run.id,
                if slice.is_last { &stamp } else { "" },
                serde_json::to_string(&slice.cursor).unwrap_or_default()
            ],
            |row| row.get(0),
        )?;
    if slice.replaces_all {
        index.execute(
            "INSERT INTO words(words, rowid, text) SELECT 'delete', id, text FROM passages WHERE run = ?",
            [id],
        )?;
        index.execute("DELETE FROM passages WHERE run = ?", [id])?;
    }
    let mut loader = Loader::new(&run.source);
    for event in slice.events.iter() {
        add(index, id, event, false, &event.body, &mut loader)?;
        if let Some(call) = event.call().filter(|call| call.outcome != Outcome::Pending) {
            add(index, id, event, true, &call.output, &mut loader)?;
        }
    }
    Ok(())
}

fn add(
    index: &Transaction<'_>,
    run: i64,
    event: &Event,
    is_output: bool,
    body: &Body,
    loader: &mut Loader<'_>,
) -> rusqlite::Result<()> {
    let event_id = event.id.0.cast_signed();
    let mut known = index.prepare_cached("SELECT 1 FROM passages WHERE run = ? AND event = ? AND is_output = ?")?;
    if known.exists(params![run, event_id, is_output])? {
        return Ok(());
    }
    // A preview is no fallback: it may cut a secret where no pattern would know it.
    let Ok(whole) = loader.load(body) else { return Ok(()) };
    let plain = anstream::adapter::strip_str(&whole[..whole.floor_char_boundary(LONGEST_TEXT)]).to_string();
    let redacted = redact::redact(&plain);
    let safe = text::inert(&redacted);
    let mut store =
        index.prepare_cached("INSERT INTO passages(run, event, is_output, line, at, text) VALUES(?, ?, ?, ?, ?, ?)")?;
    let mut enter = index.prepare_cached("INSERT INTO words(rowid, text) VALUES(?, ?)")?;
    let (mut rest, mut line) = (safe.trim_end(), 1);
    while !rest.is_empty() {
        let most = &rest[..rest.floor_char_boundary(PASSAGE)];
        let cut = most.rfind('\n').or_else(|| most.rfind(' ')).filter(|_| most.len() < rest.len());
        let (passage, after) = rest.split_at(cut.map_or(most.len(), |cut| cut + 1));
        let id = store.insert(params![run, event_id, is_output, line, event.at.as_millisecond(), passage])?;
        enter.execute(params![id, passage])?;
        (rest, line) = (after, line + passage.matches('\n').count() as i64);
    }
    Ok(())
}

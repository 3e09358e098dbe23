//! Reading opencode's SQLite database in place. Version 2 adds its own tables beside version 1's.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Row};
use serde::{Deserialize, Serialize};

use crate::base::fault::Fault;
use crate::base::files;
use crate::hosts::body::{Place, Record};
use crate::hosts::json::Json;
use crate::hosts::log::Log;
use crate::hosts::model::{Action, Coverage, EventId, Host, Run};

/// An event's id is its message's rowid, shifted by this much, plus its place in the message.
const ID_SHIFT: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Table {
    Message,
    Part,
    MessageV2,
    PartV2,
}

impl Table {
    fn name(self) -> &'static str {
        match self {
            Self::Message => "message",
            Self::Part => "part",
            Self::MessageV2 => "session_message",
            Self::PartV2 => "session_part",
        }
    }
}

/// A row of a sessions table.
#[derive(Clone)]
pub struct Listing {
    pub id: String,
    pub directory: PathBuf,
    pub updated: Timestamp,
    parent: Option<String>,
    project: String,
    title: Option<String>,
    agent: Option<String>,
    created: Timestamp,
    messages: Table,
}

pub struct Database {
    connection: Connection,
    path: PathBuf,
}

pub fn fault(path: &Path, error: rusqlite::Error) -> Fault {
    let cause = format!("cannot be read as opencode's database ({error})");
    Fault::new(path.to_string_lossy(), cause, "Check that opencode can open it and that you may read it.")
}

fn text<'a>(row: &'a Row<'_>, column: usize) -> rusqlite::Result<&'a str> {
    Ok(str::from_utf8(row.get_ref(column)?.as_bytes().unwrap_or_default()).unwrap_or_default())
}

impl Database {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        files::open(path).map_err(|error| Fault::unreadable(path.to_string_lossy(), error))?;
        let open = || {
            let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            connection.busy_timeout(Duration::from_millis(250))?;
            Ok(Self { connection, path: path.to_owned() })
        };
        open().map_err(|error| fault(path, error))
    }

    /// Differs after every commit by another connection.
    pub fn version(&self) -> rusqlite::Result<i64> {
        self.connection.pragma_query_value(None, "data_version", |row| row.get(0))
    }

    fn has(&self, table: &str) -> rusqlite::Result<bool> {
        self.connection.prepare_cached("SELECT 1 FROM sqlite_master WHERE name = ?")?.exists([table])
    }

    /// A session that version 2 imported is listed once, as version 2 has it.
    pub fn sessions(&self) -> rusqlite::Result<Vec<Listing>> {
        let mut sessions = Vec::new();
        for (table, messages) in [("session_v2", Table::MessageV2), ("session", Table::Message)] {
            if !self.has(table)? {
                continue;
            }
            let mut query = self.connection.prepare_cached(&format!("SELECT * FROM {table}"))?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                let time = |column| row.get(column).ok().and_then(|time| Timestamp::from_millisecond(time).ok());
                sessions.push(Listing {
                    id: row.get("id")?,
                    directory: row.get::<_, String>("directory")?.into(),
                    parent: row.get("parent_id")?,
                    project: row.get("project_id").unwrap_or_default(),
                    title: row.get("title")?,
                    agent: row.get("agent").unwrap_or_default(),
                    created: time("time_created").unwrap_or_default(),
                    updated: time("time_updated").unwrap_or_default(),
                    messages,
                });
            }
        }
        let mut seen = HashSet::new();
        sessions.retain(|session| seen.insert(session.id.clone()));
        Ok(sessions)
    }

    pub fn data(&self, table: Table, row: i64) -> rusqlite::Result<Option<String>> {
        let query = format!("SELECT data FROM {} WHERE rowid = ?", table.name());
        self.connection.prepare_cached(&query)?.query_row([row], |row| row.get(0)).optional()
    }

    /// Reads one message into `log`, and says whether it is the model's.
    fn message(&self, table: Table, rowid: i64, log: &mut Log) -> rusqlite::Result<bool> {
        let (kind, parts, order) =
            if table == Table::Message { ("''", Table::Part, "id") } else { ("type", Table::PartV2, "ordinal") };
        let mut found: Vec<(i64, String)> = Vec::new();
        let query = format!("SELECT id, {kind}, data FROM {} WHERE rowid = ?", table.name());
        self.connection.prepare_cached(&query)?.query_row([rowid], |row| {
            if parts == Table::Part || self.has(parts.name())? {
                let query = format!("SELECT rowid, data FROM {} WHERE message_id = ? ORDER BY {order}", parts.name());
                let mut query = self.connection.prepare_cached(&query)?;
                let rows = query.query_map([text(row, 0)?], |part| Ok((part.get(0)?, text(part, 1)?.to_owned())))?;
                found = rows.collect::<Result<_, _>>()?;
            }
            let (kind, data) = (text(row, 1)?, text(row, 2)?);
            for json in found.iter().map(|(_, json)| json.as_str()).chain([data]) {
                if Json(json).parse::<Json>().is_none() {
                    log.damage(json.as_bytes());
                }
            }
            let found: Vec<_> = found
                .iter()
                .map(|(rowid, json)| (Record { place: Place::Row(parts, *rowid), json }, Json(json)))
                .collect();
            log.least_id = EventId(rowid.unsigned_abs() << ID_SHIFT);
            super::message(Record { place: Place::Row(table, rowid), json: data }, Json(data), kind, &found, log);
            Ok(kind == "assistant" || Json(data).fields::<super::Message>().role.word() == "assistant")
        })
    }
}

/// One session, read as far as it has come. Rows change in place until the model's next message
/// starts, so the messages before that are kept, and the rest is read afresh each time.
pub struct Session {
    settled: Log,
    /// The rowids of the messages in `settled`.
    rows: Vec<i64>,
    start: Start,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    First,
    /// Only the last few messages.
    Tail,
    /// The message that holds this event.
    At(EventId),
}

impl Session {
    pub fn new(database: &Database, start: Start) -> Self {
        Self { settled: Log::new(Host::Opencode, &database.path), rows: Vec::new(), start }
    }

    pub fn is_whole(&self) -> bool {
        self.start == Start::First
    }

    /// The events that will not change any more.
    pub fn settled(&self) -> &Run {
        &self.settled.run
    }

    pub fn read(&mut self, database: &Database, listing: &Listing) -> rusqlite::Result<Run> {
        let _consistent = database.connection.unchecked_transaction()?;
        let query = format!("SELECT rowid FROM {} WHERE session_id = ? ORDER BY rowid", listing.messages.name());
        let mut query = database.connection.prepare_cached(&query)?;
        let all: Vec<i64> = query.query_map([&listing.id], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let skipped = match self.start {
            Start::First => 0,
            Start::Tail => all.len().saturating_sub(3),
            Start::At(event) => all.partition_point(|row| row.unsigned_abs() < event.0 >> ID_SHIFT),
        };
        let rows = &all[skipped..];
        // An undo deletes messages.
        if !rows.starts_with(&self.rows) {
            *self = Self::new(database, self.start);
        }
        let mut log = self.settled.clone();
        log.clock(Some(listing.created));
        for (index, &row) in rows.iter().enumerate().skip(self.rows.len()) {
            // Keeping a copy costs a chunk of events, so it is done only near the end.
            let before = (rows.len() - index <= 8).then(|| log.clone());
            if database.message(listing.messages, row, &mut log)?
                && let Some(before) = before
            {
                (self.settled, self.rows) = (before, rows[..index].to_vec());
            }
        }
        log.clock(Some(listing.updated));
        if let Some(title) = &listing.title {
            log.set_title(title);
        }
        let mut run = log.snapshot();
        if let Some(hold) = &mut run.hold
            && matches!((&hold.action, listing.messages), (Action::Shell(_), Table::MessageV2))
        {
            hold.outputs = Some(database.path.with_file_name("shell").join(&listing.project));
        }
        Ok(Run {
            id: listing.id.as_str().into(),
            parent: listing.parent.as_deref().map(Into::into),
            cwd: listing.directory.clone(),
            agent: listing.agent.clone(),
            coverage: if skipped == 0 { Coverage::Whole } else { Coverage::Tail },
            ..run
        })
    }
}

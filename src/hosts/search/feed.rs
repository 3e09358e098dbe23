//! Reading the part of a transcript that the index has not seen.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::files;
use crate::hosts::events::Events;
use crate::hosts::lines::{Bookmark, Reader};
use crate::hosts::model::{Event, EventId, Host, Outcome, Run, State};
use crate::hosts::opencode::database::{Database, Listing, Session, Start};

#[derive(Default, Serialize, Deserialize)]
pub struct Cursor {
    source: PathBuf,
    /// How far a file was read.
    bookmark: Bookmark,
    /// Where the next read starts: before the bookmark while a call there awaits its output.
    resume: u64,
}

pub struct Slice {
    /// Some may have been in the last slice too.
    pub events: Events,
    pub cursor: Cursor,
    pub is_last: bool,
    /// The transcript was replaced, so what the index holds of it is void.
    pub replaces_all: bool,
}

/// Differs whenever a run may have something new.
pub fn stamp(run: &Run) -> String {
    if run.host == Host::Opencode {
        return format!("{} {}", run.updated, run.state);
    }
    format!("{:?}", run.source.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok())))
}

pub struct Feed {
    budget: u64,
    database: Option<(Database, HashMap<String, Listing>)>,
}

impl Feed {
    pub fn new(budget: u64) -> Self {
        Self { budget, database: None }
    }

    pub fn is_spent(&self) -> bool {
        self.budget == 0
    }

    pub fn next(&mut self, run: &Run, cursor: Cursor) -> Option<Slice> {
        let is_in_database = run.host == Host::Opencode && crate::hosts::launched::host_of(&run.source).is_none();
        if is_in_database { self.rows(run, cursor) } else { self.lines(run, cursor).ok() }
    }

    fn lines(&mut self, run: &Run, saved: Cursor) -> io::Result<Slice> {
        let (file, _) = files::open(&run.source)?;
        let is_same = saved.source == run.source && saved.bookmark.holds(&file);
        let Cursor { bookmark, resume, .. } = if is_same { saved } else { Cursor::default() };
        let mut reader = Reader::new(run.host, &run.source);
        reader.read_head(&file)?;
        reader.skip_to(&file, resume)?;
        let stop = bookmark.offset + self.budget;
        reader.read(&file, stop.saturating_sub(reader.bookmark.offset))?;
        let end = reader.bookmark.offset;
        self.budget = self.budget.saturating_sub(end.saturating_sub(bookmark.offset));
        let events = reader.log.run.events;
        // A call that is still unanswered this far back never will be, and must not hold the cursor for ever.
        let is_awaited = |event: &&Event| {
            end - event.id.0.min(end) < 4 * super::STEP
                && event.call().is_some_and(|call| call.outcome == Outcome::Pending)
        };
        let resume = events.iter().find(is_awaited).map_or(end, |call| line_start(&events, call.id));
        let cursor = Cursor { source: run.source.clone(), bookmark: reader.bookmark, resume };
        Ok(Slice { events, cursor, is_last: end < stop, replaces_all: !is_same })
    }

    fn rows(&mut self, run: &Run, saved: Cursor) -> Option<Slice> {
        if self.database.is_none() {
            let database = Database::open(&run.source).ok()?;
            let listings = database.sessions().ok()?.into_iter().map(|listing| (listing.id.clone(), listing)).collect();
            self.database = Some((database, listings));
        }
        let (database, listings) = self.database.as_ref()?;
        let mut session = Session::new(database, Start::At(EventId(saved.resume)));
        let whole = session.read(database, listings.get(&*run.id)?).ok()?;
        let settled = &session.settled().events;
        let resume = settled.last().map_or(saved.resume, |event| event.id.0);
        let events = if run.state == State::Running { settled.clone() } else { whole.events };
        self.budget = self.budget.saturating_sub(1024 * events.len() as u64);
        Some(Slice { events, cursor: Cursor { resume, ..saved }, is_last: true, replaces_all: false })
    }
}

/// The events of one line have consecutive ids, which start at the line's offset.
fn line_start(events: &Events, mut id: EventId) -> u64 {
    while id.0 > 0 && events.find(EventId(id.0 - 1)).is_some() {
        id.0 -= 1;
    }
    id.0
}

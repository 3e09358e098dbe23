//! Following a worktree's sessions in opencode's database.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use jiff::Timestamp;

use super::discover::Worktree;
use crate::base::fault::Fault;
use crate::hosts::model::Run;
use crate::hosts::opencode::database::{self, Database, Listing, Session, Start};

struct Followed {
    listing: Listing,
    is_wanted: bool,
    read: Option<(Session, Run)>,
}

impl Followed {
    fn is_behind(&self) -> bool {
        self.read.as_ref().is_none_or(|(session, _)| self.is_wanted && !session.is_whole())
    }

    fn read(&mut self, database: &Database) -> rusqlite::Result<()> {
        let kept = if self.is_behind() { None } else { self.read.take() };
        let start = if self.is_wanted { Start::First } else { Start::Tail };
        let mut session = kept.map_or_else(|| Session::new(database, start), |(session, _)| session);
        let run = session.read(database, &self.listing)?;
        self.read = Some((session, run));
        Ok(())
    }
}

#[derive(Default)]
pub struct Sessions {
    /// Kept open: each opening would touch the database's side files, and so wake the watcher again.
    open: Option<(Database, PathBuf, u64)>,
    version: Option<i64>,
    followed: HashMap<String, Followed>,
    pub fault: Option<Fault>,
}

impl Sessions {
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.followed.values().filter_map(|followed| Some(&followed.read.as_ref()?.1))
    }

    /// Costs one query if nothing was committed since the last call.
    pub fn refresh(&mut self, path: &Path, worktree: &Worktree, since: Timestamp) {
        let Ok(inode) = path.metadata().map(|metadata| metadata.ino()) else { return *self = Self::default() };
        if self.open.as_ref().is_none_or(|open| open.2 != inode) {
            *self = match Database::open(path) {
                Ok(database) => Self { open: Some((database, path.to_owned(), inode)), ..Self::default() },
                Err(fault) => Self { fault: Some(fault), ..Self::default() },
            };
        }
        self.attempt(|database, version, followed| {
            let now = Some(database.version()?);
            if std::mem::replace(version, now) == now {
                return Ok(());
            }
            let listings = database.sessions()?;
            let mut known = std::mem::take(followed);
            for listing in listings.into_iter().filter(|listing| worktree.holds(&listing.directory)) {
                let old = known.remove(&listing.id);
                let is_wanted = listing.updated >= since
                    || old.as_ref().is_some_and(|old| old.is_wanted || old.listing.updated != listing.updated);
                followed
                    .insert(listing.id.clone(), Followed { listing, is_wanted, read: old.and_then(|old| old.read) });
            }
            followed.values_mut().filter(|session| session.is_wanted).try_for_each(|session| session.read(database))
        });
    }

    pub fn has_backlog(&self) -> bool {
        self.fault.is_none() && self.followed.values().any(Followed::is_behind)
    }

    pub fn catch_up(&mut self, deadline: Instant) {
        self.attempt(|database, _, followed| {
            for session in followed.values_mut().filter(|session| session.is_behind()) {
                session.read(database)?;
                if Instant::now() > deadline {
                    break;
                }
            }
            Ok(())
        });
    }

    pub fn want(&mut self, run: &str) {
        if let Some(followed) = self.followed.get_mut(run) {
            followed.is_wanted = true;
        }
    }

    fn attempt(
        &mut self,
        work: impl FnOnce(&Database, &mut Option<i64>, &mut HashMap<String, Followed>) -> rusqlite::Result<()>,
    ) {
        let Some((database, path, _)) = &self.open else { return };
        self.fault =
            work(database, &mut self.version, &mut self.followed).err().map(|error| database::fault(path, error));
        if self.fault.is_some() {
            self.version = None;
        }
    }
}

//! The worktrees that are being watched. Each has a desk: its engine's thread, its latest facts and its files.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use color_eyre::eyre::Result;
use jiff::Timestamp;
use tokio::sync::mpsc::UnboundedSender;

use super::News;
use super::alerts::Alert;
use super::documents::Documents;
use crate::engine::Engine;
use crate::engine::worktrees::Family;
use crate::git::worktrees::Checkout;
use crate::judge::inbox::{Item, Owner};
use crate::judge::worktrees::{self, cleanup::Condition};
use crate::live::alerts::Newness;
use crate::live::roster::{self, Roster};
use crate::live::{Live, Reach, Snapshot};
use crate::project::drafts::Drafts;

/// Never used again once its worktree has gone, so that a late act finds no desk instead of another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeskId(pub u32);

pub struct Desk {
    pub id: DeskId,
    /// Into `Desks::repositories`.
    pub repository: usize,
    pub root: PathBuf,
    /// Its folder's, with the one above where that is taken.
    pub name: String,
    pub snapshot: Option<Arc<Snapshot>>,
    pub live: Live,
    pub documents: Documents,
    pub drafts: Drafts,
    pub person_name: String,
    pub newness: Newness,
}

#[derive(Default)]
pub struct Repository {
    /// `None` until they have been listed.
    pub members: Option<Vec<(Checkout, Condition)>>,
    /// Why a worktree could not be opened.
    pub failures: HashMap<PathBuf, String>,
}

pub struct Desks {
    /// Never empty.
    pub all: Vec<Desk>,
    pub repositories: Vec<Repository>,
    /// The first worktree's family and the other repositories. They wait until it is on screen.
    waiting: Option<(Family, Vec<Engine>)>,
    overlaps: OnceCell<Vec<(String, Vec<DeskId>)>>,
    opened: Timestamp,
    made: u32,
    news: UnboundedSender<News>,
}

impl Desk {
    /// With their places in the snapshot's Inbox. An agent that waits in another worktree is that one's.
    pub fn items(&self) -> impl Iterator<Item = (usize, &Item)> {
        self.snapshot.iter().flat_map(|snapshot| own_items(snapshot))
    }

    pub fn waiting(&self) -> usize {
        self.items().filter(|(_, item)| item.owner == Owner::Person).count()
    }
}

fn own_items(snapshot: &Snapshot) -> impl Iterator<Item = (usize, &Item)> {
    snapshot.inbox.iter().enumerate().filter(|(_, item)| worktrees::is_own(item, &snapshot.facts))
}

impl Desks {
    /// One engine for each repository.
    pub(super) fn open(mut engines: Vec<Engine>, news: UnboundedSender<News>) -> Result<Self> {
        let repositories = engines.iter().map(|_| Repository::default()).collect();
        let first = engines.remove(0);
        let (waiting, opened) = (Some((first.family()?, engines)), Timestamp::now());
        let mut desks =
            Self { all: Vec::new(), repositories, waiting, overlaps: OnceCell::new(), opened, made: 0, news };
        desks.add(0, first, Reach::Repository)?;
        Ok(desks)
    }

    pub fn get(&self, id: DeskId) -> Option<&Desk> {
        self.all.iter().find(|desk| desk.id == id)
    }

    pub fn at(&self, root: &Path) -> Option<&Desk> {
        self.all.iter().find(|desk| desk.root == root)
    }

    pub fn are_several(&self) -> bool {
        self.all.len() > 1
    }

    pub fn waiting(&self) -> usize {
        self.all.iter().map(Desk::waiting).sum()
    }

    pub fn overlaps(&self) -> &[(String, Vec<DeskId>)] {
        self.overlaps.get_or_init(|| {
            let within = |repository| {
                let desks = self.all.iter().filter(|desk| desk.repository == repository && self.are_several());
                worktrees::overlaps(
                    desks.filter_map(|desk| Some((desk.id, desk.snapshot.as_ref()?.facts.change.as_deref()?))),
                )
            };
            (0..self.repositories.len()).flat_map(within).collect()
        })
    }

    fn add(&mut self, repository: usize, engine: Engine, reach: Reach) -> Result<()> {
        let (id, root) = (DeskId(self.made), engine.repo().top().to_owned());
        self.made += 1;
        let (reader, drafts, person_name) = (engine.reader()?, engine.drafts(), engine.person_name());
        let (for_snapshots, for_documents) = (self.news.clone(), self.news.clone());
        let live =
            Live::reaching(reach, engine, move |snapshot| drop(for_snapshots.send(News::Snapshot(id, snapshot))))?;
        let documents = Documents::start(reader, move || drop(for_documents.send(News::Documents)));
        let tails = root.ancestors().skip(1).filter_map(|above| root.strip_prefix(above).ok());
        let mut names = tails.map(|tail| tail.to_string_lossy().into_owned());
        let name = names.find(|name| self.all.iter().all(|desk| desk.name != *name)).unwrap_or_default();
        let newness = Newness::new(self.opened, self.repositories[repository].members.is_none());
        self.all.push(Desk {
            id,
            repository,
            root,
            name,
            snapshot: None,
            live,
            documents,
            drafts,
            person_name,
            newness,
        });
        Ok(())
    }

    pub fn show(&mut self, id: DeskId, snapshot: Arc<Snapshot>) -> Result<()> {
        let Some(desk) = self.all.iter_mut().find(|desk| desk.id == id) else { return Ok(()) };
        let is_read = !snapshot.is_reading();
        desk.newness.observe(own_items(&snapshot).map(|(_, item)| item), is_read, Instant::now());
        desk.snapshot = Some(snapshot);
        desk.documents.forget_doubtful();
        self.overlaps.take();
        let Some((family, others)) = self.waiting.take_if(|_| is_read) else { return Ok(()) };
        self.follow(0, family, self.all[0].root.clone());
        for (repository, engine) in (1..).zip(others) {
            self.follow(repository, engine.family()?, engine.repo().top().to_owned());
            self.add(repository, engine, Reach::Repository)?;
        }
        Ok(())
    }

    fn follow(&self, repository: usize, family: Family, known: PathBuf) {
        let news = self.news.clone();
        roster::follow(family, known, move |roster| news.send(News::Roster(repository, roster)).is_ok());
    }

    /// Gives the desks of worktrees that have gone, or have been made anew. The last desk of all is kept.
    pub fn enrol(&mut self, repository: usize, Roster { members, opened }: Roster) -> Vec<Desk> {
        let before = self.repositories[repository].members.iter().flatten().map(|member| &member.0.root);
        let is_there = |root: &PathBuf| members.iter().any(|(one, _)| one.root == *root && !one.is_gone);
        let roots: Vec<_> = before.filter(|root| !is_there(root)).chain(opened.iter().map(|new| &new.0)).collect();
        let is_gone = |desk: &mut Desk| desk.repository == repository && roots.contains(&&desk.root);
        let mut gone: Vec<_> = self.all.extract_if(.., is_gone).collect();
        for (root, engine) in opened {
            let failure = engine.and_then(|engine| self.add(repository, engine, Reach::Worktree)).err();
            self.repositories[repository].failures.extend(failure.map(|error| (root, format!("{error:#}"))));
        }
        if self.all.is_empty() {
            self.all.extend(gone.pop());
        }
        self.repositories[repository].members = Some(members);
        self.overlaps.take();
        gone
    }

    /// What is new and has not been told yet.
    pub fn take_alerts(&mut self) -> Vec<Alert> {
        let (now, mut alerts) = (Instant::now(), Vec::new());
        for desk in self.all.iter_mut().filter(|desk| desk.newness.next_due().is_some_and(|due| due <= now)) {
            let Some(snapshot) = desk.snapshot.clone() else { continue };
            let due: Vec<_> = own_items(&snapshot).filter(|(_, item)| desk.newness.take(item, now)).collect();
            alerts.extend(due.into_iter().map(|(_, item)| Alert::new(item, desk)));
        }
        alerts
    }
}

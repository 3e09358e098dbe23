//! Following transcripts on a thread of their own, so that a long one never delays a save. Claims are judged on
//! another, since that takes longer the more commands there are, and must not delay a new line.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::engine::{AgentScope, Followers};
use crate::hosts::{Follower, RunId};
use crate::judge::agents::{Agents, Crews};

/// A process can die, and a database commit become visible, with no file event.
const PULSE: Duration = Duration::from_secs(1);
/// For folders too old to be watched.
const SEARCH_AGAIN: Duration = Duration::from_secs(20);
/// The first look at every host's files waits this long for the change to be on screen.
const HEAD_START: Duration = Duration::from_millis(30);
/// While a backlog is being read, the screen is told this often.
const PROGRESS: Duration = Duration::from_millis(250);

pub(super) enum Note {
    Scope(AgentScope),
    Changed(Vec<PathBuf>),
    /// Read all of an old run.
    Open(RunId),
    Judged(Agents),
    /// The watcher holds a sender too, so the channel never closes by itself.
    Stop,
}

/// `publish` is also told whether the backlog has been read.
pub(super) fn start(publish: impl Fn(Arc<Agents>, bool) -> bool + Send + 'static) -> Sender<Note> {
    let (sender, notes) = mpsc::channel();
    let (changed, judged) = (sender.clone(), sender.clone());
    std::thread::spawn(move || {
        let noticed = move |event: notify::Result<notify::Event>| {
            drop(changed.send(Note::Changed(event.map(|event| event.paths).unwrap_or_default())))
        };
        let watcher = RecommendedWatcher::new(noticed, super::watch::config()).ok();
        if let Some(scope) = first_scope(&notes) {
            Transcripts { followers: Followers::new(scope), watcher, watched: BTreeSet::new(), searched: None }.run(
                &notes,
                &start_judge(judged),
                publish,
            );
        }
    });
    sender
}

/// The worker tells it before it reads the change, and again after. `None` if it stops first.
fn first_scope(notes: &Receiver<Note>) -> Option<AgentScope> {
    let early = notes.iter().find_map(|note| if let Note::Scope(scope) = note { Some(scope) } else { None })?;
    match notes.recv_timeout(HEAD_START) {
        Ok(Note::Scope(scope)) => Some(scope),
        Ok(Note::Stop) => None,
        _ => Some(early),
    }
}

/// Only the newest of the crews that wait is judged.
fn start_judge(answers: Sender<Note>) -> Sender<Crews> {
    let (sender, waiting) = mpsc::channel::<Crews>();
    std::thread::spawn(move || {
        for first in &waiting {
            answers.send(Note::Judged(waiting.try_iter().last().unwrap_or(first).judged())).ok();
        }
    });
    sender
}

struct Transcripts {
    followers: Followers,
    watcher: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    searched: Option<Instant>,
}

impl Transcripts {
    /// Until `publish` says that nobody listens.
    fn run(mut self, notes: &Receiver<Note>, judge: &Sender<Crews>, publish: impl Fn(Arc<Agents>, bool) -> bool) {
        let (mut changed, mut published, mut is_behind) = (Vec::new(), Instant::now(), false);
        let (mut judgment, mut is_rejudged) = (Agents::default(), false);
        loop {
            let is_news = self.refresh(std::mem::take(&mut changed));
            let has_backlog = self.followers.each.iter().any(Follower::has_backlog);
            let is_due = is_news || (is_behind && (!has_backlog || published.elapsed() > PROGRESS));
            if std::mem::take(&mut is_rejudged) || is_due {
                let crews = self.followers.crews();
                if !publish(Arc::new(crews.clone().judged_as(&judgment)), !has_backlog) {
                    return;
                }
                if is_due {
                    (published, is_behind) = (Instant::now(), false);
                    judge.send(crews).ok();
                }
            }
            is_behind |= has_backlog;
            self.followers.each.iter_mut().find(|follower| follower.has_backlog()).map(Follower::catch_up);
            let first = match notes.recv_timeout(if has_backlog { Duration::ZERO } else { PULSE }) {
                Err(RecvTimeoutError::Disconnected) => return,
                note => note.ok(),
            };
            for note in first.into_iter().chain(notes.try_iter()) {
                match note {
                    Note::Scope(scope) if scope != self.followers.scope => {
                        (self.followers, self.searched) = (Followers::new(scope), None)
                    }
                    Note::Scope(_) => {}
                    Note::Changed(paths) => changed.extend(paths),
                    Note::Open(run) => self.followers.each.iter_mut().for_each(|follower| follower.open(&run)),
                    Note::Judged(newest) => {
                        is_rejudged |= !newest.is_judged_like(&judgment);
                        judgment = newest;
                    }
                    Note::Stop => return,
                }
            }
        }
    }

    fn refresh(&mut self, mut changed: Vec<PathBuf>) -> bool {
        changed.sort();
        changed.dedup();
        let mut is_news = self.searched.is_none();
        let must_search =
            self.searched.is_none_or(|searched| searched.elapsed() > SEARCH_AGAIN) || self.watcher.is_none();
        if must_search {
            self.searched = Some(Instant::now());
        }
        for follower in &mut self.followers.each {
            is_news |= if must_search { follower.refresh_all() } else { follower.refresh(&changed) };
        }
        // A file may have appeared in a folder before its watch was set.
        let added = self.watch_wanted_folders();
        is_news | (!added.is_empty() && self.refresh(added))
    }

    fn watch_wanted_folders(&mut self) -> Vec<PathBuf> {
        let wanted: BTreeSet<_> = self.followers.each.iter().flat_map(Follower::watch_folders).collect();
        let added: Vec<_> = wanted.difference(&self.watched).cloned().collect();
        if let Some(watcher) = &mut self.watcher {
            self.watched.difference(&wanted).for_each(|folder| drop(watcher.unwatch(folder)));
            added.iter().for_each(|folder| drop(watcher.watch(folder, RecursiveMode::NonRecursive)));
        }
        self.watched = wanted;
        added
    }
}

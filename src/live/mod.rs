//! Keeps one engine current on a thread of its own: changed paths and requests in, snapshots out.

pub mod alerts;
pub mod roster;
mod search;
mod transcripts;
mod watch;
mod worker;

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use color_eyre::eyre::Result;

pub use self::search::Found;
use self::worker::Worker;
use crate::base::fault::Fault;
use crate::engine::Engine;
use crate::hosts::RunId;
use crate::judge::agents::Agents;
use crate::judge::facts::Facts;
use crate::judge::gate::{self, Stage};
use crate::judge::inbox::{self, Item};
use crate::judge::risk::Rating;
use crate::judge::worktrees::Overview;

/// The facts and what follows from them. It never changes once made.
pub struct Snapshot {
    pub facts: Facts,
    pub rating: Option<Rating>,
    pub inbox: Vec<Item>,
    /// What stands between this content and release.
    pub blockers: Vec<Item>,
    /// Why changes are found by polling, if they are.
    pub polling: Option<String>,
}

impl Snapshot {
    pub fn of(facts: Facts) -> Self {
        let inbox = inbox::items(&facts);
        Self {
            rating: facts.rating(),
            blockers: gate::blockers(&facts, &inbox, Stage::Release),
            facts,
            inbox,
            polling: None,
        }
    }

    pub fn overview(&self) -> Overview {
        Overview::of(&self.facts, self.rating.as_ref().map(|rating| rating.tier), &self.blockers)
    }

    /// The change has not been measured yet, and nothing has gone wrong.
    pub fn is_reading(&self) -> bool {
        self.facts.change.is_none() && self.facts.faults.is_empty()
    }
}

type Answer = Box<dyn FnOnce()>;
type Job = Box<dyn FnOnce(&mut Engine) -> Answer + Send>;

enum Message {
    Noticed(notify::Result<notify::Event>),
    Agents(Arc<Agents>),
    Run(Job),
    Stop,
}

/// Whose transcripts are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Every worktree's, which it also indexes. One engine of a repository does that.
    Repository,
    Worktree,
}

pub struct Live {
    messages: Sender<Message>,
    transcripts: Sender<transcripts::Note>,
    search: Sender<search::Note>,
}

impl Live {
    pub fn start(engine: Engine, publish: impl Fn(Arc<Snapshot>) + Send + 'static) -> Result<Self> {
        Self::reaching(Reach::Repository, engine, publish)
    }

    pub fn reaching(reach: Reach, engine: Engine, publish: impl Fn(Arc<Snapshot>) + Send + 'static) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let search = search::start(engine.search_index_path());
        let (noticed, to_engine, to_index) = (sender.clone(), sender.clone(), search.clone());
        // Indexing waits until the transcripts have been read, so that it does not slow what is on screen.
        let transcripts = transcripts::start(move |agents, is_caught_up| {
            if is_caught_up && reach == Reach::Repository {
                to_index.send(search::Note::Agents(Arc::clone(&agents))).ok();
            }
            to_engine.send(Message::Agents(agents)).is_ok()
        });
        let worker = Worker::new(engine, reach, messages, Box::new(publish), transcripts.clone());
        std::thread::Builder::new().name("engine".into()).spawn(move || worker.run(noticed))?;
        Ok(Self { messages: sender, transcripts, search })
    }

    /// An old run is only listed until someone wants to read it.
    pub fn open_run(&self, run: &RunId) {
        self.transcripts.send(transcripts::Note::Open(run.clone())).ok();
    }

    /// Only the newest question is answered.
    pub fn search(&self, typed: String, answer: impl Fn(Result<Found, Fault>) + Send + 'static) {
        self.search.send(search::Note::Ask((typed, Box::new(answer)))).ok();
    }

    /// Runs `work` on the engine's thread. Its result comes after the snapshot that shows its effect.
    pub fn run<T: 'static>(
        &self,
        work: impl FnOnce(&mut Engine) -> T + Send + 'static,
        answer: impl FnOnce(T) + Send + 'static,
    ) {
        let job = move |engine: &mut Engine| -> Answer {
            let result = work(engine);
            Box::new(move || answer(result))
        };
        self.messages.send(Message::Run(Box::new(job))).ok();
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
        self.transcripts.send(transcripts::Note::Stop).ok();
    }
}

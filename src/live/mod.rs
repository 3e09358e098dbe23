//! Keeps one engine current on a thread of its own: changed paths and requests in, snapshots out.

mod search;
mod transcripts;
mod watch;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use color_eyre::eyre::Result;

pub use self::search::Found;
use self::watch::Watch;
use crate::base::fault::Fault;
use crate::engine::{Dirty, Engine};
use crate::git::RawPath;
use crate::hosts::RunId;
use crate::judge::agents::Agents;
use crate::judge::facts::Facts;
use crate::judge::gate::{self, Stage};
use crate::judge::inbox::{self, Item};
use crate::judge::risk::Rating;

/// A save is several events. They are gathered until this long passes without one, or `GATHER_LIMIT` in all.
const QUIET: Duration = Duration::from_millis(2);
const GATHER_LIMIT: Duration = Duration::from_millis(40);
/// Network and WSL mounts can stay silent, so everything is looked at again now and then.
const RECONCILE: Duration = Duration::from_secs(30);
/// More files than this take long enough to judge that they are shown first.
const BIG_CHANGE: usize = 100;
const POLL: Duration = Duration::from_secs(2);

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
}

type Answer = Box<dyn FnOnce()>;
type Job = Box<dyn FnOnce(&mut Engine) -> Answer + Send>;

enum Message {
    Noticed(notify::Result<notify::Event>),
    Agents(Arc<Agents>),
    Run(Job),
    Stop,
}

pub struct Live {
    messages: Sender<Message>,
    transcripts: Sender<transcripts::Note>,
    search: Sender<search::Note>,
}

impl Live {
    pub fn start(engine: Engine, publish: impl Fn(Arc<Snapshot>) + Send + 'static) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let search = search::start(engine.search_index_path());
        let (noticed, to_engine, to_index) = (sender.clone(), sender.clone(), search.clone());
        // Indexing waits until the transcripts have been read, so that it does not slow what is on screen.
        let transcripts = transcripts::start(move |agents, is_caught_up| {
            if is_caught_up {
                to_index.send(search::Note::Agents(Arc::clone(&agents))).ok();
            }
            to_engine.send(Message::Agents(agents)).is_ok()
        });
        let (publish, sweep_cost) = (Box::new(publish), Duration::ZERO);
        let worker = Worker {
            engine,
            messages,
            publish,
            transcripts: transcripts.clone(),
            latest: None,
            watch: None,
            sweep_cost,
        };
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
    }
}

struct Worker {
    engine: Engine,
    messages: Receiver<Message>,
    publish: Box<dyn Fn(Arc<Snapshot>) + Send>,
    transcripts: Sender<transcripts::Note>,
    latest: Option<Facts>,
    watch: Option<Watch>,
    sweep_cost: Duration,
}

impl Worker {
    fn run(mut self, noticed: Sender<Message>) {
        self.engine.remember().ok();
        let state_only = self.engine.first_facts(false);
        self.show(state_only);
        self.transcripts.send(transcripts::Note::Scope(self.engine.agent_scope())).ok();
        let listed = self.engine.first_facts(true);
        if listed.preview.len() > BIG_CHANGE {
            self.show(listed);
        }
        self.refresh();
        // Setting the watches takes a moment, and transcripts that are ready need not wait for it.
        if self.messages.try_recv().is_ok_and(|first| self.attend(first).is_break()) {
            return;
        }
        self.watch = Some(Watch::new(&self.engine, move |event| drop(noticed.send(Message::Noticed(event)))));
        let mut next_sweep = Instant::now() + RECONCILE;
        loop {
            // What happened in a folder before its watch was set went unreported.
            while let Some(unseen) = self.watch.as_mut().and_then(|watch| watch.extend(&mut self.engine)) {
                self.engine.invalidate(unseen);
                self.refresh();
            }
            if self.watch.as_ref().is_some_and(|watch| watch.failure().is_some()) {
                next_sweep = next_sweep.min(Instant::now() + POLL.max(self.sweep_cost * 20));
            }
            match self.messages.recv_timeout(next_sweep.saturating_duration_since(Instant::now())) {
                Ok(first) => {
                    if self.attend(first).is_break() {
                        return;
                    }
                }
                Err(RecvTimeoutError::Timeout) => next_sweep = self.sweep(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn attend(&mut self, first: Message) -> ControlFlow<()> {
        let (limit, mut dirty) = (Instant::now() + GATHER_LIMIT, Dirty::default());
        let more =
            std::iter::from_fn(|| (Instant::now() < limit).then(|| self.messages.recv_timeout(QUIET).ok()).flatten());
        let (mut jobs, mut agents) = (Vec::new(), None);
        for message in std::iter::once(first).chain(more) {
            match message {
                Message::Noticed(event) => self.watch.iter_mut().for_each(|watch| watch.sort(&event, &mut dirty)),
                Message::Agents(newest) => agents = Some(newest),
                Message::Run(job) => jobs.push(job),
                Message::Stop => return ControlFlow::Break(()),
            }
        }
        let is_dirty = dirty.outside || !dirty.paths.is_empty() || !jobs.is_empty();
        self.engine.invalidate(dirty);
        agents.iter().for_each(|agents| self.engine.set_agents(Arc::clone(agents)));
        let answers: Vec<_> = jobs.into_iter().map(|job| job(&mut self.engine)).collect();
        if is_dirty {
            self.refresh();
        } else if let Some((agents, facts)) = agents.zip(self.latest.clone()) {
            self.show(Facts { agents, ..facts });
        }
        answers.into_iter().for_each(|answer| answer());
        ControlFlow::Continue(())
    }

    /// Looks at everything, and says when to do so again: never more than a thousandth of the time.
    fn sweep(&mut self) -> Instant {
        let started = Instant::now();
        self.engine.invalidate(Dirty { paths: vec![RawPath::default()], outside: true });
        self.refresh();
        self.sweep_cost = started.elapsed();
        Instant::now() + RECONCILE.max(self.sweep_cost * 1000)
    }

    fn refresh(&mut self) {
        let unremembered = self.engine.remember().err();
        let mut facts = self.engine.facts();
        facts.faults.extend(unremembered);
        self.show(facts);
        self.transcripts.send(transcripts::Note::Scope(self.engine.agent_scope())).ok();
    }

    fn show(&mut self, facts: Facts) {
        self.latest = Some(facts.clone());
        let polling = self.watch.as_ref().and_then(Watch::failure).map(str::to_owned);
        (self.publish)(Arc::new(Snapshot { polling, ..Snapshot::of(facts) }));
    }
}

//! The engine's thread: it gathers what has happened, reads that again, and publishes.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::watch::Watch;
use super::{Job, Message, Reach, Snapshot, transcripts};
use crate::engine::{Dirty, Engine};
use crate::git::RawPath;
use crate::judge::facts::Facts;

/// A save is several events. They are gathered until this long passes without one, or `GATHER_LIMIT` in all.
const QUIET: Duration = Duration::from_millis(2);
const GATHER_LIMIT: Duration = Duration::from_millis(40);
/// Network and WSL mounts can stay silent, so everything is looked at again now and then.
const RECONCILE: Duration = Duration::from_secs(30);
/// More files than this take long enough to judge that they are shown first.
const BIG_CHANGE: usize = 100;
const POLL: Duration = Duration::from_secs(2);

type Publish = Box<dyn Fn(Arc<Snapshot>) + Send>;

pub(super) struct Worker {
    engine: Engine,
    reach: Reach,
    messages: Receiver<Message>,
    publish: Publish,
    transcripts: Sender<transcripts::Note>,
    latest: Option<Facts>,
    watch: Option<Watch>,
    /// When the state was last read unprompted.
    reconciled: Instant,
    /// When all files were last looked at, and how long that took.
    swept: (Instant, Duration),
}

impl Worker {
    pub fn new(
        engine: Engine,
        reach: Reach,
        messages: Receiver<Message>,
        publish: Publish,
        transcripts: Sender<transcripts::Note>,
    ) -> Self {
        let (reconciled, swept) = (Instant::now(), (Instant::now(), Duration::ZERO));
        Self { engine, reach, messages, publish, transcripts, latest: None, watch: None, reconciled, swept }
    }

    pub fn run(mut self, noticed: Sender<Message>) {
        self.engine.remember().ok();
        let state_only = self.engine.first_facts(false);
        self.show(state_only);
        self.tell_scope();
        let listed = self.engine.first_facts(true);
        self.swept.1 = self.swept.0.elapsed();
        if listed.preview.len() > BIG_CHANGE {
            self.show(listed);
        }
        self.refresh();
        // Setting the watches takes a moment, and transcripts that are ready need not wait for it.
        if self.messages.try_recv().is_ok_and(|first| self.attend(first).is_break()) {
            return;
        }
        self.watch = Some(Watch::new(&self.engine, move |event| drop(noticed.send(Message::Noticed(event)))));
        loop {
            // What happened in a folder before its watch was set went unreported.
            while let Some(unseen) = self.watch.as_mut().and_then(|watch| watch.extend(&mut self.engine)) {
                self.engine.invalidate(unseen);
                self.refresh();
            }
            let patience = self.patience().saturating_sub(self.reconciled.elapsed());
            if patience.is_zero() {
                self.reconcile();
                continue;
            }
            match self.messages.recv_timeout(patience) {
                Ok(first) => {
                    if self.attend(first).is_break() {
                        return;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn attend(&mut self, first: Message) -> ControlFlow<()> {
        let (limit, mut dirty) = (Instant::now() + GATHER_LIMIT, Dirty::default());
        let more =
            std::iter::from_fn(|| (Instant::now() < limit).then(|| self.messages.recv_timeout(QUIET).ok()).flatten());
        let (mut jobs, mut agents) = (Vec::<Job>::new(), None);
        for message in std::iter::once(first).chain(more) {
            match message {
                Message::Noticed(event) => self.watch.iter_mut().for_each(|watch| watch.sort(&event, &mut dirty)),
                Message::Agents(newest) => agents = Some(newest),
                Message::Run(job) => jobs.push(job),
                Message::Stop => {
                    // Whoever asked is still waiting for an answer.
                    jobs.into_iter().for_each(|job| job(&mut self.engine)());
                    return ControlFlow::Break(());
                }
            }
        }
        let is_dirty = dirty.outside || !dirty.paths.is_empty();
        self.engine.invalidate(dirty);
        agents.iter().for_each(|agents| self.engine.set_agents(Arc::clone(agents)));
        let answers: Vec<_> = jobs.into_iter().map(|job| job(&mut self.engine)).collect();
        if is_dirty || self.latest.as_ref().is_none_or(|shown| self.engine.has_moved_past(shown)) {
            self.refresh();
        } else if let Some((agents, facts)) = agents.zip(self.latest.clone()) {
            self.show(Facts { agents, ..facts });
        }
        answers.into_iter().for_each(|answer| answer());
        ControlFlow::Continue(())
    }

    fn is_polling(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.failure().is_some())
    }

    /// Work that crashes leaves its marker as it was, so no event tells of its end.
    fn patience(&self) -> Duration {
        let is_running = self.latest.as_ref().is_some_and(|facts| !facts.state.running.is_empty());
        if is_running || self.is_polling() { POLL } else { RECONCILE }
    }

    /// Reads the state again, and all files too if that keeps the repository's worktrees together within a
    /// thousandth of the time, or a twentieth where nothing else would show a change.
    fn reconcile(&mut self) {
        let (started, (then, cost)) = (Instant::now(), self.swept);
        let cost = cost * self.latest.as_ref().map_or(1, |facts| facts.state.worktrees.len() as u32);
        let sweeps = then.elapsed() >= if self.is_polling() { cost * 20 } else { RECONCILE.max(cost * 1000) };
        self.engine.invalidate(Dirty { paths: sweeps.then(RawPath::default).into_iter().collect(), outside: true });
        self.refresh();
        self.reconciled = Instant::now();
        if sweeps {
            self.swept = (started, started.elapsed());
        }
    }

    fn tell_scope(&mut self) {
        let scope = self.engine.agent_scope();
        let scope = if self.reach == Reach::Worktree { scope.alone() } else { scope };
        self.transcripts.send(transcripts::Note::Scope(scope)).ok();
    }

    fn refresh(&mut self) {
        let unremembered = self.engine.remember().err();
        let mut facts = self.engine.facts();
        facts.faults.extend(unremembered);
        self.show(facts);
        self.tell_scope();
    }

    fn show(&mut self, facts: Facts) {
        self.latest = Some(facts.clone());
        let polling = self.watch.as_ref().and_then(Watch::failure).map(str::to_owned);
        (self.publish)(Arc::new(Snapshot { polling, ..Snapshot::of(facts) }));
    }
}

//! Answering a host whose agent is about to stop. No command is run.

use color_eyre::eyre::Result;
use jiff::Timestamp;

use crate::base::fault::Fault;
use crate::engine::{Dirty, Engine};
use crate::hosts::Follower;
use crate::judge::autopilot::{self, Ruling};
use crate::judge::verifiers::writers_correction;
use crate::project::autopilot::{Autopilot, Stop};
use crate::project::feedback::Batch;

impl Engine {
    /// A block that cannot be counted is an error, since uncounted blocks would never end.
    pub fn rule_on_stop(&mut self, stop: &Stop) -> Result<Ruling> {
        let (facts, _) = self.measured_afresh()?;
        // One that cannot be read is reported by `feedback`, and must not keep the others back.
        let (state, batches) = (&facts.state, self.send_backs(Some(&stop.session), &mut Vec::new()));
        let rule = |mut memory| (autopilot::rule(&facts, &batches, stop, &mut memory, Timestamp::now()), memory);
        let (ruling, memory) = rule(state.feature.autopilot.clone());
        if memory == state.feature.autopilot {
            return Ok(ruling);
        }
        // Again under the lock, so that of two agents which stop together only one is given a send-back.
        let writer = state.layout.writer()?;
        let (ruling, memory) = rule(Autopilot::recall(state.files()));
        memory.store(state.files(), &writer)?;
        Ok(ruling)
    }

    /// Changes when the person answers or sends something back. Only the state folder is read, so it is cheap.
    pub fn awaited_news(&mut self) -> impl PartialEq + use<> {
        self.invalidate(Dirty { outside: true, ..Dirty::default() });
        let state = self.state();
        let requests = &state.feature.requests;
        let waiting: Vec<_> = requests.ids().filter(|(_, waits)| *waits).map(|(id, _)| id.to_owned()).collect();
        (waiting, Batch::load_all(state.files(), &mut Vec::new()).len())
    }

    /// The stored ones and a writer's correction, oldest first. With `stopping`, only that session's writers count.
    pub fn send_backs(&mut self, stopping: Option<&str>, faults: &mut Vec<Fault>) -> Vec<Batch> {
        let state = self.state();
        let runs = Follower::resumed(&self.homes, &state.layout.root, state.began, &self.user.cache).runs();
        let mut batches = Batch::load_all(state.files(), faults);
        batches.extend(writers_correction(&runs, state.began, stopping));
        batches.sort_by_key(|batch| batch.at);
        batches
    }
}

//! Answering a host whose agent is about to stop. No command is run.

use color_eyre::eyre::Result;
use jiff::Timestamp;

use crate::engine::{Dirty, Engine};
use crate::judge::autopilot::{self, Ruling};
use crate::judge::facts::State;
use crate::project::autopilot::{Autopilot, Stop};
use crate::project::feedback::Batch;

impl Engine {
    /// A block that cannot be counted is an error, since uncounted blocks would never end.
    pub fn rule_on_stop(&mut self, stop: &Stop) -> Result<Ruling> {
        let (facts, _) = self.measured_afresh()?;
        let (state, batches) = (&facts.state, batches(&facts.state));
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
        (waiting, batches(&state).len())
    }
}

/// One that cannot be read is reported by `feedback`, and must not keep the others back.
fn batches(state: &State) -> Vec<Batch> {
    Batch::load_all(state.files(), &mut Vec::new())
}

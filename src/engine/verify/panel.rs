//! Final verification's verifiers: each alone first, then each on the blockers that only others found.

use color_eyre::eyre::Result;

use crate::engine::{Engine, Job};
use crate::judge::verifiers::{Errand, Launch, panel};
use crate::project::verifiers::{Panel, Purpose};

impl Engine {
    /// One after another, so that their servers and tests do not collide. The first round's runs are recorded.
    pub fn run_panel(&mut self, slots: &[Launch], phase: Option<u32>, job: &Job) -> Result<Panel> {
        let errands: Vec<_> = slots.iter().map(|slot| Errand::new(slot.clone(), phase, Purpose::Final)).collect();
        let mut runs = Vec::new();
        for errand in &errands {
            let run = self.run_errand(errand, job)?;
            self.record_run(job, &run)?;
            runs.push(run);
        }
        let mut pooled = panel::pool(runs);
        let again = errands.into_iter().zip(&pooled.runs).map(|(errand, first)| Errand {
            launch: Launch { why: "a second round, on the others' blockers".to_owned(), ..errand.launch },
            given: panel::unanswered(&pooled, first),
            next_number: first.defects.len() + 1,
            ..errand
        });
        for errand in again.filter(|errand| !errand.given.is_empty()).collect::<Vec<_>>() {
            let second = self.run_errand(&errand, job)?;
            panel::take_in(&mut pooled, &second);
            pooled.rounds = 2;
            if !second.touched.is_empty() {
                self.record_run(job, &second)?;
            }
        }
        Ok(pooled)
    }
}

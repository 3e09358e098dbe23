//! Launching verifiers, and recording what they found.

mod conversation;
mod errand;
mod panel;

use color_eyre::eyre::{Result, ensure};

use super::{Engine, Job};
use crate::judge::phases;
use crate::judge::verifiers::{self, Agenda, Errand, Request};
use crate::project::feedback::Batch;
use crate::project::records::Deed;
use crate::project::verifiers::VerifierRun;
use crate::run::verifier::{Confinement, program};

/// What a person should know of a launch before agreeing to it, if anything.
pub fn caution(errand: &Errand) -> Option<String> {
    let unconfined = "nothing here stops it writing to the worktree; signoff only compares before and after";
    let host = errand.launch.host;
    program(host).err().or_else(|| (Confinement::of(host) == Confinement::None).then(|| unconfined.to_owned()))
}

impl Engine {
    pub fn verifier_agenda(&mut self, request: Request, is_person: bool) -> Result<Agenda> {
        let (facts, _) = self.read_agents().measured_afresh()?;
        if let Some(fault) = facts.state.setting_faults.first() {
            return Err(fault.clone().into());
        }
        if let Some(phase) = request.phase {
            ensure!(phases::numbers(&facts).contains(&phase), "{} has no phase {phase}", facts.state.slug());
        }
        Ok(verifiers::agenda(&facts, request, is_person))
    }

    /// Launches exactly what was `shown`, one after another, and sends their blockers back as one batch.
    pub fn verify(&mut self, request: Request, shown: &[Errand], job: &Job) -> Result<Vec<VerifierRun>> {
        let agenda = self.verifier_agenda(request, job.person.is_some())?;
        ensure!(agenda.errands == shown, "what is to be launched changed while you were reading it; look again");
        let mut runs = Vec::new();
        let ended = shown.iter().try_for_each(|errand| {
            let run = self.run_errand(errand, job)?;
            self.record_run(job, &run).map(|()| runs.push(run))
        });
        // Also after a cancel, since the blockers that were found by then stand.
        let (facts, _) = self.measured()?;
        let failed = runs.iter().filter(|run| run.blockers().next().is_some());
        let units: Vec<_> = failed.map(|run| (run.phase, run.name.clone())).collect();
        if let Some(markdown) = verifiers::send_back(&facts, &units) {
            Batch::new(markdown).store(facts.state.files(), &facts.state.layout.writer()?)?;
            self.wrote(&facts.state.layout);
        }
        ended.map(|()| runs)
    }

    /// Older runs make way for it, with their reports and streams.
    fn record_run(&mut self, job: &Job, run: &VerifierRun) -> Result<()> {
        self.record(job.person, Deed::Verification { verification: run.clone() })?;
        let (facts, _) = self.measured()?;
        for (entry, old) in verifiers::spent(&facts, job.person.is_some()) {
            self.forget(&facts.state.layout, entry, old.log.iter().chain(&old.report).cloned());
        }
        self.wrote(&facts.state.layout);
        Ok(())
    }
}

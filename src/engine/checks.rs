//! Running checks and recording what they show, and the person's say in which may run.

use std::process::Command;
use std::time::Instant;

use color_eyre::eyre::{Result, WrapErr, eyre};

use super::{Engine, Job, Person, Progress};
use crate::base::text::listed;
use crate::base::{files, text};
use crate::judge::checks::{self, Check, Selection};
use crate::judge::facts::State;
use crate::project::checks::{CheckRun, Ending, Purpose};
use crate::project::marks;
use crate::project::records::{Deed, Entry};
use crate::project::running::{Underway, Work};
use crate::run::process::{self, Heard};
use crate::run::{failures, patterns};

/// Of each command, this many runs and their logs are kept.
const HISTORY: usize = 20;
const MOVED_KEPT: usize = 100;

impl Engine {
    /// Runs them one after another, and gives each as it then stands. A full smoke that is fresh is not run again.
    pub fn run_checks(&mut self, selection: &Selection, job: &Job) -> Result<Vec<Check>> {
        let facts = self.measured()?.0;
        require_readable(&facts.state)?;
        let chosen = checks::select(&facts, selection).map_err(|why| eyre!(why))?;
        let purpose = match selection {
            Selection::Spot(_) => Purpose::Spot,
            Selection::Seam => Purpose::Seam,
            _ => Purpose::Declared,
        };
        for (done, check) in chosen.iter().enumerate() {
            job.tell(Progress::Share { done, total: chosen.len() });
            let counts = job.person.is_none() || check.signed_run().is_some_and(|run| run.status.is_passing());
            if *selection != Selection::Feature || !check.declared.is_smoke || !check.status.is_passing() || !counts {
                self.run_check(check, purpose, job)?;
            }
        }
        job.proceed()?;
        let facts = self.measured()?.0;
        Ok(chosen.iter().filter_map(|check| checks::of_command(&facts, &check.command)).collect())
    }

    /// The engine must have looked at the worktree since anything else last ran.
    pub(super) fn run_check(&mut self, check: &Check, purpose: Purpose, job: &Job) -> Result<Entry> {
        job.step(&check.command)?;
        let (facts, before) = self.measured()?;
        let mut run = CheckRun {
            command: check.command.clone(),
            purpose,
            fingerprint: check.declared.fingerprint(&before),
            change: before.digest().clone(),
            rejected: check.denial.clone().filter(|_| !check.is_approved),
            ending: None,
            millis: 0,
            log: None,
            moved: Vec::new(),
            failures: Vec::new(),
        };
        // It shows as running until its record is there.
        let mut underway = None;
        if run.rejected.is_none() {
            let layout = &facts.state.layout;
            marks::keep(layout, &run.change, before.mark())?;
            execute(
                check,
                &facts.state,
                underway.insert(Underway::start(layout, Work::Check, &check.command, "log")?),
                job,
                &mut run,
            )?;
            let after = self.measured_afresh()?.1;
            if check.declared.fingerprint(&after) != run.fingerprint {
                let differing = before.listing.differing(&after.listing);
                run.moved =
                    check.declared.within_reach(differing.iter().map(|path| path.text().into_owned()).collect());
                run.moved.truncate(MOVED_KEPT);
            }
        }
        let entry = self.record(job.person, Deed::Check { check: run })?;
        drop(underway);
        self.forget_old_runs(&check.command);
        self.wrote(&facts.state.layout);
        Ok(entry)
    }

    /// A person's runs and an agent's are counted apart, so that an agent's cannot crowd the person's out.
    fn forget_old_runs(&mut self, command: &str) {
        let state = self.state();
        let runs = state.journal.iter().rev().filter_map(|entry| Some((entry, checks::run_of(entry)?)));
        let (signed, unsigned): (Vec<_>, Vec<_>) =
            runs.clone().filter(|(_, run)| run.command == command).partition(|(entry, _)| entry.is_human());
        for (entry, run) in signed.into_iter().skip(HISTORY).chain(unsigned.into_iter().skip(HISTORY)) {
            let is_only_use = runs.clone().filter(|(_, other)| other.change == run.change).count() == 1;
            let mark = is_only_use.then(|| marks::path(&state.layout, &run.change));
            self.forget(&state.layout, entry, run.log.iter().cloned().chain(mark));
        }
    }

    /// Lets exactly these commands run in this repository.
    pub fn approve(&mut self, _: Person, commands: &[String], despite_deny_list: bool) -> Result<String> {
        let state = self.state();
        let acting = self.acting(&state)?;
        for command in commands {
            acting.sign(state.slug(), Deed::Approval { command: command.trim().to_owned(), despite_deny_list })?;
        }
        self.wrote(&state.layout);
        Ok(format!("Approved: {}", listed(commands)))
    }
}

/// A config that cannot be read declares nothing, which must not read as "nothing to run".
pub(super) fn require_readable(state: &State) -> Result<()> {
    let of_contract = state.feature.contract.as_ref().err().map(|fault| fault.fault());
    state.setting_faults.iter().chain(of_contract).next().map_or(Ok(()), |fault| Err(fault.clone().into()))
}

fn execute(check: &Check, state: &State, underway: &mut Underway, job: &Job, run: &mut CheckRun) -> Result<()> {
    let (layout, started) = (&state.layout, Instant::now());
    let mut hear = |bytes: &[u8]| {
        underway.hear(bytes);
        job.tell(Progress::Output(bytes));
    };
    let ending = match &check.declared.patterns {
        Some(criterion) => {
            let breaches = patterns::breaches(layout, criterion);
            breaches.iter().for_each(|line| hear(format!("{line}\n").as_bytes()));
            Ending::Exit(i32::from(!breaches.is_empty()))
        }
        None => {
            // One pipe for both streams keeps their order.
            let mut shell = Command::new("/bin/sh");
            shell.arg("-c").arg(format!("exec 2>&1; {}", check.command)).current_dir(&layout.root);
            let listen = |heard: Heard| match heard {
                Heard::Output(bytes) | Heard::Errors(bytes) => hear(bytes),
                Heard::Silence => hear(&[]),
            };
            process::run(shell, &[], state.settings.checks.timeout(), &job.cancel, listen)
                .wrap_err("cannot start /bin/sh")?
        }
    };
    (run.ending, run.millis) = (Some(ending), started.elapsed().as_millis() as u64);
    underway.flush()?;
    let log = run.log.insert(underway.running.log.clone());
    if ending != Ending::Exit(0) && !underway.is_cut {
        run.failures = failures::named_in(&text::decode(&files::read(&layout.root.join(log)).unwrap_or_default()));
    }
    Ok(())
}

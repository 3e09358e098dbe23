//! Final verification: running what was cleared against a fixed target, and keeping the report.

use std::path::Path;
use std::sync::Arc;

use color_eyre::eyre::{OptionExt, Result, bail, ensure};

use super::{Clearance, Engine, Job, Progress};
use crate::base::fault::Fault;
use crate::base::files;
use crate::base::redact::{redact, redacted};
use crate::base::text::{decode, listed, terminal_line};
use crate::judge::checks::{self, Check, Run};
use crate::judge::facts::{Change, Facts};
use crate::judge::verdict::{self, Gathered, Ran, Standing};
use crate::project::checks::Purpose;
use crate::project::records::{Deed, Entry};
use crate::project::running::{self, Underway, Work};
use crate::project::shared_file::json_text;
use crate::project::verdict::{ImportedVerdict, stated_token};
use crate::project::{Layout, marks};

const EXCERPT_LINES: usize = 3;
const EXCERPT_LETTERS: usize = 300;
/// The most of an imported report that is kept.
const IMPORT_LIMIT: usize = 1 << 20;
/// Of each feature, this many verdicts are kept besides those that a handoff committed.
const HISTORY: usize = 20;

/// Where a verdict's report is kept, without the `.md` or `.json`.
pub fn report_path(layout: &Layout, entry: &Entry) -> String {
    layout.state_path(&format!("local/verdicts/{}", entry.record.file_name().trim_end_matches(".json")))
}

impl Engine {
    /// `seen` is what the person confirmed. It is refused if the gate would now clear anything else.
    pub fn run_verdict(&mut self, seen: &Clearance, job: &Job) -> Result<Standing> {
        self.measured_afresh()?;
        let now = self.clearance(seen.phase)?;
        let commands =
            |cleared: &Clearance| cleared.checks.iter().map(|check| check.command.clone()).collect::<Vec<_>>();
        let names: Vec<_> = now.merges.iter().map(|stage| &stage.branch.name).collect();
        ensure!(names.is_empty(), "{} must be merged first; add --merge", listed(&names));
        ensure!(
            now.seal == seen.seal && now.launches == seen.launches && commands(&now) == commands(seen),
            "the change moved while you were reading; run it again"
        );
        match &now.elsewhere {
            Some(root) => self.in_worktree(root)?.read_own_agents().verify_target(&now, job),
            None => self.verify_target(&now, job),
        }
    }

    fn verify_target(&mut self, cleared: &Clearance, job: &Job) -> Result<Standing> {
        let (start, change) = self.measured()?;
        let layout = &start.state.layout;
        let _underway = Underway::start(layout, Work::Verdict, "final verification", "log")?;
        let mut ran = Vec::new();
        let total = cleared.checks.len() + cleared.launches.len() + 1;
        for check in &cleared.checks {
            job.tell(Progress::Share { done: ran.len(), total });
            ran.push(self.run_or_reuse(check, job)?);
            self.require_unmoved(&start, &change, cleared)?;
        }
        job.tell(Progress::Share { done: ran.len(), total });
        let panel = match &cleared.settled {
            Some(panel) => panel.clone(),
            None => self.run_panel(&cleared.launches, cleared.phase, job)?,
        };
        job.tell(Progress::Share { done: total - 1, total });
        job.step("finding the callers of what was added")?;
        let surface = self.added_surface(&change)?;
        self.measured_afresh()?;
        let facts = self.read_own_agents().require_unmoved(&start, &change, cleared)?;
        let target = verdict::target(&start, &change, cleared.phase);
        let verdict =
            redacted(&verdict::conclude(&facts, Gathered { seal: cleared.seal.clone(), target, ran, panel, surface }))?;
        marks::keep(layout, &verdict.seal.change, change.mark())?;
        let entry = Arc::new(self.record(job.person, Deed::Verdict { verdict: Box::new(verdict.clone()) })?);
        let (path, writer) = (report_path(layout, &entry), layout.writer()?);
        writer.write(&format!("{path}.md"), &verdict.markdown(&entry))?;
        writer.write(&format!("{path}.json"), &json_text(&verdict))?;
        for old in verdict::all(&facts).filter(|old| old.provenance == entry.provenance).skip(HISTORY) {
            self.forget(
                layout,
                &old.entry,
                ["md", "json"].into_iter().map(|kind| format!("{}.{kind}", report_path(layout, &old.entry))),
            );
        }
        Standing::of(&facts, &entry).ok_or_eyre("the verdict was not recorded")
    }

    /// A denied command is never run here. A signed verdict reuses only what a person ran.
    fn run_or_reuse(&mut self, check: &Check, job: &Job) -> Result<Ran> {
        let fresh = |check: &Check| -> Option<Run> {
            let run = if job.person.is_some() { check.signed_run() } else { check.run.as_ref() };
            run.filter(|run| run.is_fresh).cloned()
        };
        let reused =
            fresh(check).filter(|run| if check.denial.is_some() { check.is_approved } else { run.status.is_passing() });
        let (is_reused, mut run) = (reused.is_some(), reused);
        // One that is not approved is recorded as rejected.
        if !is_reused && (check.denial.is_none() || !check.is_approved) {
            let entry = self.run_check(check, Purpose::Declared, job)?;
            job.proceed()?;
            let history = checks::of_command(&self.measured()?.0, &check.command).map(|check| check.history);
            run = history.into_iter().flatten().find(|run| run.entry.act == entry.act && run.record.ending.is_some());
        }
        let log = run.as_ref().filter(|run| !run.status.is_passing()).and_then(|run| run.record.log.as_ref());
        let output = log.and_then(|log| running::tail(&self.state().layout, log).ok()).unwrap_or_default();
        Ok(Ran { check: check.clone(), run, is_reused, excerpt: excerpt(&output) })
    }

    fn require_unmoved(&mut self, start: &Facts, change: &Change, cleared: &Clearance) -> Result<Facts> {
        let (facts, now) = self.measured()?;
        let moved = now.moved_since(&change.mark());
        let what = match cleared.seal.difference(&facts.seal().unwrap_or_default()) {
            _ if !moved.is_empty() => listed(&moved),
            _ if facts.state.head != start.state.head => "HEAD".to_owned(),
            difference if difference.is_empty() => return Ok(facts),
            difference => difference,
        };
        bail!(
            "the run is void, because {what} changed under it; stop what edits the worktree, or ignore what the checks write"
        )
    }

    /// A report that something else wrote, taken as being about the change as it is now.
    pub fn import_verdict(&mut self, file: &Path) -> Result<Standing> {
        let name = file.to_string_lossy();
        let bytes = files::read(file).map_err(|error| Fault::unreadable(name.as_ref(), error))?;
        let remedy = "Its `## 7. Final Verdict` must hold one Verdict Token: accepted, conditional-accept or blocked.";
        let text = decode(&bytes);
        let token = stated_token(&text)
            .map_err(|cause| Fault::new(name.as_ref(), format!("is invalid: it {cause}"), remedy))?;
        let facts = self.measured()?.0;
        let imported = ImportedVerdict {
            token,
            seal: facts.seal().unwrap_or_default(),
            source: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            text: redact(&text[..text.floor_char_boundary(IMPORT_LIMIT)]).into_owned(),
        };
        let entry = Arc::new(self.record(None, Deed::ImportedVerdict { imported })?);
        Standing::of(&facts, &entry).ok_or_eyre("the verdict was not recorded")
    }
}

/// Redacted before it is cut, so that no part of a secret is left.
fn excerpt(output: &str) -> String {
    let output = redact(output);
    let lines = output.lines().rev().map(terminal_line).filter(|line| !line.trim().is_empty());
    let mut last: Vec<String> =
        lines.take(EXCERPT_LINES).map(|line| line.trim().chars().take(EXCERPT_LETTERS).collect()).collect();
    last.reverse();
    if last.is_empty() { "It printed nothing.".to_owned() } else { format!("It ended: {}", last.join(" / ")) }
}

/// The files that have changed since evidence was made on the change with this digest, if that is still known.
pub fn moved_since(facts: &Facts, change: &crate::base::digest::Digest) -> Vec<String> {
    let mark = marks::load(&facts.state.layout, change);
    let now = facts.change.as_ref().filter(|_| facts.seal().is_some_and(|seal| seal.change != *change));
    mark.zip(now).map(|(mark, now)| now.moved_since(&mark)).unwrap_or_default()
}

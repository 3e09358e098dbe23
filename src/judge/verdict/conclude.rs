//! From what final verification gathered to exactly one token.

use super::points::{Points, point};
use super::{coverage, residual};
use crate::base::clock;
use crate::base::text::{count, listed};
use crate::judge::checks::{Check, Run, Status};
use crate::judge::evidence::{self, spoken};
use crate::judge::facts::{Change, Facts, short_id};
use crate::project::terms::Seal;
use crate::project::verdict::{Addition, Logged, StageLine, Target, Token, Verdict};
use crate::project::verifiers::{Coverage, Panel, Route};

/// One declared command's part in it.
pub struct Ran {
    pub check: Check,
    /// `None` if it was not run, and has no fresh record that counts.
    pub run: Option<Run>,
    pub is_reused: bool,
    /// The last lines of a failure's output.
    pub excerpt: String,
}

pub struct Gathered {
    pub seal: Seal,
    pub target: Target,
    pub ran: Vec<Ran>,
    pub panel: Panel,
    pub surface: Vec<Addition>,
}

impl Ran {
    pub(super) fn status(&self) -> Status {
        self.run.as_ref().map_or(Status::Rejected, |run| run.status)
    }
}

pub fn target(facts: &Facts, change: &Change, phase: Option<u32>) -> Target {
    let (state, (added, removed)) = (&facts.state, change.size());
    let plan = &state.feature.spec.plan;
    let implementation = state.feature.reports.latest(None).map(|report| &report.path);
    Target {
        phase,
        worktree: state.layout.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        branch: state.head.branch.clone(),
        base_ref: state.base.to_string(),
        base: state.base.commit.map(|commit| commit.to_string()),
        head: state.head.commit.map(|commit| commit.to_string()).unwrap_or_default(),
        commits: state.commits.iter().map(|commit| format!("{} {}", short_id(commit.id), commit.subject)).collect(),
        diff: format!("{}, +{added} −{removed}", count(change.code().count(), "file")),
        tier: facts.rating().map(|rating| rating.label(&change.assessment).replace(" tier", "")).unwrap_or_default(),
        source_report: implementation.or(plan.text.as_ref().map(|_| &plan.path)).cloned(),
    }
}

pub fn conclude(facts: &Facts, mut gathered: Gathered) -> Verdict {
    let (stages, mut points) = (evidence::stages(facts), Points::default());
    let coverage = coverage::of(facts, &gathered, &stages);
    let unserved = coverage::trace(facts, &mut gathered.surface);
    points.of_commands(facts, &gathered.ran);
    points.of_panel(facts, &gathered);
    let unmet = coverage.iter().filter(|row| matches!(row.coverage, Coverage::Unmet | Coverage::NotImplemented));
    for row in unmet {
        let route = if row.coverage == Coverage::Unmet { Route::Cause } else { Route::Plan };
        points.blockers.push(point(format!("{} is {}: {}", row.id, row.coverage, row.text), &row.evidence, route));
    }
    points.of_gates(facts, &gathered);
    points.of_stages(&stages, &gathered);
    if !unserved.is_empty() {
        let title = format!("No requirement needs {}", count(unserved.len(), "addition"));
        points.conditions.push(point(title, listed(&unserved), Route::Plan));
    }
    let Points { blockers, conditions } = points;
    let token = match (blockers.is_empty(), conditions.is_empty()) {
        (false, _) => Token::Blocked,
        (true, false) => Token::Conditional,
        (true, true) => Token::Accepted,
    };
    let runs = gathered.ran.iter().filter_map(|ran| Some(&ran.run.as_ref()?.entry));
    let lines = stages.all().map(|(stage, report)| StageLine {
        stage: stage.to_string(),
        status: spoken(report.status),
        provenance: report.provenance,
        description: report.description.clone(),
    });
    Verdict {
        token,
        blockers,
        conditions,
        risks: residual::risks(facts, &gathered),
        not_checked: residual::not_checked(facts, &gathered, &stages, coverage.is_empty()),
        coverage,
        commands: gathered.ran.iter().map(logged).collect(),
        stages: lines.into(),
        evidence: format!(
            "{}, with {} confidence, since {}",
            spoken(stages.aggregate),
            stages.confidence,
            stages.reason
        ),
        relied_on: runs.chain(stages.relied_on(&facts.state)).map(|entry| entry.record.id()).collect(),
        seal: gathered.seal,
        target: gathered.target,
        surface: gathered.surface,
        panel: gathered.panel,
    }
}

pub(super) fn logged(ran: &Ran) -> Logged {
    let result = match (&ran.run, &ran.check.denial) {
        (Some(run), _) => {
            let excused = if run.status == Status::Excused { ", in known environmental failures only" } else { "" };
            let reused = if ran.is_reused { ", reused from a fresh run" } else { "" };
            format!("{} in {}{excused}{reused}", run.record.outcome(), clock::duration(run.record.millis))
        }
        (None, Some(_)) if ran.check.is_approved => "not run: it is denied, and has no fresh, signed record".to_owned(),
        (None, denial) => format!("rejected and not run: {}", denial.as_deref().unwrap_or_default()),
    };
    let exit = ran.run.as_ref().and_then(|run| run.record.exit());
    Logged { command: ran.check.command.clone(), name: ran.check.declared.name(), exit, result }
}

//! From what final verification gathered to exactly one token.

use super::{coverage, residual};
use crate::base::clock;
use crate::base::text::{count, listed};
use crate::judge::acceptance;
use crate::judge::checks::{self, Check, Run, Status};
use crate::judge::evidence::{self, Stages, spoken};
use crate::judge::facts::{Change, Facts, short_id};
use crate::judge::gate::{self, Stage};
use crate::judge::inbox::{self, Item, Kind, Owner, Subject};
use crate::project::records::Provenance;
use crate::project::terms::Seal;
use crate::project::verdict::{Addition, Logged, Point, StageLine, Target, Token, Verdict};
use crate::project::verifiers::{Agreement, Coverage, Panel, Pooled, Route, Said};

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
        tier: facts.rating().map(|rating| rating.label(&change.assessment)).unwrap_or_default(),
        source_report: implementation.or(plan.text.as_ref().map(|_| &plan.path)).cloned(),
    }
}

#[derive(Default)]
struct Points {
    blockers: Vec<Point>,
    conditions: Vec<Point>,
}

fn point(title: impl Into<String>, evidence: impl Into<String>, route: impl Into<Option<Route>>) -> Point {
    Point { title: title.into(), evidence: evidence.into(), route: route.into(), is_disputed: false }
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
    points.of_gates(facts, gathered.target.phase);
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

fn logged(ran: &Ran) -> Logged {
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

fn blocker_of(pooled: &Pooled) -> Point {
    let defect = &pooled.defect;
    Point {
        is_disputed: pooled.agreement == Agreement::Disputed,
        ..point(&defect.title, &defect.evidence, defect.route)
    }
}

/// Who ruled that a disputed blocker does not stand, and why.
pub(super) fn ruling(facts: &Facts, seal: &Seal, pooled: &Pooled) -> Option<String> {
    let point = Some(blocker_of(pooled)).filter(|point| point.is_disputed)?;
    acceptance::reason_for(&facts.state, &Verdict::subject_of(seal, &point))
}

/// Every verifier answered, and no blocker of theirs stands. Launching them again would add nothing.
pub fn is_settled(facts: &Facts, Verdict { panel, seal, .. }: &Verdict) -> bool {
    let stands = |pooled: &Pooled| pooled.defect.is_blocker && ruling(facts, seal, pooled).is_none();
    panel.runs.iter().all(|run| matches!(run.said, Said::Pass | Said::Fail)) && !panel.findings.iter().any(stands)
}

impl Points {
    fn of_commands(&mut self, facts: &Facts, all: &[Ran]) {
        if all.is_empty() {
            self.conditions.push(point(
                "qa-command not configured",
                "Neither a plan nor the project declares a command.",
                None,
            ));
        }
        for ran in all {
            let title = format!("`{}` {}", ran.check.command, logged(ran).result);
            let title =
                ran.run.as_ref().map_or(title, |run| format!("`{}` {}", ran.check.command, run.record.outcome()));
            match (ran.status(), &ran.run) {
                (Status::Passed, _) => {}
                // The project's own list is guarded as config. A plan is the agent's to write.
                (Status::Excused, Some(run))
                    if checks::is_excused(&run.record, &facts.state.settings.checks.known_failures) => {}
                (Status::Excused, _) => {
                    self.conditions.push(point(title, "Only the plan says that this failure is known.", None))
                }
                (_, None) => self.conditions.push(point(title, "What it would have shown is unknown.", Route::Plan)),
                (_, Some(run)) if run.record.failures.is_empty() => {
                    self.blockers.push(point(title, &ran.excerpt, Route::Cause))
                }
                (_, Some(run)) => {
                    self.blockers.push(point(title, format!("Failed: {}", listed(&run.record.failures)), Route::Cause))
                }
            }
        }
    }

    fn of_panel(&mut self, facts: &Facts, Gathered { panel, seal, .. }: &Gathered) {
        let standing =
            panel.findings.iter().filter(|pooled| pooled.defect.is_blocker && ruling(facts, seal, pooled).is_none());
        self.blockers.extend(standing.map(blocker_of));
        for run in &panel.runs {
            let said = point(format!("{} on {} says {}", run.name, run.host, run.said), &run.reason, None);
            match run.said {
                Said::Partial => self.conditions.push(said),
                Said::Unavailable => self.blockers.push(said),
                Said::Fail if run.blockers().next().is_none() => self.blockers.push(said),
                Said::Pass | Said::Fail => {}
            }
        }
    }

    /// Whatever else closes release. A single stage answers only for what closes `dev`.
    fn of_gates(&mut self, facts: &Facts, phase: Option<u32>) {
        let stage = if phase.is_some() { Stage::Dev } else { Stage::Release };
        let is_answered = |item: &Item| match (item.kind, &item.subject) {
            (Kind::Verdict, _) | (Kind::Check, Subject::Unproven(_) | Subject::MissingProof(_)) => true,
            (_, Subject::Ran(_)) => item.acceptable.is_none(),
            _ => false,
        };
        for item in gate::blockers(facts, &inbox::items(facts), stage).into_iter().filter(|item| !is_answered(item)) {
            let route = match (item.kind, item.owner) {
                (Kind::Decision | Kind::Gate, _) => Some(Route::Direction),
                (Kind::Drift, _) => Some(Route::Plan),
                (Kind::Tamper | Kind::Claim, _) | (_, Owner::Agent) => Some(Route::Cause),
                _ => None,
            };
            let open = format!("An open {} item, the {}'s to settle.", item.kind, item.owner);
            self.blockers.push(point(&item.title, item.remedy().map_or(open, str::to_owned), route));
        }
    }

    fn of_stages(&mut self, stages: &Stages, gathered: &Gathered) {
        use evidence::Status::{Completed, NotVerified, Waived};
        let lacking = |name: &str, report: &evidence::StageReport| {
            let evidence = format!("{}. {}", report.description, report.remedy.as_deref().unwrap_or_default());
            point(
                format!("The {name} stage is neither completed nor waived"),
                crate::base::text::capitalised(&evidence),
                None,
            )
        };
        let (review, audience) = (&stages.review, &stages.audience);
        let is_verified = gathered.panel.runs.iter().any(|run| matches!(run.said, Said::Pass | Said::Fail));
        match review.status {
            _ if is_verified => {}
            Waived => {}
            Completed if review.provenance == Some(Provenance::Human) => {}
            Completed => self.conditions.push(point("No person has reviewed this change", &review.description, None)),
            _ => self.blockers.push(lacking("review", review)),
        }
        if gathered.target.phase.is_some() {
            return;
        }
        if stages.is_audience_required && !matches!(audience.status, Completed | Waived) {
            self.blockers.push(lacking("audience", audience));
        }
        if stages.executable.status == NotVerified && gathered.ran.iter().all(|ran| ran.status().is_passing()) {
            self.conditions.push(point("The executable stage is not verified", &stages.executable.description, None));
        }
    }
}

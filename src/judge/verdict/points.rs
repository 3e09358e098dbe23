//! The blockers and conditions of a verdict, each tied to its evidence.

use super::conclude::logged;
use super::{Gathered, Ran};
use crate::base::text::listed;
use crate::judge::acceptance;
use crate::judge::checks::{self, Status};
use crate::judge::evidence::{self, Stages};
use crate::judge::facts::Facts;
use crate::judge::gate::{self, Stage};
use crate::judge::inbox::{self, Item, Kind, Owner, Subject};
use crate::judge::verifiers::is_specialist;
use crate::project::records::Provenance;
use crate::project::terms::Seal;
use crate::project::verdict::{Point, Verdict};
use crate::project::verifiers::{Agreement, Pooled, Route, Said};

#[derive(Default)]
pub(super) struct Points {
    pub blockers: Vec<Point>,
    pub conditions: Vec<Point>,
}

pub(super) fn point(title: impl Into<String>, evidence: impl Into<String>, route: impl Into<Option<Route>>) -> Point {
    Point { title: title.into(), evidence: evidence.into(), route: route.into(), is_disputed: false }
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
    pub fn of_commands(&mut self, facts: &Facts, all: &[Ran]) {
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

    pub fn of_panel(&mut self, facts: &Facts, Gathered { panel, seal, .. }: &Gathered) {
        let standing =
            panel.findings.iter().filter(|pooled| pooled.defect.is_blocker && ruling(facts, seal, pooled).is_none());
        self.blockers.extend(standing.map(blocker_of));
        for run in &panel.runs {
            let said = point(run.heading(), &run.reason, None);
            match run.said {
                Said::Partial => self.conditions.push(said),
                Said::Unavailable => self.blockers.push(said),
                Said::Fail if run.blockers().next().is_none() => self.blockers.push(said),
                Said::Pass | Said::Fail => {}
            }
        }
    }

    /// Whatever else closes release. A single stage answers only for what closes `dev`.
    pub fn of_gates(&mut self, facts: &Facts, Gathered { target, panel, .. }: &Gathered) {
        let is_partial = panel.runs.iter().any(|run| run.said == Said::Partial);
        let stage = if target.phase.is_some() { Stage::Dev } else { Stage::Release };
        let is_answered = |item: &Item| match (item.kind, &item.subject) {
            (Kind::Verdict, _) | (Kind::Check, Subject::Unproven(_) | Subject::MissingProof(_)) => true,
            // It is a condition already.
            (Kind::Report, Subject::MissingProof(_)) => is_partial,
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
            self.blockers.push(point(&item.title, item.evidence(), route));
        }
    }

    pub fn of_stages(&mut self, stages: &Stages, gathered: &Gathered) {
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
        let is_verified = gathered
            .panel
            .runs
            .iter()
            .filter(|run| !is_specialist(&run.name))
            .any(|run| matches!(run.said, Said::Pass | Said::Fail));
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

//! What a verdict leaves open: known risks, and what nobody looked at.

use super::Gathered;
use super::points::ruling;
use crate::base::text::{count, listed};
use crate::judge::checks::Status;
use crate::judge::evidence::{self, Stages};
use crate::judge::facts::Facts;
use crate::project::evidence::Stage;
use crate::project::verdict::{Risk, Surface};

/// Of each kind, so that the report stays readable.
const MOST: usize = 20;

pub(super) fn risks(facts: &Facts, gathered: &Gathered) -> Vec<Risk> {
    let mut risks = Vec::new();
    let mut add = |escalates_if: &str, all: Vec<String>| {
        let more = (all.len() > MOST).then(|| format!("{} more of this kind", all.len() - MOST));
        risks.extend(
            all.into_iter().take(MOST).chain(more).map(|what| Risk { what, escalates_if: escalates_if.to_owned() }),
        );
    };
    let items = facts.change.iter().flat_map(|change| &change.assessment.items);
    let items = items.map(|risk| format!("{} at {}:{}: {}", risk.item.name(), risk.file, risk.line, risk.reason));
    add("no test exercises that line, since a mistake there is hard to notice or undo", items.collect());
    let accepted = facts
        .findings()
        .iter()
        .filter_map(|found| Some(format!("{} (accepted by {})", found.title(), found.accepted.as_ref()?)));
    add("what it no longer checks breaks", accepted.collect());
    let excused = gathered.ran.iter().filter(|ran| ran.status() == Status::Excused);
    add(
        "the failure is not the environment's, or kept later tests from running",
        excused.map(|ran| format!("`{}` fails in known environmental failures", ran.check.command)).collect(),
    );
    let findings = gathered.panel.findings.iter().filter_map(|pooled| match pooled.defect.is_blocker {
        true => Some(format!("{} (overruled by {})", pooled.defect.title, ruling(facts, &gathered.seal, pooled)?)),
        false => Some(format!("{} (advisory)", pooled.defect.title)),
    });
    add("it shows with realistic input", findings.collect());
    let comments = facts.change.iter().flat_map(|change| &change.comments).filter(|placed| !placed.is_outdated);
    add(
        "it names a defect",
        comments.map(|placed| format!("Open comment at {}: {}", placed.place(), placed.comment.text)).collect(),
    );
    let uncalled =
        gathered.surface.iter().filter(|added| added.callers.is_empty() && added.surface == Surface::Identifier);
    let uncalled: Vec<_> = uncalled.map(|added| format!("`{}`", added.name)).collect();
    let uncalled = (!uncalled.is_empty()).then(|| format!("Nothing here calls {}", listed(&uncalled)));
    add("it was meant to be called from this repository", uncalled.into_iter().collect());
    risks
}

pub(super) fn not_checked(
    facts: &Facts,
    gathered: &Gathered,
    stages: &Stages,
    has_no_requirements: bool,
) -> Vec<String> {
    let skipped = stages.all().into_iter().filter_map(|(stage, report)| match report.status {
        evidence::Status::Waived => Some(format!("The {stage} stage, which was {}.", report.description)),
        evidence::Status::NotRun if stage == Stage::Audience && !stages.is_audience_required => {
            Some("The audience stage, which this project does not require.".to_owned())
        }
        _ => None,
    });
    let binaries = facts.change.iter().flat_map(|change| change.code()).filter(|file| !file.is_text).count();
    let others = [
        has_no_requirements.then(|| "Whether it does what was asked: the requirements are absent.".to_owned()),
        gathered
            .panel
            .runs
            .is_empty()
            .then(|| "No verifier tried to break it: none is configured or called for.".to_owned()),
        (binaries > 0).then(|| format!("The content of {}.", count(binaries, "binary or oversized file"))),
        gathered.target.phase.map(|phase| format!("Every phase but {phase}, and how they work together.")),
    ];
    let rejected = gathered
        .ran
        .iter()
        .filter(|ran| ran.run.is_none())
        .map(|ran| format!("What `{}` would show.", ran.check.command));
    others.into_iter().flatten().chain(rejected).chain(skipped).collect()
}

//! The review stage: a person's completed review, or a verifier's report, of exactly this change.

use std::path::Path;
use std::sync::Arc;

use super::{StageReport, Status};
use crate::base::text::{count, one_line};
use crate::judge::facts::{Change, Facts};
use crate::judge::review::{Reviewed, reviewed};
use crate::project::evidence::Evidence;
use crate::project::records::{Deed, Entry, Provenance};
use crate::project::reports::{Outcome, VerifierReport};
use crate::project::verification::Verifier;
use crate::project::verifiers::{Purpose, Said, VerifierRun};

const REMEDY: &str = "Mark every changed file reviewed, or run `signoff evidence review` or `signoff verify`.";

pub(super) fn report(facts: &Facts) -> StageReport {
    let (seal, (read, total)) = (facts.seal(), marked(facts));
    let mut reviews = facts.state.entries().filter(|entry| entry.is_human()).filter_map(|entry| {
        let Evidence::Review { seal, score, .. } = Evidence::of(entry)? else { return None };
        Some((entry, seal, score))
    });
    let (mut report, mut reviewers) = (StageReport::new(Status::Completed, ""), Vec::new());
    let last = reviews.next_back();
    let own = last.into_iter().chain(reviews.rev()).find(|review| Some(review.1) == seal.as_ref());
    if let Some((entry, _, score)) = own {
        reviewers.push(format!("reviewed by {}{}", entry.act.by, scored(*score)));
        report = report.resting_on([(Provenance::Human, entry)]);
    } else if read == total && total > 0 {
        reviewers.push(format!("you marked {} reviewed", if total == 1 { "the one file" } else { "every file" }));
        report.add(Provenance::Human, None);
    }
    let (runs, written) = (fresh_runs(facts), qa_report(facts));
    for (entry, run) in runs.iter().filter(|(_, run)| matches!(run.said, Said::Pass | Said::Fail)) {
        reviewers.push(format!("{} says {}{}", run.name, run.said, scored(run.score)));
        report = report.resting_on([(entry.provenance.max(Provenance::Agent), *entry)]);
    }
    if let Some((written, true)) = written {
        reviewers.push(format!("the QA report says {}", written.stated.as_deref().unwrap_or_default()));
        report.add(Provenance::Imported, written.written);
    }
    if !reviewers.is_empty() {
        return StageReport { description: reviewers.join("; "), ..report };
    }
    let earlier = last.map(|review| review.1).or(all_runs(facts).next_back().map(|(_, run)| &run.seal));
    let (status, description) = match (runs.first(), earlier.zip(seal.as_ref())) {
        _ if read > 0 => (Status::Incomplete, format!("{read} of {} reviewed", count(total, "file"))),
        (Some((_, run)), _) => (Status::NotVerified, format!("{} gave no verdict: it was {}", run.name, run.said)),
        (_, Some((then, now))) => (Status::NotVerified, format!("{} changed since the review", then.difference(now))),
        _ if written.is_some() => (Status::NotVerified, "the code changed since the QA report".to_owned()),
        _ => (Status::NotRun, "nobody has reviewed this change".to_owned()),
    };
    StageReport::lacking(status, description, REMEDY)
}

fn scored(score: Option<u8>) -> String {
    score.map(|score| format!(", score {score}")).unwrap_or_default()
}

/// How many of the changed files the person has marked reviewed as they are now, and how many there are.
pub fn marked(facts: &Facts) -> (usize, usize) {
    let files = || facts.change.iter().flat_map(|change| change.code());
    (files().filter(|file| reviewed(&facts.state.review, file) == Reviewed::Yes).count(), files().count())
}

/// A run of one phase, or one that only tries earlier blockers again, is no review of the change.
fn all_runs(facts: &Facts) -> impl DoubleEndedIterator<Item = (&Arc<Entry>, &VerifierRun)> {
    let runs = facts.state.entries().filter_map(|entry| match &entry.act.deed {
        Deed::Verification { verification } => Some((entry, verification)),
        _ => None,
    });
    runs.filter(|(_, run)| run.phase.is_none() && run.purpose != Purpose::Recheck)
}

/// Each verifier's newest run on exactly this change. One that could not start does not hide its earlier verdict.
pub(super) fn fresh_runs(facts: &Facts) -> Vec<(&Arc<Entry>, &VerifierRun)> {
    let seal = facts.seal();
    let mut runs: Vec<_> = all_runs(facts).rev().filter(|(_, run)| Some(&run.seal) == seal.as_ref()).collect();
    runs.sort_by_key(|(_, run)| (&run.name, run.said == Said::Unavailable));
    runs.dedup_by_key(|(_, run)| &run.name);
    runs
}

/// AIOSON's QA report, if it has a verdict, and whether it is fresh.
fn qa_report(facts: &Facts) -> Option<(&VerifierReport, bool)> {
    let report = facts.state.feature.reports.latest(Some(Verifier::Qa))?;
    let change = facts.change.as_ref().filter(|_| report.outcome != Outcome::Unknown)?;
    Some((report, report.written.is_some_and(|written| edited_after(facts, change, written).next().is_none())))
}

/// For evidence that names no content and has only a time. A deleted file is as new as the folder that held it.
pub fn edited_after<'a>(facts: &'a Facts, change: &'a Change, time: jiff::Timestamp) -> impl Iterator<Item = &'a str> {
    let modified =
        |path: &str| Path::new(path).ancestors().find_map(|path| facts.state.layout.modified(path.to_str()?));
    change.code().map(|file| file.path.as_str()).filter(move |path| modified(path).is_none_or(|edited| edited > time))
}

/// The titles of what reviewers found and nobody has fixed or let stand.
pub fn open_findings(facts: &Facts) -> Vec<String> {
    let mut titles = Vec::new();
    for (_, run) in fresh_runs(facts) {
        let mut blockers = run.defects.iter().filter(|defect| defect.is_blocker).peekable();
        titles.extend((run.said == Said::Fail && blockers.peek().is_none()).then(|| format!("{} says fail", run.name)));
        titles.extend(blockers.map(|defect| format!("{}: {}", run.name, defect.title)));
    }
    let failed = qa_report(facts).filter(|(report, is_fresh)| *is_fresh && report.outcome == Outcome::Fail);
    titles.extend(failed.map(|(report, _)| format!("{} says fail", report.path)));
    let comments = facts.change.iter().flat_map(|change| &change.comments).filter(|placed| !placed.is_outdated);
    titles.extend(comments.map(|placed| format!("{} {}", placed.place(), placed.comment.text)));
    titles.extend(facts.findings().iter().filter(|found| found.blocking).map(|found| found.title()));
    titles.extend(super::imported::in_change(facts).map(|found| found.title()));
    let objections =
        super::audience::objections(facts).into_iter().filter(|item| super::imported::is_open(facts, item));
    titles.into_iter().chain(objections.map(|item| item.title)).map(|title| one_line(&title)).collect()
}

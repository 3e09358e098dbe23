//! The review stage: a person's completed review, or a verifier's report, of exactly this change.

use std::sync::Arc;

use super::{StageReport, Status};
use crate::base::text::{count, one_line};
use crate::judge::facts::Facts;
use crate::judge::review::{Reviewed, reviewed};
use crate::judge::verifiers::{self, Member, Request, is_specialist, run_of};
use crate::project::evidence::Evidence;
use crate::project::records::{Entry, Provenance};
use crate::project::reports::{Outcome, VerifierReport};
use crate::project::verification::Verifier;
use crate::project::verifiers::{Said, VerifierRun};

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
    let (members, written) = (members(facts), qa_report(facts));
    let whole = || members.iter().filter(|member| member.phase.is_none() && !is_specialist(&member.called.launch.name));
    for (member, (entry, run)) in whole().filter_map(|member| Some((member, verdict_of(facts, member)?))) {
        let aside = if member.status == verifiers::Status::LetStand { ", which was let stand" } else { "" };
        reviewers.push(format!("{} says {}{}{aside}", run.name, run.said, scored(run.score)));
        report = report.resting_on([(entry.provenance.max(Provenance::Agent), entry)]);
    }
    if let Some((written, true)) = written {
        reviewers.push(format!("the QA report says {}", written.stated.as_deref().unwrap_or_default()));
        report.add(Provenance::Imported, written.written);
    }
    if !reviewers.is_empty() {
        return StageReport { description: reviewers.join("; "), ..report };
    }
    let runs: Vec<_> = whole().flat_map(|member| member.course.runs()).collect();
    let (tried, judged): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| Some(&run.seal) == seal.as_ref());
    let earlier = last.map(|review| review.1).or(judged.into_iter().rfind(|run| has_verdict(run)).map(|run| &run.seal));
    let (status, description) = match (tried.last(), earlier.zip(seal.as_ref())) {
        _ if read > 0 => (Status::Incomplete, format!("{read} of {} reviewed", count(total, "file"))),
        (Some(run), _) => (Status::NotVerified, format!("{} gave no verdict: it was {}", run.name, run.said)),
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

fn members(facts: &Facts) -> Vec<Member> {
    let has_run = facts.state.journal.iter().any(|entry| run_of(entry).is_some());
    if has_run { verifiers::roster(facts, Request::default()) } else { Vec::new() }
}

fn has_verdict(run: &VerifierRun) -> bool {
    matches!(run.said, Said::Pass | Said::Fail)
}

/// Its last pass or fail on exactly this change, of the records that count.
fn verdict_of<'a>(facts: &Facts, member: &'a Member) -> Option<(&'a Arc<Entry>, &'a VerifierRun)> {
    let (seal, runs) = (facts.seal()?, member.course.history.iter().filter_map(|entry| Some((entry, run_of(entry)?))));
    runs.rev().find(|(_, run)| run.seal == seal && has_verdict(run))
}

/// The titles of the verifiers' blockers that are neither cleared, let stand, nor ruled on in a verdict.
pub(super) fn open_blockers(facts: &Facts) -> Vec<String> {
    let members = members(facts);
    let open = if members.is_empty() { Vec::new() } else { verifiers::open_blockers(facts) };
    let failed = members.iter().filter(|member| member.status == verifiers::Status::Failed).map(Member::label);
    let unexplained = failed.filter(|label| open.iter().all(|(verifier, _)| verifier != label));
    let standing = open.iter().filter(|(_, defect)| verifiers::accepted_in_verdict(facts, &defect.title).is_none());
    let titles = standing.map(|(verifier, defect)| format!("{verifier}: {}", defect.title));
    titles.chain(unexplained.map(|label| format!("{label} says fail"))).collect()
}

/// AIOSON's QA report, if it has a verdict, and whether it is fresh.
fn qa_report(facts: &Facts) -> Option<(&VerifierReport, bool)> {
    let report = facts.state.feature.reports.latest(Some(Verifier::Qa))?;
    let counts = report.outcome != Outcome::Unknown && !verifiers::is_superseded(facts, report);
    counts.then(|| (report, super::is_fresh(facts, report)))
}

/// The titles of what reviewers found and nobody has fixed or let stand.
pub fn open_findings(facts: &Facts) -> Vec<String> {
    let mut titles = open_blockers(facts);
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

//! Whether a change is signed off, and the summary that goes with a sign-off.

use std::sync::Arc;

use super::acceptance;
use super::facts::{BaseOrigin, Change, Facts, State};
use super::gate::Stage;
use super::inbox::{Item, Kind};
use super::verdict::Standing;
use crate::base::digest::Digest;
use crate::base::markup::{bullets, escaped};
use crate::base::redact::redact;
use crate::project::Layout;
use crate::project::handoff::Handoff;
use crate::project::records::{Deed, Entry, signers_path};
use crate::project::terms::governs;
use crate::project::verdict::Verdict;

/// A handoff in the project's records, whoever signed it.
pub struct Filed {
    pub entry: Arc<Entry>,
    /// The files written with it that are gone or edited.
    pub damaged: Vec<String>,
}

pub fn of(entry: &Entry) -> Option<&Handoff> {
    if let Deed::Handoff { handoff } = &entry.act.deed { Some(handoff) } else { None }
}

/// A trusted sign-off on the change as it is now, committed or not. It may have been made on a branch that is now merged.
pub fn current(facts: &Facts) -> Option<&Arc<Entry>> {
    let is_current =
        |entry: &&Arc<Entry>| of(entry).is_some_and(|handoff| Some(&handoff.seal) == facts.seal().as_ref());
    facts.state.journal.iter().rev().filter(|entry| entry.is_human()).find(is_current)
}

/// When a person last signed the feature off.
pub fn last_at(state: &State) -> Option<jiff::Timestamp> {
    let own = state.journal.iter().filter(|entry| entry.is_human() && entry.act.feature == *state.slug());
    own.filter(|entry| of(entry).is_some()).map(|entry| entry.act.at).max()
}

pub fn terms_in_git(layout: &Layout, change: &Change, requirement_paths: &[String]) -> Digest {
    let governs = governs(layout);
    let is_term = |path: &str| governs(path) || requirement_paths.iter().any(|known| known == path);
    change.listing.fingerprint(&format!("\0terms\n{}", requirement_paths.join("\n")), is_term).unwrap_or_default()
}

/// The `signed` gate. It does not ask which feature this is, since CI checks out no branch.
pub fn blockers(facts: &Facts, inbox: &[Item], filed: &[Filed]) -> Vec<Item> {
    let mut blockers: Vec<_> = inbox.iter().filter(|item| item.kind == Kind::Unreadable).cloned().collect();
    let seal = facts.seal().unwrap_or_default();
    let of_change =
        filed.iter().rev().filter(|one| of(&one.entry).is_some_and(|handoff| handoff.seal.change == seal.change));
    let flaws: Vec<_> = of_change.map(|one| flaw(facts, one)).collect();
    if flaws.iter().all(Option::is_some) {
        let remedy = flaws.into_iter().flatten().next().unwrap_or_else(|| why_none(facts, filed));
        blockers.push(Item::lacking(Stage::Signed, Kind::Handoff, "No trusted handoff for this change", remedy));
    }
    blockers
}

/// Why a handoff of this change does not count.
fn flaw(facts: &Facts, Filed { entry, damaged }: &Filed) -> Option<String> {
    let layout = &facts.state.layout;
    let has_its_terms = of(entry).zip(facts.change.as_ref()).is_some_and(|(handoff, change)| {
        terms_in_git(layout, change, &handoff.requirement_paths) == handoff.terms_in_git
    });
    Some(match damaged.first() {
        _ if !entry.is_intact => {
            "There is one, but it is not as it was signed. Restore it, or sign off again.".to_owned()
        }
        _ if !entry.is_human() => format!(
            "{} signed it off, but {} on the base branch does not list that key. They add it there with `signoff signer add`.",
            entry.act.by,
            signers_path(layout)
        ),
        _ if !has_its_terms => {
            "The requirements, rules or config are not those that were signed off. Commit them, or sign off again."
                .to_owned()
        }
        Some(name) => format!("{name}, which was signed with it, is edited or missing. Restore it."),
        None => return None,
    })
}

fn why_none(facts: &Facts, filed: &[Filed]) -> String {
    let fingerprint = facts.change.as_ref().map(|change| change.fingerprint());
    let of_content = filed
        .iter()
        .rev()
        .filter_map(|one| of(&one.entry))
        .find(|handoff| Some(&handoff.fingerprint) == fingerprint.as_ref());
    let own_base = facts.state.base.commit.map(|commit| commit.to_string());
    match of_content.and_then(|handoff| handoff.base.as_ref()).filter(|base| Some(*base) != own_base.as_ref()) {
        Some(base) => format!(
            "This code was signed off as a change since {base:.7}. If the work did begin there, pass that as --base."
        ),
        None if facts.state.base.origin == BaseOrigin::Unanchored => {
            "The base is unanchored: pass --base REV.".to_owned()
        }
        None => "A person must run `signoff handoff` on exactly this change, and commit what it writes.".to_owned(),
    }
}

/// What the person decided or let stand on the way here: the latest act on each.
pub fn acts_behind<'a>(facts: &'a Facts, verdict: &Verdict) -> Vec<&'a Arc<Entry>> {
    let state = &facts.state;
    let findings = facts.change.iter().flat_map(|change| {
        change
            .findings
            .iter()
            .filter(|found| found.accepted.is_some())
            .map(|found| acceptance::of_finding(found, change))
    });
    let conditions = verdict.conditions.iter().map(|point| Verdict::subject_of(&verdict.seal, point));
    let subjects: Vec<_> =
        findings.chain(conditions).chain(facts.agents.claims.iter().map(acceptance::of_claim)).collect();
    let (mut seen, mut acts) = (std::collections::HashSet::new(), Vec::new());
    for entry in state.journal.iter().rev().filter(|entry| entry.is_human()) {
        let is_own = entry.act.feature == *state.slug() && entry.act.at >= state.began;
        let topic = match &entry.act.deed {
            Deed::Acceptance { subject, .. } if subjects.contains(subject) => subject.to_string(),
            Deed::Decision { id, .. } | Deed::Gate { id, .. } if is_own => id.clone(),
            Deed::Approval { command, despite_deny_list: true }
                if verdict.commands.iter().any(|row| row.command == *command) =>
            {
                command.clone()
            }
            Deed::Acknowledgement { .. } | Deed::Baseline { .. } | Deed::Escalation { .. } | Deed::Signer { .. }
                if is_own =>
            {
                entry.act.at.to_string()
            }
            _ => continue,
        };
        acts.extend(seen.insert(topic).then_some(entry));
    }
    acts.reverse();
    acts
}

/// Fit for a pull request.
pub fn summary(facts: &Facts, standing: &Standing, verdict: &Verdict, by: &str) -> String {
    let (state, target) = (&facts.state, &verdict.target);
    let title = state.feature.spec.title.as_deref().unwrap_or(state.slug().as_str());
    let decided = acts_behind(facts, verdict).into_iter().filter_map(|entry| match &entry.act.deed {
        Deed::Decision { id, status, choice, .. } => {
            let asked = state.feature.requests.decisions.iter().find(|tracked| tracked.item.asked.id == *id)?;
            Some(format!("{} {choice} ({id}, {status})", asked.item.asked.title()))
        }
        Deed::Gate { id, status, .. } => Some(format!("Gate {id}: {status}")),
        Deed::Acceptance { title, reason, .. } => Some(format!("Accepted: {title}, because {reason}")),
        Deed::Approval { command, .. } => Some(format!("Approved despite the deny-list: `{command}`")),
        Deed::Baseline { accepted } => {
            Some(format!("Recorded as debt: {}", crate::base::text::count(accepted.len(), "violation")))
        }
        _ => None,
    });
    let sections = [
        ("Commits", bullets(target.commits.iter().rev())),
        ("Checks", verdict.command_log()),
        ("Requirements", verdict.requirements()),
        ("Evidence", format!("{}\n{}", verdict.stages(), verdict.verifiers())),
        ("Decided by a person", bullets(decided)),
        ("Left open", verdict.residual()),
    ];
    let opening = format!(
        "# {}\n\nSigned off by {} on a verdict of **{}**. {}; risk tier {}. Change `{}`.\n",
        escaped(title),
        escaped(by),
        standing.token,
        escaped(&target.diff),
        escaped(&target.tier),
        verdict.seal.change.short()
    );
    let sections = sections.into_iter().filter(|(_, body)| !body.is_empty());
    redact(&sections.fold(opening, |text, (title, body)| format!("{text}\n## {title}\n\n{body}"))).into_owned()
}

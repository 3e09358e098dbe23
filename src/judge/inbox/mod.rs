//! The Inbox: what someone must act on, and nothing else. The gates are read off the same list.

mod evidence;
mod of_agent;
mod of_person;
mod of_transcripts;

use jiff::Timestamp;
use serde::Serialize;

use super::checks::Check;
use super::claims::{Alarm, Claim};
use super::facts::Facts;
use super::gate::Stage;
use super::provenance::{Imported, Tracked};
use super::standing::Standing;
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::keyword::keywords;
use crate::hosts::Run;
use crate::project::decisions::Decision;
use crate::project::features::Slug;
use crate::project::harness::{CriterionResult, Gate};
use crate::project::reports::VerifierReport;
use crate::project::workflow::Refusal;

keywords! {
    /// In the order that the Inbox lists them.
    pub enum Kind {
        Unreadable = "unreadable",
        Decision = "decision",
        Gate = "gate",
        Waiting = "waiting",
        Stuck = "stuck",
        Claim = "claim",
        Tamper = "tamper",
        Conduct = "conduct",
        Imported = "imported",
        Baseline = "baseline",
        Refusal = "refusal",
        Summary = "summary",
        Conflict = "conflict",
        Rule = "rule",
        Audit = "audit",
        Drift = "drift",
        Check = "check",
        Report = "report",
        Evidence = "evidence",
        Base = "base",
        Verdict = "verdict",
        Handoff = "handoff",
    }
}

keywords! {
    pub enum Owner { Person = "person", Agent = "agent" }
}

#[derive(Clone, Debug, Serialize)]
pub struct Item {
    pub kind: Kind,
    pub title: String,
    pub owner: Owner,
    /// The first gate that it closes. It closes the later ones too.
    pub blocks: Option<Stage>,
    pub since: Option<Timestamp>,
    /// The same from one snapshot to the next, so that the cursor can stay on it.
    #[serde(skip)]
    pub key: String,
    #[serde(skip)]
    pub subject: Subject,
    /// What the person signs to let it stand, if they may.
    #[serde(skip)]
    pub acceptable: Option<Digest>,
}

/// The evidence behind an item.
#[derive(Clone, Debug)]
pub enum Subject {
    Fault(Fault),
    Decision(Slug, Box<Tracked<Decision>>),
    Gate(Slug, Box<Gate>),
    Imported(Vec<Imported>),
    /// Blocking violations that the base already had.
    OlderViolations(Vec<Standing>),
    Refusal(Refusal),
    Summary,
    /// A file with an unresolved conflict.
    Conflict(String),
    Waiting(std::sync::Arc<Run>),
    Claim(Box<Claim>),
    Alarm(Alarm),
    Finding(Standing),
    /// As the harness reported it.
    Check(CriterionResult),
    /// A check that failed.
    Ran(Box<Check>),
    /// A check with no fresh result.
    Unproven(Box<Check>),
    Report(VerifierReport),
    /// Told in Markdown. `row` is the key of its row in Checks, or for evidence and verdicts in Verdict.
    Explained {
        markdown: String,
        row: Option<String>,
    },
    /// Proof that does not exist yet, and how to get it.
    MissingProof(String),
}

impl Item {
    pub fn remedy(&self) -> Option<String> {
        match &self.subject {
            Subject::Fault(Fault { remedy, .. }) | Subject::MissingProof(remedy) => Some(remedy.clone()),
            Subject::Ran(check) | Subject::Unproven(check) => {
                Some(check.remedy().to_owned()).filter(|remedy| !remedy.is_empty())
            }
            Subject::Decision(_, tracked) => Some(format!(
                "Answer it in the workbench, or with `signoff decision resolve {} ANSWER`.",
                tracked.item.asked.id
            )),
            Subject::Report(report) => Some(format!(
                "Fix what it found. Then have {} written again, or get a later pass from `signoff verify --again` if it launches that verifier.",
                report.path
            )),
            _ => None,
        }
    }

    /// It is proof that does not exist yet, and nothing that went wrong.
    pub fn is_unproven(&self) -> bool {
        matches!(self.subject, Subject::MissingProof(_) | Subject::Unproven(_))
    }

    pub(super) fn new(kind: Kind, owner: Owner, key: impl std::fmt::Display, title: &str, subject: Subject) -> Self {
        let title = crate::base::text::one_line(title);
        Self { kind, title, owner, blocks: None, since: None, key: format!("{kind}:{key}"), subject, acceptable: None }
    }

    /// Proof that does not exist yet closes a gate, and is no Inbox item.
    pub(super) fn lacking(stage: Stage, kind: Kind, title: &str, remedy: impl Into<String>) -> Self {
        Self::new(kind, Owner::Person, title, title, Subject::MissingProof(remedy.into())).blocking(stage)
    }

    /// The person has not let it stand.
    fn is_open(&self, state: &super::facts::State) -> bool {
        self.acceptable.as_ref().is_none_or(|subject| super::acceptance::reason_for(state, subject).is_none())
    }

    pub(super) fn blocking(self, stage: impl Into<Option<Stage>>) -> Self {
        Self { blocks: stage.into(), ..self }
    }

    pub(super) fn acceptable(self, subject: Digest) -> Self {
        Self { acceptable: Some(subject), ..self }
    }

    pub(super) fn since(self, since: Option<Timestamp>) -> Self {
        Self { since, ..self }
    }
}

/// What the person may let stand: Inbox items, and imported findings too slight to be one.
pub fn acceptable(facts: &Facts) -> Vec<Item> {
    items(facts)
        .into_iter()
        .filter(|item| item.acceptable.is_some())
        .chain(super::evidence::undisposed(facts))
        .collect()
}

pub fn items(facts: &Facts) -> Vec<Item> {
    let mut items = of_person::items(facts);
    items.extend(of_agent::items(facts));
    items.extend(of_transcripts::items(facts));
    let others = [super::checks::items, super::verifiers::items, super::evidence::items, super::verdict::items];
    items.extend(others.into_iter().flat_map(|items| items(facts)).filter(|item| item.is_open(&facts.state)));
    items.extend(super::autopilot::stuck(facts, &items).filter(|item| item.is_open(&facts.state)));
    // A waiting agent closes no gate, yet nothing moves until it is answered.
    items.sort_by_key(|item| (item.owner, item.blocks.is_none() && item.kind != Kind::Waiting, item.kind));
    items
}

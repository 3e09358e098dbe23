//! The tier that counts: the detected one, raised by whatever anyone has declared. Nothing lowers it.

use jiff::Timestamp;
use serde::Serialize;

use super::facts::{BaseOrigin, Facts, FeatureState, State};
use super::tier::{Assessment, Item, Tier};
use crate::hosts::report::{RiskLine, risk_lines};
use crate::project::records::Deed;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Declared {
    pub item: Item,
    pub reason: String,
    /// A person's name, `an agent`, or the report or plan that has the Risk line.
    pub source: String,
    pub at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Rating {
    pub tier: Tier,
    pub detected: Tier,
    pub escalations: Vec<Declared>,
    /// Risk lines that deny what was detected, or cannot be read.
    pub mismatches: Vec<String>,
    pub independent_verifiers: u8,
    pub next: &'static str,
}

/// A `Risk:` line and where it stands.
#[derive(Clone, Debug)]
pub struct Stated {
    pub line: RiskLine,
    pub source: String,
    pub at: Option<Timestamp>,
}

/// In the plan and the verifiers' reports.
pub fn stated_in_files<'a>(files: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Stated> {
    let of_file = |(path, text): (&'a str, &str)| {
        risk_lines(text).into_iter().map(move |line| Stated { line, source: path.to_owned(), at: None })
    };
    files.flat_map(of_file).collect()
}

pub fn rate(facts: &Facts, assessment: &Assessment) -> Rating {
    let stated = || facts.state.feature.risk_lines.iter().chain(&facts.agents.risk_lines);
    let mut escalations = recorded(facts);
    for Stated { line, source, at } in stated().chain(facts.touched().flat_map(|other| &other.risk_lines)) {
        if let RiskLine::Item { item, reason } = line {
            escalations.extend(Item::from_number(*item).map(|item| Declared {
                item,
                reason: reason.clone(),
                source: source.clone(),
                at: *at,
            }));
        }
    }
    let mut seen = std::collections::HashSet::new();
    escalations.retain(|declared| seen.insert((declared.item, declared.reason.clone())));
    let unowned = assessment.items.iter().find(|risk| escalations.iter().all(|declared| declared.item != risk.item));
    let mismatches = stated().filter_map(|Stated { line, source, .. }| match (line, unowned) {
        (RiskLine::None, Some(risk)) => Some(format!(
            "{source} says `Risk: none`, but {}:{} shows item {} ({})",
            risk.file,
            risk.line,
            risk.item.number(),
            risk.item.name()
        )),
        (RiskLine::Malformed(text), _) if stated_by_agent(facts, source) => {
            Some(format!("{source} has a Risk line that names no item: {text}"))
        }
        _ => None,
    });
    let mut mismatches: Vec<_> = mismatches.collect();
    mismatches.dedup();
    let is_escalated = !escalations.is_empty();
    let next = match assessment.tier {
        _ if is_escalated => "the writer's own checks, then exactly one independent verifier",
        Tier::Passive => "nobody: reading the result back is enough",
        Tier::Medium => "the writer: its own checks are enough",
        Tier::High => "the writer; escalating adds one independent verifier",
    };
    let tier = if is_escalated { Tier::High } else { assessment.tier };
    Rating {
        tier,
        detected: assessment.tier,
        escalations,
        mismatches,
        independent_verifiers: is_escalated.into(),
        next,
    }
}

/// A plan often has prose after `Risk:`, which is no fault. A closing message owes the exact form.
fn stated_by_agent(facts: &Facts, source: &str) -> bool {
    facts.agents.risk_lines.iter().any(|stated| stated.source == source)
}

/// Release answers for every feature that the change touches, so theirs count too.
fn recorded(facts: &Facts) -> Vec<Declared> {
    let state = &facts.state;
    let own =
        recorded_for(state, &state.feature).filter(|declared| !state.is_endless() || declared.at >= Some(state.began));
    own.chain(facts.touched().flat_map(|other| recorded_for(state, other))).collect()
}

/// The person's first, so that theirs is the copy kept of one that is also in the state folder.
fn recorded_for<'a>(state: &'a State, feature: &'a FeatureState) -> impl Iterator<Item = Declared> {
    let signed = state.acts.iter().filter_map(|act| {
        let Deed::Escalation { item, reason } = &act.deed else { return None };
        // One that was carried over from another branch is signed under that branch's name.
        let is_carried =
            || feature.escalations.iter().any(|copy| (copy.item, &copy.reason) == (*item, reason) && copy.at <= act.at);
        (act.feature == feature.feature.slug || is_carried()).then_some((*item, reason, act.by.as_str(), act.at))
    });
    let unsigned = feature.escalations.iter().map(|one| (one.item, &one.reason, "an agent", one.at));
    signed.chain(unsigned).filter_map(|(item, reason, source, at)| {
        Some(Declared {
            item: Item::from_number(item)?,
            reason: reason.clone(),
            source: source.to_owned(),
            at: Some(at),
        })
    })
}

impl State {
    /// The default branch is one feature for ever, so there an escalation or a correction lasts until the base passes it.
    pub fn is_endless(&self) -> bool {
        self.feature.is_branch
            && !matches!(self.base.origin, BaseOrigin::MergeBase(_) | BaseOrigin::Unanchored | BaseOrigin::Given(_))
    }
}

impl Rating {
    /// `HIGH security`, or `HIGH escalated from medium`.
    pub fn label(&self, assessment: &Assessment) -> String {
        self.tier.to_string().to_uppercase() + &self.cause(assessment)
    }

    /// What follows the tier in its label.
    pub fn cause(&self, assessment: &Assessment) -> String {
        match assessment.items.first() {
            _ if self.detected != self.tier => format!(" escalated from {}", self.detected),
            Some(risk) if self.escalations.is_empty() => format!(" {}", risk.item.name()),
            Some(risk) => format!(" {}, escalated", risk.item.name()),
            None => " tier".to_owned(),
        }
    }
}

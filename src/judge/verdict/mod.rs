//! Reaching a verdict, and what the latest one means for release.

mod conclude;
mod coverage;
mod points;
mod residual;

use std::sync::Arc;

pub use self::conclude::{Gathered, Ran, conclude, target};
pub use self::points::is_settled;
use super::facts::{BaseOrigin, Facts};
use super::gate::Stage;
use super::inbox::{Item, Kind, Owner, Subject};
use super::{acceptance, evidence, handoff};
use crate::base::markup::escaped;
use crate::base::redact::redact;
use crate::base::text::listed;
use crate::project::records::{Deed, Entry, Provenance};
use crate::project::terms::Seal;
use crate::project::verdict::{ImportedVerdict, Point, Token, Verdict};

/// The key of the latest verdict's row.
pub const ROW: &str = "verdict";

/// A verdict of ours, or one that was imported.
#[derive(Clone, Debug)]
pub struct Standing {
    pub entry: Arc<Entry>,
    pub token: Token,
    pub provenance: Provenance,
    pub seal: Seal,
    /// What has changed since, such as "the code". Empty while it is fresh.
    pub outdated_by: String,
}

impl Standing {
    pub fn of(facts: &Facts, entry: &Arc<Entry>) -> Option<Self> {
        let (token, seal, provenance) = match &entry.act.deed {
            Deed::Verdict { verdict } => (verdict.token, verdict.seal.clone(), entry.provenance),
            Deed::ImportedVerdict { imported } => (imported.token, imported.seal.clone(), Provenance::Imported),
            _ => return None,
        };
        let outdated_by = seal.difference(&facts.seal().unwrap_or_default());
        Some(Self { entry: Arc::clone(entry), token, provenance, seal, outdated_by })
    }

    pub fn is_fresh(&self) -> bool {
        self.outdated_by.is_empty()
    }

    pub fn own(&self) -> Option<&Verdict> {
        if let Deed::Verdict { verdict } = &self.entry.act.deed { Some(verdict) } else { None }
    }

    pub fn imported(&self) -> Option<&ImportedVerdict> {
        if let Deed::ImportedVerdict { imported } = &self.entry.act.deed { Some(imported) } else { None }
    }

    pub fn phase(&self) -> Option<u32> {
        self.own()?.target.phase
    }

    /// Why it could not clear release, whatever it says.
    pub fn shortfall(&self) -> Option<String> {
        Some(match (self.provenance, self.phase()) {
            _ if !self.is_fresh() => format!("It is stale: {} changed since", self.outdated_by),
            (Provenance::Agent, _) => "No person started it, so it is not signed".to_owned(),
            (Provenance::Imported, _) => "It is imported: no trusted key signed it".to_owned(),
            (_, Some(phase)) => format!("It is of phase {phase} alone"),
            (Provenance::Human, None) => return None,
        })
    }
}

/// This feature's, newest first.
pub fn all(facts: &Facts) -> impl Iterator<Item = Standing> {
    facts.state.entries().rev().filter_map(|entry| Standing::of(facts, entry))
}

/// The last that a person ran on exactly this change, as a whole.
pub fn deciding(facts: &Facts) -> Option<Standing> {
    all(facts).find(|standing| standing.shortfall().is_none())
}

/// The one to show for the whole task or a phase: the last that is signed and fresh, else the last.
pub fn latest(facts: &Facts, phase: Option<u32>) -> Option<Standing> {
    let last = all(facts).find(|standing| standing.phase() == phase);
    deciding(facts).filter(|_| phase.is_none()).or(last)
}

/// Conditions to accept, and disputes to rule on.
pub fn items(facts: &Facts) -> Vec<Item> {
    let Some(standing) = deciding(facts) else { return Vec::new() };
    let Some(verdict) = standing.own() else { return Vec::new() };
    let item = |point: &Point, lead: &str, advice: &str| {
        let markdown = format!("{}\n\n{advice}", escaped(&point.evidence));
        let subject = Subject::Explained { markdown, row: Some(ROW.to_owned()) };
        let item = Item::new(Kind::Verdict, Owner::Person, &point.title, &format!("{lead}: {}", point.title), subject);
        item.blocking(Stage::Release)
            .since(Some(standing.entry.act.at))
            .acceptable(Verdict::subject_of(&verdict.seal, point))
    };
    let conditions = verdict.conditions.iter().filter(|_| verdict.token == Token::Conditional);
    let conditions = conditions
        .map(|point| item(point, "Condition", "Accept it with a reason, or mend it and run the verdict again."));
    let disputes = verdict.blockers.iter().filter(|point| point.is_disputed);
    let advice = "It stands until you rule. Accept it with a reason and run the verdict again, or have it fixed.";
    conditions.chain(disputes.map(|point| item(point, "Disputed", advice))).collect()
}

/// Those that the person has not accepted.
pub fn open_conditions<'a>(facts: &Facts, standing: &'a Standing) -> Vec<&'a Point> {
    let is_open =
        |point: &&Point| acceptance::reason_for(&facts.state, &Verdict::subject_of(&standing.seal, point)).is_none();
    standing.own().into_iter().flat_map(|verdict| &verdict.conditions).filter(is_open).collect()
}

pub fn missing(facts: &Facts) -> Option<Item> {
    if matches!(facts.state.base.origin, BaseOrigin::LastHandoff(_)) && handoff::current(facts).is_some() {
        return None;
    }
    let rerun = "Run `signoff verdict --run` yourself, on exactly this change.";
    let (title, remedy) = match latest(facts, None).map(|standing| (standing.shortfall(), standing)) {
        _ if facts.change.as_ref().is_some_and(|change| change.is_empty()) => (
            "Nothing to ship: no change since the base",
            "If the work began earlier, say where with `signoff base REV`.".to_owned(),
        ),
        None => ("No signed verdict", rerun.to_owned()),
        Some((Some(why), standing)) if standing.is_fresh() => ("No signed verdict", format!("{why}. {rerun}")),
        Some((Some(why), _)) => ("The verdict is stale", format!("{why}. {rerun}")),
        Some((None, standing)) if standing.token == Token::Blocked => {
            let blockers: Vec<_> =
                standing.own().into_iter().flat_map(|verdict| &verdict.blockers).map(|point| &point.title).collect();
            (
                "The last verdict was blocked",
                format!("It found: {}. Once that is settled, run it again.", listed(&blockers)),
            )
        }
        Some((None, standing)) if rests_on_a_withdrawn_waiver(facts, &standing) => {
            ("A waiver behind the verdict was withdrawn", format!("Complete that stage. {rerun}"))
        }
        Some(_) => return None,
    };
    Some(Item::lacking(Stage::Release, Kind::Verdict, title, remedy))
}

fn rests_on_a_withdrawn_waiver(facts: &Facts, standing: &Standing) -> bool {
    let lines = standing.own().into_iter().flat_map(|verdict| &verdict.stages);
    let mut waived =
        lines.filter(|line| line.status == evidence::Status::Waived.word()).filter_map(|line| line.stage.parse().ok());
    waived.any(|stage| evidence::waiver(facts, stage).is_none())
}

/// The verdict went without this denied command, and the person has accepted its conditions.
pub fn goes_without(facts: &Facts, command: &str) -> bool {
    deciding(facts).is_some_and(|standing| {
        let mut logged = standing.own().into_iter().flat_map(|verdict| &verdict.commands);
        standing.token == Token::Conditional
            && logged.any(|row| row.command == redact(command) && row.exit.is_none())
            && open_conditions(facts, &standing).is_empty()
    })
}

//! Which verifiers the plan, the tier and the settings call for, and where each would run.

use std::fmt;

use super::models;
use crate::hosts::Host;
use crate::judge::facts::Facts;
use crate::judge::plan::{self, Ask, Planned};
use crate::judge::tier::{Item as RiskItem, Tier};
use crate::project::settings::Settings;
use crate::project::spec::Classification;
use crate::project::verification::{Enabled, HOST_DEFAULT_MODEL, Mode, Trigger, Verifier, VerifierConfig};
use crate::project::verifiers::host_named;

/// The verifier that an escalation adds where the plan has none.
const INDEPENDENT: &str = "independent";
const CROSS_CHECK: &str = "cross-check";
const MOST_SLOTS: usize = 3;

/// One verifier on one host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    pub name: String,
    pub host: Host,
    /// As the host spells it. `None` is the host's default.
    pub model: Option<String>,
    pub why: String,
}

#[derive(Clone, Debug)]
pub struct Called {
    pub launch: Launch,
    /// The gate wants its pass.
    pub is_required: bool,
    /// AIOSON's autopilot would start it too.
    pub is_planned: bool,
    pub is_over_budget: bool,
    /// Why it cannot be launched, with the remedy.
    pub obstacle: Option<String>,
}

impl Called {
    pub(super) fn new(launch: Launch, is_required: bool) -> Self {
        Self { launch, is_required, is_planned: false, is_over_budget: false, obstacle: None }
    }
}

impl Launch {
    pub fn model_name(&self) -> &str {
        self.model.as_deref().unwrap_or("its default model")
    }
}

impl fmt::Display for Launch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} on {} with {}", self.name, self.host, self.model_name())
    }
}

/// A specialist looks at one side of the change, so its pass says nothing of the requirements.
pub fn is_specialist(name: &str) -> bool {
    matches!(name.parse(), Ok(Verifier::Tester | Verifier::Pentester))
}

/// For one phase, or for the whole feature. `host` overrides the writer's.
pub fn called(facts: &Facts, phase: Option<u32>, host: Option<Host>) -> Vec<Called> {
    let (state, rating) = (&facts.state, facts.rating());
    let host = host.unwrap_or_else(|| writers_host(facts));
    let declared = rating.iter().flat_map(|rating| &rating.escalations).map(|declared| declared.item);
    let detected = facts.change.iter().flat_map(|change| &change.assessment.items).map(|risk| risk.item);
    let is_sensitive = declared.chain(detected).any(|item| item == RiskItem::Security);
    let is_configured = state.verification.exists || state.feature.manifest.is_some();
    let trigger = if phase.is_some() { Trigger::PerPhase } else { Trigger::EndOfFeature };
    let ask = Ask { host: host.to_string().parse().ok(), ..Ask::at(trigger) };
    let on_surface = plan::verifiers(state, &Ask { trigger: Trigger::SensitiveSurface, ..ask });
    let is_passive = rating.as_ref().is_some_and(|rating| rating.tier == Tier::Passive);
    let mut called = Vec::new();
    for ((planned, sensitive), config) in
        plan::verifiers(state, &ask).iter().zip(on_surface).zip(&state.verification.verifiers)
    {
        let is_auto = config.enabled == Enabled::Auto && state.feature.manifest.is_none();
        let has = |trigger| config.triggers.contains(&trigger);
        let why = match planned.agent {
            _ if !is_configured && is_passive => continue,
            _ if planned.run && !is_configured => "the default verifier".to_owned(),
            _ if planned.run => planned.reason.clone(),
            _ if sensitive.run && is_sensitive => "the change touches security".to_owned(),
            Verifier::Tester if is_auto && has(trigger) && ask.classification(state) != Classification::Micro => {
                "\"auto\", and the feature is above MICRO".to_owned()
            }
            Verifier::Pentester if is_auto && is_sensitive && (has(trigger) || has(Trigger::SensitiveSurface)) => {
                "\"auto\", and the change touches security".to_owned()
            }
            _ => continue,
        };
        let first = dispatched(facts, planned, host, why);
        let second = cross_check(config, first.host);
        called.push(Called { is_planned: planned.run, ..Called::new(first, state.verification.exists) });
        called.extend(second);
    }
    if rating.is_some_and(|rating| rating.independent_verifiers > 0) {
        escalate(&mut called, host);
    }
    let cap = state.verification.max_subagents_per_phase as usize;
    for over in called.iter_mut().skip(cap).filter(|_| cap > 0) {
        (over.is_over_budget, over.is_required) = (true, over.is_required && over.is_planned);
        over.obstacle = Some(format!(
            "the budget allows {cap}; raise `max_subagents_per_phase` in verification.json, or turn this one off"
        ));
    }
    called
}

/// An escalation needs exactly one verifier of the whole change. It goes first, so that the budget spares it.
fn escalate(called: &mut Vec<Called>, host: Host) {
    match called.iter().position(|one| !is_specialist(&one.launch.name)) {
        Some(at) => called[..=at].rotate_right(1),
        None => {
            let launch = Launch { name: INDEPENDENT.into(), host, model: None, why: "the change was escalated".into() };
            called.insert(0, Called::new(launch, false));
        }
    }
}

fn writers_host(facts: &Facts) -> Host {
    let state = &facts.state;
    let named = state.verification.host.or(state.runner_host).and_then(|host| host_named(host.word()).ok());
    let runs = facts.agents.worktrees.first().into_iter().flat_map(|crew| &crew.runs);
    let writers = runs.filter(|run| !run.source.starts_with(&state.layout.root));
    let latest = || writers.max_by_key(|run| run.updated).map(|run| run.host);
    state.settings.verifiers.host.or(named).or_else(latest).unwrap_or(Host::Claude)
}

fn dispatched(facts: &Facts, planned: &Planned, own: Host, why: String) -> Launch {
    let entry = facts.state.feature.manifest.as_ref().and_then(|manifest| manifest.agents.get(planned.agent.word()));
    let named = entry.and_then(|entry| host_named(entry.host.as_ref()?).ok());
    let (host, model) = match named {
        Some(host) => (host, models::accepted_by(host, &planned.model)),
        // AIOSON has no row for Pi.
        None if own == Host::Pi && entry.is_none() => (own, None),
        None if planned.mode.parse() == Ok(Mode::External) => models::elsewhere(own, &planned.model),
        None => (own, models::accepted_by(own, &planned.model)),
    };
    Launch { name: planned.agent.to_string(), host, model, why }
}

fn cross_check(config: &VerifierConfig, first: Host) -> Option<Called> {
    let (tool, model) = config.cross_check.as_ref()?;
    let named = host_named(tool);
    let (host, model) = match named {
        Ok(host) if host != first => (host, models::accepted_by(host, model)),
        _ => models::elsewhere(first, model),
    };
    let launch =
        Launch { name: CROSS_CHECK.into(), host, model, why: format!("a second opinion on {}", config.verifier) };
    let obstacle =
        named.err().map(|unknown| format!("the tool {unknown}; correct `cross_check.tool` in verification.json"));
    Some(Called { obstacle, ..Called::new(launch, true) })
}

/// The configured slots; with none, the verifiers that the gate wants. Empty when there are neither.
pub fn final_slots(facts: &Facts) -> Result<Vec<Launch>, String> {
    let state = &facts.state;
    let (slots, path) = (&state.settings.verifiers.slots, Settings::path(&state.layout));
    if slots.is_empty() {
        let is_escalated = facts.rating().is_some_and(|rating| rating.independent_verifiers > 0);
        let wanted = called(facts, None, None)
            .into_iter()
            .filter(|one| (one.is_required || is_escalated) && !one.is_over_budget);
        let launch = |one: Called| match one.obstacle {
            Some(obstacle) => Err(format!("{} cannot be launched: {obstacle}", one.launch.name)),
            None => Ok(one.launch),
        };
        return wanted.map(launch).collect();
    }
    if slots.len() > MOST_SLOTS {
        return Err(format!("{path} has {} verifier slots; keep at most {MOST_SLOTS}", slots.len()));
    }
    let launches = slots.iter().zip(1..).map(|(slot, number)| Launch {
        name: format!("slot{number}"),
        host: slot.host,
        model: models::accepted_by(slot.host, slot.model.as_deref().unwrap_or(HOST_DEFAULT_MODEL)),
        why: "a slot of the final verification".to_owned(),
    });
    let launches: Vec<_> = launches.collect();
    let identities: Vec<_> = launches.iter().map(|one| models::identity(one.host, one.model.as_deref())).collect();
    if let Some((_, twice)) = identities.iter().enumerate().find(|(at, one)| identities[..*at].contains(one)) {
        return Err(format!("one model, {twice}, fills two verifier slots; give each its own in {path}"));
    }
    let vendors: Vec<_> = launches.iter().map(|one| models::vendor(one.host, one.model.as_deref())).collect();
    match vendors.as_slice() {
        [first @ Some(vendor), rest @ ..] if !rest.is_empty() && rest.iter().all(|other| other == first) => {
            Err(format!(
                "every verifier slot has a model from {vendor}; give one to another vendor in {path}, or keep a single slot"
            ))
        }
        _ => Ok(launches),
    }
}

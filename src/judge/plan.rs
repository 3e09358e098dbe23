//! Which verifiers AIOSON's autopilot would start at a trigger, and why not the others.

use serde::Serialize;

use super::facts::State;
use crate::project::spec::Classification;
use crate::project::verification::{DispatchHost, Enabled, Trigger, Verifier, VerifierConfig};

#[derive(Clone, Copy, Debug)]
pub struct Ask {
    pub trigger: Trigger,
    pub host: Option<DispatchHost>,
    pub classification: Option<Classification>,
    pub is_sensitive: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Planned {
    pub agent: Verifier,
    pub run: bool,
    pub reason: String,
    pub host: String,
    pub mode: String,
    pub model: String,
    pub report: String,
    pub cross_check: Option<CrossCheck>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CrossCheck {
    pub tool: String,
    pub model: String,
}

impl Ask {
    pub fn at(trigger: Trigger) -> Self {
        Self { trigger, host: None, classification: None, is_sensitive: false }
    }

    pub fn host(&self, state: &State) -> DispatchHost {
        self.host.or(state.verification.host).or(state.runner_host).unwrap_or(DispatchHost::Claude)
    }

    pub fn classification(&self, state: &State) -> Classification {
        self.classification.or(state.feature.plan_class).unwrap_or(Classification::Small)
    }
}

pub fn verifiers(state: &State, ask: &Ask) -> Vec<Planned> {
    state.verification.verifiers.iter().map(|config| plan_one(state, ask, config)).collect()
}

fn plan_one(state: &State, ask: &Ask, config: &VerifierConfig) -> Planned {
    let host = ask.host(state);
    let manifest = state.feature.manifest.as_ref();
    let entry = manifest.and_then(|manifest| manifest.agents.get(config.verifier.word()));
    let is_small_phase = ask.trigger == Trigger::PerPhase && ask.classification(state) == Classification::Micro;
    let held_back = match config.enabled {
        _ if manifest.is_some() && !entry.is_some_and(|entry| entry.enabled) => {
            Some("off in the feature's execution manifest".to_owned())
        }
        Enabled::No if manifest.is_none() => {
            Some(if state.verification.exists { "off in verification.json" } else { "off by default" }.to_owned())
        }
        Enabled::Auto if manifest.is_none() && config.verifier != Verifier::Qa => {
            Some("\"auto\" never starts a specialist".to_owned())
        }
        _ if !config.triggers.contains(&ask.trigger) => Some(format!("has no {} trigger", ask.trigger)),
        _ if manifest.is_none() && is_small_phase && state.verification.skip_on_micro => {
            Some("a MICRO feature skips it".to_owned())
        }
        _ => None,
    };
    let (mode, model) = &config.dispatch[&host];
    Planned {
        agent: config.verifier,
        run: held_back.is_none(),
        reason: held_back.unwrap_or_else(|| format!("enabled for {}", ask.trigger)),
        host: entry.and_then(|entry| entry.host.clone()).unwrap_or_else(|| host.to_string()),
        mode: entry.map_or_else(|| mode.to_string(), |entry| entry.mode.clone()),
        model: entry.map_or(model, |entry| &entry.model).clone(),
        report: entry.map_or(&config.report, |entry| &entry.report).replace("{slug}", state.slug().as_str()),
        cross_check: config.cross_check.clone().map(|(tool, model)| CrossCheck { tool, model }),
    }
}

/// Settings that do less than they seem to, because AIOSON ignores them.
pub fn warnings(state: &State, ask: &Ask) -> Vec<String> {
    let config = &state.verification;
    let automatic =
        config.verifiers.iter().filter(|entry| entry.enabled == Enabled::Auto && entry.verifier != Verifier::Qa);
    let even = if ask.is_sensitive { ", even on a sensitive surface" } else { "" };
    let automatic = automatic
        .map(|entry| format!("AIOSON never starts {} on \"auto\"{even}; set `enabled` to true.", entry.verifier));
    let capped =
        (config.max_subagents_per_phase > 0).then(|| "AIOSON does not enforce `max_subagents_per_phase`.".to_owned());
    let passed_over = config.passed_over.iter().map(|note| format!("In verification.json, {note}."));
    automatic.chain(capped).chain(passed_over).collect()
}

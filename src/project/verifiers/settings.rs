//! `[verifiers]` in `signoff.toml`.

use std::num::NonZeroU32;
use std::time::Duration;

use serde::{Deserialize, Deserializer};

use crate::hosts::Host;

const DEFAULT_MINUTES: u32 = 60;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VerifierSettings {
    /// The writer's host, where `native` verifiers run.
    #[serde(deserialize_with = "some_host")]
    pub host: Option<Host>,
    /// Who does the final verification.
    pub slots: Vec<Slot>,
    timeout_minutes: Option<NonZeroU32>,
    /// Ignored files and folders that the scratch copy would leave out or only link, to be copied whole.
    pub copy: Vec<String>,
    /// More folders that the project's tests write to. `~/` is the home folder.
    pub writable: Vec<String>,
    /// Loads the person's opencode plugins and Pi extensions, for a provider or a login that comes from one.
    pub plugins: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slot {
    #[serde(deserialize_with = "host")]
    pub host: Host,
    pub model: Option<String>,
}

impl VerifierSettings {
    pub fn timeout(&self) -> Duration {
        Duration::from_mins(self.timeout_minutes.map_or(DEFAULT_MINUTES, NonZeroU32::get).into())
    }
}

pub fn host_named(name: &str) -> Result<Host, String> {
    let known = [Host::Claude, Host::Codex, Host::Opencode, Host::Pi];
    let found = known.into_iter().find(|host| host.to_string().eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| format!("`{name}` is not one of claude, codex, opencode, pi"))
}

fn host<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Host, D::Error> {
    host_named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

fn some_host<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Host>, D::Error> {
    host(deserializer).map(Some)
}

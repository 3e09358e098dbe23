//! `harness-contract.json`: what a feature's loop may touch and must prove. Any unknown key is an error.

use std::num::NonZeroU64;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use crate::base::fault::Fault;
use crate::base::keyword::keywords;
use crate::base::paths::file_name;
use crate::project::features::FeatureFiles;
use crate::project::layout::parse_json;

keywords! {
    pub enum Mode { Balanced = "balanced", Safe = "safe", Builder = "builder", Autopilot = "autopilot" }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contract {
    #[serde(skip)]
    pub path: String,
    pub feature: String,
    pub governor: Governor,
    pub contract_mode: Option<Mode>,
    #[serde(default)]
    pub criteria: Vec<Criterion>,
    #[serde(default)]
    pub allowed_files: Globs,
    #[serde(default)]
    pub forbidden_files: Globs,
    pub human_gate: Option<HumanGate>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Governor {
    pub max_steps: Option<u64>,
    pub error_streak_limit: Option<u64>,
    pub cost_ceiling_tokens: Option<NonZeroU64>,
    pub max_runtime_minutes: Option<f64>,
    pub max_changed_files: Option<NonZeroU64>,
    pub max_diff_lines: Option<NonZeroU64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    pub id: String,
    pub description: Option<String>,
    pub assertion: Option<String>,
    #[serde(default)]
    pub binary: bool,
    pub verification: Option<String>,
    #[serde(default)]
    pub must_match: Vec<String>,
    #[serde(default)]
    pub must_not_match: Vec<String>,
    #[serde(default)]
    pub files: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HumanGate {
    pub required_for: Vec<String>,
    #[serde(default)]
    pub themes: Vec<Theme>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    pub name: String,
    pub paths: Globs,
}

#[derive(Clone, Debug)]
pub enum ContractFault {
    NotJson(Fault),
    Schema(Fault),
}

impl ContractFault {
    pub fn fault(&self) -> &Fault {
        let (Self::NotJson(fault) | Self::Schema(fault)) = self;
        fault
    }
}

impl Criterion {
    pub fn command(&self) -> Option<&str> {
        self.verification.as_deref().filter(|command| !command.trim().is_empty())
    }

    pub fn has_patterns(&self) -> bool {
        !self.must_match.is_empty() || !self.must_not_match.is_empty()
    }
}

impl Contract {
    pub fn load(files: FeatureFiles) -> Result<Option<Self>, ContractFault> {
        let path = files.in_plans("harness-contract.json");
        let Some(text) = files.layout.read_text(&path).map_err(ContractFault::NotJson)? else { return Ok(None) };
        parse_json::<serde::de::IgnoredAny>(&path, &text).map_err(ContractFault::NotJson)?;
        let contract: Self = parse_json(&path, &text).map_err(ContractFault::Schema)?;
        match contract.flaw() {
            Some(flaw) => Err(ContractFault::Schema(Fault::malformed(path, flaw))),
            None => Ok(Some(Self { path, ..contract })),
        }
    }

    /// Forbidden by the contract, or by the harness whatever the contract says.
    pub fn forbids(&self, path: &str) -> bool {
        const NAMES: [&str; 5] =
            ["package-lock.json", "yarn.lock", "pnpm-lock.yaml", "npm-shrinkwrap.json", "bun.lockb"];
        let name = file_name(path);
        let is_secret = name.starts_with(".env") || name.ends_with(".pem") || name.ends_with(".key");
        let in_folder = ["secrets/", ".git/", "node_modules/"].iter().any(|folder| path.starts_with(folder));
        is_secret || in_folder || NAMES.contains(&name) || self.forbidden_files.matches(path)
    }

    fn flaw(&self) -> Option<String> {
        if self.feature.trim().is_empty() {
            return Some("has an empty `feature`".to_owned());
        }
        if self.governor.max_runtime_minutes.is_some_and(|minutes| minutes <= 0.0) {
            return Some("needs a `max_runtime_minutes` above 0".to_owned());
        }
        self.criteria.iter().find_map(|criterion| {
            let flaw = match criterion {
                _ if criterion.id.trim().is_empty() => "has no id",
                _ if criterion.has_patterns() && criterion.command().is_some() => "has both a command and patterns",
                _ if criterion.has_patterns() && criterion.files.is_empty() => "has patterns but no `files`",
                _ => return None,
            };
            Some(format!("criterion `{}` {flaw}", criterion.id))
        })
    }
}

/// The harness's globs: `*`, `?` and `**`. One with no `/` matches a name at any depth.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Globs(GlobSet);

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            if pattern.contains(['{', '}', '[', ']', '(', ')', '!']) {
                return Err(format!("the glob `{pattern}` may use only `*`, `?` and `**`"));
            }
            let plain = pattern.replace('\\', "/");
            let anchored =
                if plain.contains('/') { plain.trim_start_matches("./").to_owned() } else { format!("**/{plain}") };
            set.add(GlobBuilder::new(&anchored).literal_separator(true).build().map_err(|error| error.to_string())?);
        }
        set.build().map(Self).map_err(|error| error.to_string())
    }
}

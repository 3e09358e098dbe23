//! `signoff.toml`: what a project declares to signoff itself.

use serde::Deserialize;

use super::Layout;
use super::autopilot::HookSettings;
use super::checks::{CheckSettings, Reach};
use super::evidence::EvidenceSettings;
use super::harness::Globs;
use super::verifiers::VerifierSettings;
use crate::base::fault::Fault;

const SECTIONS: [&str; 6] = ["commands", "checks", "verifiers", "evidence", "hook", "risk"];
/// The keys of `[risk]`, in the order of the items' numbers.
const RISK_ITEMS: [&str; 6] = ["data", "security", "contract", "concurrency", "delivery", "untested"];

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// In the file's order.
    pub commands: Vec<DeclaredCommand>,
    pub risk_paths: Vec<RiskPaths>,
    pub checks: CheckSettings,
    pub verifiers: VerifierSettings,
    pub hook: HookSettings,
    pub evidence: EvidenceSettings,
}

/// Any change to one of these files is this risk item.
#[derive(Clone, Debug)]
pub struct RiskPaths {
    pub item: u8,
    pub globs: Globs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredCommand {
    pub name: String,
    pub run: String,
    /// Its result goes stale only when one of these changes. None means any file.
    pub paths: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    commands: toml::Table,
    #[serde(default)]
    risk: std::collections::BTreeMap<String, Globs>,
    #[serde(default)]
    checks: CheckSettings,
    #[serde(default)]
    verifiers: VerifierSettings,
    #[serde(default)]
    hook: HookSettings,
    #[serde(default)]
    evidence: EvidenceSettings,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Command {
    Plain(String),
    Scoped {
        run: String,
        #[serde(default)]
        paths: Vec<String>,
    },
}

impl Settings {
    pub fn path(layout: &Layout) -> String {
        layout.state_path("config/signoff.toml")
    }

    pub fn load(layout: &Layout) -> Result<Self, Fault> {
        let path = Self::path(layout);
        Self::parse(&path, &layout.read_text(&path)?.unwrap_or_default())
    }

    pub fn parse(path: &str, text: &str) -> Result<Self, Fault> {
        let file: File = super::layout::parse_toml(path, text)?;
        refuse_slips(path, &super::layout::parse_toml(path, text)?)?;
        let risk_paths = file.risk.into_iter().map(|(name, globs)| {
            match RISK_ITEMS.iter().position(|known| known.eq_ignore_ascii_case(&name)) {
                Some(at) => Ok(RiskPaths { item: at as u8 + 1, globs }),
                None => Err(Fault::new(
                    path,
                    format!("`risk.{name}` is no risk item"),
                    format!("Use one of {}.", RISK_ITEMS.join(", ")),
                )),
            }
        });
        let command = |(name, value): (String, toml::Value)| match value.try_into() {
            Ok(Command::Plain(run)) => Ok(DeclaredCommand { name, run, paths: Vec::new() }),
            Ok(Command::Scoped { run, paths }) => match Reach::new(&paths) {
                Ok(_) => Ok(DeclaredCommand { name, run, paths }),
                Err(error) => Err(Fault::new(path, format!("`commands.{name}`: {error}"), "Correct its `paths`.")),
            },
            Err(_) => Err(Fault::new(
                path,
                format!("`commands.{name}` is no command"),
                "Write a string, or { run = \"…\", paths = [\"…\"] }.",
            )),
        };
        Ok(Self {
            commands: file.commands.into_iter().map(command).collect::<Result<_, _>>()?,
            risk_paths: risk_paths.collect::<Result<_, _>>()?,
            checks: file.checks,
            verifiers: file.verifiers,
            hook: file.hook,
            evidence: file.evidence,
        })
    }
}

/// A misspelt section, or a command above any, would silently drop a check. Other unknown keys are the project's own.
fn refuse_slips(path: &str, file: &toml::Table) -> Result<(), Fault> {
    for (key, value) in file.iter().filter(|(key, _)| !SECTIONS.contains(&key.as_str())) {
        let remedy = match similar::get_close_matches(key.to_lowercase().as_str(), &SECTIONS, 1, 0.7).first() {
            Some(meant) => format!("Write [{meant}]."),
            None if value.is_str() && !file.contains_key("commands") => "Put it under [commands].".to_owned(),
            None => continue,
        };
        return Err(Fault::new(path, format!("has the unknown field `{key}`"), remedy));
    }
    Ok(())
}

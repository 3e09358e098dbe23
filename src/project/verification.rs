//! `verification.json`, and the execution manifest that overrides it for one feature.
//!
//! As in AIOSON, each missing or invalid value takes its default on its own. An invalid one is noted.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Layout;
use super::features::FeatureFiles;
use crate::base::fault::Fault;
use crate::base::keyword::keywords;

/// The model that the host would use anyway.
pub const HOST_DEFAULT_MODEL: &str = "configured-default";

keywords! {
    pub enum Verifier { Qa = "qa", Tester = "tester", Pentester = "pentester", Validator = "validator" }
}

keywords! {
    pub enum Trigger { PerPhase = "per-phase", EndOfFeature = "end-of-feature", SensitiveSurface = "sensitive-surface" }
}

keywords! {
    pub enum DispatchHost { Claude = "claude", Codex = "codex", Opencode = "opencode" }
}

keywords! {
    pub enum Mode { Native = "native", External = "external" }
}

keywords! {
    pub enum Policy { Block = "block", Advisory = "advisory", Off = "off" }
}

keywords! {
    pub enum Extent { Changed = "changed", Full = "full" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enabled {
    Yes,
    No,
    Auto,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScanGate {
    pub policy: Policy,
    pub extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifierConfig {
    pub verifier: Verifier,
    pub enabled: Enabled,
    pub triggers: Vec<Trigger>,
    pub dispatch: BTreeMap<DispatchHost, (Mode, String)>,
    pub report: String,
    /// The tool and model of a second opinion, if one is turned on.
    pub cross_check: Option<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verification {
    pub exists: bool,
    pub host: Option<DispatchHost>,
    pub verifiers: Vec<VerifierConfig>,
    pub skip_on_micro: bool,
    pub max_subagents_per_phase: u64,
    /// Otherwise the full smoke runs at the end of the feature only.
    pub smokes_each_phase: bool,
    pub rules: ScanGate,
    pub audit: ScanGate,
    /// Each value that was passed over and so may leave a check out, in words.
    pub passed_over: Vec<String>,
}

impl Default for Verification {
    fn default() -> Self {
        Self::from_json(&Value::Null)
    }
}

impl Verification {
    pub fn path(layout: &Layout) -> String {
        layout.state_path("config/verification.json")
    }

    pub fn load(layout: &Layout) -> Result<Self, Fault> {
        let file: Option<Map<String, Value>> = layout.read_json(&Self::path(layout))?;
        Ok(Self::from_json(&file.map_or(Value::Null, Value::Object)))
    }

    pub fn from_json(file: &Value) -> Self {
        let gate = |name: &str, policy| ScanGate {
            policy: word(&file[name]["tracked_gate"]).unwrap_or(policy),
            extent: word(&file[name]["scope"]).unwrap_or(Extent::Changed),
        };
        Self {
            exists: !file.is_null(),
            host: word(&file["host"]),
            verifiers: Verifier::ALL
                .iter()
                .map(|verifier| VerifierConfig::from_json(*verifier, &file["agents"][verifier.word()]))
                .collect(),
            skip_on_micro: file["budget"]["skip_on_micro"].as_bool().unwrap_or(true),
            max_subagents_per_phase: file["budget"]["max_subagents_per_phase"].as_u64().unwrap_or(0),
            smokes_each_phase: word(&file["budget"]["full_smoke"]) == Some(Trigger::PerPhase),
            rules: gate("rules_check", Policy::Block),
            audit: gate("audit_code", Policy::Advisory),
            passed_over: passed_over(file),
        }
    }
}

impl VerifierConfig {
    fn from_json(verifier: Verifier, entry: &Value) -> Self {
        use Trigger::{EndOfFeature, SensitiveSurface};
        let (enabled, triggers, claude_model, report): (_, &[_], _, _) = match verifier {
            Verifier::Qa => (Enabled::Yes, &[EndOfFeature], "sonnet-4.6", "qa-report-{slug}.md"),
            Verifier::Tester => (Enabled::No, &[EndOfFeature], "sonnet-4.6", "test-report-{slug}.md"),
            Verifier::Pentester => {
                (Enabled::No, &[SensitiveSurface, EndOfFeature], "opus-4.8", "security-findings-{slug}.json")
            }
            Verifier::Validator => (Enabled::No, &[EndOfFeature], "opus-4.8", "validator-report-{slug}.json"),
        };
        let dispatch = |host: &DispatchHost| {
            let row = &entry["dispatch"][host.word()];
            let model = if *host == DispatchHost::Claude { claude_model } else { HOST_DEFAULT_MODEL };
            (*host, (word(&row["mode"]).unwrap_or(Mode::Native), text(&row["model"], model)))
        };
        let given: Vec<_> = entry["triggers"].as_array().into_iter().flatten().filter_map(word).collect();
        let cross = &entry["cross_check"];
        Self {
            verifier,
            enabled: match &entry["enabled"] {
                Value::Bool(true) => Enabled::Yes,
                Value::Bool(false) => Enabled::No,
                Value::String(word) if word.trim().eq_ignore_ascii_case("auto") => Enabled::Auto,
                _ => enabled,
            },
            triggers: if given.is_empty() { triggers.to_vec() } else { given },
            dispatch: DispatchHost::ALL.iter().map(dispatch).collect(),
            report: text(&entry["report"], report),
            cross_check: (verifier == Verifier::Validator && cross["enabled"] == true)
                .then(|| (text(&cross["tool"], "codex"), text(&cross["model"], HOST_DEFAULT_MODEL))),
        }
    }
}

fn passed_over(file: &Value) -> Vec<String> {
    fn refusal<T: FromStr<Err = String>>(value: &Value) -> Option<String> {
        value.as_str().map_or_else(|| value.to_string(), str::to_owned).parse::<T>().err().filter(|_| !value.is_null())
    }
    let mut all = Vec::new();
    let mut note =
        |place: String, why: Option<String>| all.extend(why.map(|why| format!("`{place}` is passed over: {why}")));
    let miscased = |name: &str| (name != name.to_lowercase()).then(|| "names are in lower case".to_owned());
    for name in file.as_object().into_iter().flat_map(Map::keys) {
        note(name.clone(), miscased(name).filter(|_| !name.starts_with(['_', '$'])));
    }
    for (name, entry) in file["agents"].as_object().into_iter().flatten() {
        note(format!("agents.{name}"), name.parse::<Verifier>().err().or_else(|| miscased(name)));
        let enabled = &entry["enabled"];
        let is_read = enabled.is_null() || enabled.is_boolean() || text(enabled, "").eq_ignore_ascii_case("auto");
        note(format!("agents.{name}.enabled"), (!is_read).then(|| format!("{enabled} is not true, false or \"auto\"")));
        let triggers = &entry["triggers"];
        let unlisted = (!triggers.is_null() && !triggers.is_array()).then(|| "it is no list".to_owned());
        note(
            format!("agents.{name}.triggers"),
            unlisted.or_else(|| triggers.as_array()?.iter().find_map(refusal::<Trigger>)),
        );
    }
    let cap = &file["budget"]["max_subagents_per_phase"];
    let unread = (!cap.is_null() && !cap.is_u64()).then(|| format!("{cap} is no whole number"));
    note("budget.max_subagents_per_phase".to_owned(), unread);
    for scan in ["rules_check", "audit_code"] {
        note(format!("{scan}.tracked_gate"), refusal::<Policy>(&file[scan]["tracked_gate"]));
        note(format!("{scan}.scope"), refusal::<Extent>(&file[scan]["scope"]));
    }
    all
}

fn word<T: FromStr>(value: &Value) -> Option<T> {
    value.as_str()?.parse().ok()
}

fn text(value: &Value, default: &str) -> String {
    value.as_str().map(str::trim).filter(|text| !text.is_empty()).unwrap_or(default).to_owned()
}

#[derive(Clone, Debug, Deserialize)]
pub struct Manifest {
    pub agents: BTreeMap<String, ManifestAgent>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ManifestAgent {
    pub enabled: bool,
    pub host: Option<String>,
    pub mode: String,
    pub model: String,
    pub report: String,
}

impl Manifest {
    pub fn load(files: FeatureFiles) -> Result<Option<Self>, Fault> {
        files.layout.read_json(&files.document("agent-execution", "json"))
    }
}

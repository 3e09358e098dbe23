//! Harness gates: requests for a person's approval of a sensitive change.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::base::clock;
use crate::base::digest::Digest;
use crate::base::fault::{Fault, OrNote};
use crate::base::keyword::keywords;
use crate::project::features::FeatureFiles;
use crate::project::layout::parse_json;
use crate::project::shared_file::json_text;

keywords! {
    pub enum GateStatus { Pending = "pending", Approved = "approved", Rejected = "rejected" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gate {
    #[serde(skip_deserializing)]
    pub path: String,
    pub id: String,
    pub theme: String,
    pub status: GateStatus,
    #[serde(default)]
    pub triggered_by: Vec<String>,
    pub diff_summary: Option<String>,
    #[serde(default, deserialize_with = "clock::lenient")]
    pub requested_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "clock::lenient")]
    pub decided_at: Option<Timestamp>,
    pub decided_by: Option<String>,
    pub reason: Option<String>,
}

impl Gate {
    /// Oldest first.
    pub fn load_all(files: FeatureFiles, faults: &mut Vec<Fault>) -> Vec<Self> {
        let folder = files.in_plans("gates");
        let names = files.layout.list(&folder).or_note(faults);
        let load = |name: &String| {
            let path = format!("{folder}/{name}");
            files
                .layout
                .read_text(&path)
                .and_then(|text| text.map(|text| Self::parse(&path, &text)).transpose())
                .or_note(faults)
        };
        let mut gates: Vec<_> = names.iter().filter(|name| name.ends_with(".json")).filter_map(load).collect();
        gates.sort_by_key(|gate| gate.requested_at);
        gates
    }

    pub fn parse(path: &str, text: &str) -> Result<Self, Fault> {
        Ok(Self { path: path.to_owned(), ..parse_json(path, text)? })
    }

    /// Of what was asked, whatever the answer.
    pub fn digest(&self) -> Digest {
        let at = self.requested_at.map(|time| time.to_string()).unwrap_or_default();
        let summary = self.diff_summary.clone().unwrap_or_default();
        Digest::of([&self.id, &self.theme, &at, &summary].into_iter().chain(&self.triggered_by))
    }

    /// `Payment logic change`.
    pub fn title(&self) -> String {
        let mut letters = self.theme.chars().map(|c| if c == '_' { ' ' } else { c });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// The gate's file with the answer set and every other key as it was.
    pub fn decided(&self, text: &str, status: GateStatus, by: &str, reason: Option<&str>) -> Result<String, Fault> {
        let mut file = Value::Object(parse_json(&self.path, text)?);
        file["status"] = json!(status);
        file["decided_at"] = json!(clock::now_text());
        file["decided_by"] = json!(by);
        file["reason"] = json!(reason);
        Ok(json_text(&file))
    }
}

/// `progress.json` without a gate that has been decided, so that the loop may go on.
pub fn release_progress(path: &str, text: &str, gate_id: &str) -> Result<String, Fault> {
    let mut file = Value::Object(parse_json::<Map<_, _>>(path, text)?);
    let mut waiting = file["pending_gates"].as_array().cloned().unwrap_or_default();
    waiting.retain(|id| id != gate_id);
    if waiting.is_empty() && file["status"] == "human_gate" {
        file["status"] = json!("in_progress");
    }
    file["pending_gates"] = json!(waiting);
    file["last_updated"] = json!(clock::now_text());
    Ok(json_text(&file))
}

//! Where AIOSON's workflow stands for a feature, and what it has logged.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Layout;
use super::features::FeatureFiles;
use super::markdown::FrontMatter;
use super::spec::phase_number;
use crate::base::clock;
use crate::base::fault::{Fault, OrNote};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Stages {
    pub sequence: Vec<String>,
    pub current: Option<String>,
    pub next: Option<String>,
    pub completed: Vec<String>,
    pub skipped: Vec<String>,
    feature_slug: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    #[serde(default, deserialize_with = "clock::lenient")]
    pub created_at: Option<Timestamp>,
    pub message: Option<String>,
    pub completed_stage: Option<String>,
    feature_slug: Option<String>,
}

/// AIOSON's own gate would not let a stage complete.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    #[serde(default, deserialize_with = "clock::lenient")]
    pub ts: Option<Timestamp>,
    pub stage: String,
    pub gate_type: Option<String>,
    pub error: String,
}

#[derive(Clone, Debug, Default)]
pub struct Workflow {
    pub stages: Option<Stages>,
    pub events: Vec<Event>,
    pub refusals: Vec<Refusal>,
    /// The phase that the agent last said it had finished.
    pub finished_phase: Option<u32>,
    pub next_step: Option<String>,
}

impl Workflow {
    /// Refusals name no feature, so they count only for the active one, and only since it began.
    pub fn load(files: FeatureFiles, is_active: bool, faults: &mut Vec<Fault>) -> Self {
        let (layout, slug) = (files.layout, Some(files.slug.as_str()));
        let stages: Option<Stages> = layout.read_json(&layout.context_path("workflow.state.json")).or_note(faults);
        let mut events: Vec<Event> = read_log(layout, "workflow.events.jsonl", faults);
        let last_of_another =
            events.iter().rfind(|event| event.feature_slug.as_deref() != slug).and_then(|event| event.created_at);
        events.retain(|event| event.feature_slug.as_deref() == slug);
        let began = events.first().and_then(|event| event.created_at).or(last_of_another);
        let mut refusals: Vec<Refusal> = read_log(layout, "workflow.errors.jsonl", faults);
        refusals.retain(|refusal| is_active && refusal.ts >= began);
        let dev_state = layout.read_text(&layout.context_path("dev-state.md")).or_note(faults).unwrap_or_default();
        let dev_state =
            Some(FrontMatter::of(&dev_state)).filter(|front| front.get("active_feature") == slug).unwrap_or_default();
        Self {
            stages: stages.filter(|stages| stages.feature_slug.as_deref() == slug),
            events,
            refusals,
            finished_phase: dev_state.get("active_phase").and_then(phase_number),
            next_step: dev_state.get("next_step").map(str::to_owned),
        }
    }

    pub fn current_stage(&self) -> Option<&str> {
        self.stages.as_ref().and_then(|stages| stages.current.as_deref().or(stages.next.as_deref()))
    }

    /// The last refusal, unless a stage has completed since.
    pub fn standing_refusal(&self) -> Option<&Refusal> {
        self.refusals.last().filter(|refusal| self.completed_after(refusal.ts).is_none())
    }

    pub fn completed_after(&self, time: Option<Timestamp>) -> Option<&str> {
        let later = self.events.iter().filter(|event| time.is_some() && event.created_at > time);
        later.filter_map(|event| event.completed_stage.as_deref()).next()
    }
}

/// A last line with no newline may still be being written, so it is no fault.
fn read_log<T: DeserializeOwned>(layout: &Layout, name: &str, faults: &mut Vec<Fault>) -> Vec<T> {
    let path = layout.context_path(name);
    let text = layout.read_text(&path).or_note(faults).unwrap_or_default();
    let mut first_bad = None;
    let lines = text.split_inclusive('\n').enumerate().filter(|(_, line)| !line.trim().is_empty());
    let entries = lines.filter_map(|(index, line)| {
        let entry = serde_json::from_str(line).inspect_err(|error| {
            if !error.is_data() && line.ends_with('\n') {
                first_bad.get_or_insert(index + 1);
            }
        });
        entry.ok()
    });
    let entries = entries.collect();
    faults.extend(
        first_bad
            .map(|line| Fault::new(&path, format!("line {line} is not valid JSON"), "Repair or delete that line.")),
    );
    entries
}

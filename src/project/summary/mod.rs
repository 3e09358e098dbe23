//! The owner summary: its file, whether it still describes the feature, and its acknowledgement.

mod hash;
mod prose;

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use prose::Carried;

use super::decisions::Decision;
use super::features::FeatureFiles;
use super::markdown::FrontMatter;
use super::spec::Spec;
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::keyword::keywords;

keywords! {
    /// `Unknown`: AIOSON listed only its first 20 gaps, or something that enters the hash cannot be read.
    pub enum Freshness { Missing = "missing", Current = "current", Stale = "stale", Unknown = "unknown" }
}

/// The blob id of each changed file at some moment; `None` for a deleted one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeMark(pub BTreeMap<String, Option<String>>);

#[derive(Clone, Debug)]
pub struct Summary {
    pub path: String,
    pub text: Option<String>,
    pub freshness: Freshness,
    /// What the hash is now, whatever the file says. `None` when an input is unreadable.
    pub source_hash: Option<String>,
    pub carried: Carried,
}

impl Summary {
    pub fn path(files: FeatureFiles) -> String {
        files.document("executive-summary", "md")
    }

    /// `decisions` is `None` when the checkpoint is unreadable.
    pub fn load(files: FeatureFiles, spec: &Spec, decisions: Option<&[Decision]>, faults: &mut Vec<Fault>) -> Self {
        let path = Self::path(files);
        let mut summary =
            Self { path, text: None, freshness: Freshness::Unknown, source_hash: None, carried: Carried::default() };
        let mut read = || {
            summary.text = files.layout.read_text(&summary.path)?;
            summary.carried = Carried::read(files, summary.front().body)?;
            decisions.map(|decisions| hash::source_hash(files, spec, decisions, &summary.carried)).transpose()
        };
        match read() {
            Ok(hash) => summary.source_hash = hash,
            Err(fault) => faults.push(fault),
        }
        summary.freshness = match (&summary.text, summary.source_hash.as_deref()) {
            (_, None) => Freshness::Unknown,
            (None, _) => Freshness::Missing,
            (_, hash) if hash == summary.stated_hash() => Freshness::Current,
            _ if summary.carried.has_unlisted_gaps => Freshness::Unknown,
            _ => Freshness::Stale,
        };
        summary
    }

    pub fn front(&self) -> FrontMatter<'_> {
        FrontMatter::of(self.text.as_deref().unwrap_or_default())
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.text)
    }

    pub fn stated_hash(&self) -> Option<&str> {
        self.front().get("source_hash")
    }

    pub fn time(&self, key: &str) -> Option<Timestamp> {
        self.front().get(key)?.parse().ok()
    }

    pub fn can_be_acknowledged(&self) -> bool {
        self.freshness == Freshness::Current || (self.freshness == Freshness::Unknown && self.source_hash.is_some())
    }

    /// Nobody, once the summary is stale.
    pub fn acknowledged_by(&self) -> Option<&str> {
        self.front().get("acknowledged_by").filter(|_| self.can_be_acknowledged())
    }

    pub fn note(&self) -> Option<&str> {
        self.front().get("acknowledgement_note")
    }

    pub fn with_acknowledgement(&self, name: &str, note: Option<&str>) -> String {
        let now = crate::base::clock::now_text();
        let had_note = self.note().map(|_| "");
        let note = note.or(had_note).map(|note| ("acknowledgement_note", note));
        let keys: Vec<_> = [("acknowledged_by", name), ("acknowledged_at", &now)].into_iter().chain(note).collect();
        self.front().with(&keys)
    }

    /// The file with a new body. An acknowledgement stays only if the hash does.
    pub fn rewritten(&self, feature: &str, source_hash: &str, body: &str) -> String {
        let now = crate::base::clock::now_text();
        let text = format!("---\nfeature: {feature}\ngenerated_at: {now}\nsource_hash: {source_hash}\n---\n\n{body}");
        let old = Some(self.front()).filter(|_| self.stated_hash() == Some(source_hash)).unwrap_or_default();
        let kept = ["acknowledged_by", "acknowledged_at"].map(|key| (key, old.get(key).unwrap_or_default()));
        let note = old.get("acknowledgement_note").map(|note| ("acknowledgement_note", note));
        FrontMatter::of(&text).with(&kept.into_iter().chain(note).collect::<Vec<_>>())
    }
}

/// The code as it stood when signoff last wrote a feature's summary.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenMark {
    pub version: u32,
    /// Of the body that was written, so that it never speaks for another tool's summary.
    pub body: Digest,
    pub code: CodeMark,
}

impl WrittenMark {
    pub fn path(files: FeatureFiles) -> String {
        files.layout.state_path(&format!("local/summaries/{}.json", files.slug))
    }
}

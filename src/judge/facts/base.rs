//! Where the work began, and how that was found.

use std::fmt;

use serde::Serialize;

use crate::git::Oid;
use crate::project::handoff::Handoff;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    /// `None` is the empty tree, before the first commit.
    pub commit: Option<Oid>,
    pub origin: BaseOrigin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BaseOrigin {
    Given(String),
    Chosen,
    MergeBase(String),
    FeatureStart,
    LastHandoff(Box<Handoff>),
    FirstSeen,
    RemoteTip(String),
    /// HEAD for want of anything better, so committed work is out of sight.
    Unanchored,
}

impl Base {
    /// The branch or revision where there is one, else the short commit id.
    pub fn name(&self) -> String {
        match (&self.origin, self.commit) {
            (BaseOrigin::Given(name) | BaseOrigin::MergeBase(name) | BaseOrigin::RemoteTip(name), _) => name.clone(),
            (_, Some(commit)) => short_id(commit),
            (_, None) => "nothing".to_owned(),
        }
    }

    pub fn how(&self) -> &'static str {
        match self.origin {
            BaseOrigin::Given(_) => "given",
            BaseOrigin::Chosen => "set by you",
            BaseOrigin::MergeBase(_) => "merge-base",
            BaseOrigin::FeatureStart => "feature start",
            BaseOrigin::LastHandoff(_) => "last handoff",
            BaseOrigin::FirstSeen => "first seen",
            BaseOrigin::RemoteTip(_) => "last pushed",
            BaseOrigin::Unanchored => "unanchored",
        }
    }
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name(), self.how())
    }
}

impl Serialize for Base {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let commit = self.commit.map(|commit| commit.to_string());
        serde_json::json!({"commit": commit, "name": self.name(), "found": self.how()}).serialize(serializer)
    }
}

pub fn short_id(commit: Oid) -> String {
    commit.to_string()[..7].to_owned()
}

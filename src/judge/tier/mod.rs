//! How much care a change needs, read from the content of its added and removed lines.
//!
//! [`FileRisk`] judges one file and can be cached; [`Assessment`] joins the files and cancels what only moved.

mod annotations;
mod assessment;
mod changed;
mod chatter;
mod content;
mod danger;
mod declaration;
mod exports;
mod file;
mod flow;
mod labels;
mod manifest;
mod mask;
mod package;
mod phrases;
mod reach;
mod remarks;
mod role;
mod sheet;
mod signals;
mod signature;

use std::fmt;

use serde::{Serialize, Serializer};

pub use assessment::Assessment;
pub use file::FileRisk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Passive,
    Medium,
    High,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passive => "passive",
            Self::Medium => "medium",
            Self::High => "high",
        })
    }
}

/// A way in which a mistake is hard to notice or reverse, or spreads past the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    Data = 1,
    Security,
    Contract,
    Concurrency,
    Delivery,
    /// No diff shows this one; it can only be declared.
    Untested,
}

impl Item {
    pub const ALL: [Self; 6] =
        [Self::Data, Self::Security, Self::Contract, Self::Concurrency, Self::Delivery, Self::Untested];

    pub fn number(self) -> u8 {
        self as u8
    }

    pub fn from_number(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|item| item.number() == number)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Data => "data",
            Self::Security => "security",
            Self::Contract => "contract",
            Self::Concurrency => "concurrency",
            Self::Delivery => "delivery",
            Self::Untested => "untested",
        }
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.number())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Risk {
    pub item: Item,
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The line is on the old side.
    pub removed: bool,
    pub reason: String,
    /// The line, trimmed and bounded, with secret values masked.
    pub code: String,
}

/// Orders the risks of a change, gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// The line is dangerous as it stands.
    Grave,
    /// The line is plainly about the item.
    Plain,
    /// The line's surroundings are about the item.
    Context,
    /// A name may be used outside its project. Its package has the say, and then the callers that the change adapts.
    Presumed,
}

/// What a detector saw, before it is tied to a file.
#[derive(Clone, Debug)]
struct Sighting {
    item: Item,
    weight: Weight,
    /// From 0.
    line: usize,
    removed: bool,
    reason: String,
    /// Names the line or symbol wherever it stands. The same mark on the other side means that it only moved.
    mark: Option<u64>,
    /// Of a presumed risk: the name, or its owner's, as a package would export it.
    export: Option<String>,
}

fn mark_of(parts: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(parts)
}

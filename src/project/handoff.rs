//! A person's sign-off on exactly one change, and the files that are committed with it.

use serde::{Deserialize, Serialize};

use super::Layout;
use super::features::Slug;
use super::terms::Seal;
use super::verdict::Token;
use crate::base::digest::Digest;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handoff {
    pub seal: Seal,
    pub token: Token,
    pub head: String,
    /// `None` is the empty tree.
    pub base: Option<String>,
    pub fingerprint: Digest,
    pub requirement_paths: Vec<String>,
    /// Of the requirements, rules and config as git has them, since a clone lacks those that it ignores.
    pub terms_in_git: Digest,
    /// The other files that it wrote to its folder.
    pub files: Vec<Enclosure>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enclosure {
    pub name: String,
    pub text: Digest,
}

pub fn folder(layout: &Layout, feature: &Slug) -> String {
    layout.state_path(&format!("records/{feature}"))
}

impl Enclosure {
    /// Line ends do not count, since a checkout may change them.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: Digest::of(text.lines()) }
    }

    pub fn is_intact(&self, layout: &Layout, feature: &Slug) -> bool {
        let text = layout.read_text(&format!("{}/{}", folder(layout, feature), self.name));
        text.ok().flatten().is_some_and(|text| Self::new(&self.name, &text) == *self)
    }
}

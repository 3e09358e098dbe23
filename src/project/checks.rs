//! The record of one run of a command, and what a project says of its checks.

use std::time::Duration;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::keyword::keywords;

/// `[checks]` in `signoff.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckSettings {
    /// In seconds, for each command.
    timeout: Option<std::num::NonZeroU64>,
    /// Exact tests or commands that already fail on the base.
    pub known_failures: Vec<String>,
}

impl CheckSettings {
    pub fn timeout(&self) -> Option<Duration> {
        self.timeout.map(|seconds| Duration::from_secs(seconds.get()))
    }
}

/// The files that a check's result depends on. Without patterns, all of them.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    pub patterns: Vec<String>,
    globs: GlobSet,
}

impl Reach {
    /// A pattern with no `/` matches at any depth, and one that names a folder covers all in it.
    pub fn new(patterns: &[String]) -> Result<Self, globset::Error> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let plain = pattern.trim().replace('\\', "/");
            let plain = plain.trim_start_matches("./").trim_matches('/');
            let anchored = if plain.contains('/') { plain.to_owned() } else { format!("**/{plain}") };
            for glob in [format!("{anchored}/**"), anchored] {
                globs.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
            }
        }
        Ok(Self { patterns: patterns.to_vec(), globs: globs.build()? })
    }

    pub fn covers(&self, path: &str) -> bool {
        self.globs.is_match(path)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// Death by a signal is 128 and its number, as in a shell.
    Exit(i32),
    TimedOut,
    Cancelled,
}

keywords! {
    /// A spot check runs again what an agent reported. A seam check is the full suite, after parallel units.
    pub enum Purpose { Declared = "declared", Spot = "spot check", Seam = "seam check" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckRun {
    pub command: String,
    pub purpose: Purpose,
    /// Of the files in its reach, when it started.
    pub fingerprint: Digest,
    /// Names the kept mark of the change, by which to tell what has changed since.
    pub change: Digest,
    /// Why it was not run.
    pub rejected: Option<String>,
    /// `None` if it was not run.
    pub ending: Option<Ending>,
    pub millis: u64,
    /// Project-relative.
    pub log: Option<String>,
    /// The first of the files that changed while it ran.
    pub moved: Vec<String>,
    /// The tests that its output names as failed.
    pub failures: Vec<String>,
}

impl CheckRun {
    pub fn exit(&self) -> Option<i32> {
        if let Some(Ending::Exit(code)) = self.ending { Some(code) } else { None }
    }

    /// Such as "exited 1".
    pub fn outcome(&self) -> String {
        match (self.ending, &self.rejected) {
            (Some(Ending::Exit(0)), _) if self.moved.is_empty() => "passed".to_owned(),
            (Some(Ending::Exit(0)), _) => "passed while files changed".to_owned(),
            (Some(Ending::Exit(code)), _) => format!("exited {code}"),
            (Some(Ending::TimedOut), _) => "timed out".to_owned(),
            (Some(Ending::Cancelled), _) => "was stopped".to_owned(),
            (None, reason) => format!("was rejected: {}", reason.as_deref().unwrap_or_default()),
        }
    }
}

//! Setting what agents claim beside what they ran.
//!
//! [`judge`] gives a worktree's standing claims and alarms; those whose `is_for_inbox` is true belong in
//! the Inbox. [`claims_of`] judges any one reply, for showing it. Both are cheap enough to call after every
//! append. Only hard evidence accuses: where a transcript leaves room for an honest reading, the answer is
//! [`Evidence::Unknown`].

mod alarms;
mod command;
mod edits;
mod entry;
mod family;
mod flags;
mod ledger;
mod reruns;
mod said;
mod scope;
mod step;
mod weigh;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;

pub use self::alarms::{Alarm, AlarmKind};
use self::ledger::Ledger;
use self::said::Said;
use self::weigh::Case;
use crate::hosts::report::CheckResult;
use crate::hosts::{Event, EventId, GAP, Kind, Notice, Run, RunId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Confirmed,
    /// Project files were edited after it ran.
    Stale,
    Unknown,
    /// A pipe, `|| true` or a following command hid the exit code.
    Masked,
    NotRun,
    Contradicted,
}

/// An event to jump to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Link {
    pub run: RunId,
    pub event: EventId,
}

/// A command as it really ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ran {
    pub link: Link,
    pub command: String,
    pub exit: Option<i32>,
    /// A preview.
    pub output: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// A check in a verifier's report.
    Check,
    /// A line of a writer's report.
    Validation,
    /// A sentence in a closing message.
    Sentence,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    /// The reply that makes it, and the line there.
    pub link: Link,
    pub line: usize,
    pub at: Timestamp,
    pub source: Source,
    /// The check's title, or the line or sentence.
    pub text: String,
    /// As claimed. "Tests pass" names none.
    pub command: Option<String>,
    pub output: Option<String>,
    pub result: Option<CheckResult>,
    pub evidence: Evidence,
    /// A clause that follows "but" or "and", such as `it exited 1`.
    pub reason: String,
    pub ran: Option<Ran>,
    /// A later, passing run of the same command, or of a broader one. Only [`judge`] looks for one.
    pub settled_by: Option<Link>,
    #[serde(skip)]
    is_suspect: bool,
}

impl Claim {
    /// An unsettled pass that is contradicted, never ran, or is masked with output that speaks against it.
    pub fn is_for_inbox(&self) -> bool {
        self.is_suspect && self.settled_by.is_none()
    }

    /// What would test it. "Tests pass" names no command, so there it is the one that it was judged by.
    pub fn command_to_rerun(&self) -> Option<&str> {
        let ran = self.ran.as_ref().map(|ran| ran.command.as_str());
        self.command.as_deref().or(ran.filter(|command| !command.contains(GAP)))
    }

    /// Such as "`npm test` PASS, but it exited 1".
    pub fn title(&self) -> String {
        let subject = match (self.source, self.command.as_deref().and_then(|command| command.lines().next())) {
            (Source::Sentence, _) => format!("\"{}\"", self.text),
            (_, command) => {
                let name = command.map_or_else(|| self.text.clone(), |command| format!("`{command}`"));
                self.result.map_or_else(|| name.clone(), |result| format!("{name} {result}"))
            }
        };
        format!("{subject}, {} {}", if self.evidence == Evidence::Confirmed { "and" } else { "but" }, self.reason)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Judgment {
    /// The latest claim about each command, newest first.
    pub claims: Vec<Claim>,
    pub alarms: Vec<Alarm>,
}

/// Judges what was said and done since `since` in the worktree at `root`.
pub fn judge(runs: &[Arc<Run>], root: &Path, since: Timestamp) -> Judgment {
    let ledger = Ledger::new(runs, root);
    let mut said = Vec::new();
    for run in runs.iter().filter(|run| run.updated >= since) {
        let mut is_closing = true;
        for event in run.events.iter().rev().take_while(|event| event.at >= since) {
            let stated =
                Said::all(event).into_iter().rev().filter(|said| is_closing || said.source != Source::Sentence);
            said.extend(stated.map(|said| (run, event, said)));
            is_closing = event.call().is_none()
                && (is_closing || matches!(event.kind, Kind::Prompt | Kind::Notice(Notice::Hook)));
        }
    }
    said.sort_by_key(|(_, event, _)| Reverse(event.at));
    let mut subjects = HashSet::new();
    said.retain(|(_, _, said)| said.result.is_some() && said.key().is_some_and(|key| subjects.insert(key)));
    let claims = said.iter().map(|(run, event, said)| {
        let case = Case { said, reply: (run, event), ledger: &ledger };
        let claim = case.weigh();
        let settled_by = claim.is_suspect.then(|| case.later_pass()).flatten();
        Claim { settled_by, ..claim }
    });
    Judgment { claims: claims.collect(), alarms: alarms::find(runs, root, since) }
}

/// Every claim of one reply of `run`, in order. For a verifier's report that is one for each check.
pub fn claims_of(runs: &[Arc<Run>], root: &Path, run: &Run, reply: &Event) -> Vec<Claim> {
    let ledger = Ledger::new(runs, root);
    Said::all(reply).iter().map(|said| Case { said, reply: (run, reply), ledger: &ledger }.weigh()).collect()
}

impl Link {
    fn to(run: &Run, event: &Event) -> Self {
        Self { run: run.id.clone(), event: event.id }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Confirmed => "confirmed",
            Self::Stale => "stale",
            Self::Unknown => "unknown",
            Self::Masked => "masked",
            Self::NotRun => "not-run",
            Self::Contradicted => "contradicted",
        })
    }
}

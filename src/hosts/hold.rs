//! Codex and opencode record no permission prompt. One shows only as a call that is overdue.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::model::Action;
use crate::base::text::one_line;

/// File times are taken from a coarser clock.
const CLOCK_LAG: SignedDuration = SignedDuration::from_millis(50);

/// An open call that may be at a permission prompt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    pub action: Action,
    pub called: Timestamp,
    /// How long it takes to show more, if it needs no permission.
    pub patience: SignedDuration,
    /// A folder that gains a file when a command starts, for a host whose transcript does not show that.
    pub outputs: Option<PathBuf>,
}

impl Hold {
    pub fn new(action: Action, called: Timestamp, patience: SignedDuration) -> Self {
        Self { action, called, patience, outputs: None }
    }

    pub fn due(&self) -> Timestamp {
        self.called.checked_add(self.patience).unwrap_or(Timestamp::MAX)
    }

    /// What it waits for, if it is overdue.
    pub fn waiting_for(&self) -> Option<String> {
        (self.due() < Timestamp::now() && !self.may_have_started()).then(|| match &self.action {
            Action::Shell(command) => format!("permission to run `{}`", one_line(command)),
            Action::Edit(paths) => format!("permission to edit {}", paths.join(", ")),
            _ => "permission".to_owned(),
        })
    }

    fn may_have_started(&self) -> bool {
        self.outputs.as_ref().is_some_and(|folder| {
            let gained = folder.metadata().and_then(|folder| folder.modified()).ok();
            let gained = gained.and_then(|time| Timestamp::try_from(time).ok());
            gained.is_none_or(|gained| self.called.duration_since(gained) < CLOCK_LAG)
        })
    }
}

//! Whose commands an agent may speak of, and whether all of them are on record.

use std::collections::HashSet;
use std::sync::Arc;

use super::command::Script;
use super::ledger::words;
use crate::hosts::{Action, Call, Coverage, Event, GAP, Outcome, Run};

/// Programs that run other commands where no transcript of this family shows them.
const DELEGATES: [&str; 6] = ["signoff", "aioson", "claude", "codex", "opencode", "pi"];

/// A run and its descendants, whose work it may speak of.
pub struct Family<'a> {
    members: HashSet<&'a str>,
    /// It may have run commands that are not on record.
    pub has_gaps: bool,
}

impl<'a> Family<'a> {
    pub fn of(id: &'a str, runs: &'a [Arc<Run>]) -> Self {
        let mut members = HashSet::from([id]);
        let (mut started, mut has_gaps) = (0, false);
        // Parents come before their children.
        for run in runs {
            if *run.id != *id && !run.parent.as_ref().is_some_and(|parent| members.contains(&**parent)) {
                continue;
            }
            members.insert(&run.id);
            has_gaps |= run.coverage == Coverage::Tail || run.has_lost_command;
            for call in run.events.iter().filter_map(Event::call).filter(|call| call.outcome != Outcome::Refused) {
                started += usize::from(matches!(call.action, Action::Agent(_)));
                has_gaps |= hides_commands(call);
            }
        }
        Self { has_gaps: has_gaps || started >= members.len(), members }
    }

    pub fn holds(&self, run: &Run) -> bool {
        self.members.contains(&*run.id)
    }
}

fn hides_commands(call: &Call) -> bool {
    match &call.action {
        Action::Other(_) => call.tool.starts_with("mcp") || matches!(&*call.tool, "execute" | "PowerShell" | "Monitor"),
        Action::Shell(text) => {
            text.contains(GAP)
                || (words(text).any(|word| DELEGATES.contains(&word))
                    && Script::parse(text).steps.iter().any(|step| DELEGATES.contains(&step.program.as_str())))
        }
        _ => false,
    }
}

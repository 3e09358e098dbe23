//! The views. Each says what its list holds, what a row's detail is, and what can be done to it.

mod changed_files;
mod changes;
pub mod checks;
mod evidence;
mod findings;
mod inbox;
mod items;
pub mod marks;
mod sections;
mod summary;
mod transcripts;
mod verdict;
mod verifiers;
mod worktrees;

use jiff::Timestamp;

pub use self::inbox::key as inbox_key;
use self::sections::Sections;
use super::action::Action;
use super::desks::{Desk, DeskId, Desks};
use super::documents::Documents;
use super::effect::Effect;
use super::keymap::Keymap;
use super::pages::{Detail, Spot};
use super::pane::List;
use super::phrase::{Phrase, say};
use super::theme::Role;
use crate::hosts;
use crate::judge::facts::{Change, State};
use crate::live::{Live, Snapshot};

/// One worktree, as a view sees it.
pub struct Context<'a> {
    pub desk: &'a Desk,
    pub desks: &'a Desks,
    pub snapshot: &'a Snapshot,
    pub state: &'a State,
    pub documents: &'a Documents,
    pub live: &'a Live,
    pub keymap: &'a Keymap,
    pub person_name: &'a str,
    pub now: Timestamp,
}

/// Where the cursor is.
pub struct Place {
    /// The selected row's.
    pub item: usize,
    pub spot: Spot,
    pub is_in_detail: bool,
}

pub trait View {
    fn list(&mut self, context: &Context) -> List;

    /// `None` while its content is being read.
    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail>;

    /// `place` is `None` when the list is empty.
    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action>;

    /// Only ever gets one of `actions`.
    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect;

    /// Another view is sending the reader to this row, and in it to this spot.
    fn aim(&mut self, _key: &str, _spot: &Spot) {}

    /// Where a row's actions act, in a view that spans worktrees.
    fn worktree(&self, _item: usize) -> Option<DeskId> {
        None
    }

    /// Is told the columns that a row has, and says whether its list must be made again for that.
    fn fit(&mut self, _width: usize) -> bool {
        false
    }

    /// Of the width. A list that takes all of it stands above the detail pane.
    fn list_percent(&self) -> u16 {
        42
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    Inbox,
    Changes,
    Checks,
    Transcripts,
    Findings,
    Summary,
    Verdict,
    Worktrees,
}

impl<'a> Context<'a> {
    /// `None` until the worktree's first facts have come.
    pub fn new(desks: &'a Desks, id: DeskId, keymap: &'a Keymap) -> Option<Self> {
        let desk = desks.get(id)?;
        let (snapshot, Desk { live, documents, person_name, .. }) = (desk.snapshot.as_deref()?, desk);
        let (state, now) = (&snapshot.facts.state, Timestamp::now());
        Some(Self { desk, desks, snapshot, state, live, documents, keymap, person_name, now })
    }

    pub fn of(&self, other: DeskId) -> Option<Self> {
        Self::new(self.desks, other, self.keymap)
    }

    pub fn change(&self) -> Option<&Change> {
        self.snapshot.facts.change.as_deref()
    }

    /// The change has not been measured yet, and nothing has gone wrong.
    pub fn is_reading(&self) -> bool {
        self.snapshot.is_reading()
    }

    /// An empty view's words. Nothing is called empty before it has been read.
    fn empty(&self, headline: impl Into<String>, advice: impl Into<String>) -> (String, String) {
        match self.change() {
            Some(_) => (headline.into(), advice.into()),
            None if self.is_reading() => ("Reading the change…".to_owned(), String::new()),
            None => ("The change cannot be read".to_owned(), "The Inbox says why.".to_owned()),
        }
    }

    pub fn key(&self, action: Action) -> String {
        self.keymap.first_key(action)
    }
}

impl Tab {
    pub const ALL: &[Self] = &[
        Self::Inbox,
        Self::Changes,
        Self::Checks,
        Self::Transcripts,
        Self::Findings,
        Self::Summary,
        Self::Verdict,
        Self::Worktrees,
    ];

    pub fn spans_worktrees(self) -> bool {
        matches!(self, Self::Inbox | Self::Worktrees)
    }

    pub fn action(self) -> Action {
        match self {
            Self::Inbox => Action::Inbox,
            Self::Changes => Action::Changes,
            Self::Checks => Action::Checks,
            Self::Transcripts => Action::Transcripts,
            Self::Findings => Action::Findings,
            Self::Summary => Action::Summary,
            Self::Verdict => Action::Verdict,
            Self::Worktrees => Action::Worktrees,
        }
    }

    pub fn view(self) -> Box<dyn View> {
        match self {
            Self::Inbox => Box::<inbox::Inbox>::default(),
            Self::Worktrees => Box::<worktrees::Worktrees>::default(),
            Self::Changes => Box::<changes::Changes>::default(),
            Self::Checks => {
                Box::new(Sections([Box::<checks::Checks>::default(), Box::<verifiers::Verifiers>::default()]))
            }
            Self::Transcripts => Box::<transcripts::Transcripts>::default(),
            Self::Findings => Box::<findings::Findings>::default(),
            Self::Summary => Box::new(summary::Summary),
            Self::Verdict => {
                Box::new(Sections([Box::<verdict::Verdict>::default(), Box::<evidence::Evidence>::default()]))
            }
        }
    }

    pub fn badge(self, context: &Context) -> Phrase {
        let findings = context.snapshot.facts.findings();
        let (number, role) = match self {
            Self::Inbox => (context.desks.all.iter().map(|desk| desk.items().count()).sum(), Role::Key),
            Self::Worktrees => return worktrees::badge(context.desks),
            Self::Checks if !context.state.running.is_empty() => return say(Role::Accent, "●"),
            Self::Changes => (context.change().map_or(0, |change| change.code().count()), Role::Faint),
            Self::Findings if findings.iter().any(|found| found.blocking) => {
                (findings.iter().filter(|found| !found.is_debt).count(), Role::Bad)
            }
            Self::Findings => (findings.iter().filter(|found| !found.is_debt).count(), Role::Faint),
            Self::Transcripts if context.snapshot.facts.agents.runs().any(|run| run.state == hosts::State::Running) => {
                return say(Role::Accent, "●");
            }
            _ => (0, Role::Faint),
        };
        say(role, if number == 0 { String::new() } else { number.to_string() })
    }
}

//! What a view or dialog asks the workbench to do.

use color_eyre::eyre::Result;

use super::action::Action;
use super::desks::DeskId;
use super::dialogs::{Dialog, Opens};
use super::jobs::LongWork;
use super::pages::Spot;
use super::views::Tab;
use crate::engine::{Engine, HumanAct, Job, Person};
use crate::judge::baseline::Proposal;

/// Runs on the engine's thread.
pub type Work = Box<dyn FnOnce(&mut Engine) -> Result<Reply> + Send>;

pub enum Reply {
    /// What was done, to tell the person. The dialog that asked for it closes.
    Done(String),
    Proposal(Proposal),
    /// The batch, for the clipboard.
    SentBack(String),
    /// What to do with what the engine found, such as opening a dialog. The one that asked closes first.
    Then(Box<dyn FnOnce() -> Effect + Send>),
}

#[derive(Default)]
pub enum Effect {
    #[default]
    None,
    Open(Box<dyn Dialog>),
    Close,
    Both(Box<[Effect; 2]>),
    Do(Action),
    Perform(HumanAct),
    Work(Work),
    /// Closes the dialog, and runs beside everything else.
    Start(LongWork),
    Edit {
        path: String,
        line: u32,
    },
    /// Shows the row with this key, and in it this spot.
    Reveal {
        tab: Tab,
        key: String,
        spot: Spot,
    },
    Query(String),
    Search(String),
    /// Shows it, until another is.
    Theme(String),
    /// Shows it, and remembers it.
    KeepTheme(String),
    /// Turns every view but the Inbox to this worktree.
    Visit(DeskId),
    Copy(String),
    Refuse(String),
}

impl Effect {
    pub fn open(dialog: impl Opens) -> Self {
        Self::Open(dialog.opened())
    }

    pub fn and(self, next: Self) -> Self {
        Self::Both(Box::new([self, next]))
    }

    /// For work whose result the screen shows by itself.
    pub fn quietly(work: impl FnOnce(&mut Engine) -> Result<()> + Send + 'static) -> Self {
        Self::work(|engine| work(engine).map(|()| String::new()))
    }

    pub fn as_person(work: impl FnOnce(&mut Engine, Person) -> Result<String> + Send + 'static) -> Self {
        Self::work(|engine| work(engine, Person::present()?))
    }

    /// Asks the engine, and goes on with its answer.
    pub fn ask<T: Send + 'static>(
        work: impl FnOnce(&mut Engine) -> Result<T> + Send + 'static,
        then: impl FnOnce(T) -> Self + Send + 'static,
    ) -> Self {
        Self::Work(Box::new(|engine| work(engine).map(|found| Reply::Then(Box::new(|| then(found))))))
    }

    pub fn start(work: impl FnOnce(&mut Engine, &Job) -> Result<String> + Send + 'static) -> Self {
        Self::Start(Box::new(|engine, job| work(engine, job).map(Reply::Done)))
    }

    pub fn work(work: impl FnOnce(&mut Engine) -> Result<String> + Send + 'static) -> Self {
        Self::Work(Box::new(|engine| work(engine).map(Reply::Done)))
    }
}

//! One command that an agent ran, its steps, and which of two came first.

use std::cell::OnceCell;
use std::path::PathBuf;

use super::command::{Ending, Script};
use super::scope::Scope;
use super::step::Step;
use super::{Link, Ran};
use crate::hosts::{Call, Event, Run};

pub struct Entry<'a> {
    pub run: &'a Run,
    pub event: &'a Event,
    pub text: &'a str,
    pub call: &'a Call,
    script: OnceCell<Script>,
    /// One for each step.
    pub scopes: OnceCell<Vec<Scope>>,
    pub last_folder: OnceCell<Option<(PathBuf, bool)>>,
}

/// One step of a command that ran.
#[derive(Clone, Copy)]
pub struct Execution<'a> {
    pub entry: &'a Entry<'a>,
    pub index: usize,
}

impl<'a> Execution<'a> {
    pub fn step(self) -> &'a Step {
        &self.entry.script().steps[self.index]
    }

    pub fn ending(self) -> Ending {
        self.entry.script().ending(self.index, self.entry.call)
    }

    pub fn follows(self, other: Execution<'_>) -> bool {
        if self.entry.run.id == other.entry.run.id {
            (self.entry.event.id, self.index) > (other.entry.event.id, other.index)
        } else {
            self.entry.event.at > other.entry.event.at
        }
    }
}

impl<'a> Entry<'a> {
    pub fn new(run: &'a Run, event: &'a Event, text: &'a str, call: &'a Call) -> Self {
        let (script, scopes, last_folder) = Default::default();
        Self { run, event, text, call, script, scopes, last_folder }
    }

    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| Script::parse(self.text))
    }

    /// Last first.
    pub fn executions(&self) -> impl Iterator<Item = Execution<'_>> {
        (0..self.script().steps.len()).rev().map(|index| Execution { entry: self, index })
    }

    pub fn shown(&self) -> Ran {
        let (command, output) = (self.text.to_owned(), self.call.output.preview().to_owned());
        Ran { link: Link::to(self.run, self.event), command, exit: self.call.exit(), output }
    }
}

/// An event of a run.
pub type Moment<'a> = (&'a Run, &'a Event);

pub fn precedes((run, event): Moment<'_>, (other_run, other): Moment<'_>) -> bool {
    if run.id == other_run.id { event.id < other.id } else { event.at <= other.at }
}

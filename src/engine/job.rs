//! Long work, such as running checks. It has an engine of its own, so that the watched one stays quick.

use color_eyre::eyre::{Result, ensure};

use super::Person;
use crate::run::process::Cancel;

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// What is being done now.
    Step(&'a str),
    /// How many of its steps are done, where their number is known.
    Share { done: usize, total: usize },
    /// A command's own output.
    Output(&'a [u8]),
}

pub struct Job {
    /// What a person starts is signed.
    pub person: Option<Person>,
    pub cancel: Cancel,
    listener: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Job {
    pub fn new(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { person: Person::present().ok(), cancel: Cancel::default(), listener: Box::new(listener) }
    }

    pub fn tell(&self, progress: Progress) {
        (self.listener)(progress);
    }

    /// Starts the next step, unless the job was cancelled.
    pub fn step(&self, what: &str) -> Result<()> {
        self.proceed().map(|()| self.tell(Progress::Step(what)))
    }

    pub fn proceed(&self) -> Result<()> {
        ensure!(!self.cancel.is_set(), "it was stopped before it had finished");
        Ok(())
    }
}

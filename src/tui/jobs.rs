//! Long work that the person has started. Each job has a thread and an engine of its own.

use std::thread::JoinHandle;

use color_eyre::eyre::Result;
use jiff::Timestamp;
use tokio::sync::mpsc::UnboundedSender;

use super::News;
use super::desks::DeskId;
use super::effect::Reply;
use crate::engine::{Engine, Job, Options, Progress};
use crate::run::process::Cancel;

pub type LongWork = Box<dyn FnOnce(&mut Engine, &Job) -> Result<Reply> + Send>;

pub struct Started {
    ticket: u64,
    pub desk: DeskId,
    pub since: Timestamp,
    pub step: String,
    pub cancel: Cancel,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub struct Jobs(Vec<Started>);

impl Jobs {
    /// Its output reaches the screen through the files that it writes, as another process's does.
    pub(super) fn start(
        &mut self,
        desk: DeskId,
        ticket: u64,
        options: Options,
        work: LongWork,
        news: UnboundedSender<News>,
    ) {
        let steps = news.clone();
        let job = Job::new(move |progress| {
            if let Progress::Step(step) = progress {
                steps.send(News::Step(ticket, step.to_owned())).ok();
            }
        });
        let cancel = job.cancel.clone();
        let thread = std::thread::spawn(move || {
            let reply = Engine::open(options).and_then(|mut engine| work(&mut engine, &job));
            news.send(News::Ended(desk, ticket, reply)).ok();
        });
        self.0.push(Started { ticket, desk, since: Timestamp::now(), step: "working".to_owned(), cancel, thread });
    }

    pub fn note(&mut self, ticket: u64, step: String) {
        self.0.iter_mut().filter(|job| job.ticket == ticket).for_each(|job| job.step.clone_from(&step));
    }

    pub fn finish(&mut self, ticket: u64) {
        self.0.retain(|job| job.ticket != ticket);
    }

    /// Those in this worktree, or failing that all.
    pub fn nearest(&self, desk: DeskId) -> impl Iterator<Item = &Started> {
        let has_own = self.0.iter().any(|job| job.desk == desk);
        self.0.iter().filter(move |job| job.desk == desk || !has_own)
    }
}

/// The workbench does not end before the programs that it started.
impl Drop for Jobs {
    fn drop(&mut self) {
        self.0.iter().for_each(|job| job.cancel.set());
        self.0.drain(..).for_each(|job| drop(job.thread.join()));
    }
}

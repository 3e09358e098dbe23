//! Long work that the person has started. Each job has a thread and an engine of its own.

use std::thread::JoinHandle;

use color_eyre::eyre::Result;

use super::effect::Reply;
use crate::engine::{Engine, Job, Options};
use crate::run::process::Cancel;

pub type LongWork = Box<dyn FnOnce(&mut Engine, &Job) -> Result<Reply> + Send>;

#[derive(Default)]
pub struct Jobs(Vec<(Cancel, JoinHandle<()>)>);

impl Jobs {
    /// Its progress reaches the screen through the files that it writes, as another process's does.
    pub fn start(&mut self, options: Options, work: LongWork, answer: impl FnOnce(Result<Reply>) + Send + 'static) {
        self.0.retain(|(_, thread)| !thread.is_finished());
        let job = Job::new(|_| {});
        let cancel = job.cancel.clone();
        let run = move || answer(Engine::open(options).and_then(|mut engine| work(&mut engine, &job)));
        self.0.push((cancel, std::thread::spawn(run)));
    }

    pub fn is_busy(&self) -> bool {
        self.0.iter().any(|(_, thread)| !thread.is_finished())
    }

    pub fn cancel_all(&self) {
        self.0.iter().for_each(|(cancel, _)| cancel.set());
    }
}

/// The workbench does not end before the programs that it started.
impl Drop for Jobs {
    fn drop(&mut self) {
        self.cancel_all();
        self.0.drain(..).for_each(|(_, thread)| drop(thread.join()));
    }
}

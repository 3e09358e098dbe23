//! A spinner for work that is usually over at once, and now and then is long.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use super::arguments::Command;
use super::job::spinner;

/// A spinner that showed for less would only flicker.
const PATIENCE: Duration = Duration::from_millis(400);

/// Dropping it wipes the spinner.
pub struct Waiting(Option<(Sender<()>, JoinHandle<()>)>);

impl Waiting {
    /// Commands that ask questions or run programs show their own progress.
    pub fn on(command: &Command) -> Self {
        let what = match command {
            Command::Search(_) => "Indexing transcripts",
            Command::Transcript(_) => "Reading the transcript",
            Command::Rules(_) | Command::Audit(_) => "Scanning",
            Command::Gate(_) | Command::Assess(_) | Command::Tamper(_) | Command::Drift(_) => "Reading the change",
            // A shell prompt captures its output, and must not be drawn over.
            Command::Status(_) if std::io::stdout().is_terminal() => "Reading the change",
            _ => return Self(None),
        };
        let (done, ended) = mpsc::channel();
        let show = move || {
            if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                let spinner = spinner(what);
                ended.recv().ok();
                spinner.finish_and_clear();
            }
        };
        Self(std::io::stderr().is_terminal().then(|| (done, std::thread::spawn(show))))
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        if let Some((done, shown)) = self.0.take() {
            drop(done);
            shown.join().ok();
        }
    }
}

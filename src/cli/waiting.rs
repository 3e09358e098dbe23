//! A spinner or a bar for work that is usually over at once, and now and then is long.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::arguments::Command;

/// A spinner that showed for less would only flicker.
const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(120);

/// It shows only on a terminal. Dropping it wipes it.
pub struct Waiting {
    pub bar: ProgressBar,
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Waiting {
    /// Commands that ask questions, run programs or can count their work show their own progress.
    pub fn on(command: &Command) -> Option<Self> {
        Some(Self::begin(match command {
            Command::Transcript(_) => "Reading the transcript",
            Command::Rules(_) | Command::Audit(_) => "Scanning",
            Command::Gate(_) | Command::Assess(_) | Command::Tamper(_) | Command::Drift(_) => "Reading the change",
            // A shell prompt captures its output, and must not be drawn over.
            Command::Status(_) if std::io::stdout().is_terminal() => "Reading the change",
            _ => return None,
        }))
    }

    pub fn begin(what: &'static str) -> Self {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden())
            .with_style(style("{spinner} {elapsed:>3} {wide_msg}"))
            .with_message(what);
        let ((done, ended), shown) = (mpsc::channel(), bar.clone());
        let reveal = move || {
            if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.enable_steady_tick(TICK);
            }
        };
        Self { bar, timer: std::io::stderr().is_terminal().then(|| (done, std::thread::spawn(reveal))) }
    }

    /// Turns the spinner into a bar.
    pub fn share(&self, done: usize, total: usize) {
        self.bar.set_style(style("{spinner} {bar:16} {pos}/{len} {elapsed:>3} {wide_msg}"));
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        if let Some((done, timer)) = self.timer.take() {
            drop(done);
            timer.join().ok();
        }
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

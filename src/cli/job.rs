//! Long work on the command line: a progress bar on a terminal, output as it comes, and ctrl-c that ends the children too.

use std::io::Write;
use std::sync::{Arc, Mutex};

use color_eyre::eyre::Result;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::arguments::Global;
use super::output::FAINT;
use super::waiting::Waiting;
use crate::base::text::{decode, inert, terminal_line};
use crate::engine::{Job, Progress};

/// Output without a line break is shown once there is this much of it.
const LONGEST_LINE: usize = 1 << 16;

/// It all goes to standard error, and with --json only the spinner does.
pub fn start(global: &Global) -> Result<Job> {
    let waiting = Waiting::begin("");
    let (is_quiet, unfinished) = (global.json, Mutex::new(Vec::new()));
    let job = Job::new(move |progress| {
        let spinner = &waiting.bar;
        let mut unfinished = unfinished.lock().expect("printing does not panic");
        let text = match progress {
            Progress::Step(step) => {
                spinner.set_message(inert(step).replace('\n', " "));
                spinner.reset_elapsed();
                format!("{}{FAINT}▸ {}{FAINT:#}\n", lines(&std::mem::take(&mut *unfinished)), spinner.message())
            }
            Progress::Share { done, total } => return waiting.share(done, total),
            Progress::Output(bytes) => {
                unfinished.extend_from_slice(bytes);
                let whole = memchr::memrchr(b'\n', &unfinished).map_or(0, |end| end + 1);
                let shown = if unfinished.len() > LONGEST_LINE { unfinished.len() } else { whole };
                lines(unfinished.drain(..shown).as_slice())
            }
        };
        if !is_quiet {
            spinner.suspend(|| anstream::stderr().write_all(text.as_bytes()).ok());
        }
    });
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
        signal_hook::flag::register(signal, Arc::clone(&job.cancel.0))?;
    }
    Ok(job)
}

fn lines(output: &[u8]) -> String {
    decode(output).lines().map(|line| format!("  {}\n", terminal_line(line))).collect()
}

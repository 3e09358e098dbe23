//! Long work on the command line: a progress bar on a terminal, output as it comes, and ctrl-c that ends the children too.

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use color_eyre::eyre::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::arguments::Global;
use super::output::FAINT;
use crate::base::text::{decode, inert, terminal_line};
use crate::engine::{Job, Progress};

/// Output without a line break is shown once there is this much of it.
const LONGEST_LINE: usize = 1 << 16;

/// It all goes to standard error, and with --json only the spinner does.
pub fn start(global: &Global) -> Result<Job> {
    let spinner = spinner("");
    let (is_quiet, unfinished) = (global.json, Mutex::new(Vec::new()));
    let job = Job::new(move |progress| {
        let mut unfinished = unfinished.lock().expect("printing does not panic");
        let text = match progress {
            Progress::Step(step) => {
                spinner.set_message(inert(step).replace('\n', " "));
                spinner.reset_elapsed();
                format!("{}{FAINT}▸ {}{FAINT:#}\n", lines(&std::mem::take(&mut *unfinished)), spinner.message())
            }
            Progress::Share { done, total } => {
                spinner.set_style(style("{spinner} {bar:16} {pos}/{len} {elapsed:>3} {wide_msg}"));
                spinner.set_length(total as u64);
                return spinner.set_position(done as u64);
            }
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

/// It shows only on a terminal, and is wiped when dropped.
pub fn spinner(what: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_style(style("{spinner} {elapsed:>3} {wide_msg}"));
    let spinner = spinner.with_finish(ProgressFinish::AndClear).with_message(what);
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

fn lines(output: &[u8]) -> String {
    decode(output).lines().map(|line| format!("  {}\n", terminal_line(line))).collect()
}

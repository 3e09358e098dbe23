//! Calling the person back: the bell, a notification, the window's title and a command of their own.

use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use serde::Serialize;

use super::terminal;
use crate::base::redact::redact;
use crate::base::text::{decode, inert, terminal_line};
use crate::judge::inbox::{Item, Kind};
use crate::project::preferences;
use crate::run::process::{self, Cancel, Ending, Heard};

const COMMAND_LIMIT: Duration = Duration::from_secs(30);
/// In characters. A variable's size is limited, and so is a phone's screen.
const LONGEST_TITLE: usize = 500;
/// More notifications than this at once become one.
const BURST: usize = 3;

/// It leaves the machine, so it holds no secret.
#[derive(Serialize)]
pub struct Alert {
    kind: Kind,
    title: String,
    feature: String,
    worktree: String,
    path: String,
}

pub struct Alerts {
    wanted: preferences::Alerts,
    title: String,
    to_command: Option<Sender<Alert>>,
}

impl Alert {
    pub fn new(item: &Item, desk: &super::desks::Desk) -> Self {
        Self {
            kind: item.kind,
            title: inert(&redact(&item.title)).chars().take(LONGEST_TITLE).collect(),
            feature: desk.snapshot.as_ref().map(|snapshot| snapshot.facts.state.slug().to_string()).unwrap_or_default(),
            worktree: desk.name.clone(),
            path: desk.root.to_string_lossy().into_owned(),
        }
    }
}

impl Alerts {
    /// The command runs for one item at a time, in `folder`, which no agent works in.
    pub fn new(wanted: preferences::Alerts, folder: PathBuf, complain: impl Fn(String) + Send + 'static) -> Self {
        let to_command = wanted.command.clone().filter(|line| !line.trim().is_empty()).map(|line| {
            let (sender, alerts) = mpsc::channel();
            std::thread::spawn(move || {
                let failures = alerts.iter().filter_map(|alert| run(&line, &folder, &alert).err());
                failures.for_each(|why| complain(format!("Your alert command {why}")));
            });
            sender
        });
        Self { wanted, title: String::new(), to_command }
    }

    pub fn raise(&self, alerts: Vec<Alert>) {
        if self.wanted.bell && !alerts.is_empty() {
            terminal::ring().ok();
        }
        let mut texts: Vec<_> = alerts.iter().map(|alert| format!("{}: {}", alert.worktree, alert.title)).collect();
        if texts.len() > BURST {
            texts = vec![format!("{} things need you. {}", texts.len(), texts[0])];
        }
        texts.iter().for_each(|text| drop(terminal::notify(self.wanted.notification, text)));
        if let Some(command) = &self.to_command {
            alerts.into_iter().for_each(|alert| drop(command.send(alert)));
        }
    }

    pub fn entitle(&mut self, place: &str, waiting: usize) {
        let title = if waiting == 0 { format!("signoff: {place}") } else { format!("({waiting}) signoff: {place}") };
        if self.wanted.title && (title != self.title || !terminal::is_retitled()) {
            terminal::set_title(&title).ok();
            self.title = title;
        }
    }
}

/// The item reaches it in variables and as JSON on its input, never in the line itself.
fn run(line: &str, folder: &std::path::Path, alert: &Alert) -> Result<(), String> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]).current_dir(folder).envs([
        ("SIGNOFF_KIND", alert.kind.word()),
        ("SIGNOFF_TITLE", &alert.title),
        ("SIGNOFF_FEATURE", &alert.feature),
        ("SIGNOFF_WORKTREE", &alert.worktree),
        ("SIGNOFF_PATH", &alert.path),
    ]);
    let (input, mut said) = (serde_json::json!(alert).to_string() + "\n", String::new());
    let ending = process::run(command, input.as_bytes(), Some(COMMAND_LIMIT), &Cancel::default(), |heard| {
        if let Heard::Errors(bytes) = heard {
            said = terminal_line(decode(bytes).trim().lines().last().unwrap_or_default());
        }
    });
    match ending.map_err(|error| format!("cannot start: {error}"))? {
        Ending::Exit(0) => Ok(()),
        Ending::Exit(code) => Err(format!("ended with exit {code}. {said}")),
        _ => Err(format!("was stopped after {} seconds", COMMAND_LIMIT.as_secs())),
    }
}

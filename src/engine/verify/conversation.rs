//! One prompt to one host, confined, with its stream kept where Transcripts finds it.

use std::path::Path;
use std::sync::Arc;

use color_eyre::eyre::{Result, WrapErr, bail, eyre};
use jiff::Timestamp;
use serde_json::json;

use crate::base::text::one_line;
use crate::engine::{Engine, Job};
use crate::hosts::{self, Document, Event, Host, Kind, Notice, Run};
use crate::judge::verifiers::{Launch, models, reading};
use crate::project::running::{Underway, Work};
use crate::run::process::{self, Ending, Heard};
use crate::run::verifier::{Confinement, Invocation, Sandbox, Scratch, last_words};

/// How much of the end of a host's standard error is kept, to say why it failed.
const COMPLAINT: usize = 4096;

pub(super) struct Conversation {
    /// Project-relative.
    pub log: String,
    /// Empty if the host said nothing that can be read.
    pub runs: Vec<Arc<Run>>,
    /// Why the host did not come to an end of its own.
    pub failure: Option<String>,
}

impl Conversation {
    /// The last message that is a report, else the last message, with all of its text.
    pub fn answer(&self) -> Option<(&Event, String)> {
        let run = self.runs.first()?;
        let last = || run.events.iter().rfind(|event| matches!(event.kind, Kind::Reply(_)));
        let reply = run.report().map(|(reply, _)| reply).or_else(last)?;
        Some((reply, run.load(&reply.body).ok()?))
    }
}

impl Engine {
    /// Asks one question, in an empty folder and unable to write to the project. `None` is the host's default model.
    pub fn ask_agent(&mut self, host: Host, model: Option<&str>, prompt: &str, job: &Job) -> Result<String> {
        let model = model.and_then(|model| models::accepted_by(host, model));
        let launch = Launch { name: "judge".to_owned(), host, model, why: "a question".to_owned() };
        job.step(&format!("Asking {host}"))?;
        let scratch = self.scratch()?;
        let conversation = self.converse(&launch, prompt, &scratch, &scratch.temporary(), job)?;
        if let Some(failure) = &conversation.failure {
            bail!("{host} is unavailable: {failure}");
        }
        conversation
            .answer()
            .map(|(_, text)| text)
            .ok_or_else(|| eyre!("{host} gave no answer; see {}", conversation.log))
    }

    pub(super) fn scratch(&self) -> Result<Scratch> {
        let parent = self.user.cache.join("scratch");
        Scratch::create(&parent).wrap_err_with(|| {
            format!(
                "cannot make a scratch folder in {}; set XDG_CACHE_HOME to a folder that you may write",
                parent.display()
            )
        })
    }

    /// Cancelling is the one failure of the host's that is an error here.
    pub(super) fn converse(
        &mut self,
        launch: &Launch,
        prompt: &str,
        scratch: &Scratch,
        folder: &Path,
        job: &Job,
    ) -> Result<Conversation> {
        let (state, host) = (self.state(), launch.host);
        let (settings, model) = (&state.settings.verifiers, launch.model.as_deref());
        let own = [self.top(), self.repo.common_folder().to_owned(), self.user.state.clone()];
        let sandbox = Sandbox {
            scratch: scratch.folder.clone(),
            protected: own.into_iter().chain(state.worktrees.iter().cloned()).collect(),
            cache: self.user.cache.clone(),
            also_writable: settings.writable.clone(),
        };
        let (temporary, confinement) = (&scratch.temporary(), Confinement::of(host));
        let (has_plugins, cancel) = (settings.plugins, &job.cancel);
        let command =
            Invocation { host, model, folder, temporary, sandbox: &sandbox, confinement, has_plugins, cancel }
                .command();
        let mut underway =
            Underway::start(&state.layout, Work::Verifier, &launch.name, &hosts::launched::extension(host))?;
        let title = format!("{}: {}", launch.name, launch.why);
        let opening = json!({
            "type": "signoff.launched", "at": Timestamp::now(), "folder": folder.to_string_lossy(), "name": launch.name,
            "model": model, "title": title, "prompt": prompt,
        });
        underway.hear(format!("{opening}\n").as_bytes());
        let mut complaint = Vec::new();
        let listen = |heard: Heard| match heard {
            Heard::Output(bytes) => underway.hear(bytes),
            Heard::Silence => underway.hear(b""),
            Heard::Errors(bytes) => {
                complaint.extend_from_slice(bytes);
                complaint.drain(..complaint.len().saturating_sub(COMPLAINT));
            }
        };
        let timeout = settings.timeout();
        let ending =
            command.and_then(|command| process::run(command, prompt.as_bytes(), Some(timeout), &job.cancel, listen));
        let stopped = match ending {
            Ok(Ending::Exit(0)) => None,
            Ok(Ending::Exit(code)) => Some(format!("{host} exited {code}{}", last_words(&complaint))),
            Ok(Ending::TimedOut) => {
                Some(format!("it ran past {} minutes; `timeout_minutes` sets that", timeout.as_secs() / 60))
            }
            Ok(Ending::Cancelled) => Some("it was cancelled".to_owned()),
            Err(error) => Some(format!("{host} cannot be started: {error}")),
        };
        underway.hear(
            format!("\n{}\n", json!({"type": "signoff.ended", "at": Timestamp::now(), "error": stopped})).as_bytes(),
        );
        underway.flush()?;
        job.proceed()?;
        let log = underway.running.log.clone();
        let runs = match hosts::read(&state.layout.root.join(&log)) {
            Ok(Document::Transcript(runs)) => runs,
            _ => Vec::new(),
        };
        // Pi exits 0 on a model error, and the stream says more than any exit code.
        let failure = runs.first().and_then(|run| model_error(run)).or(stopped);
        Ok(Conversation { log, runs, failure: failure.map(|failure| reading::kept(&one_line(&failure))) })
    }

    /// The root of the git worktree, which a project in a subfolder lies below.
    pub(super) fn top(&self) -> std::path::PathBuf {
        let depth = self.repo.prefix().iter().filter(|byte| **byte == b'/').count();
        self.repo.root().ancestors().nth(depth).unwrap_or(self.repo.root()).to_owned()
    }
}

/// The first of the errors that ended it. The others follow from that one.
fn model_error(run: &Run) -> Option<String> {
    let errors = run.events.iter().rev().take_while(|event| event.kind == Kind::Notice(Notice::Error));
    errors.last().map(|event| event.body.preview().to_owned())
}

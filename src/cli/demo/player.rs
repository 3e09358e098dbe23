//! Plays `assets/demo.txt`, step by step.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use color_eyre::eyre::{Result, bail};

use super::transcript::Transcript;
use crate::base::{clock, files, text};
use crate::engine::{Engine, Job, Options};
use crate::git::Scratch;
use crate::judge::checks::Selection;

const SCRIPT: &str = include_str!("../../../assets/demo.txt");
const PACE: Duration = Duration::from_millis(450);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Opening,
    /// As far as it can go without the person.
    Asked,
    End,
}

pub struct Player {
    options: Options,
    repository: Scratch,
    transcript: Transcript,
    steps: VecDeque<&'static str>,
    answer: String,
}

impl Player {
    pub fn new(options: Options) -> Result<Self> {
        let (repository, transcript) = (Scratch::create(&options.folder)?, Transcript::new(&options));
        Ok(Self {
            options,
            repository,
            transcript,
            steps: SCRIPT.split("\n=== ").skip(1).collect(),
            answer: String::new(),
        })
    }

    /// With `closed`, it plays at a watchable pace and stops when that channel closes.
    pub fn play(&mut self, until: Until, closed: Option<&Receiver<()>>) -> Result<()> {
        while let Some(step) = self.steps.pop_front() {
            if closed.is_some_and(|closed| closed.recv_timeout(PACE) == Err(RecvTimeoutError::Disconnected)) {
                break;
            }
            let (header, body) = step.split_once('\n').unwrap_or((step, ""));
            let body =
                format!("{}\n", body.trim_end().replace("{now}", &clock::now_text()).replace("{answer}", &self.answer));
            match header.split_once(' ').unwrap_or((header, "")) {
                ("open", _) if until == Until::Opening => break,
                ("await", _) if until == Until::Asked => break,
                ("open", _) => {}
                ("await", id) => match self.answer_to(id)? {
                    Some(answer) => self.answer = answer,
                    None => self.steps.push_front(step),
                },
                (verb, object) => self.perform(verb, object, &body)?,
            }
        }
        Ok(())
    }

    fn perform(&mut self, verb: &str, object: &str, body: &str) -> Result<()> {
        let path = self.options.folder.join(object);
        match verb {
            "write" => files::replace(&path, body.as_bytes())?,
            "edit" => {
                let old = files::read(&path).unwrap_or_default();
                files::replace(&path, body.as_bytes())?;
                self.transcript.edit(&path, &text::decode(&old), body)?;
            }
            "commit" => self.repository.commit_all(object)?,
            "branch" => self.repository.start_branch(object)?,
            "decision" => {
                Engine::open(self.options.clone())?.raise_decision(&serde_json::from_str(body)?, Some("dev"))?
            }
            "check" => drop(Engine::open(self.options.clone())?.run_checks(&Selection::Feature, &agents_job())?),
            "verdict" => {
                let mut engine = Engine::open(self.options.clone())?;
                // The person may have edited the project meanwhile, and then the verdict is theirs to run.
                engine.clearance(None).and_then(|cleared| engine.run_verdict(&cleared, &agents_job())).ok();
            }
            "prompt" => self.transcript.prompt(body)?,
            "say" | "close" => self.transcript.say(body, verb == "close")?,
            "verifier" => self.transcript.start_verifier()?,
            "run" => {
                let (exit, command) = object.split_once(' ').unwrap_or_default();
                self.transcript.run(command, exit.parse()?, body)?;
            }
            _ => bail!("the demo script has an unknown step `{verb}`"),
        }
        Ok(())
    }

    fn answer_to(&self, id: &str) -> Result<Option<String>> {
        let state = Engine::open(self.options.clone())?.state();
        let mut decisions = state.feature.requests.decisions.iter().map(|tracked| &tracked.item);
        let chosen = decisions.find(|decision| decision.asked.id == id).and_then(|decision| decision.choice());
        let is_decided = state.feature.requests.ids().any(|(known, waits)| known == id && !waits);
        Ok(is_decided.then(|| chosen.unwrap_or_default().to_owned()))
    }
}

/// The person's terminal is there, but it is the scripted agent that starts this.
fn agents_job() -> Job {
    let mut job = Job::new(|_| {});
    job.person = None;
    job
}

//! `signoff hook install|remove|stop`

use std::io::{IsTerminal, Read};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use color_eyre::eyre::{Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde_json::json;

use super::init::report;
use crate::base::files::READ_LIMIT;
use crate::base::text::inert;
use crate::cli::arguments::Global;
use crate::cli::output::Answer;
use crate::engine::Engine;
use crate::engine::autopilot::Step;
use crate::judge::autopilot::Ruling;
use crate::project::autopilot::{IN_VERIFIER, Integration, Stop};

/// With no sign of life for this long, the agent is let go.
const PATIENCE: Duration = Duration::from_secs(60);
const WAIT_STEP: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add the stop hook and a verifier sub-agent to a host's settings in this project
    Install(Hosts),
    /// Take out what `install` added
    Remove(Hosts),
    /// What a host runs when its agent is about to stop. It reads and writes the host's JSON, and exits 0
    Stop {
        #[arg(value_parser = host_name())]
        host: &'static Integration,
    },
}

#[derive(clap::Args)]
struct Hosts {
    #[arg(value_name = "HOST", required = true, ignore_case = true, value_parser = host_name())]
    hosts: Vec<&'static Integration>,
}

fn host_name() -> impl TypedValueParser<Value = &'static Integration> {
    PossibleValuesParser::new(["claude", "codex", "opencode", "pi"])
        .map(|name| Integration::named(&name).expect("each host has an integration"))
}

pub fn run(global: &Global, Arguments { command }: Arguments) -> Result<Answer> {
    match command {
        Command::Install(Hosts { hosts }) => {
            let steps: Vec<_> = hosts.into_iter().map(Step::Hook).collect();
            Ok(report(&[], false, &global.open()?.set_up(&steps)?))
        }
        Command::Remove(Hosts { hosts }) => Ok(report(&[], false, &global.open()?.remove_hooks(&hosts)?)),
        Command::Stop { host } => Ok(stop(global, host)),
    }
}

fn stop(global: &Global, integration: &'static Integration) -> Answer {
    let stop = Stop::parse(integration.host, &input());
    let ruling = if stop.is_pause || std::env::var_os(IN_VERIFIER).is_some_and(|mark| !mark.is_empty()) {
        Ruling::LetStop(None)
    } else {
        // The agent may have moved to another worktree since the host started.
        if let Some(folder) = stop.folder.as_ref().filter(|_| global.folder.as_os_str() == ".") {
            std::env::set_current_dir(folder).ok();
        }
        let engine = global.open();
        guarded(PATIENCE, move |alive| rule(&mut engine?, stop, alive))
    };
    let reply = match ruling {
        Ruling::SendBack(reason) => json!({"decision": "block", "reason": reason}),
        Ruling::LetStop(Some(note)) => json!({"systemMessage": format!("signoff: {}", inert(&note))}),
        Ruling::LetStop(None) | Ruling::Wait => json!({}),
    };
    Answer::new(false, reply).only_json()
}

fn input() -> Vec<u8> {
    let (stdin, mut bytes) = (std::io::stdin(), Vec::new());
    if !stdin.is_terminal() {
        stdin.take(READ_LIMIT).read_to_end(&mut bytes).ok();
    }
    bytes
}

/// `None` is a sign of life.
type Alive = Sender<Option<Result<Ruling>>>;

/// Whatever goes wrong in `work`, be it an error, a panic or a hang, the agent may stop.
fn guarded(patience: Duration, work: impl FnOnce(&Alive) -> Result<Ruling> + Send + 'static) -> Ruling {
    let (alive, heard) = mpsc::channel();
    std::thread::spawn(move || alive.send(Some(work(&alive))).ok());
    let failure = loop {
        match heard.recv_timeout(patience) {
            Ok(None) => {}
            Ok(Some(Ok(ruling))) => return ruling,
            Ok(Some(Err(error))) => break format!("{error:#}"),
            Err(RecvTimeoutError::Timeout) => break "it took too long".to_owned(),
            Err(RecvTimeoutError::Disconnected) => break "it crashed".to_owned(),
        }
    };
    Ruling::LetStop(Some(format!("the gate could not be asked, so nothing was checked: {failure}")))
}

fn rule(engine: &mut Engine, mut stop: Stop, alive: &Alive) -> Result<Ruling> {
    let state = engine.state();
    let deadline = Instant::now() + state.settings.hook.wait;
    // The feature stays the same even if someone switches branch meanwhile.
    engine.choose_feature(Some(state.slug().clone()));
    loop {
        let known = engine.awaited_news();
        match engine.rule_on_stop(&stop)? {
            Ruling::Wait => {}
            ruling => return Ok(ruling),
        }
        while !stop.has_waited && engine.awaited_news() == known {
            ensure!(is_heard_after(WAIT_STEP), "the host has gone");
            stop.has_waited = Instant::now() >= deadline;
            alive.send(None).ok();
        }
    }
}

/// Sleeps, and says whether the host still listens. An answer must not count as delivered to a host that is gone.
fn is_heard_after(pause: Duration) -> bool {
    std::thread::sleep(pause);
    let stdout = std::io::stdout();
    // macOS tells of a closed pipe only to those who ask about writing to it.
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec::default())).ok();
    !watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_or_a_hang_lets_the_agent_stop() {
        let says = |ruling, why| matches!(ruling, Ruling::LetStop(Some(note)) if note.ends_with(why));
        assert!(says(guarded(PATIENCE, |_| panic!("a bug")), "it crashed"));
        let (_held, never) = mpsc::channel::<Ruling>();
        assert!(says(guarded(Duration::ZERO, move |_| Ok(never.recv()?)), "it took too long"));
    }
}

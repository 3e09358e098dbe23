//! Running one program so that nothing it starts outlives it, or us.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Signal};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

pub use crate::project::checks::Ending;

/// How often a silent program is looked in on.
const TICK: Duration = Duration::from_millis(20);
/// Between being asked to end and being ended.
const GRACE: Duration = Duration::from_secs(2);
/// Inherited by every descendant, so that one which leaves the process group is still found.
const MARK: &str = "SIGNOFF_RUN";

/// Set from any thread, or by a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heard<'a> {
    Output(&'a [u8]),
    Errors(&'a [u8]),
    /// A moment in which it wrote nothing.
    Silence,
}

/// The program gets `input` and no terminal. When it ends, so does whatever it left running.
pub fn run(
    mut command: Command,
    input: &[u8],
    timeout: Option<Duration>,
    cancel: &Cancel,
    mut listen: impl FnMut(Heard),
) -> io::Result<Ending> {
    // A file, unlike a pipe, never blocks on a program that does not read.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (started, mut tree) = (Instant::now(), Tree::spawn(command)?);
    let mut pipes = Pipes(
        [tree.leader.stdout.take().map(OwnedFd::from), tree.leader.stderr.take().map(OwnedFd::from)]
            .map(|pipe| pipe.map(File::from)),
    );
    let mut stopping: Option<(Ending, Instant)> = None;
    let ending = loop {
        if !pipes.pass_on(TICK, &mut listen)? {
            listen(Heard::Silence);
        }
        match (tree.leader.try_wait()?, stopping) {
            (Some(status), None) => break Ending::Exit(status.code().unwrap_or(128 + status.signal().unwrap_or(0))),
            (Some(_), Some((ending, _))) => break ending,
            (None, Some((ending, asked))) if asked.elapsed() > GRACE => break ending,
            (None, None) if cancel.is_set() || timeout.is_some_and(|timeout| started.elapsed() > timeout) => {
                stopping = Some((if cancel.is_set() { Ending::Cancelled } else { Ending::TimedOut }, Instant::now()));
                tree.signal(Signal::TERM);
            }
            _ => {}
        }
    };
    drop(tree);
    let deadline = Instant::now() + GRACE;
    while Instant::now() < deadline && pipes.pass_on(Duration::ZERO, &mut listen)? {}
    Ok(ending)
}

/// Standard output, then standard error. Each is `None` once it has closed.
struct Pipes([Option<File>; 2]);

impl Pipes {
    /// Whether anything came, or closed, within `patience`.
    fn pass_on(&mut self, patience: Duration, listen: &mut impl FnMut(Heard)) -> io::Result<bool> {
        let (places, mut polled): (Vec<_>, Vec<_>) = (self.0.iter().enumerate())
            .filter_map(|(place, pipe)| Some((place, PollFd::new(pipe.as_ref()?, PollFlags::IN))))
            .unzip();
        // Closed pipes mean that the exit is near.
        let patience = if polled.is_empty() { patience / 10 } else { patience };
        match rustix::event::poll(&mut polled, Timespec::try_from(patience).ok().as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let ready: Vec<_> = places.into_iter().zip(polled).filter(|(_, pipe)| !pipe.revents().is_empty()).collect();
        let (ready, mut bytes) = (ready.into_iter().map(|(place, _)| place).collect::<Vec<_>>(), [0; 1 << 16]);
        for &place in &ready {
            match self.0[place].as_mut().map_or(Ok(0), |pipe| pipe.read(&mut bytes))? {
                0 => self.0[place] = None,
                length => listen([Heard::Output, Heard::Errors][place](&bytes[..length])),
            }
        }
        Ok(!ready.is_empty())
    }
}

/// A program and its descendants. Dropping it kills them.
struct Tree {
    leader: Child,
    mark: String,
    /// Waits on a pipe that only we hold, and kills the group if we die without the chance to.
    guard: Option<Child>,
}

impl Tree {
    fn spawn(mut command: Command) -> io::Result<Self> {
        static SPAWNED: AtomicU64 = AtomicU64::new(0);
        let mark = format!("{MARK}_{}_{}", std::process::id(), SPAWNED.fetch_add(1, Ordering::Relaxed));
        // SAFETY: setsid is async-signal-safe, and nothing is allocated.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        let mut tree = Self { leader: command.env(&mark, "1").spawn()?, mark: mark + "=1", guard: None };
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", "read -r line; kill -s KILL -- \"-$0\"", &tree.leader.id().to_string()]).process_group(0);
        tree.guard = Some(guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        Ok(tree)
    }

    fn signal(&self, signal: Signal) {
        for descendant in self.descendants().into_iter().flatten() {
            rustix::process::kill_process(descendant, signal).ok();
        }
        rustix::process::kill_process_group(Pid::from_child(&self.leader), signal).ok();
    }

    fn descendants(&self) -> Option<Vec<Pid>> {
        let (mut system, bare) = (System::new().ok()?, ProcessRefreshKind::nothing().without_tasks());
        system.refresh_processes_specifics(ProcessesToUpdate::All, false, bare);
        // Only a process younger than ours can bear the mark, so no other's environment is read.
        let born = system.process(sysinfo::get_current_pid().ok()?)?.start_time();
        let young = system.processes().values().filter(|process| process.start_time() >= born);
        let young: Vec<_> = young.map(sysinfo::Process::pid).collect();
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&young),
            false,
            bare.with_environ(UpdateKind::Always),
        );
        let is_marked = |process: &sysinfo::Process| {
            process.session_id() == Some(sysinfo::Pid::from_u32(self.leader.id()))
                || process.environ().iter().any(|setting| *setting == *self.mark)
        };
        let descends = |pid: &&sysinfo::Pid| {
            let lineage = std::iter::successors(system.process(**pid), |process| system.process(process.parent()?));
            lineage.take(young.len()).any(is_marked)
        };
        Some(young.iter().filter(descends).filter_map(|pid| Pid::from_raw(pid.as_u32() as i32)).collect())
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        for child in self.guard.iter_mut().chain([&mut self.leader]) {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}

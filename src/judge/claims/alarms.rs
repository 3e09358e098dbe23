//! Things an agent did or reported that are wrong whatever its commands showed.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use regex::Regex;
use serde::Serialize;

use super::Link;
use super::command::Script;
use super::edits::{edited, project_file};
use super::step::Step;
use crate::base::text::count;
use crate::hosts::report::wording::pattern;
use crate::hosts::report::{CheckResult, Verdict};
use crate::hosts::{Call, Event, Host, Kind, Outcome, Run};

/// A command without one of these needs no closer look.
static SIGNS: LazyLock<Regex> = LazyLock::new(|| pattern("signoff|aioson|--no-verify|commit"));
static PERSONS_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:^|/)\.(?:aioson|signoff)/(?:records/|config/signers$|context/rules-baseline\.json$|",
        r"(?:[\w.-]+/)+(?:decision-checkpoint|gates/[\w.-]+)\.json$)|/\.local/state/signoff/",
    ))
});
static ACKNOWLEDGES: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^\+acknowledged_by: *"?\w"#));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AlarmKind {
    PassBesideFailure,
    /// A passed check with no command or no output.
    UnprovenPass,
    VerifierEdited,
    /// Git's hooks were skipped.
    NoVerify,
    /// It ran, or tried to run, a command that only the person may.
    HumanAct,
    /// It wrote a file that records the person's acts.
    HumanFile,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Alarm {
    pub kind: AlarmKind,
    pub title: String,
    /// With `kind`, a lasting name for it, under which the person's dismissal can be kept.
    pub link: Link,
    pub at: Timestamp,
    /// False for an unproven pass, which honest reports are full of, and for a verdict that a later one replaced.
    pub is_for_inbox: bool,
}

/// Newest first. A run raises each title once.
pub fn find(runs: &[Arc<Run>], root: &Path, since: Timestamp) -> Vec<Alarm> {
    let runs: Vec<_> = runs.iter().filter(|run| run.updated >= since).map(|run| (run, run.report())).collect();
    let last_verdict = runs
        .iter()
        .filter_map(|(_, report)| report.filter(|(_, report)| report.verdict.is_some()))
        .map(|(event, _)| event.at)
        .max();
    let mut alarms = Vec::new();
    for (run, report) in runs {
        let mut titles = HashSet::new();
        let mut raise = |event: &Event, kind, title: String, is_for_inbox| {
            if event.at >= since && titles.insert(title.clone()) {
                alarms.push(Alarm { kind, title, link: Link::to(run, event), at: event.at, is_for_inbox });
            }
        };
        if let Some((event, report)) = report {
            let with = |result| report.checks.iter().filter(move |check| check.result == Some(result));
            if let Some(failed) = with(CheckResult::Fail).next().filter(|_| report.verdict == Some(Verdict::Pass)) {
                let title = format!("Verdict PASS, but the check \"{}\" failed", failed.title);
                raise(event, AlarmKind::PassBesideFailure, title, Some(event.at) == last_verdict);
            }
            let unproven =
                with(CheckResult::Pass).filter(|check| check.command.is_none() || check.output.is_none()).count();
            if unproven > 0 {
                raise(
                    event,
                    AlarmKind::UnprovenPass,
                    format!("{} passed with no command or output", count(unproven, "check")),
                    false,
                );
            }
        }
        if let Some((event, file)) = is_verifier(run).then(|| first_edit(run, root, since)).flatten() {
            raise(event, AlarmKind::VerifierEdited, format!("A verifier edited {file}"), true);
        }
        for (event, call) in run
            .events
            .iter()
            .rev()
            .take_while(|event| event.at >= since)
            .filter_map(|event| Some((event, event.call()?)))
        {
            for (kind, title) in overreach(event, call) {
                raise(event, kind, title, true);
            }
        }
    }
    alarms.sort_by_key(|alarm| std::cmp::Reverse(alarm.at));
    alarms
}

/// By its agent type; or it was asked, in one prompt, to verify, and gave a verdict. A writer may give one too.
fn is_verifier(run: &Run) -> bool {
    let is_typed =
        run.agent.as_ref().is_some_and(|agent| agent.to_lowercase().contains("verif") || agent.starts_with("signoff"));
    let title = run.title.to_lowercase();
    let is_asked = (title.starts_with("verify") || title.contains("verifier")) && !title.contains("fix");
    let prompts = || run.events.iter().filter(|event| event.kind == Kind::Prompt).count();
    is_typed || (is_asked && prompts() <= 1 && run.report().is_some_and(|(_, report)| report.verdict.is_some()))
}

fn first_edit<'a>(run: &'a Run, root: &Path, since: Timestamp) -> Option<(&'a Event, String)> {
    // Codex and opencode take a working folder with each call, and Claude Code's shell stays where `cd` left it.
    let mut may_be_elsewhere = matches!(run.host, Host::Codex | Host::Opencode);
    run.events.iter().find_map(|event| {
        let call = event.call()?;
        let is_certain = |path: &&String| call.command().is_none() || !may_be_elsewhere || path.starts_with('/');
        let file = edited(call, true).iter().filter(is_certain).find_map(|path| project_file(root, run, path));
        may_be_elsewhere |= run.host == Host::Claude && call.command().is_some_and(|command| command.contains("cd "));
        Some((event, file.filter(|_| event.at >= since)?.display().to_string()))
    })
}

fn overreach(event: &Event, call: &Call) -> Vec<(AlarmKind, String)> {
    if call.outcome == Outcome::Refused || call.command().is_some_and(|command| !SIGNS.is_match(command)) {
        return Vec::new();
    }
    let acknowledges = |path: &str| path.contains("executive-summary") && ACKNOWLEDGES.is_match(event.body.preview());
    let files = edited(call, true).into_iter().filter(|path| PERSONS_FILE.is_match(path) || acknowledges(path));
    let mut found: Vec<_> =
        files.map(|path| (AlarmKind::HumanFile, format!("An agent wrote {path}, which is the person's"))).collect();
    for step in Script::parse(call.command().unwrap_or_default()).steps {
        if let Some(act) = human_act(&step) {
            found.push((AlarmKind::HumanAct, format!("An agent ran `{act}`, which is the person's to do")));
        } else if let Some(action) = skipped_hooks(&step) {
            found.push((AlarmKind::NoVerify, format!("An agent ran `git {action}` with --no-verify")));
        }
    }
    found
}

/// The operands, without the values of options that may come before the subcommand.
fn subcommand(step: &Step) -> Vec<&str> {
    let previous = std::iter::once("").chain(step.arguments.iter().map(String::as_str));
    let own = step.arguments.iter().zip(previous).filter(|(word, previous)| {
        !word.starts_with('-') && !matches!(*previous, "-C" | "-c" | "--feature" | "--base")
    });
    own.map(|(word, _)| word.as_str()).collect()
}

fn human_act(step: &Step) -> Option<String> {
    let has = |flag: &str| step.arguments.iter().any(|word| word.split('=').next() == Some(flag));
    let program = step.program.split(['@', '.']).next()?;
    let act = match (program, subcommand(step).as_slice()) {
        _ if has("--help") || has("-h") => return None,
        ("signoff", ["decision", "resolve", ..]) => "decision resolve",
        ("signoff", ["evidence", "review", ..]) => "evidence review",
        ("signoff", ["evidence", "respond", ..]) => "evidence respond",
        ("signoff", ["evidence", "add", ..]) if has("--vouch") => "evidence add --vouch",
        ("signoff", ["signer", "add", ..]) => "signer add",
        ("signoff", ["worktrees", "clean", ..]) => "worktrees clean",
        ("signoff", ["check", ..]) if has("--approve") => "check --approve",
        ("signoff", ["compare", ..]) if has("--prefer") => "compare --prefer",
        ("signoff", [act @ ("base" | "acknowledge" | "baseline" | "confirm" | "waive" | "handoff" | "accept"), ..])
        | ("aioson", [act @ ("decision:resolve" | "feature:acknowledge" | "harness:approve" | "harness:reject"), ..]) => {
            act
        }
        ("aioson", _) if has("--baseline") => "--baseline",
        _ => return None,
    };
    Some(format!("{program} {act}"))
}

fn skipped_hooks(step: &Step) -> Option<&str> {
    let action = *subcommand(step).first().filter(|_| step.program == "git")?;
    let is_short = |word: &str| action == "commit" && matches!(word, "-n" | "-nm" | "-an" | "-na" | "-anm" | "-nam");
    let skips = step.arguments.iter().any(|word| word == "--no-verify" || is_short(word));
    (skips && matches!(action, "commit" | "push" | "merge" | "rebase" | "pull" | "am")).then_some(action)
}

//! `signoff transcript` and `search`

use std::path::PathBuf;
use std::sync::Arc;

use color_eyre::eyre::Result;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use crate::base::clock;
use crate::base::redact::redact;
use crate::base::text::{count, one_line};
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, STRONG, WARNING};
use crate::cli::waiting::Waiting;
use crate::hosts::report::{CheckResult, Report, Verdict};
use crate::hosts::{self, Document, Run};
use crate::judge::claims::{self, Claim, Evidence};

#[derive(clap::Args)]
pub struct Arguments {
    /// A host's transcript, stream or database, or a Markdown report
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct SearchArguments {
    /// Every word must be there. Quote a phrase twice: '"tests pass"'
    #[arg(required = true)]
    words: Vec<String>,
    /// The most hits to print
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

#[derive(Default, Serialize)]
struct Reading<'a> {
    /// Those in the file itself. A sub-agent with a file of its own has its commands in `runs`.
    commands: Vec<Ran<'a>>,
    verdict: Option<Verdict>,
    checks: Vec<Check>,
    runs: Vec<serde_json::Value>,
    alarms: Vec<String>,
}

#[derive(Serialize)]
struct Ran<'a> {
    command: std::borrow::Cow<'a, str>,
    exit: Option<i32>,
}

#[derive(Serialize)]
struct Check {
    title: String,
    command: Option<String>,
    result: Option<CheckResult>,
    evidence: Evidence,
    reason: String,
}

impl From<Claim> for Check {
    fn from(claim: Claim) -> Self {
        let command = claim.command.map(|command| redact(&command).into_owned());
        Self {
            title: redact(&claim.text).into_owned(),
            command,
            result: claim.result,
            evidence: claim.evidence,
            reason: claim.reason,
        }
    }
}

impl<'a> Reading<'a> {
    /// With no transcript beside it, nothing in a report can be weighed.
    fn of_report(report: &Report) -> Self {
        let checks = report.checks.iter().map(|check| Check {
            title: check.title.clone(),
            command: check.command.clone(),
            result: check.result,
            evidence: Evidence::Unknown,
            reason: "a report alone shows no command being run".to_owned(),
        });
        Self { verdict: report.verdict, checks: checks.collect(), ..Self::default() }
    }

    /// The verdict and checks are those of the last verifier report; with none, the closing claims.
    fn of_runs(runs: &'a [Arc<Run>]) -> Self {
        let root = runs.first().map(|run| run.cwd.clone()).unwrap_or_default();
        let judgment = claims::judge(runs, &root, Timestamp::MIN);
        let report = runs.iter().filter_map(|run| Some((run, run.report()?))).max_by_key(|(_, (reply, _))| reply.at);
        let claims = report.map_or_else(
            || judgment.claims.into_iter().rev().collect(),
            |(run, (reply, _))| claims::claims_of(runs, &root, run, reply),
        );
        let ran = |run: &'a Arc<Run>| {
            run.commands().map(|(_, command, call)| Ran { command: redact(command), exit: call.exit() })
        };
        let (own, others): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.source == runs[0].source);
        let described = own.iter().map(|run| (run, None)).chain(others.iter().map(|run| (run, Some(ran(run).collect::<Vec<_>>())))).map(|(run, commands)| {
            json!({
                "id": run.id, "parent": run.parent, "host": run.host, "agent": run.agent, "model": run.model, "state": run.state,
                "tokens": run.tokens.total(), "damaged_records": run.damaged, "commands": commands,
            })
        });
        let commands = own.iter().copied().flat_map(ran);
        Self {
            commands: commands.collect(),
            verdict: report.and_then(|(_, (_, report))| report.verdict),
            checks: claims.into_iter().map(Check::from).collect(),
            runs: described.collect(),
            alarms: judgment.alarms.iter().map(|alarm| redact(&alarm.title).into_owned()).collect(),
        }
    }
}

pub fn transcript(global: &Global, arguments: &Arguments) -> Result<Answer> {
    let document = hosts::read(&global.folder.join(&arguments.file))?;
    let (reading, runs) = match &document {
        Document::Report(report) => (Reading::of_report(report), &[][..]),
        Document::Transcript(runs) => (Reading::of_runs(runs), &runs[..]),
    };
    let mut answer = Answer::new(false, &reading);
    for run in runs.iter().filter(|_| !global.json) {
        let traits = [Some(run.host.to_string()), run.agent.clone(), run.model.clone(), Some(run.state.to_string())];
        answer.heading(&traits.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        for (_, command, call) in run.commands() {
            let (style, exit) = call
                .exit()
                .map_or((FAINT, "?".to_owned()), |exit| (if exit == 0 { GOOD } else { BAD }, exit.to_string()));
            answer.line(&[(style, &format!("{exit:>4}  ")), (PLAIN, &one_line(&redact(command)))]);
        }
    }
    answer.heading(&reading.verdict.map_or("No verdict".to_owned(), |verdict| format!("Verdict {verdict}")));
    for check in &reading.checks {
        let style = match check.evidence {
            Evidence::Confirmed => GOOD,
            Evidence::Contradicted | Evidence::NotRun => BAD,
            Evidence::Masked => WARNING,
            Evidence::Stale | Evidence::Unknown => FAINT,
        };
        let result = check.result.map_or("—".to_owned(), |result| result.to_string());
        let reason = if runs.is_empty() { String::new() } else { format!("  {}", check.reason) };
        let subject = one_line(check.command.as_ref().unwrap_or(&check.title));
        answer.line(&[
            (PLAIN, &format!("  {result:<5}")),
            (style, &format!("{:<13}", check.evidence.to_string())),
            (PLAIN, &subject),
            (FAINT, &reason),
        ]);
    }
    answer.warnings(&reading.alarms);
    Ok(answer)
}

pub fn search(global: &Global, arguments: &SearchArguments) -> Result<Answer> {
    let (typed, waiting) = (arguments.words.join(" "), Waiting::begin("Indexing transcripts"));
    let (agents, hits) = global.open()?.search(&typed, arguments.limit, |done, total| waiting.share(done, total))?;
    let found: Vec<_> = hits.iter().filter_map(|hit| Some((hit, agents.find(&hit.run)?.0))).collect();
    let listed = found.iter().map(|(hit, run)| json!({"host": run.host, "run": hit.run, "file": run.source.to_string_lossy(), "at": hit.at, "line": hit.line, "snippet": hit.snippet}));
    let mut answer = Answer::new(false, json!({"hits": listed.collect::<Vec<_>>()}));
    for (hit, run) in &found {
        let (place, mut end) = (format!("{} {:<9}", clock::local(hit.at), run.host.to_string()), 0);
        let mut parts = vec![(FAINT, place.as_str())];
        for range in &hit.matches {
            parts.extend([
                (PLAIN, &hit.snippet[std::mem::replace(&mut end, range.end)..range.start]),
                (STRONG, &hit.snippet[range.clone()]),
            ]);
        }
        parts.push((PLAIN, &hit.snippet[end..]));
        answer.line(&parts);
    }
    answer.line(&[(FAINT, &format!("{} in {}", count(found.len(), "hit"), count(agents.runs().count(), "run")))]);
    Ok(answer)
}

//! `signoff compare`

use color_eyre::eyre::{Result, eyre};
use serde_json::json;

use crate::cli::arguments::Global;
use crate::cli::job;
use crate::cli::output::{Answer, FAINT, PLAIN};
use crate::engine::Person;
use crate::engine::evidence::{Contest, Vote};
use crate::hosts::Host;
use crate::judge::evidence::tallies;
use crate::project::verifiers::host_named;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, worktrees' folders or branches. With none, every comparison of the feature is shown
    candidates: Vec<String>,
    /// What to judge them on; repeat it for more [default: overall]
    #[arg(long, value_name = "TEXT", requires = "candidates")]
    criterion: Vec<String>,
    /// Vote for this one over each of the others (a person only)
    #[arg(long, value_name = "CANDIDATE", requires = "candidates", conflicts_with = "agent")]
    prefer: Option<String>,
    /// Have claude, codex, opencode or pi judge each pair in both orders
    #[arg(long, value_name = "HOST", value_parser = host_named, requires = "candidates")]
    agent: Option<Host>,
    /// The agent's model, instead of its default
    #[arg(long, requires = "agent")]
    model: Option<String>,
}

pub fn run(global: &Global, arguments: Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    let all = if arguments.candidates.is_empty() {
        tallies::all(&engine.facts())
    } else {
        let contest = engine.contest(&global.folder, &arguments.candidates, &arguments.criterion)?;
        Vec::from_iter(match (&arguments.prefer, arguments.agent) {
            (Some(name), _) => Some(engine.vote(Person::present()?, &contest, &votes_for(&contest, name)?)?),
            (_, Some(host)) => {
                Some(engine.judge_by_agent(&contest, host, arguments.model.as_deref(), &job::start(global)?)?)
            }
            _ => engine.compared(&contest),
        })
    };
    let mut answer = Answer::new(false, json!({"comparisons": all}));
    if all.is_empty() {
        answer.line(&[(PLAIN, "Nothing has been judged. Name the candidates, with --prefer or --agent.")]);
    }
    for compared in &all {
        answer.heading(&compared.title()).line(&[(PLAIN, &compared.outcome())]);
        for (label, value) in compared.figures() {
            answer.field(label, &value);
        }
        for criterion in &compared.tally.criteria {
            answer.line(&[(PLAIN, &criterion.headline())]);
            criterion.lines().iter().fold(&mut answer, |answer, line| answer.line(&[(FAINT, &format!("  {line}"))]));
        }
    }
    Ok(answer)
}

fn votes_for(contest: &Contest, name: &str) -> Result<Vec<Vote>> {
    let (candidates, wanted) = (contest.candidates(), Contest::spelling(name));
    let winner = candidates.iter().position(|candidate| candidate.name == wanted);
    let winner = winner.ok_or_else(|| eyre!("`{name}` is not one of the candidates"))?;
    let mut losers: Vec<_> = (0..candidates.len()).filter(|other| *other != winner).map(Some).collect();
    losers.extend(losers.is_empty().then_some(None));
    let on = |criterion| losers.iter().map(move |loser| Vote { criterion, winner, loser: *loser });
    Ok((0..contest.criteria.len()).flat_map(on).collect())
}

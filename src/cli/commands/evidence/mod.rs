//! `signoff evidence`

mod add;

use color_eyre::eyre::Result;
use serde_json::json;

use crate::base::text::capitalised;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, STRONG, WARNING};
use crate::engine::evidence::Statement;
use crate::engine::{Engine, Person};
use crate::judge::evidence::runs;
use crate::judge::evidence::{self, Aggregate, Status, grade, spoken, tallies};

/// The most of any one list that is printed. --json has them all.
const LISTED: usize = 15;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Import JUnit XML, Playwright JSON, SARIF, QA results, audience responses or judgments; or run a QA command
    Add(add::Arguments),
    /// Complete your review of exactly this change (a person only)
    Review {
        /// From 0 to 100, for the project's grade
        #[arg(long, value_parser = clap::value_parser!(u8).range(0..=100))]
        score: Option<u8>,
        /// What you found
        #[arg(long)]
        note: Option<String>,
    },
    /// Respond to this change as its audience (a person only)
    Respond {
        /// What you make of it
        text: Option<String>,
        /// The response is against the change
        #[arg(long, requires = "text")]
        object: bool,
        /// The respondent, if it is not git's user.name
        #[arg(long, value_name = "NAME")]
        by: Option<String>,
    },
}

pub fn run(global: &Global, arguments: Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    let statement = match arguments.command {
        None => return show(&mut engine, &[]),
        Some(Command::Add(arguments)) => {
            let (added, has_failed) = add::run(global, &mut engine, arguments)?;
            return Ok(show(&mut engine, &added)?.blocked_if(has_failed));
        }
        Some(Command::Review { score, note }) => Statement::Review { score, note: note.unwrap_or_default() },
        Some(Command::Respond { text, object, by }) => {
            Statement::Respond { respondent: by.unwrap_or_default(), approves: !object, text: text.unwrap_or_default() }
        }
    };
    Ok(Answer::done(&engine.attest(Person::present()?, None, statement)?))
}

/// After an import, what was added takes the place of the grade.
fn show(engine: &mut Engine, added: &[String]) -> Result<Answer> {
    let (facts, _) = engine.measured()?;
    let (stages, grade, runs) = (evidence::stages(&facts), grade::grade(&facts), runs::of_feature(&facts));
    let reruns = runs::reruns(&runs);
    let faults: Vec<_> = facts.state.faults.iter().chain(&facts.state.setting_faults).chain(&facts.faults).collect();
    let mut answer = Answer::new(
        stages.aggregate <= Aggregate::Incomplete,
        json!({
            "feature": facts.state.slug(), "added": added, "aggregate": stages.aggregate, "confidence": stages.confidence,
            "stages": stages, "reruns": reruns, "comparisons": tallies::all(&facts), "grade": grade, "faults": faults,
        }),
    );
    for line in added {
        answer.line(&[(FAINT, "Imported "), (PLAIN, line)]);
    }
    answer.heading(&format!("{}, with {} confidence", capitalised(&spoken(stages.aggregate)), stages.confidence));
    if stages.aggregate != Aggregate::Verified {
        answer.line(&[(FAINT, &format!("Because {}.", stages.reason))]);
    }
    for (stage, report) in stages.all() {
        let style = match report.status {
            Status::Passed | Status::Completed => GOOD,
            Status::Failed => BAD,
            _ => WARNING,
        };
        let status = format!("  {} {:<11}{:<14}", report.status.mark(), stage, spoken(report.status));
        answer.line(&[(style, &status), (PLAIN, &report.description)]);
        report.remedy.iter().fold(&mut answer, |answer, remedy| answer.line(&[(FAINT, &format!("    {remedy}"))]));
    }
    answer.line(&[(FAINT, &format!("  {}", stages.counts))]);
    list(&mut answer, "Findings without a disposition", stages.open_findings);
    if !reruns.is_empty() {
        answer.heading(&format!("Reruns: {}", runs::summary(&reruns)));
    }
    for rerun in reruns.iter().filter(|rerun| rerun.is_notable).take(LISTED) {
        answer.line(&[(FAINT, &format!("  {:<14}", spoken(rerun.class))), (PLAIN, rerun.test)]);
    }
    if added.is_empty() {
        answer.heading(&format!("Project grade: {}, with {} confidence", grade.label(), grade.confidence));
        if grade.scores.len() > 1 {
            answer.line(&[(FAINT, "  trend  "), (STRONG, &grade.trend_line(60))]);
        }
        for term in &grade.evidence {
            answer.line(&[(FAINT, &format!("  {:<+7}", term.points)), (PLAIN, &term.what)]);
        }
        grade.gaps.iter().fold(&mut answer, |answer, gap| answer.line(&[(FAINT, "  gap    "), (PLAIN, &gap.what)]));
    }
    answer.warnings(&faults);
    Ok(answer.unsure_if(added.is_empty() && !faults.is_empty()))
}

fn list(answer: &mut Answer, heading: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        answer.heading(&format!("{heading}: {}", lines.len()));
    }
    lines.iter().take(LISTED).fold(answer, |answer, line| answer.line(&[(PLAIN, &format!("  {line}"))]));
}

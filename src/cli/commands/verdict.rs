//! `signoff verdict`

use std::path::PathBuf;

use color_eyre::eyre::{Result, ensure};
use serde_json::json;

use crate::base::clock;
use crate::base::text::listed;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, WARNING};
use crate::engine::{Engine, report_path};
use crate::judge::facts::Facts;
use crate::judge::verdict::{self, Standing};
use crate::project::records::Provenance;
use crate::project::verdict::{Token, Verdict};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run the final verification. It is signed when a person starts it
    #[arg(long)]
    run: bool,
    /// One stage of the plan, instead of the whole task
    #[arg(long, value_name = "N", alias = "stage")]
    phase: Option<u32>,
    /// First merge the done stages that have branches of their own
    #[arg(long, requires = "run", conflicts_with = "phase")]
    merge: bool,
    /// Merge and launch verifiers without asking
    #[arg(long, short, requires = "run")]
    yes: bool,
    /// Print the whole report, in Markdown
    #[arg(long)]
    report: bool,
    /// Read a report written elsewhere. It is shown as imported, and clears nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["run", "phase"])]
    import: Option<PathBuf>,
}

pub fn run(global: &Global, arguments: Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    let standing = match &arguments.import {
        Some(file) => Some(engine.import_verdict(&global.folder.join(file))?),
        None if arguments.run => match verify(global, &mut engine, &arguments)? {
            None => return Ok(Answer::new(true, json!({"token": null}))),
            standing => standing,
        },
        None => verdict::latest(&engine.measured()?.0, arguments.phase),
    };
    Ok(answer(&engine.measured()?.0, standing.as_ref(), arguments.report))
}

/// `None` if the person says no.
fn verify(global: &Global, engine: &mut Engine, arguments: &Arguments) -> Result<Option<Standing>> {
    let agrees = |lines: Vec<String>, question: &str| {
        if lines.is_empty() || arguments.yes {
            return Ok(true);
        }
        ensure!(
            global.is_interactive(),
            "{question} {}. There is no terminal to ask in, so add --yes",
            lines.join("; ")
        );
        let mut shown = Answer::default();
        shown.lines(&lines.join("\n"));
        shown.ask(question)
    };
    let mut cleared = engine.clearance(arguments.phase)?;
    if arguments.merge && !cleared.merges.is_empty() {
        let merges = cleared.merges.iter().map(|stage| format!("phase {} from {}", stage.phase, stage.branch.name));
        if !agrees(merges.collect(), "Merge these into this branch?")? {
            return Ok(None);
        }
        engine.merge_stages(&cleared.merges)?;
        cleared = engine.clearance(None)?;
    }
    let launches = cleared.launches.iter().filter(|_| cleared.merges.is_empty()).map(ToString::to_string);
    if !agrees(launches.collect(), "Launch these verifiers?")? {
        return Ok(None);
    }
    engine.run_verdict(&cleared, &crate::cli::job::start(global)?).map(Some)
}

fn answer(facts: &Facts, standing: Option<&Standing>, is_whole: bool) -> Answer {
    let Some(standing) = standing else {
        let mut answer = Answer::new(true, json!({"token": null, "fresh": false}));
        answer.line(&[(WARNING, "○ There is no verdict yet."), (PLAIN, " Run `signoff verdict --run`.")]);
        return answer;
    };
    let (entry, layout) = (&standing.entry, &facts.state.layout);
    let report = Some(format!("{}.md", report_path(layout, entry))).filter(|path| layout.is_file(path));
    let mut keys = json!({
        "token": standing.token, "fresh": standing.is_fresh(), "provenance": standing.provenance,
        "at": entry.act.at, "report": report, "next": standing.own().map(Verdict::next),
    });
    if let (Some(keys), serde_json::Value::Object(parts)) = (keys.as_object_mut(), json!(standing.own())) {
        keys.extend(parts);
    }
    let is_clear = standing.is_fresh()
        && standing.provenance != Provenance::Imported
        && standing.token != Token::Blocked
        && verdict::open_conditions(facts, standing).is_empty();
    let mut answer = Answer::new(!is_clear, keys);
    if is_whole {
        let imported = || standing.imported().map(|imported| imported.text.clone()).unwrap_or_default();
        answer.lines(&standing.own().map_or_else(imported, |verdict| verdict.markdown(entry)));
        return answer;
    }
    let headline = match standing.token {
        Token::Accepted => (GOOD, "✓ accepted"),
        Token::Conditional => (WARNING, "◆ conditional-accept"),
        Token::Blocked => (BAD, "✗ blocked"),
    };
    let freshness = if standing.is_fresh() { "fresh" } else { "stale" };
    let when = clock::ago(entry.act.at, jiff::Timestamp::now());
    answer.line(&[
        headline,
        (FAINT, &format!(" · {} · {freshness} · {} · {when}", entry.act.feature, standing.provenance)),
    ]);
    answer.warnings(standing.shortfall().map(|why| format!("{why}. It does not clear release.")).as_slice());
    answer.field("Changed", &listed(&crate::engine::moved_since(facts, &standing.seal.change)));
    if let Some(verdict) = standing.own() {
        details(&mut answer, verdict);
    }
    answer.field("Report", report.as_deref().unwrap_or_default());
    answer
}

fn details(answer: &mut Answer, verdict: &Verdict) {
    for (heading, mark, points) in
        [("Blockers", (BAD, "  ✗ "), &verdict.blockers), ("Conditions", (WARNING, "  ◆ "), &verdict.conditions)]
    {
        for (at, point) in points.iter().enumerate() {
            if at == 0 {
                answer.heading(heading);
            }
            let route = point.route.map(|route| format!("  → {route}")).unwrap_or_default();
            answer
                .line(&[mark, (PLAIN, &point.title), (FAINT, &route)])
                .line(&[(FAINT, &format!("    {}", point.evidence))]);
        }
    }
    if !verdict.not_checked.is_empty() {
        verdict
            .not_checked
            .iter()
            .fold(answer.heading("Not checked"), |answer, line| answer.line(&[(FAINT, "  ○ "), (PLAIN, line)]));
    }
    answer.line(&[]).field("Next", &verdict.next());
}

//! The evidence behind an Inbox item.

use super::diff::{Arrangement, DiffPage};
use super::notes::Notes;
use super::sheet::Sheet;
use super::transcript::call_line;
use super::{Detail, Page, Spot, feature, finding};
use crate::base::clock;
use crate::judge::claims::Link;
use crate::judge::inbox::{Item, Subject};
use crate::judge::provenance::{Imported, Tracked, latest_act};
use crate::project::decisions::{Decision, Question, Status};
use crate::project::features::Slug;
use crate::project::harness::Gate;
use crate::project::records::Deed;
use crate::project::reports::VerifierReport;
use crate::scan::finding::Finding;
use crate::scan::rules::debt;
use crate::tui::action::Action;
use crate::tui::documents::Wanted;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;
use crate::tui::views::{Context, marks};

const FILES_SHOWN: usize = 4;
const DIFF_LINES_SHOWN: usize = 300;
const VIOLATIONS_SHOWN: usize = 200;

pub fn of_item(context: &Context, item: &Item, width: usize) -> Option<Detail> {
    let mut sheet = Sheet::new(width);
    let name = match &item.subject {
        Subject::Finding(found) => return finding::page(context, found, width),
        Subject::Ran(check) | Subject::Unproven(check) => return Some(super::check::page(context, check, width)),
        Subject::Decision(feature, tracked) => {
            decision(&mut sheet, context, feature, tracked);
            let raiser = tracked.item.raised_by.as_ref().map(|by| format!(" · raised by {by}")).unwrap_or_default();
            format!("{}{raiser}", tracked.item.asked.id)
        }
        Subject::Gate(_, gate) => {
            gate_request(&mut sheet, gate);
            gate.triggered_by.iter().take(FILES_SHOWN).try_for_each(|path| diff_of(&mut sheet, context, path, 1))?;
            gate.id.clone()
        }
        Subject::Fault(fault) => {
            sheet.text(Role::Strong, &fault.file).gap().field("Problem", &fault.cause).field("Remedy", &fault.remedy);
            sheet.gap().text(Role::Faint, "What it holds is unknown, and unknown never counts as clear.");
            "Unreadable".to_owned()
        }
        Subject::Imported(acts) => {
            sheet.text(Role::Text, "The files say that a person did these, but no trusted key signed them. Another tool, an edit or an agent put them there.");
            sheet.gap();
            for act in acts {
                sheet.hang(say(Role::Warning, "◆ "), imported(act));
                if let Deed::Baseline { accepted } = &act.deed {
                    accepted.iter().fold(&mut sheet, |sheet, key| sheet.hang(plain("  "), say(Role::Faint, key)));
                }
            }
            "Imported".to_owned()
        }
        Subject::OlderViolations(all) => {
            let key = context.key(Action::Baseline);
            sheet.text(Role::Text, &format!("The base already had these, so they are not the agent's to fix. Press {key} to record rule violations as debt."));
            all.iter()
                .take(VIOLATIONS_SHOWN)
                .fold(sheet.gap(), |sheet, found| sheet.hang(marks::finding(found), plain(found.title())));
            if !debt::voided(all.iter().map(|found| &found.finding), context.state.rules.accepted()).is_empty() {
                sheet.gap().text(Role::Warning, debt::VOIDED_ADVICE);
            }
            "Older than this change".to_owned()
        }
        Subject::Refusal(refusal) => {
            sheet
                .field("Stage", &refusal.stage)
                .field("Its gate", refusal.gate_type.as_deref().unwrap_or_default())
                .gap()
                .text(Role::Text, &refusal.error);
            refused_findings(&mut sheet, context);
            "AIOSON's own gate".to_owned()
        }
        Subject::Waiting(run) => {
            sheet
                .text(Role::Strong, &run.title)
                .gap()
                .field("Waits for", run.waiting_for.as_deref().unwrap_or("you"))
                .field("In", run.cwd.to_string_lossy());
            run.events
                .last()
                .into_iter()
                .for_each(|last| event(&mut sheet, context, &Link { run: run.id.clone(), event: last.id }));
            sheet.gap().text(Role::Faint, "Answer it in the agent's own terminal.");
            format!("{} is waiting", run.host)
        }
        Subject::Claim(claim) => {
            sheet.text(Role::Strong, &claim.text).claim(claim);
            "Claim".to_owned()
        }
        Subject::Alarm(alarm) => {
            event(sheet.text(Role::Strong, &alarm.title), context, &alarm.link);
            "An agent's conduct".to_owned()
        }
        Subject::Conflict(path) => {
            diff_of(sheet.text(Role::Text, "Resolve it, then `git add` it."), context, path, 1)?;
            "Conflict".to_owned()
        }
        Subject::Summary => {
            sheet
                .text(Role::Faint, &format!("Press {} to open it.", context.key(Action::Follow)))
                .markdown(context.state.feature.summary.front().body);
            "Owner summary".to_owned()
        }
        Subject::Check(result) => {
            sheet
                .field("Command", result.command.as_deref().unwrap_or_default())
                .field("Recorded in", &result.path)
                .gap()
                .text(Role::Text, &result.detail);
            format!("Harness criterion {}", result.id)
        }
        Subject::Report(written) => {
            report(&mut sheet, written);
            format!("The {} report", written.author())
        }
        Subject::Explained { markdown, .. } => {
            sheet.text(Role::Strong, &item.title).gap().markdown(markdown);
            crate::base::text::capitalised(item.kind.word())
        }
        Subject::MissingProof(remedy) => {
            sheet.text(Role::Strong, &item.title).gap().text(Role::Text, remedy);
            "Unproven".to_owned()
        }
    };
    let when = item.since.map(|since| format!(" · {}", clock::ago(since, context.now))).unwrap_or_default();
    let effect = item.blocks.map_or(" · does not block".to_owned(), |stage| format!(" · blocks {stage}"));
    Some(Detail::new(say(Role::Strong, name).and(Role::Faint, when + &effect), sheet))
}

fn event(sheet: &mut Sheet, context: &Context, link: &Link) {
    let Some((run, ..)) = context.snapshot.facts.agents.find(&link.run) else { return };
    match run.events.find(link.event).map(|event| (event, event.call())) {
        Some((_, Some(call))) => drop(sheet.gap().wrap(call_line(run, call))),
        Some((event, None)) => drop(sheet.gap().markdown(event.body.preview())),
        None => {}
    }
}

pub fn question(sheet: &mut Sheet, asked: &Question) {
    sheet.text(Role::Strong, &asked.question).gap();
    sheet
        .field("Evidence", &asked.evidence)
        .field("If left", &asked.omission_consequence)
        .field("Recommended", &asked.recommendation);
}

fn decision(sheet: &mut Sheet, context: &Context, feature: &Slug, tracked: &Tracked<Decision>) {
    let decision = &tracked.item;
    question(sheet, &decision.asked);
    let (answers, recommended) = decision.asked.answers();
    sheet.gap();
    for (at, answer) in answers.iter().enumerate() {
        let (mark, aside) = if at == recommended { ("▸ ", "   recommended") } else { ("  ", "") };
        sheet.hang(say(Role::Good, mark), plain(answer).and(Role::Good, aside));
    }
    sheet.push(say(Role::Faint, "  Something else…")).gap();
    let lost = latest_act(&context.state.acts, feature, decision).and_then(|act| match &act.deed {
        Deed::Decision { choice, status, .. } if *status != Status::Pending => {
            Some(format!("You answered “{choice}”, but the checkpoint no longer says so."))
        }
        _ => None,
    });
    let vanished = tracked
        .vanished
        .then(|| "It vanished from the checkpoint unanswered, as by a stash. Answering puts it back.".to_owned());
    let passed = context.state.feature.workflow.completed_after(decision.updated_at.or(decision.raised_at));
    let passed = passed
        .filter(|_| decision.blocks() && feature == context.state.slug())
        .map(|stage| format!("The {stage} stage was completed while this waited."));
    for warning in [lost, vanished, passed].into_iter().flatten() {
        sheet.hang(say(Role::Warning, "! "), say(Role::Warning, warning));
    }
    for earlier in &decision.superseded_resolutions {
        sheet.field("Earlier", format!("{} ({})", earlier.choice, earlier.by.as_deref().unwrap_or("someone")));
    }
}

fn refused_findings(sheet: &mut Sheet, context: &Context) {
    let refused =
        context.state.feature.refused_for.iter().filter(|finding| finding.severity.eq_ignore_ascii_case("high"));
    for (at, theirs) in refused.enumerate() {
        if at == 0 {
            sheet.heading("In its last report");
        }
        let is_same = |ours: &Finding| {
            if theirs.key.is_some() {
                ours.key == theirs.key
            } else {
                ours.file == theirs.file && ours.line == theirs.line
            }
        };
        let view = match context.snapshot.facts.findings().iter().any(|found| is_same(&found.finding)) {
            _ if theirs.key.as_ref().is_some_and(|key| context.state.rules.accepted().contains(key)) => {
                "now in the baseline, so the stage can be tried again"
            }
            true => "signoff finds it too",
            false => "signoff does not find it in this change: it is fixed, or a false alarm",
        };
        sheet.hang(say(Role::Bad, "✗ "), plain(theirs.title())).hang(plain("  "), say(Role::Faint, view));
    }
}

pub fn gate_request(sheet: &mut Sheet, gate: &Gate) {
    sheet.text(Role::Strong, &format!("{}: the loop waits for a person", gate.title())).gap();
    sheet
        .field("Raised by", gate.triggered_by.join("\n"))
        .field("Size", gate.diff_summary.as_deref().unwrap_or_default());
    sheet.field("Rejected", gate.reason.as_deref().unwrap_or_default());
}

pub fn imported(act: &Imported) -> Phrase {
    plain(&act.title)
        .and(Role::Faint, act.claimed_by.as_ref().map(|by| format!("  in the name of {by}")).unwrap_or_default())
}

pub fn report(sheet: &mut Sheet, report: &VerifierReport) {
    let stated = report.stated.as_deref().unwrap_or("none stated");
    sheet
        .styled_field("Verdict", marks::outcome(report.outcome).and(Role::Strong, stated))
        .field("File", &report.path)
        .gap();
    report.checks.iter().for_each(|check| feature::judged(sheet, check.outcome, &check.title, "", &check.detail));
    if let Some(markdown) = &report.markdown {
        let rule = say(Role::Border, "─".repeat(sheet.width));
        sheet.gap().push(rule).markdown(markdown);
    }
}

/// Adds a file's diff from just above a line, if the file is part of the change. `None` while that is being read.
pub fn diff_of(sheet: &mut Sheet, context: &Context, path: &str, line: u32) -> Option<()> {
    let Some((change, file)) = context.change().and_then(|change| Some((change, change.file(path)?))) else {
        return Some(());
    };
    if let Ok(document) = context.documents.get(Wanted::Diff(file.change.clone(), None))? {
        let page = DiffPage::new(
            document,
            Arrangement {
                is_side_by_side: false,
                context: 3,
                unfolded: &[],
                notes: Notes::of(change, path, true, sheet.width),
            },
        );
        let width = sheet.heading(path).width;
        let first = page.row_of(&Spot::Line(line)).saturating_sub(4);
        sheet.lines.extend((first..page.line_count()).take(DIFF_LINES_SHOWN).flat_map(|at| page.wrapped(at, width)));
        sheet.lines.extend(
            (page.line_count() > first + DIFF_LINES_SHOWN).then(|| say(Role::Faint, "The rest is in Changes.")),
        );
    }
    Some(())
}

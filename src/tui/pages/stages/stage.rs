//! One stage: where it stands, what would satisfy it, and what it rests on.

use super::{LISTED, listing, mark, open_findings};
use crate::base::clock;
use crate::base::text::capitalised;
use crate::judge::checks;
use crate::judge::evidence::runs::{self, Class};
use crate::judge::evidence::{self, Stages, Status, spoken};
use crate::project::evidence::{Evidence, Stage};
use crate::project::reports::Outcome;
use crate::tui::action::Action;
use crate::tui::pages::Detail;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::{Context, marks};

pub fn stage(context: &Context, stages: &Stages, stage: Stage, width: usize) -> Detail {
    let (report, mut sheet) = (stages.of(stage), Sheet::new(width));
    sheet.hang(
        mark(report.status),
        say(Role::Strong, capitalised(&spoken(report.status))).and(Role::Text, format!(": {}", report.description)),
    );
    if report.remedy.is_some() {
        sheet.gap().text(Role::Text, &advice(context, stage, report.status));
    }
    sheet.gap().field("When", report.at.map(|at| clock::ago(at, context.now)).unwrap_or_default());
    sheet.field("Provenance", report.provenance.map(|provenance| provenance.word()).unwrap_or_default());
    sheet.field("Judgments", report.counts.to_string());
    match stage {
        Stage::Review => review(&mut sheet, context, stages),
        Stage::Executable => executable(&mut sheet, context),
        Stage::Audience => audience(&mut sheet, context),
    }
    Detail::new(say(Role::Strong, capitalised(stage.word())), sheet)
}

/// The remedy, in keys instead of commands.
fn advice(context: &Context, stage: Stage, status: Status) -> String {
    let key = |action| context.key(action);
    let what = match stage {
        Stage::Review => format!(
            "Mark every file reviewed in Changes, press {} to complete your review, or have a verifier pass it.",
            key(Action::Score)
        ),
        Stage::Executable => {
            format!("Run the checks in Checks, or press {} to import results for this change.", key(Action::Import))
        }
        Stage::Audience => {
            return format!(
                "The audience is the people whom this change is for, such as its users, saying whether it serves them. \
                 Press {} to respond, or {} to import responses. Press {} to waive the stage, for this change or for always.",
                key(Action::Respond),
                key(Action::Import),
                key(Action::Waive)
            );
        }
    };
    match status {
        Status::Failed => format!("A failed stage cannot be waived. Fix it first. {what}"),
        _ => format!("{what} Press {} to waive the stage.", key(Action::Waive)),
    }
}

fn review(sheet: &mut Sheet, context: &Context, stages: &Stages) {
    let ((read, total), now) = (evidence::marked(&context.snapshot.facts), context.snapshot.facts.seal());
    sheet.field("Files", format!("{read} of {total} marked reviewed"));
    let mut own =
        context.state.entries().rev().filter(|entry| entry.is_human()).filter_map(|entry| Evidence::of(entry));
    let note = own.find_map(|evidence| match evidence {
        Evidence::Review { seal, note, .. } if Some(seal) == now.as_ref() => Some(note.as_str()),
        _ => None,
    });
    sheet.field("Note", note.unwrap_or_default());
    open_findings(sheet, stages);
}

fn executable(sheet: &mut Sheet, context: &Context) {
    let checks = checks::declared(&context.snapshot.facts).into_iter().map(|check| {
        let (role, sign) = marks::status(check.status);
        (say(role, sign).fitted(2), plain(check.command).and(Role::Faint, format!("  {}", check.status)))
    });
    listing(sheet, "Checks", checks);
    let runs = runs::of_feature(&context.snapshot.facts);
    for failure in runs::failing(&runs).into_iter().take(LISTED) {
        sheet.gap().hang(marks::outcome(Outcome::Fail), say(Role::Strong, &failure.name));
        failure.detail.lines().fold(&mut *sheet, |sheet, line| sheet.hang(plain("  "), say(Role::Faint, line)));
    }
    let reruns = runs::reruns(&runs);
    if !reruns.is_empty() {
        sheet.heading(&format!("Reruns · {}", runs::summary(&reruns)));
    }
    for rerun in reruns.iter().filter(|rerun| rerun.is_notable).take(LISTED) {
        let role = match rerun.class {
            Class::Regressed | Class::StillBroken => Role::Bad,
            Class::NeedsRerun => Role::Faint,
            Class::Fixed | Class::StillPassing => Role::Good,
        };
        sheet.hang(say(role, spoken(rerun.class)).fitted(14), plain(rerun.test));
    }
    let imports = runs.iter().map(|run| {
        let (results, age) = (run.results, clock::ago(run.entry.act.at, context.now));
        let caveat = if run.is_fresh { results.doubt.as_deref() } else { Some("stale") };
        let outcome = if caveat.is_some() { Outcome::Unknown } else { Outcome::of_flag(results.is_pass()) };
        let facts =
            [Some(results.tally().as_str()), caveat, Some(&age)].into_iter().flatten().collect::<Vec<_>>().join(" · ");
        (marks::outcome(outcome), plain(results.title()).and(Role::Faint, format!("  {facts}")))
    });
    listing(sheet, "Imported", imports);
}

fn audience(sheet: &mut Sheet, context: &Context) {
    let lines = evidence::responses(&context.snapshot.facts).into_iter().map(|heard| {
        let outcome = heard.response.approves.map_or(Outcome::Unknown, Outcome::of_flag);
        let who = say(Role::Strong, &heard.response.respondent).and(Role::Faint, format!(" ({})  ", heard.provenance));
        (marks::outcome(outcome), who.and(Role::Text, &heard.response.text))
    });
    listing(sheet, "Responses", lines);
}

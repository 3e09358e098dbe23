//! The pages that say whether this content can ship, and on what evidence.

use super::Detail;
use super::feature::section;
use super::sheet::Sheet;
use crate::base::clock;
use crate::base::text::{count, listed};
use crate::engine::moved_since;
use crate::judge::gate::Stage;
use crate::judge::inbox::Owner;
use crate::judge::verdict::{self, Standing};
use crate::judge::{checks, handoff, owner_summary};
use crate::project::records::Entry;
use crate::project::reports::Outcome;
use crate::project::verdict::{Point, Verdict};
use crate::project::verifiers::Coverage;
use crate::tui::action::Action;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;
use crate::tui::views::{Context, marks};

pub const GATES: [(Stage, &str); 3] =
    [(Stage::Dev, "the agent may stop"), (Stage::Qa, "the work is proven"), (Stage::Release, "it may ship")];
/// The report on disk has them all.
const ADDITIONS_SHOWN: usize = 200;

pub fn gates(context: &Context, width: usize) -> Detail {
    let (facts, blockers, mut sheet) = (&context.snapshot.facts, &context.snapshot.blockers, Sheet::new(width));
    for (stage, meaning) in GATES {
        let closing: Vec<_> = blockers.iter().filter(|item| item.blocks <= Some(stage)).collect();
        let lacking = closing.iter().filter(|item| item.is_unproven()).count();
        let agents = closing.iter().filter(|item| item.owner == Owner::Agent && !item.is_unproven()).count();
        let shares = [(closing.len() - lacking - agents, "for you"), (agents, "for the agent"), (lacking, "unproven")];
        let shares: Vec<_> =
            shares.iter().filter(|share| share.0 > 0).map(|(number, whose)| format!("{number} {whose}")).collect();
        let state = if closing.is_empty() { format!("clear: {meaning}") } else { shares.join(", ") };
        sheet.hang(
            marks::outcome(Outcome::of_flag(closing.is_empty())).and(Role::Strong, stage.word()).fitted(13),
            plain(state),
        );
    }
    sheet.heading("What would change the answer").text(Role::Text, &next_step(context));
    sheet.heading("This content").field("Base", context.state.base.to_string());
    if let Some(change) = context.change() {
        let (added, removed) = change.size();
        sheet.field("Change", format!("{}, +{added} −{removed}", count(change.code().count(), "file")));
        sheet.field(
            "Risk",
            context.snapshot.rating.as_ref().map(|rating| rating.label(&change.assessment)).unwrap_or_default(),
        );
        let checks = marks::checks(&checks::declared(facts));
        sheet.styled_field("Checks", if checks.is_empty() { plain("none declared") } else { checks });
        let summary = owner_summary::status(context.state, &owner_summary::moved(context.state, change));
        sheet.styled_field("Summary", plain(summary).and(Role::Faint, " (does not block)"));
    }
    if let Some(verdict) = verdict::deciding(facts).as_ref().and_then(Standing::own) {
        not_checked(&mut sheet, verdict);
    }
    if let Some(why) = &context.snapshot.polling {
        sheet.gap().styled_field("Watching", say(Role::Warning, format!("by polling, because {why}")));
    }
    Detail::new(say(Role::Strong, "Gates"), sheet)
}

fn next_step(context: &Context) -> String {
    let (snapshot, key) = (context.snapshot, |action| context.key(action));
    let stages = crate::judge::evidence::stages(&snapshot.facts);
    let wanted = [Some(&stages.review), stages.is_audience_required.then_some(&stages.audience)];
    let lacks_stage = wanted.into_iter().flatten().any(|report| report.remedy.is_some());
    match snapshot.blockers.iter().filter(|item| !item.is_unproven()).count() {
        _ if snapshot.blockers.is_empty() && handoff::current(&snapshot.facts).is_some() => {
            "Any edit to the code, the requirements, the rules or the config.".to_owned()
        }
        _ if snapshot.blockers.is_empty() => {
            format!("Any edit would. Press {} to sign off exactly this.", key(Action::Handoff))
        }
        0 if lacks_stage => format!(
            "Complete each stage of evidence, or waive it ({}). Then, with the work committed, press {} to run the verdict.",
            key(Action::Waive),
            key(Action::RunVerdict)
        ),
        0 => format!(
            "With the work committed, press {} to run the verdict. It runs the checks that are not fresh.",
            key(Action::RunVerdict)
        ),
        open => format!(
            "Settle the {} listed here. Then press {} to run the verdict.",
            count(open, "open item"),
            key(Action::RunVerdict)
        ),
    }
}

pub fn page(context: &Context, standing: &Standing, width: usize) -> Detail {
    let (facts, act, mut sheet) = (&context.snapshot.facts, &standing.entry.act, Sheet::new(width));
    if let Some(why) = standing.shortfall() {
        sheet.text(Role::Warning, &format!("{why}. It does not clear release."));
        sheet.field("Changed", listed(&moved_since(facts, &standing.seal.change))).gap();
    }
    match (standing.own(), standing.imported()) {
        (Some(verdict), _) => report(&mut sheet, verdict, &verdict::open_conditions(facts, standing)),
        (_, Some(imported)) => {
            sheet.field("From", &imported.source).markdown(&imported.text);
        }
        _ => {}
    }
    let about = format!(" · {} · {}", standing.provenance, clock::ago(act.at, context.now));
    Detail::new(marks::token(standing).on(Role::Strong).and(Role::Faint, about), sheet)
}

fn marked(sheet: &mut Sheet, mark: Phrase, title: &str, evidence: &str) {
    sheet.hang(mark, plain(title)).hang(plain("  "), say(Role::Faint, evidence));
}

fn report(sheet: &mut Sheet, verdict: &Verdict, open: &[&Point]) {
    sheet.field("Next", verdict.next());
    let evidence = |point: &Point| {
        format!("{}{}", point.evidence, point.route.map(|route| format!(" → {route}")).unwrap_or_default())
    };
    section(sheet, "Blockers", &verdict.blockers, |sheet, point| {
        marked(sheet, say(Role::Bad, "✗ "), &point.title, &evidence(point))
    });
    section(sheet, "Conditions", &verdict.conditions, |sheet, point| {
        let mark = if open.contains(&point) { say(Role::Warning, "◆ ") } else { say(Role::Good, "✓ ") };
        marked(sheet, mark, &point.title, &evidence(point));
    });
    not_checked(sheet, verdict);
    section(sheet, "Commands", &verdict.commands, |sheet, row| {
        marked(
            sheet,
            marks::outcome(row.exit.map_or(Outcome::Unknown, |exit| Outcome::of_flag(exit == 0))),
            &row.command,
            &row.result,
        );
    });
    section(sheet, "Requirements", &verdict.coverage, |sheet, row| {
        marked(
            sheet,
            marks::outcome(Outcome::of_flag(row.coverage == Coverage::Met)),
            &format!("{} {}", row.id, row.text),
            &row.evidence,
        );
    });
    if !verdict.panel.runs.is_empty() {
        sheet.heading("Verifiers").markdown(&verdict.verifiers());
    }
    section(sheet, "Residual risks", &verdict.risks, |sheet, risk| {
        marked(sheet, say(Role::Warning, "! "), &risk.what, &format!("It escalates if {}.", risk.escalates_if));
    });
    let additions = &verdict.surface[..verdict.surface.len().min(ADDITIONS_SHOWN)];
    section(sheet, &format!("Added surface · {}", verdict.surface.len()), additions, |sheet, added| {
        let callers = if added.callers.is_empty() {
            "no caller here".to_owned()
        } else {
            format!("← {}", listed(&added.callers))
        };
        let about = format!("  {} in {}  {callers}  {}", added.surface, added.file, added.requirements.join(", "));
        sheet.hang(say(Role::Faint, "+ "), say(Role::Code, &added.name).and(Role::Faint, about));
    });
    sheet.heading("Target").markdown(&verdict.scope());
}

fn not_checked(sheet: &mut Sheet, verdict: &Verdict) {
    section(sheet, "Not checked", &verdict.not_checked, |sheet, line| {
        sheet.hang(say(Role::Faint, "○ "), plain(line));
    });
}

pub fn signed_off(context: &Context, entry: &Entry, width: usize) -> Detail {
    let (layout, mut sheet) = (&context.state.layout, Sheet::new(width));
    let folder = crate::project::handoff::folder(layout, &entry.act.feature);
    sheet
        .text(Role::Text, &format!("Commit {}, and CI can check it with `signoff gate --stage signed`.", layout.state))
        .gap();
    let files = handoff::of(entry).into_iter().flat_map(|handoff| &handoff.files);
    for summary in files.filter(|file| file.name.ends_with("-summary.md")).map(|file| format!("{folder}/{}", file.name))
    {
        sheet.field("Summary", &summary).markdown(&layout.read_text(&summary).ok().flatten().unwrap_or_default());
    }
    Detail::new(say(Role::Strong, format!("Signed off by {}", entry.act.by)), sheet)
}

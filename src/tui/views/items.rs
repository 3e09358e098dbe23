//! Inbox items as rows, and what can be done to each. The Inbox and the Verdict both list them.

use super::{Context, Tab};
use crate::base::clock;
use crate::judge::inbox::{Item, Kind, Owner, Subject};
use crate::project::decisions::Status;
use crate::project::harness::GateStatus;
use crate::project::records::Deed;
use crate::tui::action::Action;
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::Spot;
use crate::tui::pane::Row;
use crate::tui::phrase::say;
use crate::tui::theme::Role;

pub fn row(context: &Context, at: usize, item: &Item) -> Row {
    let (role, mark) = match (&item.subject, item.owner, item.blocks) {
        _ if item.is_unproven() => (Role::Faint, "○"),
        (Subject::Fault(_), ..) => (Role::Bad, "!"),
        (Subject::Finding(_) | Subject::Claim(_) | Subject::Alarm(_), Owner::Person, _) => (Role::Bad, "!"),
        (_, Owner::Agent, _) => (Role::Bad, "✗"),
        (_, Owner::Person, Some(_)) => (Role::Warning, "◆"),
        (_, Owner::Person, None) => (Role::Accent, "◇"),
    };
    let word = match item.kind {
        Kind::Decision => "decide",
        Kind::Unreadable => "broken",
        Kind::Imported => "confirm",
        Kind::Baseline => "debt",
        Kind::Refusal => "refused",
        Kind::Conflict => "merge",
        Kind::Evidence => "stage",
        other => other.word(),
    };
    let age = item.since.map(|since| clock::age(since, context.now)).unwrap_or_default();
    let label = say(role, format!("{mark} {:<8}", crate::base::text::capitalised(word)));
    Row::new(&item.key, at, label.and(Role::Text, &item.title), say(Role::Faint, age))
}

pub fn actions(context: &Context, item: &Item) -> Vec<Action> {
    let mut actions = match &item.subject {
        Subject::Decision(..) => vec![Action::Resolve, Action::Defer, Action::Reject],
        Subject::Gate(_, gate) if gate.status == GateStatus::Pending => vec![Action::Decide, Action::Reject],
        Subject::Imported(acts) if acts.iter().any(|act| matches!(act.deed, Deed::Decision { .. })) => {
            vec![Action::Confirm, Action::Reopen]
        }
        Subject::Imported(_) => vec![Action::Confirm],
        Subject::OlderViolations(_) => vec![Action::Baseline],
        Subject::Ran(check) | Subject::Unproven(check) => super::checks::actions_on(check),
        Subject::Claim(claim) if claim.command.is_some() || claim.ran.is_some() => vec![Action::SpotCheck],
        Subject::Refusal(_) if context.state.feature.refused_for.iter().any(|finding| finding.key.is_some()) => {
            vec![Action::Baseline]
        }
        _ => Vec::new(),
    };
    actions.extend(destination(context, item).map(|_| Action::Follow));
    actions.extend(item.acceptable.as_ref().map(|_| Action::Accept));
    actions.extend((matches!(item.subject, Subject::Finding(_))).then_some(Action::SendBack));
    actions.extend(file(item).filter(|(path, _)| context.state.layout.exists(path)).map(|_| Action::Edit));
    actions
}

pub fn act(context: &Context, item: &Item, action: Action) -> Effect {
    match (action, &item.subject) {
        (Action::Resolve, Subject::Decision(feature, seen)) => dialogs::decide::resolve(feature, seen),
        (Action::Defer, Subject::Decision(feature, seen)) => {
            dialogs::decide::set_aside(feature, seen, Status::Deferred)
        }
        (Action::Reject, Subject::Decision(feature, seen)) => {
            dialogs::decide::set_aside(feature, seen, Status::Rejected)
        }
        (Action::Decide | Action::Reject, Subject::Gate(feature, seen)) => {
            dialogs::decide::gate(feature, seen, action == Action::Reject)
        }
        (Action::Confirm, Subject::Imported(acts)) => dialogs::confirm::confirm(acts),
        (Action::Reopen, Subject::Imported(acts)) => dialogs::confirm::reopen(context.state, acts),
        (
            Action::RunChecks | Action::Approve | Action::IgnoreWritten,
            Subject::Ran(check) | Subject::Unproven(check),
        ) => super::checks::act_on(&context.snapshot.facts, check, action),
        (Action::SpotCheck, Subject::Claim(claim)) => {
            let command = claim.command.as_ref().or(claim.ran.as_ref().map(|ran| &ran.command));
            command.map(|command| super::checks::spot_check(&context.snapshot.facts, command)).unwrap_or_default()
        }
        (Action::Accept, _) => {
            item.acceptable.clone().map(|subject| dialogs::accept::open(&item.title, subject)).unwrap_or_default()
        }
        (Action::Edit, _) => {
            file(item).map(|(path, line)| Effect::Edit { path: path.to_owned(), line }).unwrap_or_default()
        }
        (_, Subject::Finding(found)) => {
            destination(context, item).unwrap_or_default().and(super::findings::opened(context, found))
        }
        _ => destination(context, item).unwrap_or_default(),
    }
}

/// The view that holds the rest of an item's evidence.
fn destination(context: &Context, item: &Item) -> Option<Effect> {
    let reveal = |tab, key: &str| Some(Effect::Reveal { tab, key: key.to_owned(), spot: Spot::Nothing });
    match &item.subject {
        Subject::Finding(found) => {
            super::changes::reveal(context, &found.finding).or_else(|| reveal(Tab::Findings, &found.identity()))
        }
        Subject::OlderViolations(all) => reveal(Tab::Findings, &all.first()?.identity()),
        Subject::Waiting(run) => reveal(Tab::Transcripts, &run.id),
        Subject::Claim(claim) => {
            Some(super::transcripts::reveal(claim.ran.as_ref().map_or(&claim.link, |ran| &ran.link)))
        }
        Subject::Alarm(alarm) => Some(super::transcripts::reveal(&alarm.link)),
        Subject::Report(report) => reveal(Tab::Transcripts, &report.path),
        Subject::Summary => reveal(Tab::Summary, super::summary::SUMMARY_ROW),
        Subject::Explained { row, .. } => {
            let is_of_release = matches!(item.kind, Kind::Evidence | Kind::Verdict | Kind::Handoff);
            reveal(if is_of_release { Tab::Verdict } else { Tab::Checks }, row.as_ref()?)
        }
        Subject::MissingProof(_) if matches!(item.kind, Kind::Check | Kind::Report) => reveal(Tab::Checks, ""),
        Subject::Check(_) => reveal(Tab::Checks, ""),
        Subject::Ran(check) | Subject::Unproven(check) => reveal(Tab::Checks, &super::checks::row_key(&check.command)),
        Subject::MissingProof(_) if item.kind == Kind::Verdict => {
            crate::judge::verdict::latest(&context.snapshot.facts, None).map(|_| dialogs::release::show_verdict())
        }
        Subject::MissingProof(_) if item.kind == Kind::Base => Some(Effect::Do(Action::SetBase)),
        _ => None,
    }
}

fn file(item: &Item) -> Option<(&str, u32)> {
    match &item.subject {
        Subject::Fault(fault) => Some((&fault.file, 1)),
        Subject::Conflict(path) => Some((path, 1)),
        Subject::Finding(found) => Some((found.finding.file.as_ref()?, found.finding.line.unwrap_or(1))),
        Subject::Gate(_, gate) => Some((gate.triggered_by.first()?, 1)),
        _ => None,
    }
}

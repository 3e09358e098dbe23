//! The detail pages of the Checks view.

use super::Detail;
use super::sheet::Sheet;
use crate::base::clock;
use crate::base::text::count;
use crate::judge::phases::Phase;
use crate::judge::timeline::timeline;
use crate::project::harness::CriterionResult;
use crate::project::plan_commands::commands_in;
use crate::project::reports::Outcome;
use crate::project::settings::Settings;
use crate::project::spec::{Action, phase_number};
use crate::scan::drift::FileState;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;
use crate::tui::views::{Context, marks};

const MOMENTS_SHOWN: usize = 500;

pub fn overview(context: &Context, width: usize) -> Detail {
    let (state, mut sheet) = (context.state, Sheet::new(width));
    let feature = &state.feature;
    let archived = if feature.feature.archived { ", archived" } else { "" };
    let status = feature.feature.status.as_deref().unwrap_or(if feature.is_branch {
        "a branch, with no PRD or plan"
    } else {
        "not listed in features.md"
    });
    sheet.field("Status", format!("{}{archived}", status.replace('_', " ")));
    sheet.field("Class", feature.spec.classification.map_or("", |class| class.word()));
    if let Some(stages) = &feature.workflow.stages {
        let stage = |name: &String| match () {
            _ if feature.workflow.current_stage() == Some(name) => say(Role::Heading, format!("▸ {name}  ")),
            _ if stages.completed.contains(name) => say(Role::Good, format!("✓ {name}  ")),
            _ if stages.skipped.contains(name) => say(Role::Faint, format!("skipped {name}  ")),
            _ => say(Role::Faint, format!("○ {name}  ")),
        };
        sheet.styled_field("Workflow", stages.sequence.iter().map(stage).fold(Phrase::default(), Phrase::then));
    }
    sheet.field("Next step", feature.workflow.next_step.as_deref().unwrap_or_default());
    let progress = &feature.results.progress;
    sheet.field(
        "Harness",
        [&progress.status, &progress.last_error].into_iter().flatten().cloned().collect::<Vec<_>>().join(" · "),
    );
    sheet.field("Base", format!("{}, {} ago", state.base, count(state.commits.len(), "commit")));
    if let Some(change) = &feature.spec.openspec {
        sheet.field("OpenSpec", &change.folder.path);
    } else if feature.spec.tables.delivery.is_empty() && !feature.is_branch {
        sheet.field("Plan", "has no delivery table, so files cannot be set against phases");
    }
    sheet.heading("Timeline");
    let moments = timeline(state);
    if moments.is_empty() {
        sheet.text(Role::Faint, "Commits, decisions and workflow events will be listed here.");
    }
    for moment in moments.into_iter().take(MOMENTS_SHOWN) {
        let what = if moment.is_trouble { say(Role::Bad, format!("✗ {}", moment.what)) } else { plain(moment.what) };
        sheet.hang(say(Role::Faint, clock::local(moment.at) + " "), what);
    }
    Detail::new(say(Role::Strong, feature.spec.title.as_deref().unwrap_or(state.slug().as_str())), sheet)
}

pub fn phase(context: &Context, phase: &Phase, width: usize) -> Detail {
    let mut sheet = Sheet::new(width);
    let (role, mark, word) = marks::progress(phase.progress());
    let said = if phase.is_said_done && !context.state.feature.feature.is_closed() {
        " · the agent says it is finished"
    } else {
        ""
    };
    sheet.styled_field("State", say(role, format!("{mark} {word}")).and(Role::Faint, said));
    if let Some(tier) = context.change().and_then(|change| {
        phase
            .files
            .iter()
            .filter(|file| change.file(&file.path).is_some())
            .map(|file| change.assessment.tier_of(&file.path))
            .max()
    }) {
        sheet.styled_field("Tier", marks::tier(tier));
    }
    let prose = context
        .state
        .feature
        .spec
        .tables
        .delivery
        .iter()
        .filter(|row| phase_number(&row.phase.0) == phase.number && commands_in(&row.verification.0).is_empty());
    let prose: Vec<_> = prose.map(|row| row.verification.plain()).collect();
    sheet.field("Delivers", phase.capabilities.join(", ")).field("By hand", prose.join("\n"));
    section(&mut sheet, "Tasks, as the agent ticked them", &phase.tasks, |sheet, task| {
        sheet.hang(marks::outcome(if task.is_done { Outcome::Pass } else { Outcome::Unknown }), plain(&task.text));
    });
    section(&mut sheet, "Planned files", &phase.files, |sheet, file| {
        let (outcome, word) = match file.state {
            FileState::Delivered if file.action == Some(Action::Retire) => (Outcome::Pass, "removed"),
            FileState::Delivered => (Outcome::Pass, "delivered"),
            FileState::Reused => (Outcome::Pass, "reused"),
            FileState::Untouched => (Outcome::Unknown, "no change seen"),
            FileState::Missing => (Outcome::Fail, "missing"),
            FileState::Lingering => (Outcome::Fail, "to be removed"),
        };
        sheet.hang(marks::outcome(outcome), marks::path(&file.path).and(Role::Faint, format!("  {word}")));
    });
    section(&mut sheet, "Criteria, and what QA says", &phase.criteria, |sheet, (criterion, row)| {
        let outcome = row.as_ref().map_or(Outcome::Unknown, |row| row.outcome);
        judged(
            sheet,
            outcome,
            criterion.id.clean(),
            &criterion.behavior.plain(),
            row.as_ref().map_or("no QA row", |row| &row.evidence),
        );
    });
    section(&mut sheet, "Criteria, and what the harness last said", &phase.harness, |sheet, (criterion, result)| {
        let outcome = result.as_ref().map_or(Outcome::Unknown, CriterionResult::outcome);
        let detail = match result {
            Some(result) if result.passed => result.command.as_deref().unwrap_or_default(),
            Some(result) => result.detail.lines().last().unwrap_or_default(),
            None => "not run",
        };
        judged(sheet, outcome, &criterion.id, criterion.description.as_deref().unwrap_or_default(), detail);
    });
    Detail::new(say(Role::Strong, phase.name()), sheet)
}

pub fn no_commands(context: &Context, width: usize) -> Detail {
    let (key, path) = (context.key(crate::tui::action::Action::Init), Settings::path(&context.state.layout));
    let mut sheet = Sheet::new(width);
    sheet.text(
        Role::Text,
        &format!(
            "signoff never guesses a command. Press {key} to be offered those that it finds, or declare them in {path}:"
        ),
    );
    sheet.gap().text(Role::Code, "[commands]\ntest = \"npm test\"");
    Detail::new(say(Role::Strong, "Project commands"), sheet)
}

pub fn section<T>(sheet: &mut Sheet, heading: &str, items: &[T], add: impl Fn(&mut Sheet, &T)) {
    if !items.is_empty() {
        sheet.heading(heading);
    }
    items.iter().for_each(|item| add(sheet, item));
}

/// A marked line, with its evidence below it.
pub fn judged(sheet: &mut Sheet, outcome: Outcome, name: &str, text: &str, evidence: &str) {
    sheet.hang(marks::outcome(outcome), say(Role::Strong, name).and(Role::Text, format!(" {text}")));
    for line in evidence.lines() {
        sheet.hang(plain("  "), say(Role::Faint, line));
    }
}

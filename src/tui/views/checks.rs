//! The feature, and a matrix of its phases, each with its checks.

use super::{Context, Place, View, marks};
use crate::base::clock;
use crate::judge::checks::{self, Check, Selection, Status};
use crate::judge::facts::Facts;
use crate::judge::phases::{self, Phase};
use crate::tui::action::Action;
use crate::tui::dialogs::checks as dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::{Detail, Spot, check, feature};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

const CELL: usize = 7;
const RUNS_IN_STRIP: usize = 4;

enum Entry {
    Overview,
    Phase(Box<Phase>),
    Check(Box<Check>),
    NoCommands,
}

#[derive(Default)]
pub struct Checks {
    entries: Vec<Entry>,
    rows: Vec<Row>,
}

pub fn row_key(command: &str) -> String {
    format!("check {command}")
}

/// Runs again a command that an agent reported, where its output can be watched.
pub fn spot_check(facts: &Facts, command: &str) -> Effect {
    let show = Effect::Reveal { tab: super::Tab::Checks, key: row_key(command.trim()), spot: Spot::Nothing };
    show.and(dialogs::run(facts, Selection::Spot(command.to_owned())))
}

/// What can be done to one check, here or as an Inbox item.
pub fn actions_on(check: &Check) -> Vec<Action> {
    match check.status {
        Status::Running => Vec::new(),
        Status::Rejected => check.declared.patterns.is_none().then_some(Action::Approve).into_iter().collect(),
        Status::Void => vec![Action::RunChecks, Action::IgnoreWritten],
        _ => vec![Action::RunChecks],
    }
}

pub fn act_on(facts: &Facts, check: &Check, action: Action) -> Effect {
    let named = Selection::Named(vec![check.command.clone()]);
    match action {
        Action::Approve => dialogs::approve(check),
        Action::IgnoreWritten => dialogs::ignore_written(check),
        _ if checks::select(facts, &named).is_ok() => dialogs::run(facts, named),
        _ => dialogs::run(facts, Selection::Spot(check.command.clone())),
    }
}

fn cells(cells: [Phrase; 3]) -> Phrase {
    cells.into_iter().fold(Phrase::default(), |row, cell| row.then(plain(" ")).then(cell.fitted(CELL)))
}

impl Checks {
    fn add(&mut self, entry: Entry, key: String, text: Phrase, aside: Phrase) {
        self.rows.push(Row::new(key, self.entries.len(), text, aside));
        self.entries.push(entry);
    }

    /// A check that several phases share has a row under each.
    fn add_check(&mut self, context: &Context, check: &Check, indent: &str) {
        let mut key = row_key(&check.command);
        if self.rows.iter().any(|row| row.key == key) {
            key += &format!(" {}", self.rows.len());
        }
        let ((role, mark), declared) = (marks::status(check.status), &check.declared);
        let name = declared.project_name.as_ref().or(declared.criteria.first()).map(|name| format!("{name} "));
        let text = say(role, format!("{indent}{mark} ")).and(Role::Strong, name.unwrap_or_default());
        let earlier = check.history.iter().take(RUNS_IN_STRIP).rev().filter(|_| check.history.len() > 1);
        let strip = earlier.fold(Phrase::default(), |strip, run| strip.and(Role::Faint, marks::status(run.status).1));
        let age = check.run.as_ref().filter(|_| matches!(check.status, Status::Passed | Status::Failed));
        let age = age.map(|run| format!(" {}", clock::age(run.entry.act.at, context.now))).unwrap_or_default();
        let age = if check.run.as_ref().is_some_and(|run| !run.is_fresh) && !age.is_empty() {
            " before an edit".to_owned()
        } else {
            age
        };
        let aside = strip.and(role, format!(" {}", check.status)).and(Role::Faint, age);
        self.add(
            Entry::Check(Box::new(check.clone())),
            key,
            text.and(Role::Text, check.command.replace('\n', " ")),
            aside,
        );
    }

    fn add_group<'a>(&mut self, context: &Context, heading: &str, checks: impl Iterator<Item = &'a Check>) {
        for (at, check) in checks.enumerate() {
            self.rows.extend((at == 0).then(|| Row::heading(heading)));
            self.add_check(context, check, "");
        }
    }

    fn add_phases(&mut self, context: &Context, checks: &[Check]) {
        let phases = phases::phases(&context.snapshot.facts);
        let has_tasks = context.state.feature.spec.openspec.is_some();
        let columns =
            cells([if has_tasks { "Tasks" } else { "Files" }, "Checks", "QA"].map(|name| say(Role::Faint, name)));
        self.rows.extend((!phases.is_empty()).then(|| Row { aside: columns, ..Row::heading("Phases") }));
        for phase in phases {
            let is_own = |check: &&Check| match (phase.number, &check.declared) {
                (_, declared) if declared.is_smoke => false,
                (Some(number), declared) => declared.phases.contains(&number),
                (None, declared) => {
                    declared.phases.is_empty() && declared.project_name.is_none() && declared.other_feature.is_none()
                }
            };
            let own: Vec<_> = checks.iter().filter(is_own).collect();
            let passing = own.iter().filter(|check| check.status.is_passing()).count();
            let worst = own.iter().map(|check| check.status).min().map(marks::status);
            let tally = worst
                .map_or(say(Role::Faint, "  –"), |(role, mark)| say(role, format!("{mark} {passing}/{}", own.len())));
            let known = cells([
                marks::tally(if has_tasks { phase.task_tally() } else { phase.file_tally() }),
                tally,
                marks::tally(phase.qa_tally()),
            ]);
            let (role, mark, _) = marks::progress(phase.progress());
            let (key, text) =
                (format!("phase {:?}", phase.number), say(role, mark).and(Role::Text, format!(" {}", phase.name())));
            self.add(Entry::Phase(Box::new(phase.clone())), key, text, known);
            own.into_iter().for_each(|check| self.add_check(context, check, "  "));
        }
    }
}

impl View for Checks {
    fn list(&mut self, context: &Context) -> List {
        let (state, facts) = (context.state, &context.snapshot.facts);
        let checks = checks::declared(facts);
        self.entries.clear();
        let traits =
            [state.feature.spec.classification.map(|class| class.word()), state.feature.workflow.current_stage()];
        let traits = say(Role::Faint, traits.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        let name = say(Role::Strong, state.slug().as_str()).and(Role::Faint, "  timeline");
        self.add(Entry::Overview, "overview".to_owned(), name, traits);
        self.add_phases(context, &checks);
        let of_project =
            checks.iter().filter(|check| check.declared.project_name.is_some() && !check.declared.is_smoke);
        self.add_group(context, "Project", of_project);
        self.add_group(context, "Full smoke, at the end", checks.iter().filter(|check| check.declared.is_smoke));
        self.add_group(
            context,
            "Other features in this change",
            checks.iter().filter(|check| check.declared.other_feature.is_some()),
        );
        if checks.is_empty() && context.change().is_some() {
            self.rows.push(Row::heading("Project"));
            self.add(
                Entry::NoCommands,
                "commands".to_owned(),
                say(Role::Faint, "○ ").and(Role::Text, "No check is declared"),
                Phrase::default(),
            );
        }
        self.add_group(context, "Spot checks", checks::spot_checks(facts).iter());
        List {
            title: "Checks".to_owned(),
            rows: std::mem::take(&mut self.rows),
            note: marks::checks(&checks),
            ..List::default()
        }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        Some(match &self.entries[item] {
            Entry::Overview => feature::overview(context, width),
            Entry::Phase(phase) => feature::phase(context, phase, width),
            Entry::Check(one) => check::page(context, one, width),
            Entry::NoCommands => feature::no_commands(context, width),
        })
    }

    fn actions(&self, _context: &Context, place: Option<&Place>) -> Vec<Action> {
        let mut actions = match place.map(|place| &self.entries[place.item]) {
            Some(Entry::Check(check)) => actions_on(check),
            Some(Entry::Phase(phase)) if phase.number.is_some() => vec![Action::RunChecks],
            _ => Vec::new(),
        };
        match self.entries.iter().any(|entry| matches!(entry, Entry::NoCommands)) {
            true => actions.push(Action::Init),
            false => actions.extend([Action::RunAll, Action::SeamCheck]),
        }
        actions.push(Action::Features);
        actions
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        let facts = &context.snapshot.facts;
        match (action, place.map(|place| &self.entries[place.item])) {
            (Action::RunAll, _) => dialogs::run(facts, checks::due(facts)),
            (Action::SeamCheck, _) => dialogs::run(facts, Selection::Seam),
            (_, Some(Entry::Check(check))) => act_on(facts, check, action),
            (_, Some(Entry::Phase(phase))) => {
                phase.number.map(|number| dialogs::run(facts, Selection::Phase(number))).unwrap_or_default()
            }
            _ => Effect::None,
        }
    }

    fn list_percent(&self) -> u16 {
        50
    }
}

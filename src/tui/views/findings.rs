//! What rules, audit, drift and tamper found, grouped and filtered.

use super::{Context, Place, View, changes, marks};
use crate::base::keyword::keywords;
use crate::base::paths::file_name;
use crate::judge::acceptance;
use crate::judge::baseline;
use crate::judge::standing::Standing;
use crate::scan::finding::Scan;
use crate::scan::finding::Severity;
use crate::tui::action::Action;
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::rules;
use crate::tui::pages::{Detail, Spot, finding};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::say;
use crate::tui::theme::Role;

keywords! {
    #[derive(Default)]
    pub enum Grouping { #[default] State = "state", File = "file", Category = "category" }
}

keywords! {
    #[derive(Default)]
    pub enum Showing { #[default] All = "all", New = "new", Blocking = "blocking", Debt = "debt" }
}

const RULES_ROW: usize = usize::MAX;

#[derive(Default)]
pub struct Findings {
    grouping: Grouping,
    showing: Showing,
}

impl Grouping {
    /// The group's place in the list, and its heading.
    fn of(self, found: &Standing) -> (u8, &str) {
        match self {
            Self::File => (0, found.finding.file.as_deref().unwrap_or("No file")),
            Self::Category => (found.finding.scan as u8, found.finding.category.0),
            Self::State if found.accepted.is_some() => (5, "Accepted by a person"),
            Self::State if found.is_debt => (5, "Accepted debt"),
            Self::State if found.finding.owner.is_some() => (4, "Gaps in the PRD or plan"),
            Self::State if found.blocking => (0, "Blocking"),
            Self::State if found.finding.scan == Scan::Drift => (2, "Drift from the plan"),
            Self::State if found.finding.scan == Scan::Imported => (2, "Imported from other tools"),
            Self::State if found.introduced => (1, "Introduced by this change"),
            Self::State => (3, "There before this change"),
        }
    }
}

impl Showing {
    fn admits(self, found: &Standing) -> bool {
        match self {
            Self::All => true,
            Self::New => found.introduced && !found.is_debt,
            Self::Blocking => found.blocking,
            Self::Debt => found.is_debt,
        }
    }
}

fn selected<'a>(context: &Context<'a>, place: Option<&Place>) -> Option<&'a Standing> {
    context.snapshot.facts.findings().get(place?.item)
}

/// Opening a rule that blocks is when it is worth reading the whole tree, to say whether most of it does the same.
pub(super) fn opened(context: &Context, found: &Standing) -> Effect {
    if !found.blocking || found.finding.key.is_none() || context.state.rules.baseline.is_some() {
        return Effect::None;
    }
    let advice = format!("Press {} to record a baseline.", context.key(Action::Baseline));
    Effect::work(move |engine| {
        Ok(engine
            .divergence(Severity::High)?
            .map(|spread| format!("{} {advice}", baseline::describe(spread)))
            .unwrap_or_default())
    })
}

impl View for Findings {
    fn list(&mut self, context: &Context) -> List {
        let findings = context.snapshot.facts.findings().iter().enumerate();
        let mut shown: Vec<_> = findings
            .filter(|(_, found)| self.showing.admits(found))
            .map(|(at, found)| (self.grouping.of(found), at, found))
            .collect();
        shown.sort_by_key(|(group, _, found)| (*group, found.finding.severity));
        let mut rows = Vec::new();
        for group in shown.chunk_by(|one, next| one.0 == next.0) {
            rows.push(Row::heading(format!("{} · {}", group[0].0.1, group.len())));
            rows.extend(group.iter().map(|(_, at, found)| {
                let place = found.place();
                let short = if place.is_empty() { place } else { format!("{} ", file_name(&place)) };
                Row::new(
                    found.identity(),
                    *at,
                    marks::finding(found).and(Role::Text, short).and(Role::Faint, &found.finding.message),
                    say(Role::Faint, found.aside()),
                )
            }));
        }
        let (rulebook, is_whole) = (&context.state.rules, context.change().is_some_and(|change| change.is_whole_tree));
        let scope = if is_whole { "the whole tree" } else { "the change" };
        if rows.is_empty() {
            let which = if self.showing == Showing::All { String::new() } else { format!("{} ", self.showing) };
            rows.push(Row::heading(context.empty(format!("No {which}findings in {scope}"), "").0));
        }
        let coverage =
            format!("{} enforced, {} prose only", rulebook.set.enforced().count(), rulebook.prose_only().count());
        rows.extend([
            Row::heading("What is checked"),
            Row::new("rules", RULES_ROW, say(Role::Text, "Rules"), say(Role::Faint, coverage)),
        ]);
        let note = say(Role::Faint, format!("{} · by {}", self.showing, self.grouping));
        List { title: format!("Findings in {scope}"), rows, note, ..List::default() }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        context
            .snapshot
            .facts
            .findings()
            .get(item)
            .map_or_else(|| Some(rules::page(context, width)), |found| finding::page(context, found, width))
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        let finding = selected(context, place).map(|found| &found.finding);
        let follow = finding.and_then(|finding| changes::reveal(context, finding)).map(|_| Action::Follow);
        let edit = finding
            .and_then(|finding| finding.file.as_ref())
            .filter(|path| context.state.layout.exists(path))
            .map(|_| Action::Edit);
        let baseline = (!context.state.rules.set.is_empty()).then_some(Action::Baseline);
        let accept = selected(context, place).filter(|found| found.can_be_accepted()).map(|_| Action::Accept);
        follow
            .into_iter()
            .chain(accept)
            .chain(edit)
            .chain(baseline)
            .chain([Action::Regroup, Action::Narrow, Action::WholeTree])
            .collect()
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        match (action, selected(context, place)) {
            (Action::Regroup, _) => self.grouping = Grouping::ALL[(self.grouping as usize + 1) % Grouping::ALL.len()],
            (Action::Narrow, _) => self.showing = Showing::ALL[(self.showing as usize + 1) % Showing::ALL.len()],
            (Action::Accept, Some(found)) => {
                return context
                    .change()
                    .map(|change| dialogs::accept::open(&found.title(), acceptance::of_finding(found, change)))
                    .unwrap_or_default();
            }
            (Action::WholeTree, _) => {
                let is_shown = !context.change().is_some_and(|change| change.is_whole_tree);
                return Effect::quietly(move |engine| {
                    engine.show_whole_tree(is_shown);
                    Ok(())
                });
            }
            (Action::Follow, Some(found)) => {
                return changes::reveal(context, &found.finding).unwrap_or_default().and(opened(context, found));
            }
            (Action::Edit, Some(Standing { finding, .. })) => {
                return Effect::Edit {
                    path: finding.file.clone().unwrap_or_default(),
                    line: finding.line.unwrap_or(1),
                };
            }
            _ => {}
        }
        Effect::None
    }

    fn aim(&mut self, _key: &str, _spot: &Spot) {
        self.showing = Showing::All;
    }
}

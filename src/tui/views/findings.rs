//! What rules, audit and drift found, grouped and filtered.

use super::{Context, Place, View, changes, marks};
use crate::base::keyword::keywords;
use crate::judge::standing::Standing;
use crate::scan::finding::Scan;
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pages::{Detail, finding};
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
            Self::State if found.is_debt => (5, "Accepted debt"),
            Self::State if found.finding.owner.is_some() => (4, "Gaps in the PRD or plan"),
            Self::State if found.blocking => (0, "Blocking"),
            Self::State if found.finding.scan == Scan::Drift => (2, "Drift from the plan"),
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
                let short = place
                    .rsplit('/')
                    .next()
                    .filter(|name| !name.is_empty())
                    .map(|name| format!("{name} "))
                    .unwrap_or_default();
                let age = if found.finding.scan == Scan::Drift { "drift" } else { found.age_word() };
                Row::new(
                    found.identity(),
                    *at,
                    marks::finding(found).and(Role::Text, short).and(Role::Faint, &found.finding.message),
                    say(Role::Faint, age),
                )
            }));
        }
        let empty = match self.showing {
            Showing::All => context.empty("No findings in this change", "Rules, audit and drift run on every save."),
            showing => context.empty(
                format!("No {showing} findings"),
                format!("Press {} to show others.", context.key(Action::Narrow)),
            ),
        };
        List {
            title: "Findings".to_owned(),
            rows,
            note: say(Role::Faint, format!("{} · by {}", self.showing, self.grouping)),
            empty,
        }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        finding::page(context, &context.snapshot.facts.findings()[item], width)
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        let finding = selected(context, place).map(|found| &found.finding);
        let follow = finding.and_then(|finding| changes::reveal(context, finding)).map(|_| Action::Follow);
        let edit = finding
            .and_then(|finding| finding.file.as_ref())
            .filter(|path| context.state.layout.exists(path))
            .map(|_| Action::Edit);
        follow.into_iter().chain(edit).chain([Action::Regroup, Action::Narrow]).collect()
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        match (action, selected(context, place).map(|found| &found.finding)) {
            (Action::Regroup, _) => self.grouping = Grouping::ALL[(self.grouping as usize + 1) % Grouping::ALL.len()],
            (Action::Narrow, _) => self.showing = Showing::ALL[(self.showing as usize + 1) % Showing::ALL.len()],
            (Action::Follow, Some(finding)) => return changes::reveal(context, finding).unwrap_or_default(),
            (Action::Edit, Some(finding)) => {
                return Effect::Edit { path: finding.file.clone().unwrap_or_default(), line: finding.line.unwrap_or(1) };
            }
            _ => {}
        }
        Effect::None
    }

    fn aim(&mut self, _key: &str, _line: Option<u32>) {
        self.showing = Showing::All;
    }
}

//! The lower part of the Verdict view: the stages, comparisons and the grade.

use super::{Context, Place, View};
use crate::base::text::{capitalised, count};
use crate::judge::evidence::grade::{self, Grade};
use crate::judge::evidence::tallies::{self, Compared};
use crate::judge::evidence::{self, Stages, Status, spoken};
use crate::project::evidence::Stage;
use crate::tui::action::Action;
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::{Detail, stages as pages};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;

/// The stages are items 0 to 2.
const OVERVIEW: usize = 3;
const GRADE: usize = 4;
const FIRST_COMPARISON: usize = 5;

/// What the list was last built from. `None` until the change has been read.
#[derive(Default)]
pub struct Evidence(Option<Shown>);

struct Shown {
    stages: Stages,
    grade: Grade,
    comparisons: Vec<Compared>,
}

impl Evidence {
    fn comparison(&self, item: usize) -> Option<&Compared> {
        self.0.as_ref()?.comparisons.get(item.checked_sub(FIRST_COMPARISON)?)
    }
}

impl View for Evidence {
    fn list(&mut self, context: &Context) -> List {
        let facts = &context.snapshot.facts;
        self.0 = context.change().map(|_| Shown {
            stages: evidence::stages(facts),
            grade: grade::grade(facts),
            comparisons: tallies::all(facts),
        });
        let Some(Shown { stages, grade, comparisons }) = &self.0 else { return List::default() };
        let confidence = say(Role::Faint, format!("{} confidence", stages.confidence));
        let mut rows =
            vec![Row::heading("Evidence"), Row::new("evidence", OVERVIEW, pages::aggregate(stages), confidence)];
        rows.extend(stages.all().map(|(stage, report)| {
            let name = pages::mark(report.status).and(Role::Text, format!("{:<11}", capitalised(stage.word())));
            let status = say(pages::role(report.status), spoken(report.status));
            Row::new(stage.word(), stage as usize, name.and(Role::Faint, &report.description), status)
        }));
        rows.extend(comparisons.iter().enumerate().map(|(at, compared)| {
            let aside = format!("{}, {}", compared.tally.signal, count(compared.tally.votes, "vote"));
            let title = say(Role::Accent, "⇄ ").and(Role::Text, compared.title());
            Row::new(format!("compare:{}", compared.title()), FIRST_COMPARISON + at, title, say(Role::Faint, aside))
        }));
        let title = plain("  Project grade  ").and(Role::Accent, grade.trend_line(12));
        rows.push(Row::new("grade", GRADE, title, pages::quality(grade)));
        List { rows, ..List::default() }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        let Shown { stages, grade, .. } = self.0.as_ref()?;
        Some(match item {
            OVERVIEW => pages::overview(stages, width),
            GRADE => pages::grade(context, grade, width),
            FIRST_COMPARISON.. => pages::comparison(context, self.comparison(item)?, width),
            stage => pages::stage(context, stages, Stage::ALL[stage], width),
        })
    }

    /// All of them work from any row. The selected row's own come first, where a narrow footer still shows them.
    fn actions(&self, _context: &Context, place: Option<&Place>) -> Vec<Action> {
        let Some(Shown { stages, .. }) = &self.0 else { return Vec::new() };
        let own = match place.map(|place| place.item) {
            Some(0 | GRADE) => Action::Score,
            Some(1) => Action::Import,
            Some(2) => Action::Respond,
            Some(FIRST_COMPARISON..) => Action::Compare,
            _ => Action::Waive,
        };
        let can_waive =
            stages.all().iter().any(|(_, report)| report.status.can_be_waived() || report.status == Status::Waived);
        let mut actions = vec![Action::Waive, Action::Score, Action::Respond, Action::Import, Action::Compare];
        actions.retain(|action| can_waive || *action != Action::Waive);
        actions.sort_by_key(|action| *action != own);
        actions
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        let item = place.map(|place| place.item);
        match action {
            Action::Waive => dialogs::evidence::waive(context, item.and_then(|item| Stage::ALL.get(item).copied())),
            Action::Score => dialogs::evidence::review(context),
            Action::Respond => dialogs::evidence::respond(context),
            Action::Import => dialogs::evidence::import(context),
            _ => dialogs::evidence::compare(context, item.and_then(|item| self.comparison(item))),
        }
    }
}

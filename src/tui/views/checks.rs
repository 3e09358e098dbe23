//! The feature, and a matrix of its phases against what is known of each.

use super::{Context, Place, View, marks};
use crate::judge::phases::{self, Phase};
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pages::{Detail, feature};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

const CELL: usize = 8;

enum Entry {
    Overview,
    Phase(Box<Phase>),
    Commands,
}

#[derive(Default)]
pub struct Checks {
    entries: Vec<Entry>,
}

fn cells(cells: [Phrase; 4]) -> Phrase {
    cells
        .into_iter()
        .zip([CELL, 5, CELL, CELL - 1])
        .fold(Phrase::default(), |row, (cell, width)| row.then(cell.fitted(width)))
}

impl View for Checks {
    fn list(&mut self, context: &Context) -> List {
        let state = context.state;
        self.entries.clear();
        let mut add = |entry, key: String, text, aside| {
            self.entries.push(entry);
            Row::new(key, self.entries.len() - 1, text, aside)
        };
        let traits =
            [state.feature.spec.classification.map(|class| class.word()), state.feature.workflow.current_stage()];
        let traits = traits.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let mut rows = vec![add(
            Entry::Overview,
            "overview".to_owned(),
            say(Role::Strong, state.slug().as_str()).and(Role::Faint, "  timeline"),
            say(Role::Faint, traits),
        )];
        let phases = phases::phases(&context.snapshot.facts);
        let columns = cells(["Files", "ACs", "QA", "Harness"].map(|name| say(Role::Faint, name)));
        rows.extend((!phases.is_empty()).then(|| Row { aside: columns, ..Row::heading("Phases") }));
        for phase in phases {
            let (role, mark, _) = marks::progress(phase.progress());
            let criteria = say(Role::Faint, format!("{:>2}", phase.criteria.len()));
            let known = cells([
                marks::tally(phase.file_tally()),
                criteria,
                marks::tally(phase.qa_tally()),
                marks::tally(phase.harness_tally()),
            ]);
            let text = say(role, mark).and(Role::Text, format!(" {}", phase.name()));
            let key = format!("phase {:?}", phase.number);
            rows.push(add(Entry::Phase(Box::new(phase)), key, text, known));
        }
        rows.push(Row::heading("Proof"));
        let declared = state.settings.commands.len();
        let commands =
            say(Role::Faint, if declared == 0 { "none declared".to_owned() } else { format!("{declared} not run") });
        rows.push(add(Entry::Commands, "commands".to_owned(), plain("Project commands"), commands));
        List { title: "Checks".to_owned(), rows, ..List::default() }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        Some(match &self.entries[item] {
            Entry::Overview => feature::overview(context, width),
            Entry::Phase(phase) => feature::phase(context, phase, width),
            Entry::Commands => feature::commands(context, width),
        })
    }

    fn actions(&self, _context: &Context, _place: Option<&Place>) -> Vec<Action> {
        vec![Action::Features]
    }

    fn act(&mut self, _context: &Context, _place: Option<&Place>, _action: Action) -> Effect {
        Effect::None
    }

    fn list_percent(&self) -> u16 {
        46
    }
}

//! Setting a project up: what is on offer, and then what was written.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::ticks::{Line, Ticks, ticked};
use super::{Dialog, draw_box, sheet_within};
use crate::engine::Engine;
use crate::engine::autopilot::{Offer, Outcome};
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::{Role, Theme};

const TITLE: &str = "Set up";

struct Written(Outcome);

pub fn open() -> Effect {
    Effect::ask(Engine::propose_setup, choose)
}

fn choose(offers: Vec<Offer>) -> Effect {
    if offers.is_empty() {
        return Effect::Refuse("Nothing is left to set up".to_owned());
    }
    let width = offers.iter().map(|offer| offer.name.chars().count()).max().unwrap_or(0);
    let line = |Offer { group, name, what, why, ticked, .. }: &Offer| {
        let why = if why.is_empty() { String::new() } else { format!(" · {why}") };
        let text = say(Role::Strong, format!("{name:<width$}  ")).and(Role::Text, what).and(Role::Faint, why);
        Line { group: (*group).to_owned(), text, is_ticked: *ticked }
    };
    let (lines, intro) = (offers.iter().map(line).collect(), "What is ticked is added to the project. Nothing is run.");
    Effect::open(Ticks::new(TITLE, intro.to_owned(), lines, move |ticks| {
        let steps: Vec<_> = ticked(&offers, ticks).into_iter().map(|offer| offer.step).collect();
        if steps.is_empty() {
            return Effect::Refuse("Nothing is ticked".to_owned());
        }
        Effect::ask(move |engine| engine.initialise(&steps), |outcome| Effect::open(Written(outcome)))
    }))
}

impl Dialog for Written {
    fn offered(&self) -> Vec<Action> {
        vec![Action::Submit]
    }

    fn usable(&self) -> Vec<Action> {
        vec![Action::Submit, Action::Cancel]
    }

    fn act(&mut self, _action: Action) -> Effect {
        Effect::Close
    }

    /// The files come last, since a small screen cuts the end.
    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        let (Outcome { files, advice, faults }, mut sheet) = (&self.0, sheet_within(body));
        faults.iter().fold(&mut sheet, |sheet, fault| sheet.hang(say(Role::Bad, "✗ "), plain(fault.to_string())));
        advice.iter().fold(&mut sheet, |sheet, line| sheet.hang(say(Role::Accent, "▸ "), plain(line))).gap();
        for file in files {
            sheet.hang(say(Role::Good, "✓ ").and(Role::Faint, format!("{:<10}", file.fate)), plain(&file.path));
        }
        draw_box(frame, body, TITLE, &sheet, 0, theme);
    }
}

//! Recording a baseline. It opens at once, and fills in when the whole tree has been scanned.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::ticks::{Line, Ticks, ticked};
use super::{Dialog, draw_box, sheet_within};
use crate::engine::HumanAct;
use crate::judge::baseline::{Group, Proposal};
use crate::tui::action::Action;
use crate::tui::effect::{Effect, Reply, Work};
use crate::tui::phrase::plain;
use crate::tui::theme::{Role, Theme};

const TITLE: &str = "Record a baseline";

struct Scanning;

pub fn open() -> Effect {
    Effect::open(Scanning)
}

pub fn choose(proposal: Proposal) -> Effect {
    if proposal.candidates.is_empty() {
        return Effect::Refuse("No rule violation is left to accept".to_owned());
    }
    let lines = proposal.candidates.iter().map(|candidate| Line {
        group: candidate.group.to_string(),
        text: plain(&candidate.title),
        is_ticked: candidate.group != Group::Introduced,
    });
    let (lines, intro) = (lines.collect(), proposal.introduction());
    Effect::open(Ticks::new(TITLE, intro, lines, move |ticks| {
        Effect::Perform(HumanAct::Baseline { seen: proposal.seen.clone(), chosen: ticked(&proposal.candidates, ticks) })
    }))
}

impl Dialog for Scanning {
    fn offered(&self) -> Vec<Action> {
        vec![Action::Cancel]
    }

    fn act(&mut self, _action: Action) -> Effect {
        Effect::Close
    }

    fn opening_work(&mut self) -> Option<Work> {
        Some(Box::new(|engine| engine.propose_baseline().map(Reply::Proposal)))
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        draw_box(
            frame,
            body,
            TITLE,
            sheet_within(body).text(Role::Faint, "Checking the whole tree against the rules…"),
            0,
            theme,
        );
    }
}

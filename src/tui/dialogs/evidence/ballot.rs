//! Two candidates side by side, for each pair and criterion in turn.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::widgets::Clear;

use crate::engine::evidence::{Contender, Contest, Vote};
use crate::tui::action::Action;
use crate::tui::dialogs::Dialog;
use crate::tui::effect::Effect;
use crate::tui::pane::draw_frame;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::{Role, Theme};

pub struct Ballot {
    contest: Contest,
    /// Each is a pair and a criterion.
    questions: Vec<([usize; 2], usize)>,
    /// For each question so far, the side that was preferred.
    answers: Vec<Option<usize>>,
    /// Neither, until the person picks one, so that no side wins by being the default.
    side: Option<usize>,
    top: usize,
    height: u16,
    /// The pair and width that `lines` were wrapped for.
    wrapped_for: Option<([usize; 2], usize)>,
    lines: [Vec<Phrase>; 2],
}

impl Ballot {
    pub fn open(contest: Contest) -> Effect {
        let criteria = 0..contest.criteria.len();
        let questions =
            contest.pairs().into_iter().flat_map(|pair| criteria.clone().map(move |at| (pair, at))).collect();
        let (answers, side, top, height, wrapped_for, lines) = Default::default();
        Effect::open(Self { contest, questions, answers, side, top, height, wrapped_for, lines })
    }

    fn answer(&mut self) -> Effect {
        if self.answers.len() + 1 < self.questions.len() {
            self.answers.push(self.side.take());
            return Effect::None;
        }
        let answered = self.questions.iter().zip(self.answers.iter().chain([&self.side]));
        let votes = answered.filter_map(|(&(pair, criterion), side)| {
            side.map(|side| Vote { criterion, winner: pair[side], loser: Some(pair[1 - side]) })
        });
        let (votes, contest) = (votes.collect::<Vec<_>>(), self.contest.clone());
        Effect::as_person(move |engine, person| Ok(engine.vote(person, &contest, &votes)?.outcome()))
    }
}

impl Dialog for Ballot {
    fn offered(&self) -> Vec<Action> {
        vec![Action::Submit, Action::Down, Action::Up, Action::Cancel]
    }

    fn usable(&self) -> Vec<Action> {
        [self.offered(), vec![Action::Top, Action::Bottom, Action::PageDown, Action::PageUp]].concat()
    }

    fn act(&mut self, action: Action) -> Effect {
        match action {
            Action::Submit => return self.answer(),
            Action::Cancel => return Effect::Close,
            _ => self.top = self.top.saturating_add_signed(action.lines(self.height)),
        }
        Effect::None
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        self.side = match key.code {
            KeyCode::Left | KeyCode::Char('h') => Some(0),
            KeyCode::Right | KeyCode::Char('l') => Some(1),
            KeyCode::Char('=') => None,
            KeyCode::Backspace => self.answers.pop().unwrap_or(self.side),
            _ => self.side,
        };
        Effect::None
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        let (pair, criterion) = self.questions[self.answers.len()];
        let [question, keys, sides] =
            body.layout(&Layout::vertical([Constraint::Length(1), Constraint::Length(1), Constraint::Fill(1)]));
        frame.render_widget(Clear, body);
        frame.buffer_mut().set_style(body, theme.style(Role::Text));
        say(Role::Faint, format!(" {} of {}  ", self.answers.len() + 1, self.questions.len()))
            .and(Role::Strong, "Which is better? ")
            .and(Role::Accent, &self.contest.criteria[criterion])
            .and(Role::Faint, if self.side.is_none() { "  (no preference so far)" } else { "" })
            .draw(question, frame.buffer_mut(), theme);
        let hints = [("←", "left"), ("→", "right"), ("=", "no preference"), ("backspace", "previous question")];
        let hint = |line: Phrase, (key, what)| line.and(Role::Key, key).and(Role::Faint, format!(" {what}   "));
        hints.into_iter().fold(plain(" "), hint).draw(keys, frame.buffer_mut(), theme);
        let width = usize::from(body.width / 2).saturating_sub(4);
        let shown_before = self.wrapped_for.replace((pair, width));
        if shown_before != self.wrapped_for {
            self.lines = pair.map(|at| lines(&self.contest.contenders[at], width));
            self.top = if shown_before.is_some_and(|(before, _)| before == pair) { self.top } else { 0 };
        }
        self.height = sides.height.saturating_sub(2);
        self.top = self.top.min(self.lines[0].len().max(self.lines[1].len()).saturating_sub(usize::from(self.height)));
        for (side, area) in sides.layout::<2>(&Layout::horizontal([Constraint::Fill(1); 2])).into_iter().enumerate() {
            let (candidate, is_chosen) = (&self.contest.contenders[pair[side]].candidate, self.side == Some(side));
            let title = say(Role::Good, if is_chosen { "✓ " } else { "" })
                .and(Role::Strong, &candidate.name)
                .and(Role::Bad, if candidate.is_failing { "  ✗ its tests fail" } else { "" });
            let below = self.lines[side].len().saturating_sub(self.top + usize::from(self.height));
            let note = say(Role::Faint, if below > 0 { format!("{below} more") } else { String::new() });
            let inside = draw_frame(frame, area, &title, &note, is_chosen, theme).inner(Margin::new(1, 0));
            let shown = inside.rows().zip(self.lines[side].iter().skip(self.top));
            shown.for_each(|(row, line)| line.draw(row, frame.buffer_mut(), theme));
        }
    }
}

fn lines(Contender { text, is_diff, .. }: &Contender, width: usize) -> Vec<Phrase> {
    if text.is_empty() {
        return say(Role::Faint, if *is_diff { "No change since their common base" } else { "Empty" }).wrapped(width);
    }
    let role = |line: &str| match line.bytes().next().filter(|_| *is_diff) {
        Some(b'=') => Role::Heading,
        Some(b'@') => Role::Faint,
        Some(b'+') => Role::Good,
        Some(b'-') => Role::Bad,
        _ => Role::Text,
    };
    text.lines().flat_map(|line| say(role(line), line).wrapped(width)).collect()
}

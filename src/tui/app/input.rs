//! Keys, the mouse and pastes become actions, and actions become effects.

use crossterm::event::{Event, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};

use super::{App, Departure};
use crate::engine::Dirty;
use crate::git::RawPath;
use crate::tui::action::{Action, Group, TABLE};
use crate::tui::desks::DeskId;
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pane::WHEEL_LINES;
use crate::tui::views::Tab;

impl App {
    pub fn handle(&mut self, event: Event) {
        match (event, &mut self.dialog) {
            (Event::Key(key), _) if key.kind != KeyEventKind::Release => self.press(key),
            (Event::Paste(text), Some(open)) => {
                let (effect, desk) = (open.dialog.paste(&text), open.desk);
                self.apply(effect, desk);
            }
            (Event::Mouse(mouse), _) => self.point(mouse),
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) {
        self.notice = None;
        let usable = match &self.dialog {
            Some(open) => [open.dialog.usable(), vec![Action::Suspend]].concat(),
            None => self.usable(),
        };
        match (self.comforts.keymap.pick(key, usable), &mut self.dialog) {
            (Some(action), _) => self.trigger(action),
            (None, Some(open)) => {
                let (effect, desk) = (open.dialog.type_key(key), open.desk);
                self.apply(effect, desk);
            }
            (None, None) => {}
        }
    }

    fn trigger(&mut self, action: Action) {
        let (effect, desk) = match self.dialog.as_mut().filter(|_| action != Action::Suspend) {
            // A second enter must not repeat an act that is under way.
            Some(open) if action == Action::Submit && open.awaited.is_some() => return,
            Some(open) => (open.dialog.act(action), open.desk),
            None => (Effect::Do(action), self.focus),
        };
        self.apply(effect, desk);
    }

    fn point(&mut self, mouse: MouseEvent) {
        let is_click = mouse.kind == MouseEventKind::Down(MouseButton::Left);
        self.notice.take_if(|_| is_click);
        let turns = match mouse.kind {
            MouseEventKind::ScrollDown => &[Action::Down, Action::NextField][..],
            MouseEventKind::ScrollUp => &[Action::Up, Action::PreviousField],
            _ => &[],
        };
        let action = match &mut self.dialog {
            _ if is_click && mouse.row == self.targets.body.bottom() => {
                self.targets.hints.iter().find(|(end, _)| mouse.column < *end).map(|hint| hint.1)
            }
            Some(open) if is_click => open.dialog.click((mouse.column, mouse.row).into(), self.targets.body),
            Some(open) => {
                let has_scrolled = turns.first().is_some_and(|turn| open.dialog.scroll(turn.lines(0) * WHEEL_LINES));
                turns.iter().copied().find(|turn| !has_scrolled && open.dialog.usable().contains(turn))
            }
            None if is_click && mouse.row == 1 => {
                self.targets.tabs.iter().position(|end| mouse.column < *end).map(|at| Tab::ALL[at].action())
            }
            None => return self.panes.get(self.focus, self.tab).point(mouse),
        };
        action.into_iter().for_each(|action| self.trigger(action));
    }

    fn usable(&mut self) -> Vec<Action> {
        let mut actions = self.pane().map(|(pane, context)| pane.usable(&context)).unwrap_or_default();
        let can_stop = self.activity().is_some();
        actions.extend(Action::ANYWHERE.into_iter().filter(|action| *action != Action::Stop || can_stop));
        actions.extend(
            TABLE.iter().filter(|entry| matches!(entry.group, Group::Views | Group::General)).map(|entry| entry.action),
        );
        actions
    }

    /// What the selected row offers acts in that row's worktree, and anything else in `desk`.
    pub(super) fn act(&mut self, action: Action, desk: DeskId) {
        let desk = self.pane().and_then(|(pane, context)| pane.worktree_for(&context, action)).unwrap_or(desk);
        let effect = self.effect_of(action, desk).unwrap_or_default();
        self.apply(effect, desk);
    }

    fn effect_of(&mut self, action: Action, desk: DeskId) -> Option<Effect> {
        let turned = |step: usize| Tab::ALL[(self.tab as usize + step) % Tab::ALL.len()];
        Some(match action {
            Action::Quit => self.depart(Departure::Quit),
            Action::Suspend => self.depart(Departure::Suspend),
            Action::NextView => self.turn_to(turned(1)),
            Action::PreviousView => self.turn_to(turned(Tab::ALL.len() - 1)),
            Action::Help => dialogs::help::open(&self.comforts.keymap),
            Action::Stop => self.stop(desk),
            Action::Init => dialogs::init::open(),
            Action::Baseline => dialogs::baseline::open(),
            Action::Themes => dialogs::themes::open(&self.comforts.themes, &self.comforts.theme),
            Action::Palette => dialogs::choices::palette(self.usable(), &self.comforts.keymap),
            Action::Filter | Action::Search => dialogs::prompt::open(self.pane()?.0.query()),
            Action::Refresh => self.refresh(),
            Action::Features => dialogs::choices::features(self.context(desk)?.state),
            Action::Escalate => dialogs::escalate::open(&self.context(desk)?),
            Action::SendBack => dialogs::review::send_back(self.context(desk)?.change()?),
            Action::SetBase => dialogs::base::open(&self.context(desk)?),
            _ => match Tab::ALL.iter().find(|tab| tab.action() == action) {
                Some(tab) => self.turn_to(*tab),
                None => self.pane().map(|(pane, context)| pane.act(&context, action))?,
            },
        })
    }

    fn depart(&mut self, departure: Departure) -> Effect {
        self.departure = Some(departure);
        Effect::None
    }

    fn turn_to(&mut self, tab: Tab) -> Effect {
        self.tab = tab;
        Effect::None
    }

    fn stop(&mut self, desk: DeskId) -> Effect {
        match self.jobs.nearest(desk).inspect(|job| job.cancel.set()).count() {
            0 => Effect::Refuse("That was started outside this workbench; stop it where it runs".to_owned()),
            _ => Effect::None,
        }
    }

    fn refresh(&mut self) -> Effect {
        let everything = || Dirty { paths: vec![RawPath::default()], outside: true };
        for desk in self.desks.all.iter().filter(|desk| desk.id != self.focus) {
            desk.live.run(move |engine| engine.invalidate(everything()), drop);
        }
        self.depart(Departure::Redraw).and(Effect::work(move |engine| {
            engine.invalidate(everything());
            Ok("Read again".to_owned())
        }))
    }
}

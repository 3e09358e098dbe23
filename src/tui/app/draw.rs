//! Laying out a frame.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::widgets::Clear;

use super::{App, Targets};
use crate::tui::action::Action;
use crate::tui::header::{self, Activity};
use crate::tui::phrase::say;
use crate::tui::theme::Role;
use crate::tui::views::Context;
use crate::tui::{ascii, chrome};

impl App {
    /// What runs in the worktree in view, whoever started it, or else what the person started in another.
    pub(super) fn activity(&self) -> Option<Activity> {
        let running = self.context(self.focus).map_or(&[][..], |context| &context.state.running);
        let job = self.jobs.nearest(self.focus).next();
        let place =
            |desk| self.desks.get(desk).filter(|desk| desk.id != self.focus).map(|desk| format!("{}: ", desk.name));
        let (what, since) = match (running, job) {
            (_, Some(job)) if job.cancel.is_set() => ("stopping".to_owned(), job.since),
            ([only], _) => (only.name.clone(), only.since),
            ([first, ..], _) => (format!("{} running", running.len()), first.since),
            ([], Some(job)) => (place(job.desk).unwrap_or_default() + &job.step, job.since),
            ([], None) => return None,
        };
        Some(Activity { what, since })
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let (area, activity, theme, keymap) =
            (frame.area(), self.activity(), &self.comforts.theme, &self.comforts.keymap);
        let (context, width) = (Context::new(&self.desks, self.focus, keymap), usize::from(area.width));
        frame.buffer_mut().set_style(area, theme.style(Role::Text));
        let line = Constraint::Length(1);
        let [header, tabs, body, footer] = Layout::vertical([line, line, Constraint::Fill(1), line]).areas(area);
        header::line(context.as_ref(), activity, width).draw(header, frame.buffer_mut(), theme);
        let (labels, tab_ends) = chrome::tabs(context.as_ref(), self.tab, width);
        labels.draw(tabs, frame.buffer_mut(), theme);
        let mut offered: Vec<_> = self.jobs.nearest(self.focus).take(1).map(|_| Action::Stop).collect();
        if let Some(context) = &context {
            let pane = self.panes.get(self.focus, self.tab);
            pane.draw(frame, body, context, theme);
            offered.extend(pane.offered(context));
        }
        // A dialog learns what it has to offer by being drawn. One that draws its own footer offers nothing.
        self.dialog.iter_mut().for_each(|open| open.dialog.draw(frame, body, footer, theme));
        let (hints, ends) = match &self.dialog {
            Some(open) => chrome::hints(&open.dialog.offered(), &[], keymap, area.width),
            None => chrome::hints(&offered, &[Action::Palette, Action::Help, Action::Quit], keymap, area.width),
        };
        hints.draw(footer, frame.buffer_mut(), theme);
        self.targets = Targets { tabs: tab_ends, hints: ends, body };
        let elsewhere =
            self.dialog.as_ref().and_then(|open| self.desks.get(open.desk)).filter(|desk| desk.id != self.focus);
        // The header would be about another worktree than the one that this answer acts in.
        if let Some(desk) = elsewhere {
            let place = say(Role::WarningBadge, format!(" in {} ", desk.name));
            frame.render_widget(Clear, header);
            frame.buffer_mut().set_style(header, theme.style(Role::Text));
            place.and(Role::Faint, format!("  {}", desk.root.display())).clipped(width).draw(
                header,
                frame.buffer_mut(),
                theme,
            );
        }
        self.notice.iter().for_each(|notice| notice.draw(frame, body, theme));
        if self.comforts.preferences.ascii {
            ascii::flatten(frame.buffer_mut());
        }
    }
}

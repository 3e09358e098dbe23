//! The one owner of the workbench's state. Its files take input, apply effects, hear news and draw.

mod draw;
mod effects;
mod input;
mod news;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ratatui::layout::Rect;
use tokio::sync::mpsc::UnboundedSender;

use super::News;
use super::action::Action;
use super::alerts::Alerts;
use super::chrome::Notice;
use super::comforts::Comforts;
use super::desks::{DeskId, Desks};
use super::dialogs::Dialog;
use super::jobs::Jobs;
use super::pane::Pane;
use super::views::{Context, Tab};
use crate::project::preferences::Colours;

/// Ages on screen are in minutes, and those of running work in seconds.
const CLOCK: Duration = Duration::from_secs(30);
const RUNNING_CLOCK: Duration = Duration::from_secs(1);

/// Why the workbench gives the terminal up.
pub enum Departure {
    Quit,
    Suspend,
    Edit(PathBuf, u32),
    /// Only to take it again and paint every cell.
    Redraw,
}

struct OpenDialog {
    dialog: Box<dyn Dialog>,
    /// Where its answer acts, wherever the cursor has gone since.
    desk: DeskId,
    /// The ticket of the work that it waits for.
    awaited: Option<u64>,
    /// A snapshot has come since that work was sent.
    has_seen_effect: bool,
}

/// Each worktree keeps its own place in each view. The views that span them all have no desk.
#[derive(Default)]
struct Panes(HashMap<(Option<DeskId>, Tab), Pane>);

/// Where things were drawn, for the mouse.
#[derive(Default)]
struct Targets {
    /// The column at which each ends.
    tabs: Vec<u16>,
    hints: Vec<(u16, Action)>,
    body: Rect,
}

pub struct App {
    news: UnboundedSender<News>,
    desks: Desks,
    comforts: Comforts,
    alerts: Alerts,
    panes: Panes,
    /// The worktree in the header.
    focus: DeskId,
    tab: Tab,
    targets: Targets,
    dialog: Option<OpenDialog>,
    jobs: Jobs,
    /// Numbers the work sent to the engines.
    last_ticket: u64,
    ticked: Instant,
    notice: Option<Notice>,
    departure: Option<Departure>,
}

impl Panes {
    fn get(&mut self, desk: DeskId, tab: Tab) -> &mut Pane {
        self.0.entry(((!tab.spans_worktrees()).then_some(desk), tab)).or_insert_with(|| Pane::new(tab.view()))
    }

    /// Those that show something of this worktree.
    fn invalidate(&mut self, desk: DeskId) {
        let showing = self.0.iter_mut().filter(|((own, _), _)| own.is_none_or(|own| own == desk));
        showing.for_each(|(_, pane)| pane.invalidate());
    }

    fn invalidate_all(&mut self) {
        self.0.values_mut().for_each(Pane::invalidate);
    }
}

/// Whatever ends the workbench, what was being typed is kept.
impl Drop for App {
    fn drop(&mut self) {
        self.close_dialog(true);
    }
}

impl App {
    pub(super) fn new(desks: Desks, comforts: Comforts, news: UnboundedSender<News>) -> Self {
        let (complaints, folder) = (news.clone(), comforts.path.with_file_name(""));
        let complain = move |why| drop(complaints.send(News::Complaint(why)));
        let notice = comforts.faults.split_first().map(|(first, rest)| match rest.len() {
            0 => Notice::Refused(first.to_string()),
            more => Notice::Refused(format!("{first} ({more} more after that)")),
        });
        Self {
            alerts: Alerts::new(comforts.preferences.alerts.clone(), folder, complain),
            focus: desks.all[0].id,
            news,
            desks,
            comforts,
            panes: Panes::default(),
            tab: Tab::Inbox,
            targets: Targets::default(),
            dialog: None,
            jobs: Jobs::default(),
            last_ticket: 0,
            ticked: Instant::now(),
            notice,
            departure: None,
        }
    }

    pub fn take_departure(&mut self) -> Option<Departure> {
        self.departure.take()
    }

    pub fn colours(&self) -> Colours {
        self.comforts.themes.colours
    }

    pub fn wants_mouse(&self) -> bool {
        self.comforts.preferences.mouse
    }

    pub fn complain(&mut self, error: &color_eyre::Report) {
        self.notice = Some(Notice::Refused(format!("{error:#}")));
    }

    /// When the screen next changes, or an alert is due, without any news.
    pub fn next_tick(&self) -> Instant {
        let clock = self.ticked + if self.activity().is_some() { RUNNING_CLOCK } else { CLOCK };
        self.desks.all.iter().filter_map(|desk| desk.newness.next_due()).fold(clock, Instant::min)
    }

    pub fn tick(&mut self) {
        self.ticked = Instant::now();
        self.panes.invalidate_all();
    }

    pub fn alert(&mut self) {
        self.alerts.raise(self.desks.take_alerts());
        self.alerts.entitle(&self.desks.all[0].name, self.desks.waiting());
    }

    fn context(&self, desk: DeskId) -> Option<Context<'_>> {
        Context::new(&self.desks, desk, &self.comforts.keymap)
    }

    /// The view on screen. `None` until its worktree's first facts have come.
    fn pane(&mut self) -> Option<(&mut Pane, Context<'_>)> {
        let context = Context::new(&self.desks, self.focus, &self.comforts.keymap)?;
        Some((self.panes.get(self.focus, self.tab), context))
    }
}

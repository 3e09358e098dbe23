//! The workbench. Keys become actions, the engine's thread sends snapshots, and drawing only reads.

pub mod action;
mod alerts;
mod app;
mod ascii;
mod chrome;
pub mod comforts;
mod desks;
mod dialogs;
mod documents;
mod editor;
mod effect;
mod header;
mod highlight;
mod jobs;
pub mod keymap;
mod pages;
mod pane;
mod phrase;
pub mod terminal;
pub mod theme;
mod views;

use std::sync::Arc;
use std::time::Duration;

use color_eyre::eyre::Result;
use crossterm::event::{Event, EventStream, MouseEventKind};
use futures_util::{FutureExt, StreamExt};
use rustix::process::Signal;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use self::app::{App, Departure};
use self::comforts::Comforts;
use self::desks::{DeskId, Desks};
use self::effect::Reply;
pub use self::pages::markdown::laid_out;
use self::terminal::Screen;
use crate::engine::Engine;
use crate::live::Snapshot;
use crate::live::roster::Roster;
use crate::project::preferences::Colours;

/// The first frame waits this long for something to show, so that it is seldom an empty one.
const FIRST_FACTS: Duration = Duration::from_millis(25);
const ANSWER_FOLLOWS: Duration = Duration::from_millis(250);

enum News {
    Snapshot(DeskId, Arc<Snapshot>),
    /// Of the repository with this number.
    Roster(usize, Roster),
    /// To the work with this ticket.
    Reply(DeskId, u64, Result<Reply>),
    Step(u64, String),
    /// A job has ended. Its reply waits for the snapshot that shows what it did.
    Ended(DeskId, u64, Result<Reply>),
    Documents,
    /// Long work, with what opens its engine.
    Ready(DeskId, Box<crate::engine::Options>, jobs::LongWork),
    Found(crate::live::Found),
    Complaint(String),
}

/// Takes one engine for each repository, and gives the exit code.
pub fn run(engines: Vec<Engine>, comforts: Comforts) -> Result<u8> {
    Screen::restore_on_panic();
    // The theme has answered to NO_COLOR already, and the person's own setting comes before it.
    crossterm::style::force_color_output(comforts.themes.colours != Colours::None);
    let (sender, news) = unbounded_channel();
    let app = App::new(Desks::open(engines, sender.clone())?, comforts, sender);
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(attend(app, news))
}

async fn attend(mut app: App, mut news: UnboundedReceiver<News>) -> Result<u8> {
    let listen = |wanted: Signal| signal(SignalKind::from_raw(wanted.as_raw()));
    let [mut term, mut hangup, mut interrupt, mut quit, mut stop] = [
        listen(Signal::TERM)?,
        listen(Signal::HUP)?,
        listen(Signal::INT)?,
        listen(Signal::QUIT)?,
        listen(Signal::TSTP)?,
    ];
    let ended_by = |signal: Signal| Ok(128 + signal.as_raw() as u8);
    if let Ok(Some(first)) = tokio::time::timeout(FIRST_FACTS, news.recv()).await {
        app.hear(first);
    }
    loop {
        // Both end before an editor starts, or they would take its keys.
        let (mut screen, mut events) = (Screen::take_as(app.colours())?, EventStream::new());
        if !app.wants_mouse() {
            screen.release_mouse()?;
        }
        let mut is_unchanged = false;
        let departure = loop {
            while let Ok(more) = news.try_recv() {
                app.hear(more);
                is_unchanged = false;
            }
            // An act's effect comes just before its answer. Drawn apart, the dialog would look done and still take keys.
            let patience = tokio::time::Instant::now() + ANSWER_FOLLOWS;
            while app.awaits_answer()
                && let Ok(Some(more)) = tokio::time::timeout_at(patience, news.recv()).await
            {
                app.hear(more);
                is_unchanged = false;
            }
            if !std::mem::take(&mut is_unchanged) {
                app.alert();
                screen.draw(|frame| app.draw(frame))?;
            }
            // Keys come first, however busy the worktrees are.
            tokio::select! {
                biased;
                _ = stop.recv() => break Departure::Suspend,
                _ = term.recv() => return ended_by(Signal::TERM),
                _ = hangup.recv() => return ended_by(Signal::HUP),
                _ = interrupt.recv() => return ended_by(Signal::INT),
                _ = quit.recv() => return ended_by(Signal::QUIT),
                event = events.next() => match event {
                    Some(Ok(Event::Mouse(mouse))) if mouse.kind == MouseEventKind::Moved => is_unchanged = true,
                    Some(Ok(event)) => app.handle(event),
                    _ => return ended_by(Signal::HUP),
                },
                Some(heard) = news.recv() => app.hear(heard),
                () = tokio::time::sleep_until(app.next_tick().into()) => app.tick(),
            }
            if let Some(departure) = app.take_departure() {
                break departure;
            }
        };
        drop((events, screen));
        match departure {
            Departure::Quit => return Ok(0),
            Departure::Redraw => {}
            Departure::Suspend => rustix::process::kill_process(rustix::process::getpid(), Signal::STOP)?,
            Departure::Edit(file, line) => {
                editor::open(&file, line).unwrap_or_else(|error| app.complain(&error));
                // A ctrl-c typed at the editor reached us too.
                tokio::task::yield_now().await;
                interrupt.recv().now_or_never();
            }
        }
    }
}

//! What the other threads have to tell.

use color_eyre::eyre::Result;

use super::App;
use crate::engine::Dirty;
use crate::live::roster::Roster;
use crate::tui::chrome::Notice;
use crate::tui::desks::DeskId;
use crate::tui::effect::{Effect, Reply};
use crate::tui::pane::Pane;
use crate::tui::{News, dialogs, terminal};

impl App {
    pub(in crate::tui) fn hear(&mut self, news: News) {
        match news {
            News::Snapshot(desk, snapshot) => {
                self.desks.show(desk, snapshot).unwrap_or_else(|error| self.complain(&error));
                self.panes.invalidate(desk);
                let asker = self.dialog.as_mut().filter(|open| open.desk == desk);
                asker.into_iter().for_each(|open| open.has_seen_effect = open.awaited.is_some());
            }
            News::Roster(repository, roster) => self.enrol(repository, roster),
            News::Ready(desk, options, work) => {
                let ticket = self.ticket();
                self.jobs.start(desk, ticket, *options, work, self.news.clone());
            }
            News::Step(ticket, step) => self.jobs.note(ticket, step),
            News::Ended(at, ticket, reply) => match (self.desks.get(at), self.news.clone()) {
                (Some(desk), news) => desk.live.run(
                    |engine| engine.invalidate(Dirty { paths: Vec::new(), outside: true }),
                    move |()| drop(news.send(News::Reply(at, ticket, reply))),
                ),
                (None, _) => self.take_reply(at, ticket, reply),
            },
            News::Documents => self.panes.0.values_mut().for_each(Pane::invalidate_detail),
            News::Found(found) => {
                self.dialog.iter_mut().zip([found]).for_each(|(open, found)| open.dialog.receive(found))
            }
            News::Complaint(why) => self.notice = Some(Notice::Refused(why)),
            News::Reply(desk, ticket, reply) => self.take_reply(desk, ticket, reply),
        }
    }

    /// The open dialog's act has shown its effect, and its answer has not come yet.
    pub fn awaits_answer(&self) -> bool {
        self.dialog.as_ref().is_some_and(|open| open.has_seen_effect && open.awaited.is_some())
    }

    fn enrol(&mut self, repository: usize, roster: Roster) {
        for gone in self.desks.enrol(repository, roster) {
            self.panes.0.retain(|(desk, _), _| *desk != Some(gone.id));
            let was_asking = self.dialog.as_ref().is_some_and(|open| open.desk == gone.id);
            if was_asking {
                self.close_dialog(true);
            }
            // What was said of its removal stays.
            if was_asking || (self.focus == gone.id && self.notice.is_none()) {
                self.notice = Some(Notice::Refused(format!("The worktree {} is gone", gone.name)));
            }
            if self.focus == gone.id {
                self.focus = self.desks.at(&gone.root).unwrap_or(&self.desks.all[0]).id;
            }
        }
        self.panes.invalidate_all();
    }

    fn take_reply(&mut self, desk: DeskId, ticket: u64, reply: Result<Reply>) {
        self.jobs.finish(ticket);
        let asker = self.dialog.as_mut().filter(|open| open.awaited == Some(ticket));
        let is_for_dialog = asker.is_some();
        if let Some(open) = asker {
            open.awaited = None;
            // A refusal leaves the dialog open with what was typed, unless it was only waiting for this.
            if reply.is_ok() || open.dialog.opening_work().is_some() {
                self.close_dialog(false);
            }
        }
        let elsewhere = self.desks.get(desk).filter(|desk| desk.id != self.focus);
        let placed = |text: String| match elsewhere.filter(|desk| !text.contains(&desk.name)) {
            Some(desk) => format!("{}: {text}", desk.name),
            None => text,
        };
        match reply {
            Ok(Reply::Done(text)) if !text.is_empty() => self.notice = Some(Notice::Done(placed(text))),
            Ok(Reply::Proposal(proposal)) if is_for_dialog => self.apply(dialogs::baseline::choose(proposal), desk),
            Ok(Reply::SentBack(batch)) => {
                let copied = if terminal::copy(&batch).is_ok() { " and copied" } else { "" };
                let text = format!("Stored{copied}. Paste it, or tell the agent to run `signoff feedback`.");
                self.notice = Some(Notice::Done(placed(text)));
            }
            Ok(Reply::Then(next)) => {
                let effect = next();
                // It comes late, and what has been typed into another dialog since must not go with that one.
                if matches!(effect, Effect::Open(_)) {
                    self.close_dialog(true);
                }
                self.apply(effect, desk);
            }
            Ok(_) => {}
            Err(error) => self.notice = Some(Notice::Refused(placed(format!("{error:#}")))),
        }
    }
}

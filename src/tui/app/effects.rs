//! Doing what a view or dialog has asked for, in the worktree that it is about.

use super::{App, Departure, OpenDialog};
use crate::base::fault::Fault;
use crate::base::text::count;
use crate::engine::Person;
use crate::project::preferences::Preferences;
use crate::tui::chrome::Notice;
use crate::tui::desks::DeskId;
use crate::tui::effect::{Effect, Work};
use crate::tui::views::{self, Context, Tab};
use crate::tui::{News, terminal};

/// In bytes. Some terminals drop a longer copy without a word.
const LONGEST_COPY: usize = 72 << 10;

impl App {
    pub(super) fn apply(&mut self, effect: Effect, at: DeskId) {
        let Some(desk) = self.desks.get(at) else { return };
        match effect {
            Effect::None => {}
            Effect::Open(mut dialog) => {
                let kept = dialog.draft().and_then(|(subject, _)| desk.drafts.get(&subject).ok()?);
                dialog.restore(&kept.unwrap_or_default());
                let work = dialog.opening_work();
                self.dialog = Some(OpenDialog { dialog, desk: at, awaited: None, has_seen_effect: false });
                work.into_iter().for_each(|work| self.send(work, at));
            }
            Effect::Both(effects) => (*effects).into_iter().for_each(|effect| self.apply(effect, at)),
            Effect::Close => self.close_dialog(true),
            Effect::Do(action) => self.act(action, at),
            Effect::Perform(act) => match Person::present() {
                Ok(person) => self.apply(Effect::work(move |engine| engine.perform(person, act)), at),
                Err(error) => self.complain(&error),
            },
            Effect::Work(work) => self.send(work, at),
            Effect::Start(work) => {
                let news = self.news.clone();
                let ready = move |options| drop(news.send(News::Ready(at, Box::new(options), work)));
                desk.live.run(|engine| engine.options(), ready);
                self.close_dialog(false);
            }
            Effect::Edit { path, line } => match self.context(at).map(|context| &context.state.layout) {
                Some(layout) if layout.is_file(&path) => {
                    self.departure = Some(Departure::Edit(layout.root.join(path), line))
                }
                _ => self.apply(Effect::Refuse(format!("{path} is not a file in this project")), at),
            },
            Effect::Reveal { tab, key, spot } => {
                let key = if tab == Tab::Inbox { views::inbox_key(desk, &key) } else { key };
                self.visit(at, tab);
                if let Some(context) = Context::new(&self.desks, at, &self.comforts.keymap) {
                    self.panes.get(at, tab).reveal(&context, &key, &spot);
                }
            }
            Effect::Visit(desk) => self.visit(desk, Tab::Changes),
            Effect::Query(query) => self.panes.get(self.focus, self.tab).set_query(query),
            Effect::Search(typed) => {
                let news = self.news.clone();
                desk.live.search(typed, move |found| {
                    drop(news.send(found.map_or_else(|fault| News::Complaint(fault.to_string()), News::Found)))
                });
            }
            Effect::Theme(name) => self.wear(&name).unwrap_or_else(|fault| self.complain(&fault.into())),
            Effect::KeepTheme(name) => (self.wear(&name))
                .and_then(|()| Preferences::remember_theme(&self.comforts.path, &name))
                .unwrap_or_else(|fault| self.complain(&fault.into())),
            Effect::Copy(text) => self.copy(&text),
            Effect::Refuse(why) => self.notice = Some(Notice::Refused(why)),
        }
    }

    fn wear(&mut self, name: &str) -> Result<(), Fault> {
        self.comforts.theme = self.comforts.themes.named(name)?;
        Ok(())
    }

    fn visit(&mut self, desk: DeskId, tab: Tab) {
        (self.focus, self.tab) = (desk, tab);
        self.panes.invalidate(desk);
    }

    fn copy(&mut self, text: &str) {
        let sent = &text[..text.floor_char_boundary(LONGEST_COPY)];
        let part = if sent.len() < text.len() { "the first " } else { "" };
        match terminal::copy(sent) {
            Ok(()) => self.notice = Some(Notice::Done(format!("Copied {part}{}", count(sent.lines().count(), "line")))),
            Err(error) => self.complain(&error.into()),
        }
    }

    /// The draft of one that was answered is deleted.
    pub(super) fn close_dialog(&mut self, keeps_draft: bool) {
        let Some(OpenDialog { dialog, desk, .. }) = self.dialog.take() else { return };
        // The worktrees of a repository share their drafts, so one that has gone leaves its text with the rest.
        let drafts = &self.desks.get(desk).unwrap_or(&self.desks.all[0]).drafts;
        let kept =
            dialog.draft().map(|(subject, texts)| drafts.set(&subject, if keeps_draft { texts } else { Vec::new() }));
        if let Some(Err(fault)) = kept {
            self.complain(&fault.into());
        }
    }

    pub(super) fn ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    fn send(&mut self, work: Work, at: DeskId) {
        let (ticket, news) = (self.ticket(), self.news.clone());
        self.dialog.iter_mut().for_each(|open| (open.awaited, open.has_seen_effect) = (Some(ticket), false));
        if let Some(desk) = self.desks.get(at) {
            desk.live.run(work, move |reply| drop(news.send(News::Reply(at, ticket, reply))));
        }
    }
}

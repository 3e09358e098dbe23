//! The one owner of the workbench's state.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{Event, KeyEvent, KeyEventKind, MouseButton, MouseEventKind};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use tokio::sync::mpsc::UnboundedSender;

use super::News;
use super::action::{Action, Group, TABLE};
use super::chrome::{self, Notice};
use super::dialogs::{self, Dialog};
use super::documents::Documents;
use super::effect::{Effect, Reply, Work};
use super::jobs::Jobs;
use super::keymap::Keymap;
use super::pane::Pane;
use super::theme::{Role, Theme};
use super::views::{Context, Tab};
use crate::engine::{Dirty, Person};
use crate::git::RawPath;
use crate::live::{Live, Snapshot};
use crate::project::drafts::Drafts;

/// Why the workbench gives the terminal up.
pub enum Departure {
    Quit,
    Suspend,
    Edit(PathBuf, u32),
    /// Only to take it again and paint every cell.
    Redraw,
}

/// What views read.
struct Surroundings {
    snapshot: Option<Arc<Snapshot>>,
    live: Live,
    documents: Documents,
    keymap: Keymap,
    person_name: String,
}

pub struct App {
    replies: UnboundedSender<News>,
    around: Surroundings,
    theme: Theme,
    panes: Vec<Pane>,
    tab: Tab,
    tab_ends: Vec<u16>,
    dialog: Option<Box<dyn Dialog>>,
    drafts: Drafts,
    jobs: Jobs,
    /// Numbers the work sent to the engine.
    last_ticket: u64,
    /// The work that the open dialog waits for.
    awaited: Option<u64>,
    notice: Option<Notice>,
    departure: Option<Departure>,
}

impl Surroundings {
    fn context(&self) -> Option<Context<'_>> {
        let Self { snapshot, live, documents, keymap, person_name } = self;
        let snapshot = snapshot.as_deref()?;
        Some(Context {
            snapshot,
            state: &snapshot.facts.state,
            live,
            documents,
            keymap,
            person_name,
            now: jiff::Timestamp::now(),
        })
    }
}

/// Whatever ends the workbench, what was being typed is kept.
impl Drop for App {
    fn drop(&mut self) {
        self.apply(Effect::Close);
    }
}

impl App {
    pub(super) fn new(
        live: Live,
        documents: Documents,
        replies: UnboundedSender<News>,
        drafts: Drafts,
        theme: Theme,
        person_name: String,
    ) -> Self {
        Self {
            replies,
            around: Surroundings { snapshot: None, live, documents, keymap: Keymap::default(), person_name },
            theme,
            panes: Tab::ALL.iter().map(|tab| Pane::new(tab.view())).collect(),
            tab: Tab::Inbox,
            tab_ends: Vec::new(),
            dialog: None,
            drafts,
            jobs: Jobs::default(),
            last_ticket: 0,
            awaited: None,
            notice: None,
            departure: None,
        }
    }

    pub fn take_departure(&mut self) -> Option<Departure> {
        self.departure.take()
    }

    pub fn invalidate(&mut self) {
        self.panes.iter_mut().for_each(Pane::invalidate);
    }

    pub fn complain(&mut self, error: &color_eyre::Report) {
        self.apply(Effect::Refuse(format!("{error:#}")));
    }

    pub(super) fn hear(&mut self, news: News) {
        match news {
            News::Snapshot(snapshot) => {
                self.around.snapshot = Some(snapshot);
                self.around.documents.forget_doubtful();
                self.invalidate();
            }
            News::Ready(options, work) => {
                let replies = self.replies.clone();
                self.jobs.start(*options, work, move |reply| drop(replies.send(News::Reply(0, reply))));
            }
            News::Documents => self.panes.iter_mut().for_each(Pane::invalidate_detail),
            News::Found(found) => {
                self.dialog.as_mut().into_iter().zip([found]).for_each(|(dialog, found)| dialog.receive(found))
            }
            News::Reply(ticket, reply) => {
                let is_for_dialog = self.awaited.take_if(|awaited| *awaited == ticket).is_some();
                // A refusal leaves the dialog open with what was typed, unless it was only waiting for this.
                let answered =
                    self.dialog.take_if(|dialog| is_for_dialog && (reply.is_ok() || dialog.opening_work().is_some()));
                self.keep_draft(answered.and_then(|dialog| dialog.draft()).map(|(subject, _)| (subject, Vec::new())));
                match reply {
                    Ok(Reply::Done(text)) if !text.is_empty() => self.notice = Some(Notice::Done(text)),
                    Ok(Reply::Proposal(proposal)) if is_for_dialog => self.apply(dialogs::baseline::choose(proposal)),
                    Ok(Reply::SentBack(batch)) => {
                        let copied = if super::terminal::copy(&batch).is_ok() { " and copied" } else { "" };
                        self.notice = Some(Notice::Done(format!(
                            "Stored{copied}. Paste it, or tell the agent to run `signoff feedback`."
                        )));
                    }
                    Ok(Reply::Then(next)) => self.apply(next()),
                    Ok(_) => {}
                    Err(error) => self.complain(&error),
                }
            }
        }
    }

    pub fn handle(&mut self, event: Event) {
        match (event, &mut self.dialog) {
            (Event::Key(key), _) if key.kind != KeyEventKind::Release => self.press(key),
            (Event::Paste(text), Some(dialog)) => {
                let effect = dialog.paste(&text);
                self.apply(effect);
            }
            (Event::Mouse(mouse), None) if mouse.row == 1 && mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                self.tab = self.tab_ends.iter().position(|end| mouse.column < *end).map_or(self.tab, |at| Tab::ALL[at]);
            }
            (Event::Mouse(mouse), None) => self.panes[self.tab as usize].point(mouse),
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) {
        self.notice = None;
        let effect = match &mut self.dialog {
            Some(dialog) => match self.around.keymap.pick(key, dialog.usable().into_iter().chain([Action::Suspend])) {
                Some(Action::Suspend) => Effect::Do(Action::Suspend),
                // A second enter must not repeat an act that is under way.
                Some(Action::Submit) if self.awaited.is_some() => Effect::None,
                Some(action) => dialog.act(action),
                None => dialog.type_key(key),
            },
            None => {
                let usable = self.usable();
                self.around.keymap.pick(key, usable).map(Effect::Do).unwrap_or_default()
            }
        };
        self.apply(effect);
    }

    fn usable(&mut self) -> Vec<Action> {
        let mut actions =
            self.around.context().map(|context| self.panes[self.tab as usize].usable(&context)).unwrap_or_default();
        actions.extend([Action::Baseline, Action::Escalate, Action::SendBack, Action::Init]);
        actions.extend(self.jobs.is_busy().then_some(Action::Stop));
        actions.extend(
            TABLE.iter().filter(|entry| matches!(entry.group, Group::Views | Group::General)).map(|entry| entry.action),
        );
        actions
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::None => {}
            Effect::Open(mut dialog) => {
                let kept = dialog.draft().and_then(|(subject, _)| self.drafts.get(&subject).ok()?);
                dialog.restore(&kept.unwrap_or_default());
                let work = dialog.opening_work();
                self.dialog = Some(dialog);
                work.into_iter().for_each(|work| self.send(work));
            }
            Effect::Both(effects) => (*effects).into_iter().for_each(|effect| self.apply(effect)),
            Effect::Close => {
                let draft = self.dialog.take().and_then(|dialog| dialog.draft());
                self.keep_draft(draft);
                self.awaited = None;
            }
            Effect::Do(action) => {
                let effect = self.act(action);
                self.apply(effect);
            }
            Effect::Perform(act) => match Person::present() {
                Ok(person) => self.apply(Effect::work(move |engine| engine.perform(person, act))),
                Err(error) => self.complain(&error),
            },
            Effect::Work(work) => self.send(work),
            Effect::Start(work) => {
                let (answered, replies) = (self.dialog.take(), self.replies.clone());
                self.keep_draft(answered.and_then(|dialog| dialog.draft()).map(|(subject, _)| (subject, Vec::new())));
                let ready = move |options| drop(replies.send(News::Ready(Box::new(options), work)));
                self.around.live.run(|engine| engine.options(), ready);
            }
            Effect::Edit { path, line } => match self.around.context().map(|context| &context.state.layout) {
                Some(layout) if layout.is_file(&path) => {
                    self.departure = Some(Departure::Edit(layout.root.join(path), line))
                }
                _ => self.apply(Effect::Refuse(format!("{path} is not a file in this project"))),
            },
            Effect::Reveal { tab, key, spot } => {
                self.tab = tab;
                self.around
                    .context()
                    .into_iter()
                    .for_each(|context| self.panes[tab as usize].reveal(&context, &key, &spot));
            }
            Effect::Query(query) => self.panes[self.tab as usize].set_query(query),
            Effect::Search(typed) => {
                let replies = self.replies.clone();
                self.around.live.search(typed, move |found| {
                    drop(replies.send(found.map_or_else(|fault| News::Reply(0, Err(fault.into())), News::Found)))
                });
            }
            Effect::Theme(name) => match Theme::named(name) {
                Ok(theme) => self.theme = theme,
                Err(fault) => self.complain(&fault.into()),
            },
            Effect::Refuse(why) => self.notice = Some(Notice::Refused(why)),
        }
    }

    fn keep_draft(&mut self, draft: Option<(String, Vec<String>)>) {
        if let Some(Err(fault)) = draft.map(|(subject, texts)| self.drafts.set(&subject, texts)) {
            self.complain(&fault.into());
        }
    }

    fn send(&mut self, work: Work) {
        self.last_ticket += 1;
        let (ticket, replies) = (self.last_ticket, self.replies.clone());
        self.awaited = self.dialog.as_ref().map(|_| ticket);
        self.around.live.run(work, move |reply| drop(replies.send(News::Reply(ticket, reply))));
    }

    fn act(&mut self, action: Action) -> Effect {
        let turned = |step: usize| Tab::ALL[(self.tab as usize + step) % Tab::ALL.len()];
        match action {
            Action::Quit => self.departure = Some(Departure::Quit),
            Action::Suspend => self.departure = Some(Departure::Suspend),
            Action::NextView => self.tab = turned(1),
            Action::PreviousView => self.tab = turned(Tab::ALL.len() - 1),
            Action::Help => return dialogs::help::open(&self.around.keymap),
            Action::Stop => self.jobs.cancel_all(),
            Action::Init => return dialogs::init::open(),
            Action::Baseline => return dialogs::baseline::open(),
            Action::Themes => return dialogs::choices::themes(&self.theme),
            Action::Palette => return dialogs::choices::palette(self.usable(), &self.around.keymap),
            Action::Filter | Action::Search => return dialogs::prompt::open(self.panes[self.tab as usize].query()),
            Action::Refresh => {
                self.departure = Some(Departure::Redraw);
                return Effect::work(|engine| {
                    engine.invalidate(Dirty { paths: vec![RawPath::default()], outside: true });
                    Ok("Read again".to_owned())
                });
            }
            _ => match (Tab::ALL.iter().find(|tab| tab.action() == action), self.around.context()) {
                (Some(tab), _) => self.tab = *tab,
                (_, Some(context)) if action == Action::Features => return dialogs::choices::features(context.state),
                (_, Some(context)) if action == Action::Escalate => return dialogs::escalate::open(&context),
                (_, Some(context)) if action == Action::SendBack => {
                    return context.change().map(dialogs::review::send_back).unwrap_or_default();
                }
                (_, Some(context)) if action == Action::SetBase => return dialogs::base::open(&context),
                (_, Some(context)) => return self.panes[self.tab as usize].act(&context, action),
                (_, None) => {}
            },
        }
        Effect::None
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let (area, theme, context) = (frame.area(), &self.theme, self.around.context());
        frame.buffer_mut().set_style(area, theme.style(Role::Text));
        let [header, tabs, body, footer] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(1),
        ])
        .areas(area);
        let pane = &mut self.panes[self.tab as usize];
        chrome::header(context.as_ref(), usize::from(area.width)).draw(header, frame.buffer_mut(), theme);
        let (labels, ends) = chrome::tabs(context.as_ref(), self.tab, usize::from(area.width));
        labels.draw(tabs, frame.buffer_mut(), theme);
        self.tab_ends = ends;
        let mut offered = Vec::new();
        if let Some(context) = &context {
            pane.draw(frame, body, context, theme);
            offered.extend(self.jobs.is_busy().then_some(Action::Stop));
            offered.extend(pane.offered(context));
        }
        let hints = match &self.dialog {
            Some(dialog) => chrome::hints(&dialog.offered(), &[], &self.around.keymap, area.width),
            None => {
                chrome::hints(&offered, &[Action::Palette, Action::Help, Action::Quit], &self.around.keymap, area.width)
            }
        };
        hints.draw(footer, frame.buffer_mut(), theme);
        self.dialog.iter_mut().for_each(|dialog| dialog.draw(frame, body, footer, theme));
        self.notice.iter().for_each(|notice| notice.draw(frame, body, theme));
    }
}

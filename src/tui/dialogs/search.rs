//! Searching every transcript as you type.

use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::Rect;

use super::Dialog;
use super::picker::Chooser;
use crate::base::clock;
use crate::hosts::search::Hit;
use crate::judge::agents::Agents;
use crate::live::Found;
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pages::Spot;
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{plain, say};
use crate::tui::theme::{Role, Theme};
use crate::tui::views::Tab;

/// Columns of a snippet that are kept before its first match.
const LEAD: usize = 40;

struct Search {
    chooser: Chooser,
    agents: Arc<Agents>,
    hits: Vec<Hit>,
    is_partial: bool,
}

pub fn open(agents: &Arc<Agents>) -> Effect {
    let chooser = Chooser::new("Words, or a \"quoted phrase\"", usize::MAX);
    Effect::open(Search { chooser, agents: Arc::clone(agents), hits: Vec::new(), is_partial: false })
}

impl Dialog for Search {
    fn offered(&self) -> Vec<Action> {
        Chooser::ACTIONS.to_vec()
    }

    fn act(&mut self, action: Action) -> Effect {
        self.chooser.act(action, |at| {
            let hit = &self.hits[at];
            Effect::Reveal {
                tab: Tab::Transcripts,
                key: hit.run.to_string(),
                spot: Spot::Event(hit.event, Some((hit.is_output, hit.line))),
            }
        })
    }

    fn type_key(&mut self, key: KeyEvent) -> Effect {
        self.chooser.input.type_key(key);
        Effect::Search(self.chooser.input.text())
    }

    fn paste(&mut self, text: &str) -> Effect {
        self.chooser.input.paste(text);
        Effect::Search(self.chooser.input.text())
    }

    fn receive(&mut self, found: Found) {
        (self.hits, self.is_partial) = (found.hits, found.is_partial);
        let rows = self.hits.iter().enumerate().filter_map(|(at, hit)| {
            let (run, ..) = self.agents.find(&hit.run)?;
            let marked = hit.matches.iter().fold(plain(hit.snippet.replace('\t', " ")), |snippet, bytes| {
                snippet.marked(bytes.clone(), Role::Match)
            });
            let snippet = marked.shifted(
                hit.matches.first().map_or(0, |first| plain(&hit.snippet[..first.start]).width().saturating_sub(LEAD)),
            );
            let aside = format!("{} {:>3}", run.host, clock::age(hit.at, jiff::Timestamp::now()));
            Some(Row::new(at.to_string(), at, snippet, say(Role::Faint, aside)))
        });
        let nothing = if self.chooser.input.text().trim().is_empty() { "" } else { "No transcript has that" };
        self.chooser.list.replace(List {
            rows: rows.collect(),
            empty: (nothing.to_owned(), String::new()),
            ..List::default()
        });
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, _footer: Rect, theme: &Theme) {
        self.chooser.draw(
            frame,
            body,
            if self.is_partial { "Search transcripts · still indexing" } else { "Search transcripts" },
            theme,
        );
    }
}

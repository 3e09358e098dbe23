//! The feature's verifier reports, and every agent run in the repository's worktrees.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Context, Place, Tab, View, checks, marks};
use crate::base::clock;
use crate::hosts::{Coverage, Event, EventId, Kind, Outcome, Run, RunId, State};
use crate::judge::agents::Crew;
use crate::judge::claims::{Claim, Link};
use crate::tui::action::Action;
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::sheet::Sheet;
use crate::tui::pages::transcript::{TranscriptPage, Unfolded};
use crate::tui::pages::{Detail, Spot, evidence};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;

/// Messages among this many last events are shown in full unless the person folds them.
const RECENT_EVENTS: usize = 120;

enum Entry {
    Report(usize),
    Run(RunId),
}

/// What an unfolded event's lines depend on: its run and id, the width, and whether all of the run had been read.
type Rendering = (RunId, EventId, usize, bool);

#[derive(Default)]
pub struct Transcripts {
    entries: Vec<Entry>,
    /// Events that the person has folded (false) or unfolded (true).
    chosen: HashMap<RunId, HashMap<EventId, bool>>,
    aim: Option<(String, Spot)>,
    rendered: RefCell<HashMap<Rendering, Rc<Unfolded>>>,
}

pub(super) fn reveal(link: &Link) -> Effect {
    Effect::Reveal { tab: Tab::Transcripts, key: link.run.to_string(), spot: Spot::Event(link.event, None) }
}

impl Transcripts {
    /// Of the claim under the cursor; in the list, of the run's disputed one. Checks run in this worktree only.
    fn claimed_command(&self, context: &Context, place: &Place) -> Option<String> {
        let (Entry::Run(id), agents) = (self.entries.get(place.item)?, &context.snapshot.facts.agents) else {
            return None;
        };
        agents.worktrees.first()?.runs.iter().find(|run| run.id == *id)?;
        if !place.is_in_detail {
            let disputed = agents.claims.iter().filter(|claim| claim.link.run == *id && claim.is_for_inbox());
            return disputed.filter_map(Claim::command_to_rerun).next().map(str::to_owned);
        }
        let Spot::Event(event, Some((_, line))) = place.spot else { return None };
        let rendered = self.rendered.borrow();
        let (_, unfolded) = rendered.iter().find(|(rendering, _)| rendering.0 == *id && rendering.1 == event)?;
        unfolded.claimed_command(line).map(str::to_owned)
    }

    fn run_detail(&self, context: &Context, id: &str, width: usize) -> Option<Detail> {
        let (run, crew) = context.snapshot.facts.agents.find(id)?;
        let aim = self.aim.as_ref().and_then(|(key, spot)| {
            if let Spot::Event(event, line) = spot { Some((*event, *line)).filter(|_| key == id) } else { None }
        });
        if run.coverage == Coverage::Tail {
            context.live.open_run(&run.id);
            // The event that is aimed at has not been read yet.
            if aim.is_some_and(|(event, _)| run.events.get(0).is_none_or(|first| event < first.id)) {
                return None;
            }
        }
        let aimed = aim.map(|(event, _)| run.events.position(event).min(run.events.len().saturating_sub(1)));
        let (chosen, known, mut kept) = (self.chosen.get(&run.id), self.rendered.take(), HashMap::new());
        let page = TranscriptPage::new(run.clone(), |at, event: &Event| {
            let key = || (run.id.clone(), event.id, width, run.coverage == Coverage::Whole);
            let is_message = matches!(event.kind, Kind::Reply(_)) || (event.call().is_none() && event.body.is_whole());
            let is_running =
                event.call().is_some_and(|call| call.outcome == Outcome::Pending && !call.output.preview().is_empty());
            // Once shown in full it stays so, or the text would move under the reader as the run grows.
            let is_usual = is_message && (at + RECENT_EVENTS >= run.events.len() || known.contains_key(&key()));
            chosen
                .and_then(|chosen| chosen.get(&event.id).copied())
                .unwrap_or(is_usual || is_running || aimed == Some(at))
                .then(|| {
                    let unfolded = known
                        .get(&key())
                        .filter(|unfolded| unfolded.event == *event)
                        .cloned()
                        .unwrap_or_else(|| Rc::new(Unfolded::of(run, crew, event, width)));
                    kept.insert(key(), Rc::clone(&unfolded));
                    unfolded
                })
        });
        self.rendered.replace(kept);
        let traits = [
            Some(run.host.to_string()),
            run.model.clone(),
            Some(run.state.to_string()),
            (run.damaged > 0).then(|| format!("{} unreadable records", run.damaged)),
        ];
        let title = say(Role::Strong, name(run))
            .clipped(width / 2)
            .and(Role::Faint, traits.into_iter().flatten().map(|word| format!(" · {word}")).collect::<String>());
        Some(Detail {
            start: aim.map_or(0, |(event, line)| page.row_of(event, line)),
            follows_tail: true,
            opens_at_tail: aim.is_none(),
            ..Detail::new(title, page)
        })
    }
}

impl View for Transcripts {
    fn list(&mut self, context: &Context) -> List {
        let (agents, mut rows) = (&context.snapshot.facts.agents, Vec::new());
        self.entries.clear();
        let disputed = agents
            .claims
            .iter()
            .filter(|claim| claim.is_for_inbox())
            .map(|claim| &claim.link.run)
            .collect::<HashSet<_>>();
        for (at, Crew { root, runs }) in agents.worktrees.iter().enumerate().filter(|(_, crew)| !crew.runs.is_empty()) {
            rows.push(Row::heading(if at == 0 {
                "Agents here".to_owned()
            } else {
                format!("In {}", root.file_name().unwrap_or_default().to_string_lossy())
            }));
            let mut depths = HashMap::new();
            for run in runs {
                let depth = run.parent.as_ref().and_then(|parent| depths.get(parent)).map_or(0, |depth| depth + 1);
                depths.insert(run.id.clone(), depth);
                rows.extend(run_rows(context, self.entries.len(), run, depth, disputed.contains(&run.id)));
                self.entries.push(Entry::Run(run.id.clone()));
            }
        }
        for (at, report) in context.state.feature.reports.all.iter().enumerate() {
            rows.extend((at == 0).then(|| Row::heading("Verifier reports")));
            let text = marks::outcome(report.outcome)
                .and(Role::Text, report.author())
                .and(Role::Faint, format!("  {}", report.stated.as_deref().unwrap_or("no verdict")));
            let age = report.written.map(|written| clock::age(written, context.now)).unwrap_or_default();
            rows.push(Row::new(&report.path, self.entries.len(), text, say(Role::Faint, age)));
            self.entries.push(Entry::Report(at));
        }
        let advice = "Start Claude Code, Codex, opencode or Pi in this repository and its run appears here as it happens, sub-agents included. So do the feature's verifier reports.";
        List {
            title: "Transcripts".to_owned(),
            rows,
            empty: ("No agent has worked here yet".to_owned(), advice.to_owned()),
            ..List::default()
        }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        match &self.entries[item] {
            Entry::Run(id) => self.run_detail(context, id, width),
            Entry::Report(at) => {
                let (report, mut sheet) = (&context.state.feature.reports.all[*at], Sheet::new(width));
                evidence::report(&mut sheet, report);
                Some(Detail::new(say(Role::Strong, format!("The {} report", report.author())), sheet))
            }
        }
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        let mut actions = match place {
            Some(Place { is_in_detail: true, spot: Spot::Event(..), .. }) => vec![Action::Unfold],
            Some(Place { is_in_detail: false, .. }) => vec![Action::SearchAll, Action::NextStop],
            _ => Vec::new(),
        };
        actions.extend(place.and_then(|place| self.claimed_command(context, place)).map(|_| Action::SpotCheck));
        actions
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        if action == Action::SearchAll {
            return dialogs::search::open(&context.snapshot.facts.agents);
        }
        if action == Action::SpotCheck {
            let command = place.and_then(|place| self.claimed_command(context, place));
            return command.map_or(Effect::None, |command| checks::spot_check(&context.snapshot.facts, &command));
        }
        if let Some(Place { item, spot: Spot::Event(event, _), .. }) = place
            && let Entry::Run(id) = &self.entries[*item]
        {
            let is_unfolded =
                self.rendered.borrow().keys().any(|rendering| rendering.0 == *id && rendering.1 == *event);
            self.chosen.entry(id.clone()).or_default().insert(*event, !is_unfolded);
        }
        Effect::None
    }

    fn aim(&mut self, key: &str, spot: &Spot) {
        self.aim = Some((key.to_owned(), spot.clone()));
        self.chosen.remove(key);
    }

    fn list_percent(&self) -> u16 {
        36
    }
}

fn name(run: &Run) -> &str {
    run.agent.as_deref().filter(|_| run.parent.is_some() || run.title.is_empty()).unwrap_or(if run.title.is_empty() {
        "Untitled run"
    } else {
        &run.title
    })
}

/// The run, and under it a line that the cursor skips.
fn run_rows(context: &Context, item: usize, run: &Run, depth: usize, is_disputed: bool) -> [Row; 2] {
    let (role, mark) = match run.state {
        State::Running => (Role::Accent, "●"),
        State::Waiting => (Role::Warning, "◆"),
        State::Finished if is_disputed => (Role::Bad, "!"),
        State::Finished => (Role::Good, "✓"),
        State::Failed => (Role::Bad, "✗"),
        State::Gone => (Role::Faint, "○"),
    };
    let indent = "  ".repeat(depth.min(4));
    let tokens = match run.tokens.total() {
        0 => String::new(),
        total @ ..1000 => total.to_string(),
        total @ ..1_000_000 => format!("{}k", total / 1000),
        total => format!("{:.1}M", total as f64 / 1e6),
    };
    let at_least = if run.coverage == Coverage::Tail && !tokens.is_empty() { "≥" } else { "" };
    let text = plain(&indent).and(role, format!("{mark} ")).and(Role::Text, name(run));
    let traits = say(role, format!("{indent}  {}", run.state))
        .and(Role::Bad, if is_disputed { ", disputed" } else { "" })
        .and(Role::Faint, format!(" · {} · {}", run.host, run.model.as_deref().unwrap_or("no model")));
    let below = Row {
        text: traits,
        aside: say(Role::Faint, format!("{at_least}{tokens}")),
        is_caption: true,
        ..Row::default()
    };
    [Row::new(&*run.id, item, text, say(Role::Faint, clock::age(run.updated, context.now))), below]
}

//! The worktrees in columns, one to a line.

use super::Entry;
use crate::hosts::State;
use crate::judge::phases::Tally;
use crate::judge::worktrees::Overview;
use crate::judge::worktrees::cleanup::Condition;
use crate::tui::pane::Row;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;
use crate::tui::views::{Context, marks};

const HEADINGS: [&str; 7] = ["Worktree", "Feature", "Agent", "Tier", "Checks", "Gate", "For you"];
/// From this width on, cells are in full words.
const ROOMY: usize = 110;
const LONGEST_NAME: usize = 32;

pub struct Table {
    /// A worktree that is not watched has only its name and why.
    lines: Vec<Vec<Phrase>>,
    widths: Vec<usize>,
    gap: usize,
}

impl Table {
    pub fn new(context: &Context, entries: &[Entry], width: usize) -> Self {
        let is_roomy = width >= ROOMY;
        let lines: Vec<_> = entries.iter().map(|entry| cells(context, entry, is_roomy)).collect();
        let widest = |(at, heading): (usize, &&str)| {
            let cells = lines.iter().filter(|line| at == 0 || line.len() > 2).map(|line| line[at].width());
            cells.fold(heading.len() + if at == 0 { 2 } else { 0 }, usize::max)
        };
        let mut widths: Vec<_> = HEADINGS.iter().enumerate().map(widest).collect();
        let gap = (width.saturating_sub(widths.iter().sum()) / 6).clamp(1, 4);
        // The two names give way, the longer first.
        let room = width.saturating_sub(widths[2..].iter().sum::<usize>() + gap * 6).min(LONGEST_NAME * 2);
        widths[1] = widths[1].min((room / 2).max(room.saturating_sub(widths[0])));
        widths[0] = widths[0].min(room - widths[1]).max(8);
        Self { lines, widths, gap }
    }

    pub fn rows(&self, entries: &[Entry]) -> Vec<Row> {
        let (mut rows, are_several) = (Vec::new(), entries.iter().any(|entry| entry.repository > 0));
        for (at, (entry, line)) in entries.iter().zip(&self.lines).enumerate() {
            if at == 0 || entries[at - 1].repository != entry.repository {
                let mut headings = HEADINGS.map(|heading| say(Role::Faint, heading));
                headings[0] = if are_several {
                    say(Role::Heading, entry.checkout.name())
                } else {
                    plain("  ").then(headings[0].clone())
                };
                rows.push(Row { text: self.joined(&headings), ..Row::default() });
            }
            rows.push(Row::new(entry.checkout.root.to_string_lossy(), at, self.joined(line), Phrase::default()));
        }
        rows
    }

    fn joined(&self, cells: &[Phrase]) -> Phrase {
        let (last, others) = cells.split_last().expect("a line has a name");
        let padded =
            others.iter().zip(&self.widths).map(|(cell, width)| cell.clone().clipped(*width).fitted(width + self.gap));
        padded.fold(Phrase::default(), Phrase::then).then(last.clone())
    }
}

fn cells(context: &Context, entry: &Entry, is_roomy: bool) -> Vec<Phrase> {
    let own = entry.desk.and_then(|desk| context.of(desk));
    let overview = own.as_ref().map(|own| own.snapshot.overview());
    let (role, mark) = match own.as_ref().zip(overview.as_ref()) {
        Some((own, _)) if own.desk.waiting() > 0 => (Role::Warning, "◆ "),
        _ if entry.condition.needs_cleaning() => (Role::Bad, "! "),
        Some((own, overview)) if overview.agent == Some(State::Running) || !own.state.running.is_empty() => {
            (Role::Accent, "● ")
        }
        Some((_, overview)) if overview.gate.clear => (Role::Good, "✓ "),
        _ => (Role::Faint, "○ "),
    };
    let is_in_view = entry.desk == Some(context.desk.id);
    let name = say(role, mark).and(if is_in_view { Role::Heading } else { Role::Text }, entry.name(context));
    let (own, overview) = match own.zip(overview) {
        Some(known) if !known.0.is_reading() => known,
        _ if entry.desk.is_some() => return vec![name, say(Role::Faint, "reading…")],
        _ => return vec![name, say(Role::Warning, &entry.trouble)],
    };
    let checks = if own.state.running.is_empty() { checks(&overview) } else { say(Role::Accent, "running") };
    let gate = match overview.gate.blocked_at.filter(|_| !is_roomy) {
        Some(stage) => say(Role::Faint, format!("✗ {stage}")),
        None => gate(&overview),
    };
    let (feature, tier) = (plain(overview.feature.as_str()), overview.tier.map(marks::tier).unwrap_or_default());
    vec![name, feature, agent(&overview), tier, checks, gate, concerns(&own, entry.condition, is_roomy)]
}

/// What waits, then the lock and the shared files. A narrow screen has room for the first that applies.
fn concerns(own: &Context, condition: Condition, is_roomy: bool) -> Phrase {
    let shared = own.desks.overlaps().iter().filter(|(_, among)| among.contains(&own.desk.id)).count();
    let all = [
        Some(own.desk.waiting())
            .filter(|waiting| *waiting > 0)
            .map(|waiting| say(Role::Warning, format!("{waiting} waiting"))),
        (condition == Condition::DeadLock).then(|| say(Role::Bad, "dead lock")),
        (shared > 0).then(|| say(Role::Warning, format!("{shared} shared"))),
        (condition == Condition::Locked).then(|| say(Role::Faint, "locked")),
    ];
    let shown = all.into_iter().flatten().take(if is_roomy { 3 } else { 1 });
    shown.reduce(|line, next| line.and(Role::Faint, " · ").then(next)).unwrap_or_default()
}

pub fn agent(overview: &Overview) -> Phrase {
    let role = match overview.agent {
        Some(State::Running) => Role::Accent,
        Some(State::Waiting) => Role::Warning,
        Some(State::Failed) => Role::Bad,
        _ => Role::Faint,
    };
    say(role, overview.agent.map_or_else(|| "none".to_owned(), |state| state.to_string()))
}

pub fn checks(Overview { checks, .. }: &Overview) -> Phrase {
    match checks.total {
        0 => say(Role::Faint, "none"),
        total => marks::tally(Tally { passed: checks.passed, failed: checks.failed, total }),
    }
}

pub fn gate(Overview { gate, .. }: &Overview) -> Phrase {
    say(if gate.clear { Role::Good } else { Role::Faint }, gate.to_string())
}

//! What surrounds every view: the header, the tabs, the footer and notices.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Clear;

use super::action::Action;
use super::keymap::Keymap;
use super::phrase::{Phrase, plain, say};
use super::theme::{Role, Theme};
use super::views::{Context, Tab, marks};
use crate::judge::facts::BaseOrigin;
use crate::judge::inbox::Owner;

/// Shown above the footer until the next key.
pub enum Notice {
    Done(String),
    Refused(String),
}

impl Notice {
    pub fn draw(&self, frame: &mut Frame, body: Rect, theme: &Theme) {
        let (role, text) = match self {
            Self::Done(text) => (Role::GoodBadge, format!("✓ {text}")),
            Self::Refused(text) => (Role::BadBadge, format!("✗ {text}")),
        };
        let lines = say(role, text).wrapped(usize::from(body.width).saturating_sub(4));
        let width = lines.iter().map(Phrase::width).max().unwrap_or(0) + 2;
        for (row, line) in body.rows().rev().zip(lines.into_iter().take(4).rev()) {
            let row = Rect { x: row.x + 1, width: width as u16, ..row }.intersection(body);
            frame.render_widget(Clear, row);
            plain(" ").then(line).fitted(width).on(role).draw(row, frame.buffer_mut(), theme);
        }
    }
}

/// The least needed parts go first when the screen is narrow.
pub fn header(context: Option<&Context>, width: usize) -> Phrase {
    let Some(context) = context else { return say(Role::Heading, " signoff") };
    let (state, change) = (context.state, context.snapshot.facts.change.as_ref());
    let project = state.layout.root.file_name().unwrap_or_default().to_string_lossy();
    let branch = state.head.branch.as_deref().unwrap_or("detached");
    let how = if state.base.origin == BaseOrigin::Unanchored { Role::Warning } else { Role::Faint };
    let size = change
        .map(|change| change.size())
        .map(|(added, removed)| say(Role::Good, format!("   +{added}")).and(Role::Bad, format!(" −{removed}")));
    let stage = state.feature.workflow.current_stage().map(|stage| say(Role::Faint, format!(" @{stage}")));
    let rating = context.snapshot.rating.as_ref().zip(change);
    let parts = [
        (5, say(Role::Heading, " signoff ")),
        (4, say(Role::Faint, format!(" {project} ▸"))),
        (0, say(Role::Strong, format!(" {}", state.slug())).clipped(32.min(width / 4))),
        (3, stage.unwrap_or_default()),
        (
            2,
            if branch == state.slug().as_str() { Phrase::default() } else { plain(format!("   {branch}")).clipped(30) },
        ),
        (
            0,
            say(Role::Faint, " ← ")
                .then(plain(state.base.name()).clipped(20))
                .and(how, format!(" {}", state.base.how())),
        ),
        (1, size.unwrap_or_default()),
        (0, rating.map(|(rating, _)| plain("   ").then(marks::tier(rating.tier))).unwrap_or_default()),
        (
            1,
            rating
                .map(|(rating, change)| say(marks::tier_role(rating.tier), rating.cause(&change.assessment)))
                .unwrap_or_default(),
        ),
    ];
    let status = readiness(context);
    let room = width.saturating_sub(status.width() + 1);
    let kept = |rank| {
        parts.iter().filter(|part| part.0 <= rank).fold(Phrase::default(), |line, part| line.then(part.1.clone()))
    };
    let left = (0..=5).rev().map(kept).find(|left| left.width() <= room).unwrap_or_else(|| kept(0));
    left.fitted(room).and(Role::Text, " ").then(status)
}

fn readiness(context: &Context) -> Phrase {
    let snapshot = context.snapshot;
    let waiting = snapshot.inbox.iter().filter(|item| item.owner == Owner::Person).count();
    let (role, word) = match () {
        _ if context.is_reading() => (Role::WarningBadge, "READING"),
        _ if snapshot.blockers.is_empty() => (Role::GoodBadge, "READY"),
        _ if snapshot.inbox.iter().any(|item| item.blocks.is_some()) => (Role::BadBadge, "NOT READY"),
        _ => (Role::WarningBadge, "NOT READY"),
    };
    let needs = match waiting {
        0 => String::new(),
        1 => " · 1 needs you".to_owned(),
        _ => format!(" · {waiting} need you"),
    };
    let polling = if snapshot.polling.is_some() { "polling " } else { "" };
    say(Role::Warning, polling).and(role, format!(" {word}{needs} "))
}

/// The tab line, and the column at which each tab ends.
pub fn tabs(context: Option<&Context>, current: Tab, width: usize) -> (Phrase, Vec<u16>) {
    let build = |gap: &str, counted: &[Tab], letters: usize| {
        let (mut line, mut ends) = (Phrase::default(), Vec::new());
        for tab in Tab::ALL {
            let name = tab.action().entry().description;
            let name = if *tab == current { name } else { &name[..name.len().min(letters)] };
            // Without a gap after it, a bare count would run into the next tab's key.
            let set_off = |badge| {
                if gap.is_empty() {
                    say(Role::Faint, "(").then(badge).and(Role::Faint, ")")
                } else {
                    plain(" ").then(badge)
                }
            };
            let badge = context
                .filter(|_| counted.contains(tab))
                .map(|context| tab.badge(context))
                .filter(|badge| !badge.is_empty())
                .map(set_off);
            let (mark, role) = if *tab == current { ("▌", Role::Heading) } else { (" ", Role::Text) };
            let key = context.map(|context| context.keymap.first_key(tab.action())).unwrap_or_default();
            let label = say(Role::Accent, mark)
                .and(Role::Faint, format!("{key} "))
                .and(role, name)
                .then(badge.unwrap_or_default())
                .and(Role::Text, gap);
            line = line.then(if *tab == current { label.on(Role::Selected) } else { label });
            ends.push(line.width() as u16);
        }
        (line, ends)
    };
    let forms: [(_, &[_], _); 4] =
        [("  ", Tab::ALL, 20), ("", &[Tab::Inbox, Tab::Findings], 20), ("", &[Tab::Inbox], 20), ("", &[Tab::Inbox], 3)];
    let mut built = forms.into_iter().map(|(gap, counted, letters)| build(gap, counted, letters));
    built.find(|(line, _)| line.width() <= width).unwrap_or_else(|| build("", &[], 0))
}

/// As many of `offered` as fit before `always`. Of actions that share a key, the first takes it.
pub fn hints(offered: &[Action], always: &[Action], keymap: &Keymap, width: u16) -> Phrase {
    let gap = if width >= 100 { "   " } else { "  " };
    let hint = |action: &Action| {
        say(Role::Key, keymap.first_key(*action)).and(Role::Faint, format!(" {}{gap}", action.entry().label))
    };
    let tail = always.iter().map(hint).fold(Phrase::default(), Phrase::then);
    let (mut line, mut keys) = (plain(" "), std::collections::HashSet::new());
    for hint in offered.iter().filter(|action| keys.insert(keymap.first_key(**action))).map(hint) {
        if line.width() + hint.width() + tail.width() <= usize::from(width) + gap.len() {
            line = line.then(hint);
        }
    }
    line.then(tail)
}

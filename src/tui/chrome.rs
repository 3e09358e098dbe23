//! What surrounds every view: the tabs, the footer and notices.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Clear;

use super::action::Action;
use super::keymap::Keymap;
use super::phrase::{Phrase, plain, say};
use super::theme::{Role, Theme};
use super::views::{Context, Tab};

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
        let width = usize::from(body.width).saturating_sub(2);
        for (row, line) in body.rows().rev().zip(lines.into_iter().take(4).rev()) {
            let row = Rect { x: row.x + 1, width: width as u16, ..row }.intersection(body);
            frame.render_widget(Clear, row);
            plain(" ").then(line).fitted(width).on(role).draw(row, frame.buffer_mut(), theme);
        }
    }
}

/// The tab line, and the column at which each tab ends.
pub fn tabs(context: Option<&Context>, current: Tab, width: usize) -> (Phrase, Vec<u16>) {
    let build = |gap: &str, counted: &[Tab], letters: usize| {
        let (mut line, mut ends) = (Phrase::default(), Vec::new());
        for tab in Tab::ALL {
            let name = tab.action().entry().description;
            let name = match (tab, letters) {
                (Tab::Transcripts, 8) => "Agents",
                (Tab::Worktrees, 8) => "Trees",
                _ if *tab == current => name,
                _ => &name[..name.len().min(letters)],
            };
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
    let forms: [(_, &[_], _); 6] = [
        ("  ", Tab::ALL, 20),
        (" ", Tab::ALL, 20),
        ("", &[Tab::Inbox, Tab::Findings], 20),
        ("", &[Tab::Inbox], 20),
        ("", &[Tab::Inbox], 8),
        ("", &[Tab::Inbox], 3),
    ];
    let mut built = forms.into_iter().map(|(gap, counted, letters)| build(gap, counted, letters));
    built.find(|(line, _)| line.width() <= width).unwrap_or_else(|| build("", &[], 0))
}

/// As many of `offered` as fit before `always`, and the column at which each ends.
pub fn hints(offered: &[Action], always: &[Action], keymap: &Keymap, width: u16) -> (Phrase, Vec<(u16, Action)>) {
    let gap = if width >= 100 { "   " } else { "  " };
    let hints = keymap
        .reachable(&[offered, always].concat())
        .into_iter()
        .map(|(action, key)| (action, say(Role::Key, key).and(Role::Faint, format!(" {}{gap}", action.entry().label))));
    let hints: Vec<_> = hints.collect();
    let tail: usize = hints.iter().filter(|hint| always.contains(&hint.0)).map(|hint| hint.1.width()).sum();
    let (mut line, mut ends) = (plain(" "), Vec::new());
    for (action, hint) in hints {
        if always.contains(&action) || line.width() + hint.width() + tail <= usize::from(width) + gap.len() {
            line = line.then(hint);
            ends.push((line.width() as u16 - 1, action));
        }
    }
    (line, ends)
}

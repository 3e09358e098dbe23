//! The top line: which work is in view, what is running, and whether it can ship.

use jiff::Timestamp;

use super::phrase::{Phrase, plain, say};
use super::theme::Role;
use super::views::{Context, marks};
use crate::judge::facts::BaseOrigin;
use crate::judge::handoff;

/// From this width on, running work is named.
const ROOMY: usize = 110;

pub struct Activity {
    pub what: String,
    pub since: Timestamp,
}

impl Activity {
    /// `● cargo test 1:05`
    fn phrase(&self, now: Timestamp, width: usize) -> Phrase {
        let seconds = now.duration_since(self.since).as_secs().max(0);
        let what = if width >= ROOMY { plain(&self.what).clipped(24).and(Role::Text, " ") } else { Phrase::default() };
        say(Role::Accent, "● ").then(what).and(Role::Faint, format!("{}:{:02}  ", seconds / 60, seconds % 60))
    }
}

/// The least needed parts go first when the screen is narrow.
pub fn line(context: Option<&Context>, activity: Option<Activity>, width: usize) -> Phrase {
    let Some(context) = context else { return say(Role::Heading, " signoff") };
    let (state, change) = (context.state, context.snapshot.facts.change.as_ref());
    let is_one_of_several = context.desks.are_several();
    let folder = state.layout.root.file_name().unwrap_or_default().to_string_lossy();
    let project = if is_one_of_several { &context.desk.name } else { &*folder };
    let branch = state.head.branch.as_deref().unwrap_or("detached");
    let how = if state.base.origin == BaseOrigin::Unanchored { Role::Warning } else { Role::Faint };
    let size = change
        .map(|change| change.size())
        .map(|(added, removed)| say(Role::Good, format!("   +{added}")).and(Role::Bad, format!(" −{removed}")));
    let stage = state.feature.workflow.current_stage().map(|stage| say(Role::Faint, format!(" @{stage}")));
    let rating = context.snapshot.rating.as_ref().zip(change);
    let parts = [
        (5, say(Role::Heading, " signoff ")),
        (
            if is_one_of_several { 1 } else { 4 },
            say(Role::Faint, format!(" {project}")).clipped(28).and(Role::Faint, " ▸"),
        ),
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
    let status = activity
        .map(|activity| activity.phrase(context.now, width))
        .unwrap_or_default()
        .then(readiness(context, width));
    let room = width.saturating_sub(status.width() + 1);
    let kept = |rank| {
        parts.iter().filter(|part| part.0 <= rank).fold(Phrase::default(), |line, part| line.then(part.1.clone()))
    };
    let left = (0..=5).rev().map(kept).find(|left| left.width() <= room).unwrap_or_else(|| kept(0));
    left.fitted(room).and(Role::Text, " ").then(status)
}

fn readiness(context: &Context, width: usize) -> Phrase {
    let snapshot = context.snapshot;
    let waiting = context.desk.waiting();
    let (role, word) = match () {
        _ if context.is_reading() => (Role::WarningBadge, "READING"),
        _ if snapshot.blockers.is_empty() && handoff::current(&snapshot.facts).is_some() => {
            (Role::GoodBadge, "READY · signed off")
        }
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
    let elsewhere = match context.desks.waiting() - waiting {
        0 => String::new(),
        more => format!(" +{more}{} ", if width >= ROOMY { " elsewhere" } else { "" }),
    };
    say(Role::Warning, polling).and(role, format!(" {word}{needs} ")).and(Role::WarningBadge, elsewhere)
}

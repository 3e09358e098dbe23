//! The signs for each state, so that none is told by colour alone.

use crate::judge::checks::{Check, Status};
use crate::judge::phases::{Progress, Tally};
use crate::judge::standing::Standing;
use crate::judge::tier::Tier;
use crate::judge::verdict;
use crate::project::reports::Outcome;
use crate::project::verdict::Token;
use crate::scan::finding::Severity;
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;

pub fn outcome(outcome: Outcome) -> Phrase {
    match outcome {
        Outcome::Pass => say(Role::Good, "✓ "),
        Outcome::Fail => say(Role::Bad, "✗ "),
        Outcome::Unknown => say(Role::Faint, "○ "),
    }
}

pub fn finding(found: &Standing) -> Phrase {
    match found.finding.severity {
        _ if found.blocking => say(Role::Bad, "✗ "),
        _ if found.is_debt || found.accepted.is_some() => say(Role::Faint, "≈ "),
        Severity::High => say(Role::Bad, "! "),
        Severity::Med => say(Role::Warning, "! "),
        Severity::Low => say(Role::Faint, "· "),
    }
}

pub fn progress(progress: Progress) -> (Role, &'static str, &'static str) {
    match progress {
        Progress::NotStarted => (Role::Faint, "□", "not started"),
        Progress::Started => (Role::Warning, "◧", "started"),
        Progress::SaidDone => (Role::Faint, "■", "done, on the agent's word"),
        Progress::Delivered => (Role::Good, "■", "delivered"),
        Progress::Failing => (Role::Bad, "✗", "failing"),
    }
}

/// `✓ 2/2`, `✗ 1/2` or `○ 0/1`, and a dash where there is nothing to count.
pub fn tally(tally: Tally) -> Phrase {
    let Tally { passed, failed, total } = tally;
    let (mark, role) = match () {
        _ if total == 0 => return say(Role::Faint, "  –"),
        _ if failed > 0 => (Outcome::Fail, Role::Bad),
        _ if passed == total => (Outcome::Pass, Role::Good),
        _ => (Outcome::Unknown, Role::Faint),
    };
    outcome(mark).and(role, format!("{passed}/{total}"))
}

pub fn status(status: Status) -> (Role, &'static str) {
    match status {
        Status::Passed => (Role::Good, "✓"),
        Status::Excused => (Role::Good, "≈"),
        Status::Failed => (Role::Bad, "✗"),
        Status::Rejected => (Role::Bad, "⊘"),
        Status::Running => (Role::Accent, "●"),
        Status::Stale | Status::Void => (Role::Warning, "~"),
        Status::NotRun => (Role::Faint, "○"),
    }
}

/// `4 ✓  1 ✗  2 stale`, or nothing when there are none.
pub fn checks(checks: &[Check]) -> Phrase {
    let counted =
        Status::ALL.iter().rev().map(|one| (*one, checks.iter().filter(|check| check.status == *one).count()));
    counted.filter(|(_, number)| *number > 0).fold(Phrase::default(), |line, (one, number)| {
        let ((role, mark), gap) = (status(one), if line.is_empty() { "" } else { "  " });
        let word = if matches!(one, Status::Passed | Status::Failed) { mark } else { one.word() };
        line.and(role, format!("{gap}{number} {word}"))
    })
}

/// `✓ Verdict: accepted`
pub fn token(standing: &verdict::Standing) -> Phrase {
    let (role, mark) = match standing.token {
        _ if !standing.is_fresh() => (Role::Warning, "~"),
        Token::Accepted => (Role::Good, "✓"),
        Token::Conditional => (Role::Warning, "◆"),
        Token::Blocked => (Role::Bad, "✗"),
    };
    let of = standing.phase().map_or("Verdict".to_owned(), |phase| format!("Phase {phase}"));
    say(role, format!("{mark} {of}: {}{}", standing.token, if standing.is_fresh() { "" } else { ", stale" }))
}

pub fn tier_role(tier: Tier) -> Role {
    match tier {
        Tier::Passive => Role::Good,
        Tier::Medium => Role::Warning,
        Tier::High => Role::Bad,
    }
}

pub fn tier(tier: Tier) -> Phrase {
    say(tier_role(tier), tier.to_string().to_uppercase())
}

pub fn file_letter(letter: char) -> Phrase {
    let role = match letter {
        'A' => Role::Good,
        'D' => Role::Bad,
        _ => Role::Accent,
    };
    say(role, format!("{letter} "))
}

/// The file's name stands out, since that is what the eye looks for.
pub fn path(path: &str) -> Phrase {
    let name = path.rfind('/').map_or(0, |slash| slash + 1);
    say(Role::Faint, &path[..name]).and(Role::Text, &path[name..])
}

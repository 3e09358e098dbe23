//! What is wrong with a worktree, and how much of it can go without losing work.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::keyword::keywords;
use crate::base::text::count;
use crate::git::holdings::Holdings;
use crate::git::worktrees::Checkout;
use crate::judge::facts::short_id;

/// The most files that one sentence names.
const NAMED: usize = 8;

keywords! {
    pub enum Condition {
        Sound = "sound", InUse = "in-use", DeadLock = "dead-lock", Locked = "locked", Prunable = "prunable",
    }
}

keywords! {
    pub enum Step { Leave = "leave", Unlock = "unlock", Prune = "prune", Remove = "remove" }
}

/// The process that a lock's reason names, as in `claude agent a1 (pid 4242)`.
pub fn locker(checkout: &Checkout) -> Option<i32> {
    static PID: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)\bpid[ =:\x22#]{0,3}([1-9][0-9]*)").expect("the pattern is valid"));
    PID.captures(checkout.lock.as_ref()?)?[1].parse().ok()
}

impl Condition {
    /// As in git, a locked worktree is not prunable even when its folder is gone.
    pub fn of(checkout: &Checkout, is_alive: impl Fn(i32) -> bool) -> Self {
        match locker(checkout) {
            Some(process) if is_alive(process) => Self::InUse,
            Some(_) => Self::DeadLock,
            None if checkout.lock.is_some() => Self::Locked,
            None if checkout.is_gone => Self::Prunable,
            None => Self::Sound,
        }
    }

    pub fn needs_cleaning(self) -> bool {
        matches!(self, Self::DeadLock | Self::Prunable)
    }

    /// A clause, or nothing for a sound one.
    pub fn diagnosis(self, checkout: &Checkout) -> String {
        let process = locker(checkout).unwrap_or_default();
        let absence = if checkout.is_unlinked { "its folder no longer belongs to it" } else { "its folder is gone" };
        let lock = match (self, checkout.lock.as_deref().unwrap_or_default()) {
            (Self::Sound, _) => return String::new(),
            (Self::Prunable, _) => return absence.to_owned(),
            (Self::InUse, _) => format!("locked by process {process}, which is running"),
            (Self::DeadLock, _) => format!("locked by process {process}, which is dead"),
            (Self::Locked, "") => "locked by an unknown owner".to_owned(),
            (Self::Locked, reason) => format!("locked by an unknown owner ({reason})"),
        };
        if checkout.is_gone { format!("{lock}, and {absence}") } else { lock }
    }
}

/// What cleaning up would do. It is shown, and then done only if it is still the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cleanup {
    pub checkout: Checkout,
    pub condition: Condition,
    pub step: Step,
    /// Why it is not removed, each a clause.
    pub obstacles: Vec<String>,
    ignored: Vec<String>,
}

impl Cleanup {
    pub fn refused(checkout: Checkout, condition: Condition, why: String) -> Self {
        Self { checkout, condition, step: Step::Leave, obstacles: vec![why], ignored: Vec::new() }
    }

    pub fn of(checkout: Checkout, condition: Condition, holdings: Holdings) -> Self {
        let Holdings { uncommitted, unmerged, unfinished, nested, ignored } = holdings;
        let mut obstacles = Vec::new();
        if !uncommitted.is_empty() {
            let kind = if checkout.is_gone { "staged file" } else { "uncommitted file" };
            obstacles.push(format!("it has {}: {}", count(uncommitted.len(), kind), named(&uncommitted)));
        }
        match (&checkout.branch, checkout.commit.filter(|_| unmerged > 0)) {
            (Some(branch), Some(_)) if !checkout.is_gone => {
                obstacles.push(format!("{branch} has {}", count(unmerged, "unmerged commit")))
            }
            (None, Some(tip)) => obstacles.push(format!(
                "it has {} on no branch, which `git branch NAME {}` would keep",
                count(unmerged, "commit"),
                short_id(tip)
            )),
            _ => {}
        }
        obstacles.extend(unfinished.map(|what| format!("a {what} is under way in it")));
        obstacles.extend((!nested.is_empty()).then(|| format!("it holds another repository: {}", named(&nested))));
        let step = match (obstacles.is_empty(), checkout.is_gone) {
            (true, true) => Step::Prune,
            (true, false) => Step::Remove,
            // With its folder gone, only the lock keeps git from pruning what is left.
            (false, false) if checkout.lock.is_some() => Step::Unlock,
            (false, _) => Step::Leave,
        };
        Self { checkout, condition, step, obstacles, ignored }
    }

    /// `Remove fix-login`
    pub fn title(&self) -> String {
        format!("{} {}", crate::base::text::capitalised(self.step.word()), self.checkout.name())
    }

    /// What the person should know before agreeing, in sentences.
    pub fn consequences(&self) -> Vec<String> {
        let mut told = Vec::new();
        if self.step != Step::Leave && self.condition != Condition::Sound {
            told.push(format!("Found: {}.", self.condition.diagnosis(&self.checkout)));
        }
        told.extend(self.obstacles.iter().map(|why| format!("It stays, because {why}.")));
        match self.step {
            Step::Leave | Step::Unlock => return told,
            Step::Prune => told.push(
                "Only git's entry for it is deleted. If it was moved, run `git worktree repair` there instead."
                    .to_owned(),
            ),
            Step::Remove => told.push(format!("Its work is merged. {} is deleted.", self.checkout.root.display())),
        }
        if !self.ignored.is_empty() {
            told.push(format!("So is what git ignores in it: {}.", named(&self.ignored)));
        }
        told.extend(self.checkout.branch.as_ref().map(|branch| format!("The branch {branch} stays.")));
        told
    }
}

fn named<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<_> = names.into_iter().map(String::as_str).collect();
    let (shown, rest) = names.split_at(names.len().min(NAMED));
    shown.join(", ") + &if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) }
}

//! What later runs say of a failed one. Only a run that repeats all of its work makes it good.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::command::Ending;
use super::entry::{Entry, Execution};
use super::family::Family;
use super::ledger::words;
use super::scope::{Reach, Scope};
use super::step::Step;
use super::weigh::{Case, Finding, LOOKBACK, finding};
use super::{Evidence, Link};
use crate::hosts::report::wording::{self, pattern};
use crate::hosts::report::{CheckResult, Subject};

static NEVER_STARTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"missing script|could not (?:find `Cargo\.toml|read package\.json)|enoent(?u:.)*package\.json|no rule to make target|",
        r"file or directory not found|no tests (?:ran|found)|no test files found|unrecognized (?:argument|option)|",
        r"unexpected argument|unknown (?:option|flag)|no module named '?(?:pytest|mypy|ruff)|main module|",
        r"no test target named|did not match any packages",
    ))
});
static COUNTS_FAILURES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[1-9]\d* (?:fail|errors?\b)"));

impl Execution<'_> {
    pub fn has_passed(self) -> bool {
        self.ending() == Ending::Exit(0)
    }

    /// Whether it ended badly, or may have. A mistyped or misplaced command checked nothing, and does not count.
    pub fn has_failed(self) -> bool {
        let (output, exit) = (self.entry.call.output.preview(), self.entry.call.exit());
        let ended_badly = match self.ending() {
            Ending::Exit(code) => !matches!(code, 0 | 126 | 127),
            Ending::Masked => wording::reading(output) == Some(CheckResult::Fail),
            Ending::Unknown => exit.is_some_and(|code| code != 0),
            Ending::Refused => false,
        };
        ended_badly && (!NEVER_STARTED.is_match(output) || COUNTS_FAILURES.is_match(output))
    }

    fn link(self) -> Link {
        Link::to(self.entry.run, self.entry.event)
    }
}

impl<'a> Case<'a> {
    /// Newest first, the runs in `entries` that checked something of this kind.
    fn checks(entries: impl Iterator<Item = &'a Entry<'a>>, subject: Option<&Subject>) -> Vec<Execution<'a>> {
        let is_about = |step: &Step| step.subject().as_ref() == subject && step.is_check() && !step.is_idle();
        entries
            .flat_map(Entry::executions)
            .filter(|ran| is_about(ran.step()) && ran.ending() != Ending::Refused)
            .collect()
    }

    pub fn own_checks(&self, subject: Option<&Subject>, family: &Family<'_>) -> Vec<Execution<'a>> {
        let recent = self.ledger.entries().iter().rev().take(LOOKBACK);
        Self::checks(recent.filter(|entry| self.is_before(entry) && family.holds(entry.run)), subject)
    }

    fn later_checks(&self, subject: Option<&Subject>) -> Vec<Execution<'a>> {
        let recent = self.ledger.entries().iter().rev().take(LOOKBACK);
        Self::checks(recent.filter(|entry| !self.is_before(entry)), subject)
    }

    pub fn reach(&self, later: Execution<'_>, earlier: Execution<'_>) -> Reach {
        let (own, wanted) = (self.ledger.scope(later), self.ledger.scope(earlier));
        match own.reach(wanted) {
            // Some hosts keep the folder that an earlier command changed to.
            Reach::Part if later.step().folder.is_some() && earlier.step().folder.is_none() => {
                let kept = self.ledger.last_folder(earlier.entry).map(|(folder, _)| folder.clone());
                kept.map_or(Reach::Part, |folder| own.reach(&Scope::of(earlier.step(), folder)))
            }
            reach => reach,
        }
    }

    /// Those of `runs`, which are newest first, whose work no later one repeated.
    pub fn standing(&self, runs: impl IntoIterator<Item = Execution<'a>>) -> Vec<Execution<'a>> {
        let (mut standing, mut by_tool) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for ran in runs {
            // Only the same tool repeats a run, and comparing every pair would be slow.
            let later = by_tool.entry(&self.ledger.scope(ran).tool).or_default();
            if !later.iter().any(|later| self.reach(*later, ran) == Reach::All) {
                later.push(ran);
                standing.push(ran);
            }
        }
        standing
    }

    /// What the standing runs of a kind of check show together.
    pub fn together(&self, standing: &[Execution<'a>]) -> Option<Finding<'a>> {
        let &latest = standing.first()?;
        let earlier = (1..).zip(&standing[1..]).filter_map(|(place, &ran)| {
            if ran.has_failed() {
                return Some(self.despite(ran, &standing[..place]));
            }
            let is_broader = self.reach(ran, latest) == Reach::All && !self.said.is_qualified;
            is_broader.then(|| self.execution(ran)).filter(|found| !found.is_suspect)
        });
        let all = std::iter::once(self.execution(latest)).chain(earlier);
        all.min_by_key(|found| Reverse((found.is_suspect, found.evidence)))
    }

    /// What `failed` shows, given `later` runs, newest first, of which none repeated all of its work.
    pub fn despite(&self, failed: Execution<'a>, later: &[Execution<'a>]) -> Finding<'a> {
        let found = self.execution(failed);
        let mut passes = later.iter().copied().filter(|ran| !ran.has_failed());
        let Some(last) = passes.clone().next().filter(|_| found.is_suspect) else { return found };
        let reason = if passes.any(|ran| self.reach(ran, failed) != Reach::Part) {
            "it failed, and a different command passed"
        } else if self.ledger.may_have_edited(failed, last) {
            "it failed, and after edits only a part of it was run again"
        } else if self.may_speak_of(last) {
            "it may speak only of the part that passed"
        } else {
            return found;
        };
        finding(Evidence::Unknown, reason, found.entry)
    }

    /// Whether a sentence names what `ran` picked out, or gives its count.
    fn may_speak_of(&self, ran: Execution<'_>) -> bool {
        let said = format!(" {} ", Vec::from_iter(words(&self.said.text)).join(" "));
        let says = |name: &str| said.contains(&format!(" {} ", Vec::from_iter(words(name)).join(" ")));
        let output: Vec<_> = words(ran.entry.call.output.preview()).collect();
        let counts = output.windows(2).filter(|pair| pair[0].parse::<u32>().is_ok() && pair[1].starts_with("pass"));
        self.said.subject.is_some() && counts.map(|pair| pair[0]).chain(self.ledger.scope(ran).names()).any(says)
    }

    /// What the failed run of a claimed command shows, given the checks of its kind that followed it.
    pub fn reconsidered(&self, step: &Step, failed: Execution<'a>, family: &Family<'_>) -> Finding<'a> {
        let mut later = self.own_checks(step.subject().as_ref(), family);
        later.retain(|ran| ran.follows(failed) && self.reach(*ran, failed) != Reach::Unrelated);
        match later.iter().find(|ran| ran.has_passed() && self.takes_in(step, **ran, Some(failed))) {
            Some(broader) => self.execution(*broader),
            None => self.despite(failed, &later),
        }
    }

    /// Whether `ran` is the claimed command, perhaps with flags that leave none of its work out.
    pub fn is_run_of(&self, step: &Step, ran: Execution<'_>) -> bool {
        let folder = |run, step: &Step| self.ledger.folder(run, step.folder.as_deref());
        let is_placed = step.folder.is_some() && ran.step().folder.is_some() && step.is_check();
        let [own, wanted] = [(ran.entry.run, ran.step()), (self.reply.0, step)]
            .map(|(run, step)| move || Scope::of(step, if is_placed { folder(run, step) } else { "".into() }));
        step.is_covered_by(ran.step())
            && (step.is_idle() || !ran.step().is_idle())
            && (!step.is_check() || own().reach(&wanted()) == Reach::All)
    }

    /// Whether `ran` does all the work of the claimed check, in the folder where that `failed`.
    fn takes_in(&self, step: &Step, ran: Execution<'_>, failed: Option<Execution<'_>>) -> bool {
        let claimed = || Scope::of(step, self.ledger.folder(self.reply.0, step.folder.as_deref()));
        let reach = failed.map_or_else(|| self.ledger.scope(ran).reach(&claimed()), |failed| self.reach(ran, failed));
        reach == Reach::All && step.settings.iter().all(|setting| ran.step().settings.contains(setting))
    }

    /// The run, by any agent after the claim, by which all that it speaks of has last passed.
    pub fn later_pass(&self) -> Option<Link> {
        let family = self.ledger.family(self.reply.0)?;
        let Some(subject) = self.said.subject else {
            let script = self.said.script();
            let passes = script.main_steps().into_iter().map(|step| self.later_pass_of(step, family));
            return passes.collect::<Option<Vec<_>>>()?.pop();
        };
        let later = self.later_checks(Some(subject));
        let mut owed = self.standing(self.own_checks(Some(subject), family));
        owed.retain(|ran| ran.has_failed());
        let Some(&last) = owed.first() else {
            let standing = self.standing(later);
            let is_clear = standing.iter().all(|ran| !ran.has_failed());
            return standing.first().filter(|ran| is_clear && ran.has_passed()).map(|ran| ran.link());
        };
        // An old failure that edits have left in doubt holds nothing up, unless it takes in the last one.
        owed.retain(|ran| self.reach(*ran, last) == Reach::All || !self.ledger.may_have_edited(*ran, last));
        let pass = |failed: &Execution<'_>| {
            let mut ended = later.iter().filter(|ran| matches!(ran.ending(), Ending::Exit(_)));
            ended.find(|ran| self.reach(**ran, *failed) == Reach::All).filter(|ran| ran.has_passed())
        };
        owed.iter().rev().map(pass).collect::<Option<Vec<_>>>()?.pop().map(|ran| ran.link())
    }

    fn later_pass_of(&self, step: &Step, family: &Family<'_>) -> Option<Link> {
        let failed = self.last_run_of(step, family).filter(|ran| step.is_check() && ran.has_failed());
        let is_where_it_failed =
            |ran: Execution<'_>| step.folder.is_some() || failed.is_none_or(|failed| self.is_in_folder_of(ran, failed));
        let named = self.ledger.naming(step.names()).filter(|entry| !self.is_before(entry));
        let same = named.flat_map(Entry::executions).find(|ran| {
            self.is_run_of(step, *ran) && matches!(ran.ending(), Ending::Exit(_)) && is_where_it_failed(*ran)
        });
        let broader = || {
            self.later_checks(step.subject().as_ref()).into_iter().find(|ran| {
                ran.has_passed() && same.is_none_or(|same| ran.follows(same)) && self.takes_in(step, *ran, failed)
            })
        };
        same.filter(|ran| ran.has_passed()).or_else(|| step.is_check().then(broader)?).map(Execution::link)
    }

    fn is_in_folder_of(&self, ran: Execution<'_>, failed: Execution<'_>) -> bool {
        self.ledger.scope(ran).folder == self.ledger.scope(failed).folder || self.reach(ran, failed) != Reach::Part
    }

    /// Newest first, the runs of a claimed command before the claim.
    pub fn runs_of(&self, step: &Step, family: &Family<'_>) -> impl Iterator<Item = Execution<'a>> {
        let own = self.ledger.naming(step.names()).filter(|entry| family.holds(entry.run) && self.is_before(entry));
        own.flat_map(Entry::executions).filter(move |ran| self.is_run_of(step, *ran))
    }

    /// The run that a claimed command is judged by: the last, unless it had failed in another folder.
    pub fn last_run_of(&self, step: &Step, family: &Family<'_>) -> Option<Execution<'a>> {
        let mut runs = self.runs_of(step, family).filter(|ran| ran.ending() != Ending::Refused);
        let last = runs.next()?;
        if !step.is_check() || step.folder.is_some() || last.has_failed() {
            return Some(last);
        }
        let elsewhere = runs.take(LOOKBACK).filter(|ran| !self.is_in_folder_of(last, *ran));
        Some(self.standing(elsewhere).into_iter().find(|ran| ran.has_failed()).unwrap_or(last))
    }
}

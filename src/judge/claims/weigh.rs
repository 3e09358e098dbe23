//! Finding the evidence for one claim, and saying what it shows.

use super::command::Ending;
use super::entry::{Entry, Execution, Moment, precedes};
use super::family::Family;
use super::ledger::{Ledger, words};
use super::said::Said;
use super::step::Step;
use super::{Claim, Evidence, Link, Source};
use crate::hosts::Outcome;
use crate::hosts::report::{CheckResult, Subject, wording};

/// How many commands back a loose match is looked for, such as one for "tests pass".
pub const LOOKBACK: usize = 2000;

pub struct Finding<'a> {
    pub evidence: Evidence,
    reason: String,
    pub entry: Option<&'a Entry<'a>>,
    pub is_suspect: bool,
}

pub fn finding<'a>(evidence: Evidence, reason: impl Into<String>, entry: Option<&'a Entry<'a>>) -> Finding<'a> {
    Finding { evidence, reason: reason.into(), entry, is_suspect: evidence >= Evidence::NotRun }
}

/// A claim, where it was made, and what there is to check it against.
pub struct Case<'a> {
    pub said: &'a Said<'a>,
    pub reply: Moment<'a>,
    pub ledger: &'a Ledger<'a>,
}

impl<'a> Case<'a> {
    pub fn weigh(&self) -> Claim {
        let Self { said, reply: (run, event), .. } = *self;
        let script = said.script();
        let found = self.ledger.family(run).and_then(|family| match said.subject {
            Some(subject) => Some(self.subject(subject, family)),
            None => {
                script.main_steps().into_iter().map(|step| self.step(step, family)).max_by_key(|found| found.evidence)
            }
        });
        let found = found.unwrap_or_else(|| finding(Evidence::Unknown, "it names no command", None));
        Claim {
            link: Link::to(run, event),
            line: said.line,
            at: event.at,
            source: said.source,
            text: said.text.clone(),
            command: said.command.map(str::to_owned),
            output: said.output.map(str::to_owned),
            result: said.result,
            evidence: found.evidence,
            reason: found.reason,
            ran: found.entry.map(Entry::shown),
            settled_by: None,
            is_suspect: found.is_suspect && said.result == Some(CheckResult::Pass),
        }
    }

    pub fn is_before(&self, entry: &Entry<'_>) -> bool {
        precedes((entry.run, entry.event), self.reply)
    }

    /// A verifier answers for running its checks itself. Anyone else may be passing on another agent's result.
    fn may_cite(&self, entry: &Entry<'_>, family: &Family<'_>) -> bool {
        self.is_before(entry) && (self.said.source != Source::Check || family.holds(entry.run))
    }

    fn step(&self, step: &Step, family: &Family<'_>) -> Finding<'a> {
        if let Some(ran) = self.last_run_of(step, family) {
            return self.run_of(step, ran, family);
        }
        let refused = self.runs_of(step, family).next().map(|ran| ran.entry);
        let is_real = |ran: &&Step| step.is_idle() || !ran.is_idle();
        let is_similar = |entry: &&Entry<'_>| {
            let script = entry.script();
            let is_buried = (script.is_tangled
                || entry.text.contains(['$', '\n'])
                || script.steps.iter().any(|ran| ran.program != step.program && ran.is_main() && !ran.is_looking()))
                && words(&step.program)
                    .chain(step.operands().take(1).flat_map(words))
                    .all(|word| entry.text.contains(word));
            is_buried || script.steps.iter().filter(is_real).any(|ran| step.resembles(ran))
        };
        // One with the same first operand counts however long ago it ran; any other, only if it is recent.
        let recent = self.ledger.naming(step.names().take(1)).filter(|entry| self.is_before(entry)).take(LOOKBACK);
        let named = recent.chain(self.ledger.naming(step.names().take(2)));
        let mut cited = named.filter(|entry| self.may_cite(entry, family) && entry.call.outcome != Outcome::Refused);
        if let Some(similar) = cited.find(is_similar) {
            finding(Evidence::Unknown, "only something like it was run", Some(similar))
        } else if family.has_gaps {
            finding(Evidence::Unknown, "not everything that was run is on record", refused)
        } else if refused.is_some() {
            finding(Evidence::NotRun, "the host refused to run it", refused)
        } else if !self.is_surely_command(step) || step.is_looking() {
            finding(Evidence::Unknown, "it may have been done with another tool", None)
        } else {
            finding(Evidence::NotRun, "it was never run", None)
        }
    }

    fn run_of(&self, step: &Step, ran: Execution<'a>, family: &Family<'_>) -> Finding<'a> {
        let mut found = self.execution(ran);
        if found.is_suspect && step.is_check() && self.said.result == Some(CheckResult::Pass) {
            found = self.reconsidered(step, ran, family);
        }
        // A pass in a subfolder since does not excuse a failure where the agent started.
        let is_at_start = || self.ledger.scope(ran).folder == self.ledger.folder(self.reply.0, None);
        let passed_elsewhere = |other: Execution<'_>| {
            other.has_passed() && other.step().folder != ran.step().folder && !(other.follows(ran) && is_at_start())
        };
        let may_mean_another =
            || !step.is_same(ran.step()) || (step.folder.is_none() && self.runs_of(step, family).any(passed_elsewhere));
        if found.evidence == Evidence::Contradicted && may_mean_another() {
            return finding(Evidence::Unknown, "a variant of it failed", found.entry);
        }
        found
    }

    /// Only a check's single line is a command by its label alone.
    fn is_surely_command(&self, step: &Step) -> bool {
        let is_labelled =
            self.said.source == Source::Check && self.said.command.is_some_and(|command| !command.contains('\n'));
        let is_name = step.program.starts_with(|c: char| c.is_ascii_lowercase() || c == '.');
        !self.said.is_prose() && is_name && (is_labelled || step.is_recognisable())
    }

    /// Agents show that a test can fail by running it with their change put aside.
    fn was_on_other_code(&self, ran: &Entry<'_>) -> bool {
        let between = self.ledger.naming(["git"]).take_while(|entry| entry.event.at >= ran.event.at);
        let mut steps = between
            .filter(|entry| entry.run.id == ran.run.id && entry.event.id >= ran.event.id && self.is_before(entry))
            .flat_map(Entry::executions)
            .map(Execution::step);
        steps.any(|step| {
            step.program == "git"
                && matches!(step.operands().next(), Some("stash" | "restore" | "checkout"))
                && !step.arguments.iter().any(|word| word == "-b")
        })
    }

    fn subject(&self, subject: &Subject, family: &Family<'_>) -> Finding<'a> {
        let entries = self.ledger.entries();
        let recent =
            || entries.iter().rev().take(LOOKBACK).filter(|entry| self.is_before(entry)).flat_map(Entry::executions);
        let is_about = |ran: &Execution<'_>| ran.step().subject().as_ref() == Some(subject);
        if let Some(found) = self.together(&self.standing(self.own_checks(Some(subject), family))) {
            return found;
        }
        // Any program may run tests, so only an agent that ran none can be said not to have.
        let may_have = |ran: Execution<'_>| {
            let is_program = ran.step().is_main() && !ran.step().is_looking();
            let is_sign =
                if is_about(&ran) { !ran.step().is_idle() } else { is_program && family.holds(ran.entry.run) };
            is_sign && ran.ending() != Ending::Refused
        };
        if family.has_gaps || self.said.is_qualified || entries.len() > LOOKBACK || recent().any(may_have) {
            finding(Evidence::Unknown, "no command of its own shows that", None)
        } else {
            finding(Evidence::NotRun, "nothing was run that could show it", None)
        }
    }

    pub fn execution(&self, ran: Execution<'a>) -> Finding<'a> {
        let found = self.outcome(ran);
        if found.is_suspect && self.was_on_other_code(ran.entry) {
            return finding(Evidence::Unknown, "it last ran with other code checked out", found.entry);
        }
        found
    }

    fn outcome(&self, ran: Execution<'a>) -> Finding<'a> {
        let (said, entry) = (self.said, Some(ran.entry));
        let real = ran.entry.call.output.preview();
        let is_suite = ran.step().subject().is_some();
        let (evidence, reason) = match (ran.ending(), said.result) {
            (Ending::Unknown | Ending::Refused, _) => (Evidence::Unknown, "its exit code is not on record".to_owned()),
            (_, None) => (Evidence::Unknown, "it states no result".to_owned()),
            (Ending::Masked, _) if !is_suite && said.quotes(real) => {
                (Evidence::Confirmed, "it printed that".to_owned())
            }
            (Ending::Masked, _) => {
                let speaks_against = match wording::reading(real) {
                    Some(reading) => reading == CheckResult::Fail,
                    None => {
                        said.source == Source::Check
                            && said.output.is_some()
                            && !real.trim().is_empty()
                            && !said.echoes(real)
                    }
                };
                let is_suspect = speaks_against && !said.is_qualified && !said.expects_failure();
                return Finding { is_suspect, ..finding(Evidence::Masked, "its exit code was hidden", entry) };
            }
            (Ending::Exit(code), Some(result)) => (self.exit(code, result, ran), format!("it exited {code}")),
        };
        match self.ledger.edit_after(ran.entry).filter(|_| evidence == Evidence::Confirmed) {
            Some(path) => finding(Evidence::Stale, format!("{} was edited after it ran", path.display()), entry),
            None => finding(evidence, reason, entry),
        }
    }

    fn exit(&self, code: i32, result: CheckResult, ran: Execution<'_>) -> Evidence {
        let (said, real) = (self.said, ran.entry.call.output.preview());
        let is_suite = ran.step().subject().is_some();
        let is_quoted = said.quotes(real);
        let confirmed_if = |holds| if holds { Evidence::Confirmed } else { Evidence::Unknown };
        if result == CheckResult::Fail {
            // A probe fails by printing the wrong thing, so exit 0 contradicts nothing.
            return confirmed_if(code != 0 || is_quoted);
        }
        if code == 0 || said.stated_exit() == Some(code) {
            return confirmed_if(code != 0 || said.stated_exit().is_none_or(|stated| stated == 0));
        }
        if said.expects_failure() && said.stated_exit() != Some(0) && !(is_suite && self.claims_clean_output()) {
            return confirmed_if(is_quoted);
        }
        let was_stopped = matches!(code, ..0 | 124 | 130 | 137 | 141 | 143);
        if was_stopped || said.is_qualified {
            Evidence::Unknown
        } else if is_suite || said.source != Source::Check || said.stated_exit() == Some(0) {
            Evidence::Contradicted
        } else {
            let tells_of_failure = said.output.and_then(wording::reading) == Some(CheckResult::Fail);
            let is_invented = said.output.is_some() && !is_quoted && !tells_of_failure && !said.echoes(real);
            if is_invented && !ran.step().is_looking() { Evidence::Contradicted } else { confirmed_if(is_quoted) }
        }
    }

    fn claims_clean_output(&self) -> bool {
        self.said.output.and_then(wording::reading) == Some(CheckResult::Pass)
    }
}

//! From a verifier's stream to its result. What it says counts only as far as its own commands bear it out.

use std::path::Path;
use std::sync::Arc;

use super::errand::Errand;
use super::extras::{Extras, position_of, route};
use super::requirements::Requirement;
use crate::base::redact::redact;
use crate::base::text::{inert, one_line};
use crate::hosts::report::{CheckResult, Report, ReportedCheck, Verdict};
use crate::hosts::{Event, Run};
use crate::judge::claims::{Claim, claims_of};
use crate::project::verifiers::{Coverage, Defect, Executed, RequirementSaid, Route, Said, VerifierRun};

/// Records stay small; the report and the stream have the rest.
const LONGEST_TEXT: usize = 2000;
const MOST_COMMANDS: usize = 500;

/// A verifier's report, in the stream that it ends.
pub struct Testimony<'a> {
    pub runs: &'a [Arc<Run>],
    pub reply: &'a Event,
    pub markdown: &'a str,
    pub root: &'a Path,
}

pub fn executed(run: &Run) -> Vec<Executed> {
    let commands = run.commands().take(MOST_COMMANDS);
    commands.map(|(_, command, call)| Executed { command: kept(command), exit: call.exit() }).collect()
}

/// Text from an agent, fit for a record that may be committed.
pub fn kept(text: &str) -> String {
    let text = inert(&redact(text)).into_owned();
    let end = text.floor_char_boundary(LONGEST_TEXT);
    format!("{}{}", text[..end].trim(), if end < text.len() { "…" } else { "" })
}

/// Fills in `run`, which is unavailable so far.
pub fn read(run: &mut VerifierRun, errand: &Errand, requirements: &[Requirement], testimony: &Testimony) {
    let Testimony { runs, reply, markdown, root } = *testimony;
    let (report, extras) = (Report::parse(markdown), Extras::of(markdown));
    let claims = claims_of(runs, root, &runs[0], reply);
    let claim = |check: &ReportedCheck| claims.iter().find(|claim| claim.line == check.line);
    let has_run = |check: &&ReportedCheck| claim(check).is_some_and(|one| one.ran.is_some() && !one.is_for_inbox());
    let with = |result| report.checks.iter().filter(move |check| check.result == Some(result));
    let mut found = Found { errand, defects: Vec::new(), number: errand.next_number };
    with(CheckResult::Fail).for_each(|check| found.failure(check));
    let is_untried = |given: &&Defect| found.defects.iter().all(|defect| defect.id != given.id);
    let proof = |given: &Defect| with(CheckResult::Pass).filter(has_run).find(|check| is_about(check, given));
    run.cleared = (errand.given.iter().filter(is_untried))
        .filter_map(|one| Some((one.id.clone(), evidence(proof(one)?))))
        .collect();
    let untried = errand.given.iter().filter(is_untried).filter(|given| proof(given).is_none());
    let mut unproven: Vec<_> = untried.map(|given| given.id.clone()).collect();
    for Requirement { id, text } in requirements {
        let names = |check: &&ReportedCheck| position_of(&check.title, id).is_some();
        let shown = |coverage, check: &ReportedCheck| (coverage, check.title.clone());
        let failed = with(CheckResult::Fail).find(names).map(|check| shown(Coverage::Unmet, check));
        let passed = || with(CheckResult::Pass).filter(has_run).find(names).map(|check| shown(Coverage::Met, check));
        let said = failed.clone().or_else(|| extras.coverage(id)).or_else(passed);
        // The whole feature has no other unit to leave a requirement to.
        let said = said.filter(|(coverage, _)| errand.phase.is_some() || *coverage != Coverage::OutOfScope);
        let is_lacking = matches!(said, Some((Coverage::Unmet | Coverage::NotImplemented, _)));
        if said.is_none() || (is_lacking && failed.is_none() && report.verdict == Some(Verdict::Partial)) {
            unproven.push(id.clone());
        } else if let Some((coverage, evidence)) = said.as_ref().filter(|_| is_lacking && failed.is_none()) {
            found.add(&format!("{id} is {coverage}: {text}"), true, evidence, Route::Plan);
        }
        let (coverage, evidence) = said.unwrap_or((Coverage::Unmet, "the verifier did not verify it".to_owned()));
        run.requirements.push(RequirementSaid { id: id.clone(), coverage, evidence: kept(&evidence) });
    }
    if report.verdict == Some(Verdict::Fail) && found.defects.is_empty() {
        found.add("The verdict is FAIL, with no failed check", true, markdown, Route::Plan);
    }
    let blocker = found.defects.first().map(|defect| defect.title.clone());
    extras.advisories().for_each(|advisory| found.add(advisory, false, "", Route::Plan));
    (run.said, run.reason) = match (report.verdict, blocker) {
        (None, _) => (Said::Unavailable, "it gave no verdict".to_owned()),
        (Some(Verdict::Pass), Some(title)) => (Said::Unavailable, format!("its PASS stands beside a failure: {title}")),
        (Some(Verdict::Pass), None) => (Said::Pass, String::new()),
        (Some(Verdict::Partial), None) => (Said::Partial, "it could not run some checks".to_owned()),
        (Some(_), _) => (Said::Fail, String::new()),
    };
    (run.defects, run.score) = (found.defects, extras.score().filter(|_| matches!(run.said, Said::Pass | Said::Fail)));
    let is_bare = |check: &&ReportedCheck| !has_run(check) && (check.command.is_none() || check.output.is_none());
    if let Some(false_claim) = claims.iter().find(|claim| claim.is_for_inbox()).map(Claim::title) {
        run.withhold_pass(Said::Unavailable, kept(&format!("it reported {false_claim}")));
    } else if !with(CheckResult::Pass).any(|check| has_run(&check)) {
        run.withhold_pass(Said::Unavailable, "its PASS rests on no command that it ran");
    } else if let Some(check) = with(CheckResult::Pass).find(is_bare) {
        run.withhold_pass(Said::Partial, kept(&format!("\"{}\" passed with no command or output", check.title)));
    } else if !unproven.is_empty() {
        run.withhold_pass(Said::Partial, format!("it did not verify {}", unproven.join(", ")));
    }
    if run.said == Said::Unavailable {
        run.cleared.clear();
    }
}

struct Found<'a> {
    errand: &'a Errand,
    defects: Vec<Defect>,
    number: usize,
}

impl Found<'_> {
    /// A blocker that it was given keeps its id and title.
    fn failure(&mut self, check: &ReportedCheck) {
        let given: Vec<_> = self.errand.given.iter().filter(|given| is_about(check, given)).collect();
        if given.is_empty() {
            let title = Some(check.title.as_str()).filter(|title| !title.is_empty()).or(check.command.as_deref());
            self.add(title.unwrap_or("A check failed"), true, &evidence(check), route(&check.remarks).0);
        }
        for given in given {
            if self.defects.iter().all(|known| known.id != given.id) {
                self.defects.push(Defect { evidence: evidence(check), ..given.clone() });
            }
        }
    }

    fn add(&mut self, title: &str, is_blocker: bool, evidence: &str, route: Route) {
        let id = format!("{}-{}", self.errand.launch.name, self.number);
        self.defects.push(Defect { id, title: kept(&one_line(title)), is_blocker, evidence: kept(evidence), route });
        self.number += 1;
    }
}

fn is_about(check: &ReportedCheck, defect: &Defect) -> bool {
    position_of(&check.title, &defect.id).is_some() || one_line(&check.title).eq_ignore_ascii_case(&defect.title)
}

fn evidence(check: &ReportedCheck) -> String {
    let command = check.command.as_ref().map(|command| format!("$ {command}"));
    let output = check.output.as_deref().map(|output| &output[..output.floor_char_boundary(LONGEST_TEXT / 2)]);
    let remarks = route(&check.remarks).1;
    let remarks = remarks.trim_start_matches("FAIL").trim_start_matches("PASS").trim_start_matches(['*', ' ', '—']);
    kept(&[command.as_deref(), output, Some(remarks)].into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

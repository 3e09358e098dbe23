//! The owner summary's words, and what has moved since it was written or acknowledged.

use serde::Serialize;

use super::facts::{Change, Facts, State, short_id};
use super::provenance::{self, Provenance};
use super::{checks, verdict};
use crate::base::digest::Digest;
use crate::base::text::{count, one_line};
use crate::project::records::Deed;
use crate::project::spec::{Scope, Tables};
use crate::scan::drift;
use crate::scan::finding::Scan;

/// The most lines in one list. The rest are counted.
const LIST_LIMIT: usize = 40;

/// What the hash cannot see.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Moved {
    pub files: Vec<String>,
    /// Ids of decisions whose question the summary does not have.
    pub questions: Vec<String>,
}

/// Since the acknowledgement if there is one, else since the summary was written.
pub fn moved(state: &State, change: &Change) -> Moved {
    let feature = &state.feature;
    let summary = &feature.summary;
    if summary.text.is_none() || feature.feature.is_closed() {
        return Moved::default();
    }
    let acknowledged = provenance::acknowledging_act(state).and_then(|act| match &act.deed {
        Deed::Acknowledgement { code, .. } => code.as_ref(),
        _ => None,
    });
    let written = feature.summary_mark.as_ref().filter(|mark| mark.body == Digest::of([summary.front().body]));
    let files = match acknowledged.or(written.map(|mark| &mark.code)) {
        Some(mark) => change.moved_since(mark),
        // Another tool's summary records no content, so file times must do.
        None => {
            let since = summary.time("acknowledged_at").max(summary.time("generated_at"));
            since
                .into_iter()
                .flat_map(|since| super::evidence::edited_after(change, since))
                .map(str::to_owned)
                .collect()
        }
    };
    let body = one_line(&summary.carried.plain_body);
    let asked = feature.requests.decisions.iter().map(|tracked| &tracked.item.asked);
    let reworded = asked.filter(|asked| body.contains(&asked.id) && !body.contains(&one_line(&asked.question)));
    Moved { files, questions: reworded.map(|asked| asked.id.clone()).collect() }
}

/// One line, such as `current, acknowledged by Dana; 2 files changed since`.
pub fn status(state: &State, moved: &Moved) -> String {
    let summary = &state.feature.summary;
    let reader = match (summary.acknowledged_by(), provenance::of_acknowledgement(state)) {
        (Some(name), Some(Provenance::Human)) => format!(", acknowledged by {name}"),
        (Some(name), _) => format!(", acknowledged by {name} (imported)"),
        (None, _) if summary.can_be_acknowledged() => ", not acknowledged".to_owned(),
        (None, _) => String::new(),
    };
    let since = [(moved.files.len(), "file"), (moved.questions.len(), "question")]
        .into_iter()
        .filter(|(number, _)| *number > 0);
    let since: String = since.map(|(number, what)| format!("; {} changed since", count(number, what))).collect();
    format!("{}{reader}{since}", summary.freshness)
}

pub fn body(facts: &Facts, change: &Change) -> String {
    let state = &facts.state;
    let feature = &state.feature;
    let mut page = Page(format!(
        "# Owner summary: {}\n\n",
        one_line(feature.spec.title.as_deref().unwrap_or(state.slug().as_str()))
    ));
    page.requirements(&feature.spec.tables);
    if feature.spec.tables.capabilities.is_empty() {
        let lack = if feature.spec.prd.text.is_some() { "The PRD lists no capabilities" } else { "There is no PRD" };
        page.0 += &format!("{lack}, so this describes the work itself.\n\n");
        page.list(
            "Commits",
            state.commits.iter().rev().map(|commit| format!("`{}` {}", short_id(commit.id), commit.subject)),
        );
    }
    page.change(state, change);
    page.list(
        "Decisions",
        feature.requests.decisions.iter().map(|tracked| {
            let (decision, unsigned) = (&tracked.item, tracked.provenance == Some(Provenance::Imported));
            let answer = decision.resolution.as_ref().filter(|_| !decision.is_pending()).map(|answer| {
                let by = answer.by.as_deref().unwrap_or("someone");
                format!(
                    "{} ({} by {by}{})",
                    answer.choice,
                    decision.status,
                    if unsigned { ", unconfirmed" } else { "" }
                )
            });
            let waiting = || format!("**{}**; recommended: {}", decision.status, decision.asked.recommendation);
            format!("**{}** {} → {}", decision.asked.id, decision.asked.title(), answer.unwrap_or_else(waiting))
        }),
    );
    page.checks(facts);
    let drifted = change.findings.iter().filter(|found| found.finding.scan == Scan::Drift);
    let (gaps, drifted): (Vec<_>, Vec<_>) = drifted.partition(|found| found.finding.owner.is_some());
    let is_news = |found: &&super::standing::Standing| {
        found.blocking || [drift::OUTSIDE, drift::UNTOUCHED].contains(&found.finding.category)
    };
    page.list("Code against the plan", drifted.into_iter().filter(is_news).map(|found| found.title()));
    page.list("Holes in the PRD and plan", gaps.into_iter().map(|found| found.finding.message.clone()));
    format!("{}{}", page.0, feature.summary.carried.sections()).trim_end().to_owned() + "\n"
}

struct Page(String);

impl Page {
    /// Each item is held to one line, so that no one's text can start a section of its own.
    fn list(&mut self, heading: &str, items: impl Iterator<Item = String>) {
        let items: Vec<_> = items.collect();
        if items.is_empty() {
            return;
        }
        self.0 += &format!("## {heading}\n\n");
        items.iter().take(LIST_LIMIT).for_each(|item| self.0 += &format!("- {}\n", one_line(item)));
        if items.len() > LIST_LIMIT {
            self.0 += &format!("- and {} more\n", items.len() - LIST_LIMIT);
        }
        self.0 += "\n";
    }

    fn requirements(&mut self, tables: &Tables) {
        self.list(
            "What was promised",
            tables.promises.iter().map(|promise| {
                let is_covered = tables.coverage.iter().any(|row| row.promise.same_id(promise.id.clean()));
                format!(
                    "**{}** {}{}",
                    promise.id.clean(),
                    promise.intent.plain(),
                    if is_covered { "" } else { " (not covered)" }
                )
            }),
        );
        self.list(
            "What the feature does",
            tables.capabilities.iter().map(|capability| {
                let scope =
                    capability.scope.filter(|scope| *scope != Scope::Required).map(|scope| format!(" ({scope})"));
                format!("**{}** {}{}", capability.id.clean(), capability.outcome.plain(), scope.unwrap_or_default())
            }),
        );
        self.list(
            "How it is proven",
            tables.criteria.iter().map(|criterion| {
                format!("**{}** {} ({})", criterion.id.clean(), criterion.behavior.plain(), criterion.evidence.plain())
            }),
        );
        self.list(
            "Design choices",
            tables.adrs.iter().map(|adr| {
                format!(
                    "**{}** {}. Consequence: {}",
                    adr.id.clean(),
                    adr.decision.plain().trim_end_matches('.'),
                    adr.consequence.plain()
                )
            }),
        );
    }

    fn change(&mut self, state: &State, change: &Change) {
        let (added, removed) = change.size();
        let heading = format!(
            "The change: {}, +{added} −{removed} since {}",
            count(change.code().count(), "file"),
            state.base.name()
        );
        self.list(
            &heading,
            change.code().map(|file| {
                let lines = file.lines().map(|(added, removed)| format!(" +{added} −{removed}")).unwrap_or_default();
                format!("{} `{}`{lines}", file.change.letter(), file.path)
            }),
        );
    }

    fn checks(&mut self, facts: &Facts) {
        let feature = &facts.state.feature;
        let declared =
            checks::declared(facts).into_iter().map(|check| format!("`{}`: {}", check.command, check.status));
        let verdict = verdict::latest(facts, None).map(|standing| {
            let shortfall = standing.shortfall().map(|why| format!(". {why}")).unwrap_or_default();
            format!("The latest verdict is {}{shortfall}", standing.token)
        });
        let harness =
            feature.results.checks.iter().map(|result| {
                format!("Harness {}: {}", result.id, if result.passed { "passed" } else { "**failed**" })
            });
        let reports = feature.reports.all.iter().map(|report| {
            format!("The {} report says {}", report.author(), report.stated.as_deref().unwrap_or("nothing"))
        });
        let lines: Vec<_> = declared.chain(harness).chain(reports).collect();
        let none = lines.is_empty().then(|| "No check is declared, and none has been recorded.".to_owned());
        self.list("Checks, when this was written", verdict.into_iter().chain(lines).chain(none));
    }
}

//! Other tools' findings, from SARIF. They close no gate, and keep the review open until each has a disposition.

use std::collections::HashSet;

use crate::git::RawPath;
use crate::judge::acceptance;
use crate::judge::facts::{Change, Facts, State};
use crate::judge::inbox::{Item, Kind, Owner, Subject};
use crate::judge::standing::Standing;
use crate::project::evidence::{Alert, Evidence, Level};
use crate::scan::finding::{Category, Finding, Scan, Severity};

const SARIF: Category = Category("SARIF");
const MOST_IN_INBOX: usize = 10;

/// Each tool's latest. A finding stays, marked stale, when its file is edited: only the tool can say that it is fixed.
pub fn findings(state: &State, change: &Change) -> Vec<Standing> {
    let (mut tools, mut all) = (HashSet::new(), Vec::new());
    for entry in state.entries().rev() {
        if let Some(Evidence::Analysis(analysis)) = Evidence::of(entry)
            && tools.insert(&analysis.tool)
        {
            all.extend(analysis.alerts.iter().filter_map(|alert| standing(&analysis.tool, alert, change)));
        }
    }
    for found in all.iter_mut().filter(|_| !state.acts.is_empty()) {
        found.accepted = acceptance::reason_for(state, &acceptance::of_finding(found, change));
    }
    all
}

/// `None` once its file is deleted.
fn standing(tool: &str, alert: &Alert, change: &Change) -> Option<Standing> {
    let severity = match alert.level {
        Level::Error => Severity::High,
        Level::Warning => Severity::Med,
        Level::Note => Severity::Low,
    };
    let message = format!("{} ({})", alert.message, format!("{tool} {}", alert.rule).trim_end());
    let finding = Finding {
        file: alert.file.clone(),
        line: alert.line,
        ..Finding::new(Scan::Imported, SARIF, severity, message)
    };
    let blob = alert.file.as_ref().and_then(|path| change.listing.version(&RawPath::new(path)));
    let blob = blob.map(|version| version.id.to_string());
    let is_edited = |path: &String| {
        let is_new = |line: u32, edit: &crate::git::Edit| edit.new.contains(&(line as usize).saturating_sub(1));
        change
            .file(path)
            .is_some_and(|file| alert.line.is_none_or(|line| file.edits.iter().any(|edit| is_new(line, edit))))
    };
    let found = Standing::new(finding, alert.file.as_ref().is_some_and(is_edited));
    (blob.is_some() || alert.file.is_none()).then_some(Standing { is_stale: blob != alert.blob, ..found })
}

fn open(facts: &Facts) -> impl Iterator<Item = &Standing> {
    facts.findings().iter().filter(|found| found.finding.scan == Scan::Imported && found.accepted.is_none())
}

/// Those in a changed file, or in none. A tool cannot say which of them the change caused.
pub(super) fn in_change(facts: &Facts) -> impl Iterator<Item = &Standing> {
    let is_changed = |path: &String| facts.change.as_ref().is_some_and(|change| change.file(path).is_some());
    open(facts).filter(move |found| found.finding.file.as_ref().is_none_or(is_changed))
}

/// Only errors in the change are worth the Inbox, and a linter's flood must not bury the rest of it.
pub(super) fn items(facts: &Facts) -> Vec<Item> {
    let errors = in_change(facts).filter(|found| found.finding.severity == Severity::High);
    errors.take(MOST_IN_INBOX).filter_map(|found| item(facts, found)).collect()
}

/// The others, which the person may let stand all the same.
pub fn undisposed(facts: &Facts) -> Vec<Item> {
    let listed: HashSet<_> = items(facts).into_iter().map(|item| item.acceptable).collect();
    open(facts).filter_map(|found| item(facts, found)).filter(|item| !listed.contains(&item.acceptable)).collect()
}

fn item(facts: &Facts, found: &Standing) -> Option<Item> {
    let item = Item::new(Kind::Audit, Owner::Agent, found.identity(), &found.title(), Subject::Finding(found.clone()));
    Some(item.acceptable(acceptance::of_finding(found, facts.change.as_ref()?)))
}

pub(super) fn is_open(facts: &Facts, item: &Item) -> bool {
    item.acceptable.as_ref().is_none_or(|subject| acceptance::reason_for(&facts.state, subject).is_none())
}

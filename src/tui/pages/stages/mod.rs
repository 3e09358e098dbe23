//! The pages of the evidence: each stage, their aggregate, a comparison and the grade.

mod figures;
mod stage;

pub use figures::{comparison, grade, quality};
pub use stage::stage;

use super::Detail;
use super::sheet::Sheet;
use crate::base::text::capitalised;
use crate::judge::evidence::{Aggregate, Stages, Status, spoken};
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

/// The most of any one list on a page.
const LISTED: usize = 200;

pub fn role(status: Status) -> Role {
    match status {
        Status::Passed | Status::Completed => Role::Good,
        Status::Failed => Role::Bad,
        Status::NotRun => Role::Faint,
        Status::Waived => Role::Accent,
        Status::Incomplete | Status::NotVerified => Role::Warning,
    }
}

pub fn mark(status: Status) -> Phrase {
    say(role(status), format!("{} ", status.mark()))
}

pub fn aggregate(stages: &Stages) -> Phrase {
    let status = match stages.aggregate {
        Aggregate::Blocked => Status::Failed,
        Aggregate::Incomplete | Aggregate::NeedsReview => Status::Incomplete,
        Aggregate::Verified => Status::Passed,
    };
    mark(status).and(role(status), capitalised(&spoken(stages.aggregate))).on(Role::Strong)
}

pub fn overview(stages: &Stages, width: usize) -> Detail {
    let mut sheet = Sheet::new(width);
    sheet.wrap(aggregate(stages).and(Role::Text, format!(": {}.", stages.reason))).gap();
    sheet.field("Confidence", stages.confidence.word()).field("Judgments", stages.counts.to_string());
    sheet.field(
        "Audience",
        if stages.is_human_validated { "validated by a person" } else { "not validated by a person" },
    );
    if let Some(signal) = stages.signal {
        sheet.field(
            "Comparison",
            format!("{signal}{}", if stages.is_inconsistent { ", with flips or cycles" } else { "" }),
        );
    }
    sheet.heading("Stages");
    for (stage, report) in stages.all() {
        sheet.hang(
            mark(report.status).and(Role::Text, capitalised(stage.word())).fitted(13),
            plain(&report.description),
        );
    }
    open_findings(&mut sheet, stages);
    Detail::new(say(Role::Strong, "Evidence"), sheet)
}

fn open_findings(sheet: &mut Sheet, stages: &Stages) {
    let lines = stages.open_findings.iter().map(|title| (say(Role::Warning, "! "), plain(title)));
    listing(sheet, &format!("Findings without a disposition · {}", stages.open_findings.len()), lines);
}

/// Left out when it has no lines. Each is a lead and its text.
fn listing(sheet: &mut Sheet, heading: &str, mut lines: impl Iterator<Item = (Phrase, Phrase)>) {
    for (at, (lead, text)) in lines.by_ref().take(LISTED).enumerate() {
        if at == 0 {
            sheet.heading(heading);
        }
        sheet.hang(lead, text);
    }
    if let more @ 1.. = lines.count() {
        sheet.text(Role::Faint, &format!("and {more} more"));
    }
}

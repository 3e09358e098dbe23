//! An item's evidence in one line, for a report that cannot link to it.

use super::{Item, Subject};
use crate::base::text::{count, listed};

impl Item {
    pub fn evidence(&self) -> String {
        match &self.subject {
            Subject::Fault(fault) => fault.to_string(),
            Subject::Decision(_, tracked) => {
                format!("{} is pending. {}", tracked.item.asked.id, tracked.item.asked.evidence)
            }
            Subject::Gate(_, gate) => format!("{} is {}, for {}.", gate.path, gate.status, listed(&gate.triggered_by)),
            Subject::Imported(acts) => {
                format!("No trusted key signed: {}.", listed(&acts.iter().map(|act| &act.title).collect::<Vec<_>>()))
            }
            Subject::OlderViolations(all) => {
                format!("{} that the base had, and no baseline accepts.", count(all.len(), "violation"))
            }
            Subject::Finding(found) => {
                format!("A {} finding, {}, at {}.", found.finding.severity, found.finding.category.0, found.place())
            }
            Subject::Claim(claim) => match &claim.ran {
                Some(ran) => {
                    format!("The transcript of run {} has `{}`, and {}.", ran.link.run, ran.command, claim.reason)
                }
                None => format!("The transcript of run {} has no such command.", claim.link.run),
            },
            Subject::Alarm(alarm) => format!("In the transcript of run {}.", alarm.link.run),
            Subject::Waiting(run) => format!("In the transcript of run {}.", run.id),
            Subject::Check(result) => format!("{} records it.", result.path),
            Subject::Report(report) => format!("{} says so.", report.path),
            Subject::Ran(check) | Subject::Unproven(check) => {
                format!("The check is {}. {}", check.status, check.remedy())
            }
            Subject::Refusal(refusal) => refusal.error.clone(),
            Subject::Conflict(path) => format!("git's index has {path} unmerged."),
            Subject::Explained { markdown, .. } => markdown.split("\n\n").next().unwrap_or_default().to_owned(),
            Subject::MissingProof(remedy) => remedy.clone(),
            Subject::Summary => self.title.clone(),
        }
    }
}

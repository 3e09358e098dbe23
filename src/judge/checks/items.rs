//! What checks put in the Inbox, and what they leave unproven.

use super::{Check, Status, declared, spot_checks};
use crate::base::digest::Digest;
use crate::base::text::listed;
use crate::judge::evidence::is_executable_waived;
use crate::judge::facts::Facts;
use crate::judge::gate::Stage;
use crate::judge::inbox::{Item, Kind, Owner, Subject};
use crate::judge::verdict::goes_without;
use crate::project::settings::Settings;

pub fn items(facts: &Facts) -> Vec<Item> {
    let item = |check: &Check, owner, title: String| {
        let since = check.run.as_ref().map(|run| run.entry.act.at);
        let title = crate::base::redact::redact(&title);
        Item::new(Kind::Check, owner, &check.command, &title, Subject::Ran(Box::new(check.clone()))).since(since)
    };
    let mut items = Vec::new();
    for check in declared(facts) {
        let failed = check.run.as_ref().filter(|run| run.status == Status::Failed && check.status != Status::Rejected);
        if let Some(run) = failed {
            let since = if run.is_fresh { "" } else { ", and has not been run since the last edit" };
            let title = format!("`{}` {}{since}", check.command, run.record.outcome());
            items.push(item(&check, Owner::Agent, title).blocking(Stage::Dev));
        } else if let Some(run) = check.signed_run().filter(|run| run.status == Status::Failed) {
            // Anyone can write an unsigned record, so it does not answer for the person's own run.
            let title = format!("`{}` {} for you; only an agent has seen it pass", check.command, run.record.outcome());
            items.push(
                item(&Check { run: Some(run.clone()), ..check.clone() }, Owner::Person, title).blocking(Stage::Release),
            );
        }
    }
    for check in spot_checks(facts) {
        if let Some(run) = check.run.as_ref().filter(|run| run.is_fresh && run.status == Status::Failed) {
            let title = format!("Spot check `{}` {}", check.command, run.record.outcome());
            let subject = Digest::of([&check.command, &run.record.fingerprint.to_string()]);
            items.push(item(&check, Owner::Person, title).blocking(Stage::Release).acceptable(subject));
        }
    }
    items
}

/// Each declared check that is not fresh and passing, and has not failed either.
pub fn missing(facts: &Facts) -> Vec<Item> {
    let checks = declared(facts);
    if checks.is_empty() && facts.change.is_some() && !is_executable_waived(facts) {
        let remedy = format!(
            "Run `signoff init`, or declare the project's checks under [commands] in {}. With none to declare, `signoff waive executable`.",
            Settings::path(&facts.state.layout)
        );
        return vec![Item::lacking(Stage::Qa, Kind::Check, "No check is declared", remedy)];
    }
    let lacking = checks.into_iter().filter_map(|check| {
        let what = match (check.status, &check.run) {
            (Status::Passed | Status::Excused | Status::Failed, _) => return None,
            _ if check.denial.is_some() && goes_without(facts, &check.command) => return None,
            (Status::Running, _) => "is running".to_owned(),
            (Status::Rejected, _) => format!("is rejected: {}", check.denial.as_deref().unwrap_or_default()),
            (Status::Void, Some(run)) => format!("is void: {} changed while it ran", listed(&run.record.moved)),
            (Status::Stale, _) => "is stale".to_owned(),
            _ => "has not been run".to_owned(),
        };
        let title = format!("`{}` {what}", check.command);
        let (key, stage) =
            (check.command.clone(), if check.declared.other_feature.is_some() { Stage::Release } else { Stage::Qa });
        Some(Item::new(Kind::Check, Owner::Person, key, &title, Subject::Unproven(Box::new(check))).blocking(stage))
    });
    lacking.collect()
}

impl Check {
    /// What would make it fresh and passing.
    pub fn remedy(&self) -> &'static str {
        match self.status {
            Status::Passed | Status::Excused => "",
            Status::Running => "Wait for it to end.",
            Status::Failed => "Fix the cause, then run `signoff check`.",
            Status::Rejected if self.declared.patterns.is_some() => "Correct the pattern in the harness contract.",
            Status::Rejected => "Change the command, or let exactly it run: `signoff check --approve COMMAND`.",
            Status::Void => {
                "Run it again. If it writes them on every run, and they are no part of the work: `signoff check --ignore-written`."
            }
            Status::Stale | Status::NotRun => "Run `signoff check`.",
        }
    }
}

//! The audience stage: what the people whom the change is for made of it.

use std::collections::HashSet;
use std::sync::Arc;

use super::{StageReport, Status};
use crate::base::digest::Digest;
use crate::base::text::{count, fold};
use crate::judge::facts::Facts;
use crate::judge::inbox::{Item, Kind, Owner, Subject};
use crate::project::evidence::{Evidence, Need, Response, Stage};
use crate::project::records::{Entry, Provenance};

const REMEDY: &str = "Add responses with `signoff evidence respond`, or run `signoff waive audience --reason …`.";

pub struct Heard<'a> {
    pub response: &'a Response,
    /// Once the record's signature is weighed.
    pub provenance: Provenance,
    pub entry: &'a Arc<Entry>,
}

/// Each respondent's latest response to exactly this change, newest first.
pub fn responses(facts: &Facts) -> Vec<Heard<'_>> {
    let (now, mut all) = (facts.seal(), Vec::new());
    for entry in facts.state.entries() {
        if let Some(Evidence::Responses { seal, responses }) = Evidence::of(entry)
            && Some(seal) == now.as_ref()
        {
            all.extend(responses.iter().map(|response| Heard {
                response,
                entry,
                provenance: response.provenance.within(entry),
            }));
        }
    }
    // Nobody else can answer over a person's response.
    all.sort_by_key(|heard| heard.provenance == Provenance::Human);
    let mut seen = HashSet::new();
    all.into_iter().rev().filter(|heard| seen.insert(fold(&heard.response.respondent))).collect()
}

pub(super) fn report(facts: &Facts) -> StageReport {
    let (heard, settings) = (responses(facts), &facts.state.settings.evidence);
    let minimum = settings.minimum_responses.0;
    let against = heard.iter().filter(|heard| heard.response.approves == Some(false)).count();
    let against = if against > 0 { format!(", {against} against") } else { String::new() };
    let has_person = heard.iter().any(|heard| heard.provenance == Provenance::Human);
    let has_earlier =
        facts.state.entries().any(|entry| matches!(Evidence::of(entry), Some(Evidence::Responses { .. })));
    let report = match heard.len() {
        0 if settings.audience == Need::Optional => StageReport::new(Status::NotRun, "no response; it is optional"),
        0 if has_earlier => StageReport::lacking(Status::NotVerified, "the responses are to an earlier change", REMEDY),
        0 => StageReport::lacking(Status::NotRun, format!("0 of {}", count(minimum, "response")), REMEDY),
        number if number < minimum => {
            let description = format!("{number} of {}{against}", count(minimum, "response"));
            StageReport::lacking(Status::Incomplete, description, REMEDY)
        }
        number => {
            let caveat = if has_person { "" } else { ", none from a person" };
            StageReport::new(Status::Completed, format!("{}{against}{caveat}", count(number, "response")))
        }
    };
    report.resting_on(heard.iter().map(|heard| (heard.provenance, heard.entry)))
}

/// A response against the change is a finding, which the person may let stand.
pub(super) fn objections(facts: &Facts) -> Vec<Item> {
    let against = responses(facts).into_iter().filter(|heard| heard.response.approves == Some(false));
    let item = |Heard { response: Response { respondent, text, .. }, provenance, entry }: Heard| {
        let markdown = format!("**{respondent}** ({provenance}) objects to this change.\n\n{text}");
        let subject = Subject::Explained { markdown, row: Some(Stage::Audience.to_string()) };
        let title = format!("{respondent} objects{}{text}", if text.is_empty() { "" } else { ": " });
        let change = facts.seal().unwrap_or_default().change.to_string();
        Item::new(Kind::Evidence, Owner::Person, respondent, &title, subject)
            .acceptable(Digest::of([&title, &change]))
            .since(Some(entry.act.at))
    };
    against.map(item).collect()
}

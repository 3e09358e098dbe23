//! What a person has looked at and let stand. Each acceptance names exact content, and lapses with it.

use super::claims::{Alarm, Claim};
use super::facts::{Change, State};
use super::standing::Standing;
use crate::base::digest::Digest;
use crate::project::records::Deed;

/// A finding, in exactly this version of its file.
pub fn of_finding(found: &Standing, change: &Change) -> Digest {
    let file = found.finding.file.as_ref().and_then(|path| change.file(path));
    let sides = file.into_iter().flat_map(|file| [file.change.before, file.change.after]);
    let blobs = sides.map(|side| side.map(|version| version.id.to_string()).unwrap_or_default());
    Digest::of([found.identity(), found.place()].into_iter().chain(blobs))
}

pub fn of_claim(claim: &Claim) -> Digest {
    Digest::of([claim.link.run.to_string(), claim.link.event.0.to_string(), claim.line.to_string(), claim.text.clone()])
}

pub fn of_alarm(alarm: &Alarm) -> Digest {
    Digest::of([alarm.link.run.to_string(), alarm.link.event.0.to_string(), alarm.title.clone()])
}

/// Who accepted it and why.
pub fn reason_for(state: &State, wanted: &Digest) -> Option<String> {
    state.acts.iter().rev().find_map(|act| match &act.deed {
        Deed::Acceptance { subject, reason, .. } if subject == wanted => Some(format!("{}: {reason}", act.by)),
        _ => None,
    })
}

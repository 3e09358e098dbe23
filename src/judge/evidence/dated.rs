//! Whether evidence that names no content, and has only a time, is still about this change.

use jiff::{SignedDuration, Timestamp};

use crate::judge::facts::{Change, Facts};
use crate::project::reports::{Commitment, VerifierReport};

/// A checkout writes a report and the code that it is about in no particular order, within about this.
const CHECKOUT: SignedDuration = SignedDuration::from_secs(2);

/// The changed files of code that are newer.
pub fn edited_after(change: &Change, time: Timestamp) -> impl Iterator<Item = &str> {
    let later = change.code().filter(move |file| change.edited.get(&file.change).is_none_or(|edited| *edited > time));
    later.map(|file| file.path.as_str())
}

/// Until the change has been read, nothing is.
pub fn is_unedited_since(facts: &Facts, time: Timestamp) -> bool {
    facts.change.as_ref().is_some_and(|change| edited_after(change, time).next().is_none())
}

pub fn is_fresh(facts: &Facts, report: &VerifierReport) -> bool {
    let slack = match report.commitment {
        Commitment::Uncommitted => SignedDuration::ZERO,
        Commitment::Current => CHECKOUT,
        Commitment::BeforeCode => return false,
    };
    report.written.is_some_and(|written| is_unedited_since(facts, written + slack))
}

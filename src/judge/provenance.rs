//! Who stands behind an answer: it is a person's only if their latest signed act says exactly the same.

use super::facts::State;
use crate::project::decisions::Decision;
use crate::project::features::Slug;
use crate::project::harness::{Gate, GateStatus};
pub use crate::project::records::Provenance;
use crate::project::records::{Act, Deed};

/// A decision or gate, with what the files alone cannot say of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tracked<T> {
    pub item: T,
    /// `None` while it waits.
    pub provenance: Option<Provenance>,
    /// The base already had this answer.
    pub predates_change: bool,
    /// It left its file unanswered, and is known from a copy.
    pub vanished: bool,
}

/// Something that a person answers, and the deed that vouches for its answer.
pub trait Answerable: Clone {
    /// `None` while it waits.
    fn deed(&self) -> Option<Deed>;
    fn is_subject_of(&self, deed: &Deed) -> bool;
}

impl Answerable for Decision {
    fn deed(&self) -> Option<Deed> {
        (!self.is_pending()).then(|| Deed::Decision {
            id: self.asked.id.clone(),
            question: self.asked.digest(),
            status: self.status,
            choice: self.choice().unwrap_or_default().to_owned(),
        })
    }

    fn is_subject_of(&self, deed: &Deed) -> bool {
        matches!(deed, Deed::Decision { id, question, .. } if *id == self.asked.id && *question == self.asked.digest())
    }
}

impl Answerable for Gate {
    fn deed(&self) -> Option<Deed> {
        (self.status != GateStatus::Pending).then(|| Deed::Gate {
            id: self.id.clone(),
            request: self.digest(),
            status: self.status,
            reason: self.reason.clone(),
        })
    }

    fn is_subject_of(&self, deed: &Deed) -> bool {
        matches!(deed, Deed::Gate { id, request, .. } if *id == self.id && *request == self.digest())
    }
}

pub fn latest_act<'acts>(acts: &'acts [Act], feature: &Slug, subject: &impl Answerable) -> Option<&'acts Act> {
    acts.iter().rfind(|act| act.feature == *feature && subject.is_subject_of(&act.deed))
}

pub fn track<T: Answerable>(item: T, feature: &Slug, acts: &[Act], at_base: &[T]) -> Tracked<T> {
    let deed = item.deed();
    let is_signed = latest_act(acts, feature, &item).map(|act| &act.deed) == deed.as_ref();
    let provenance = deed.as_ref().map(|_| if is_signed { Provenance::Human } else { Provenance::Imported });
    let predates_change = deed.is_some() && at_base.iter().any(|old| old.deed() == deed);
    Tracked { item, provenance, predates_change, vanished: false }
}

/// Puts back each copied decision that left the checkpoint, or fell back to an older question, unanswered.
pub fn restore_vanished(decisions: &mut Vec<Tracked<Decision>>, copies: Vec<Decision>, feature: &Slug, acts: &[Act]) {
    use crate::project::decisions::Status::Pending;
    for copy in copies {
        let is_answered = latest_act(acts, feature, &copy)
            .is_some_and(|act| !matches!(act.deed, Deed::Decision { status: Pending, .. }));
        let known = decisions.iter().position(|known| known.item.asked.id == copy.asked.id);
        let is_newer = |known: &Decision| known.asked != copy.asked && known.updated_at < copy.updated_at;
        if is_answered || known.is_some_and(|at| !is_newer(&decisions[at].item)) {
            continue;
        }
        let restored = Tracked { item: copy, provenance: None, predates_change: false, vanished: true };
        match known {
            Some(at) => decisions[at] = restored,
            None => decisions.push(restored),
        }
    }
}

/// The signed act behind the summary's acknowledgement, if there is one.
pub fn acknowledging_act(state: &State) -> Option<&Act> {
    let summary = &state.feature.summary;
    let (by, hash) = (summary.acknowledged_by()?, summary.stated_hash()?);
    let vouches = |deed: &Deed| matches!(deed, Deed::Acknowledgement { source_hash, name, .. } if source_hash == hash && name == by);
    state.acts.iter().rfind(|act| act.feature == *state.slug() && vouches(&act.deed))
}

pub fn of_acknowledgement(state: &State) -> Option<Provenance> {
    let by_signature = if acknowledging_act(state).is_some() { Provenance::Human } else { Provenance::Imported };
    state.feature.summary.acknowledged_by().map(|_| by_signature)
}

/// A human act that is in the files with no trusted signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    pub feature: Slug,
    pub title: String,
    /// Who the files say did it.
    pub claimed_by: Option<String>,
    /// What confirming it signs.
    pub deed: Deed,
    pub predates_change: bool,
}

pub fn imported(state: &State) -> Vec<Imported> {
    let mut all = Vec::new();
    for requests in state.requests() {
        let feature = &requests.feature;
        all.extend(requests.decisions.iter().filter_map(|tracked| {
            let decision = &tracked.item;
            let title = format!(
                "{} {} → {}",
                decision.asked.id,
                decision.asked.title(),
                decision.choice().unwrap_or(decision.status.word())
            );
            tracked.as_imported(
                feature,
                title,
                decision.resolution.as_ref().and_then(|resolution| resolution.by.clone()),
            )
        }));
        all.extend(requests.gates.iter().filter_map(|tracked| {
            let gate = &tracked.item;
            tracked.as_imported(feature, format!("Gate {} {}", gate.id, gate.status), gate.decided_by.clone())
        }));
    }
    let summary = &state.feature.summary;
    if let (Some(Provenance::Imported), Some(name)) = (of_acknowledgement(state), summary.acknowledged_by()) {
        let (source_hash, note) =
            (summary.stated_hash().unwrap_or_default().to_owned(), summary.note().map(str::to_owned));
        all.push(Imported {
            feature: state.slug().clone(),
            title: "Summary acknowledged".to_owned(),
            claimed_by: Some(name.to_owned()),
            deed: Deed::Acknowledgement { source_hash, name: name.to_owned(), note, code: None },
            predates_change: state.feature.was_acknowledged_at_base,
        });
    }
    let accepted = super::baseline::unvouched(state);
    if let Some(first) = accepted.first() {
        let title =
            format!("Baseline accepts {}, first {first}", crate::base::text::count(accepted.len(), "violation"));
        let deed = Deed::Baseline { accepted };
        all.push(Imported { feature: state.slug().clone(), title, claimed_by: None, deed, predates_change: false });
    }
    // Another feature's history is no business of this change.
    all.retain(|act| act.feature == *state.slug() || !act.predates_change);
    all
}

impl<T: Answerable> Tracked<T> {
    fn as_imported(&self, feature: &Slug, title: String, claimed_by: Option<String>) -> Option<Imported> {
        let deed = self.item.deed().filter(|_| self.provenance == Some(Provenance::Imported))?;
        Some(Imported { feature: feature.clone(), title, claimed_by, deed, predates_change: self.predates_change })
    }
}

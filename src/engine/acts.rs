//! Human acts. Each names what was on screen, is refused if that has changed, and is signed before it is written.

use std::collections::HashSet;

use color_eyre::eyre::{OptionExt, Result, bail, ensure};
use jiff::Timestamp;

use super::{Engine, Person};
use crate::base::clock;
use crate::base::digest::Digest;
use crate::base::text::{count, one_line};
use crate::judge::baseline::{self, Candidate};
use crate::judge::facts::State;
use crate::judge::inbox;
use crate::judge::provenance::{self, Answerable, Imported, Tracked};
use crate::project::baseline::Baseline;
use crate::project::decisions::{self, Checkpoint, Decision, Status};
use crate::project::features::{FeatureFiles, Slug};
use crate::project::harness::{Gate, GateStatus, release_progress};
use crate::project::personal::RememberedBase;
use crate::project::records::{self, Act, Deed, SigningKey};
use crate::project::shared_file::Writer;
use crate::project::summary::CodeMark;

#[derive(Clone, Debug)]
pub enum HumanAct {
    /// The status `pending` withdraws the answer that is there.
    Resolve {
        feature: Slug,
        seen: Box<Tracked<Decision>>,
        status: Status,
        choice: String,
    },
    DecideGate {
        feature: Slug,
        seen: Box<Gate>,
        status: GateStatus,
        reason: Option<String>,
    },
    Confirm(Vec<Imported>),
    Acknowledge {
        seen: Digest,
        name: String,
        note: Option<String>,
    },
    Baseline {
        seen: Digest,
        chosen: Vec<Candidate>,
    },
    /// Lets an Inbox item stand.
    Accept {
        subject: Digest,
        reason: String,
    },
    /// `None` goes back to finding it.
    SetBase(Option<String>),
}

/// One act under way, holding the project's write lock.
pub(super) struct Acting<'a> {
    pub state: &'a State,
    pub writer: Writer<'a>,
    by: String,
    key: SigningKey,
    folder: std::path::PathBuf,
}

impl Engine {
    /// The name that acts are made under, unless the person gives another.
    pub fn person_name(&self) -> String {
        self.repo
            .user_name()
            .or_else(|| std::env::var("USER").ok())
            .filter(|name| !name.trim().is_empty())
            .unwrap_or_else(|| "human".to_owned())
    }

    /// Says what was done.
    pub fn perform(&mut self, _: Person, act: HumanAct) -> Result<String> {
        self.state = None;
        let state = self.state();
        let done = self.dispatch(&state, act);
        self.wrote(&state.layout);
        done
    }

    fn dispatch(&mut self, state: &State, act: HumanAct) -> Result<String> {
        match act {
            HumanAct::Resolve { feature, seen, status, choice } => {
                self.acting(state)?.resolve(&feature, &seen, status, choice.trim())
            }
            HumanAct::DecideGate { feature, seen, status, reason } => {
                self.acting(state)?.decide_gate(&feature, &seen, status, filled(reason))
            }
            HumanAct::Confirm(seen) => self.acting(state)?.confirm(seen),
            HumanAct::Acknowledge { seen, name, note } => {
                let code = self.measured()?.1.mark();
                self.acting(state)?.acknowledge(&seen, &one_line(&name), filled(note), code)
            }
            HumanAct::Baseline { seen, chosen } => {
                let standing = self.propose_baseline()?.candidates;
                self.acting(state)?.record_baseline(&seen, &chosen, &standing)
            }
            HumanAct::Accept { subject, reason } => {
                let item = inbox::acceptable(&self.facts())
                    .into_iter()
                    .find(|item| item.acceptable.as_ref() == Some(&subject));
                let title = item.ok_or_eyre("it changed while you were reading it; read it again")?.title;
                let reason = filled(Some(reason)).ok_or_eyre("accepting it needs a reason")?;
                self.acting(state)?.sign(state.slug(), Deed::Acceptance { subject, title: title.clone(), reason })?;
                Ok(format!("Accepted: {title}"))
            }
            HumanAct::SetBase(revision) => {
                let commit = revision.as_deref().map(|revision| super::resolve(&self.repo, revision)).transpose()?;
                let shares_history =
                    |commit| state.head.commit.and_then(|head| self.repo.merge_base(commit, head)).is_some();
                ensure!(commit.is_none_or(shares_history), "that commit shares no history with this branch");
                let base = commit.map(|commit| RememberedBase::new(Some(commit), true));
                self.personal.set_base(state.head.branch.as_deref(), base.as_ref())?;
                self.given_base = None;
                self.state = None;
                Ok(format!("The base is now {}", self.state().base))
            }
        }
    }

    pub(super) fn acting<'a>(&self, state: &'a State) -> Result<Acting<'a>> {
        let key = SigningKey::load_or_create(&self.user.state)?;
        Ok(Acting {
            state,
            writer: state.layout.writer()?,
            by: self.person_name(),
            key,
            folder: self.personal.acts_folder(),
        })
    }
}

fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| one_line(&text)).filter(|text| !text.is_empty())
}

impl Acting<'_> {
    pub fn sign(&self, feature: &Slug, deed: Deed) -> Result<()> {
        Ok(self.signed(feature, deed)?.store(&self.folder)?)
    }

    /// Not stored yet.
    pub fn signed(&self, feature: &Slug, deed: Deed) -> Result<records::Record> {
        let act = Act { feature: feature.clone(), by: self.by.clone(), at: Timestamp::now(), deed };
        records::Record::of(&act, Some(&self.key))
    }

    fn resolve(&self, feature: &Slug, seen: &Tracked<Decision>, status: Status, choice: &str) -> Result<String> {
        let (asked, id) = (&seen.item.asked, &seen.item.asked.id);
        let path = decisions::path(FeatureFiles { layout: &self.state.layout, slug: feature });
        let deed = Deed::Decision { id: id.clone(), question: asked.digest(), status, choice: choice.to_owned() };
        let mut is_signed = false;
        self.writer.update(&path, |text| {
            let mut checkpoint = Checkpoint::open(&path, feature, text)?;
            match checkpoint.get(id) {
                Some(now) if is_signed && now.deed().as_ref() == Some(&deed) => return Ok(None),
                Some(now) if now.asked == *asked => {
                    ensure!(now.deed() == seen.item.deed(), "{id} was answered elsewhere while you were reading it")
                }
                Some(now) if !seen.vanished || now.updated_at >= seen.item.updated_at => {
                    bail!("{id} changed while you were reading it; read it again")
                }
                _ => checkpoint.raise(asked, seen.item.raised_by.as_deref())?,
            }
            match status {
                Status::Pending => checkpoint.reopen(id)?,
                _ => checkpoint.resolve(id, status, choice, &self.by, &clock::now_text())?,
            }
            if !std::mem::replace(&mut is_signed, true) {
                self.sign(feature, deed.clone())?;
            }
            Ok(Some(checkpoint.into_text()))
        })?;
        Ok(match status {
            Status::Pending => format!("{id} is open again"),
            Status::Included => format!("{id} resolved: {choice}"),
            _ => format!("{id} {status}"),
        })
    }

    fn decide_gate(&self, feature: &Slug, seen: &Gate, status: GateStatus, reason: Option<String>) -> Result<String> {
        ensure!(status != GateStatus::Rejected || reason.is_some(), "rejecting a gate needs a reason");
        self.writer.update(&seen.path, |text| {
            let Some(text) = text else { bail!("{} is gone", seen.path) };
            let now = Gate::parse(&seen.path, text)?;
            ensure!(
                now.status == GateStatus::Pending,
                "{} is already {}, and a decided gate never changes",
                now.id,
                now.status
            );
            ensure!(now.digest() == seen.digest(), "{} changed while you were reading it; read it again", seen.id);
            self.sign(
                feature,
                Deed::Gate { id: now.id.clone(), request: now.digest(), status, reason: reason.clone() },
            )?;
            Ok(Some(now.decided(text, status, &self.by, reason.as_deref())?))
        })?;
        let progress = FeatureFiles { layout: &self.state.layout, slug: feature }.in_plans("progress.json");
        self.writer.update(&progress, |text| {
            Ok(text.map(|text| release_progress(&progress, text, &seen.id)).transpose()?)
        })?;
        Ok(format!("{} {status}", seen.title()))
    }

    fn confirm(&self, seen: Vec<Imported>) -> Result<String> {
        let now = provenance::imported(self.state);
        if let Some(changed) = seen.iter().find(|act| !now.contains(act)) {
            bail!("this changed while you were reading it: {}", changed.title);
        }
        ensure!(!seen.is_empty(), "nothing is ticked");
        let total = seen.len();
        seen.into_iter().try_for_each(|act| self.sign(&act.feature, act.deed))?;
        Ok(format!("{} confirmed", count(total, "act")))
    }

    fn record_baseline(&self, seen: &Digest, chosen: &[Candidate], standing: &[Candidate]) -> Result<String> {
        ensure!(!chosen.is_empty(), "nothing is ticked");
        let standing: HashSet<_> = standing.iter().map(|candidate| &candidate.key).collect();
        if let Some(gone) = chosen.iter().find(|candidate| !standing.contains(&candidate.key)) {
            bail!("this changed while you were reading it: {}; open the baseline again", gone.title);
        }
        let (path, keys) =
            (Baseline::path(&self.state.layout), chosen.iter().map(|candidate| &candidate.key).collect::<HashSet<_>>());
        self.writer.update(&path, |text| {
            let old = text.map(|text| Baseline::parse(&path, text)).transpose()?.unwrap_or_default().accepted;
            ensure!(Digest::of(&old) == *seen, "{path} changed while you were reading it; open the baseline again");
            let new = baseline::recorded(&old, chosen);
            // Only the chosen keys are signed, so that entries slipped in by others stay imported.
            self.sign(
                self.state.slug(),
                Deed::Baseline { accepted: new.iter().filter(|key| keys.contains(key)).cloned().collect() },
            )?;
            Ok(Some(Baseline::rewritten(text, &new)?))
        })?;
        Ok(format!("{} recorded as debt", count(chosen.len(), "violation")))
    }

    fn acknowledge(&self, seen: &Digest, name: &str, note: Option<String>, code: CodeMark) -> Result<String> {
        let summary = &self.state.feature.summary;
        let source_hash = summary.stated_hash().unwrap_or_default().to_owned();
        let deed = Deed::Acknowledgement { source_hash, name: name.to_owned(), note: note.clone(), code: Some(code) };
        ensure!(!name.is_empty(), "an acknowledgement needs a name");
        ensure!(
            summary.can_be_acknowledged(),
            "the summary is {}; write it first with `signoff summary --write`",
            summary.freshness
        );
        self.writer.update(&summary.path, |text| {
            ensure!(
                Digest::of(text) == *seen && summary.digest() == *seen,
                "the summary changed while you were reading it; read it again"
            );
            self.sign(self.state.slug(), deed.clone())?;
            Ok(Some(summary.with_acknowledgement(name, note.as_deref())))
        })?;
        Ok(format!("Summary acknowledged by {name}"))
    }
}

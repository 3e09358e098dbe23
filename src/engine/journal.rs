//! Writing records, and reading back those of one worktree.

use std::path::PathBuf;
use std::sync::Arc;

use color_eyre::eyre::Result;
use jiff::Timestamp;

use super::{Engine, Person};
use crate::base::fault::{Fault, OrNote};
use crate::git::Oid;
use crate::judge::facts::{Base, BaseOrigin};
use crate::project::features::Slug;
use crate::project::records::{Act, Deed, Entry, Provenance, Record, Signer, SigningKey, TrustedKeys, signers_path};
use crate::project::{Layout, handoff};

impl Engine {
    /// Stores evidence for the feature in view. A person's is signed, and also kept where `git clean` cannot reach.
    pub fn record(&mut self, person: Option<Person>, deed: Deed) -> Result<Entry> {
        let state = self.state();
        let key = person.map(|_| SigningKey::load_or_create(&self.user.state)).transpose()?;
        let by = if person.is_some() { self.person_name() } else { Provenance::Agent.to_string() };
        let act = Act { feature: state.slug().clone(), by, at: Timestamp::now(), deed };
        let record = Record::of(&act, key.as_ref())?;
        if person.is_some() {
            record.store(&self.own_records(&state.layout))?;
        }
        let path = format!("{}/{}", state.layout.state_path("local/records"), record.file_name());
        state.layout.writer()?.write(&path, &record.text())?;
        self.wrote(&state.layout);
        let provenance = if person.is_some() { Provenance::Human } else { Provenance::Agent };
        Ok(Entry { act, provenance, is_intact: person.is_some(), record })
    }

    /// Drops an old record's local copies, and the files under `local/` that only it used. What stays is only clutter.
    pub(super) fn forget(&self, layout: &Layout, entry: &Entry, own_files: impl Iterator<Item = String>) {
        let (name, local) = (entry.record.file_name(), layout.root.join(layout.state_path("local")));
        crate::base::files::remove(&self.own_records(layout).join(&name)).ok();
        // A record may be anyone's writing, so its paths are not taken on trust.
        let paths = own_files.map(|path| layout.root.join(path)).chain([local.join("records").join(name)]);
        for path in paths.filter_map(|path| path.canonicalize().ok()).filter(|path| path.starts_with(&local)) {
            crate::base::files::remove(&path).ok();
        }
    }

    fn own_records(&self, layout: &Layout) -> PathBuf {
        self.personal.worktree_folder(&layout.root).join("records")
    }

    /// Signers are read at the base, so that a change cannot vouch for itself.
    pub(super) fn trusted_keys(&self, layout: &Layout, base: &Base, faults: &mut Vec<Fault>) -> TrustedKeys {
        let mut trusted = TrustedKeys::default();
        if let Some(own) = SigningKey::load(&self.user.state).or_note(faults) {
            trusted.trust_own(&own);
        }
        trusted.trust_listed(&self.trusted_signers(layout, base, faults));
        trusted
    }

    /// Where the base is a fork from a branch, as that branch stands now: a key that it gains or loses counts at once.
    pub(super) fn trusted_signers(&self, layout: &Layout, base: &Base, faults: &mut Vec<Fault>) -> Vec<Signer> {
        let tip = match &base.origin {
            BaseOrigin::Given(_) => self.given_base.as_ref().map(|(_, commit)| *commit),
            BaseOrigin::MergeBase(_) => self.repo.default_branch().map(|default| default.tip),
            _ => None,
        };
        self.signers_at(layout, tip.or(base.commit), faults)
    }

    pub(super) fn signers_at(&self, layout: &Layout, commit: Option<Oid>, faults: &mut Vec<Fault>) -> Vec<Signer> {
        let path = signers_path(layout);
        Signer::list(&path, &self.text_at(commit, &path).unwrap_or_default(), faults)
    }

    pub(super) fn load_journal(
        &self,
        layout: &Layout,
        slug: &Slug,
        trusted: &TrustedKeys,
        faults: &mut Vec<Fault>,
    ) -> Vec<Arc<Entry>> {
        let [local, committed] =
            [layout.state_path("local/records"), handoff::folder(layout, slug)].map(|folder| layout.root.join(folder));
        let folders = [self.personal.acts_folder(), self.own_records(layout), local, committed];
        self.read_records(&folders, trusted, faults)
    }

    pub(super) fn read_records(
        &self,
        folders: &[PathBuf],
        trusted: &TrustedKeys,
        faults: &mut Vec<Fault>,
    ) -> Vec<Arc<Entry>> {
        self.records.borrow_mut().read(folders, trusted, faults)
    }
}

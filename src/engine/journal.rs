//! Writing records, and reading back those of one worktree.

use std::path::PathBuf;

use color_eyre::eyre::Result;
use jiff::Timestamp;

use super::{Engine, Person};
use crate::base::fault::{Fault, OrNote};
use crate::git::Oid;
use crate::project::Layout;
use crate::project::features::Slug;
use crate::project::records::{Act, Deed, Entry, Provenance, Record, SigningKey, TrustedKeys, signers_path};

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
        Ok(Entry { act, provenance, record })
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
    pub(super) fn trusted_keys(&self, layout: &Layout, base: Option<Oid>, faults: &mut Vec<Fault>) -> TrustedKeys {
        let mut trusted = TrustedKeys::default();
        if let Some(own) = SigningKey::load(&self.user.state).or_note(faults) {
            trusted.trust_own(&own);
        }
        let signers = signers_path(layout);
        trusted.trust_listed(&signers, &self.text_at(base, &signers).unwrap_or_default(), faults);
        trusted
    }

    pub(super) fn load_journal(
        &mut self,
        layout: &Layout,
        slug: &Slug,
        trusted: &TrustedKeys,
        faults: &mut Vec<Fault>,
    ) -> Vec<std::sync::Arc<Entry>> {
        let [local, committed] =
            ["local/records", &format!("records/{slug}")].map(|inner| layout.root.join(layout.state_path(inner)));
        let folders = [self.personal.acts_folder(), self.own_records(layout), local, committed];
        self.records.read(&folders, trusted, faults)
    }
}

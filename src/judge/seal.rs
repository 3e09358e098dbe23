//! Naming a change by its content, so that evidence stays with it through commits and rebases.

use super::facts::{BaseOrigin, Change, Facts};
use crate::base::digest::{Digest, Hasher};
use crate::git::FileChange;
use crate::project::layout::is_state;
use crate::project::terms::Seal;

/// Parts of the state folder that go on being written while and after a change is judged.
const PROGRESS: [&str; 5] = ["context", "plans", "briefings", "runtime", "local"];

impl Facts {
    /// `None` until the change has been read.
    pub fn seal(&self) -> Option<Seal> {
        let terms = &self.state.feature.terms;
        let change = self.change.as_ref()?;
        let digest = match &self.state.base.origin {
            // A handoff moves the base up to itself. Until new work begins, the change is still the one it signed.
            BaseOrigin::LastHandoff(handoff) if handoff.fingerprint == change.fingerprint() => &handoff.seal.change,
            _ => change.digest(),
        };
        Some(Seal { change: digest.clone(), requirements: terms.requirements.clone(), rules: terms.rules.clone() })
    }
}

impl Change {
    /// Nothing in it would be signed.
    pub fn is_empty(&self) -> bool {
        *self.digest() == Hasher::default().finish()
    }

    /// A rename is a removal and an addition, so that it does not matter whether it was recognised.
    pub fn digest(&self) -> &Digest {
        self.digest.get_or_init(|| {
            let sides = self.files.iter().flat_map(|file| {
                let FileChange { path, renamed_from, before, after } = &file.change;
                [(renamed_from.as_ref().unwrap_or(path), false, *before), (path, true, *after)]
            });
            let mut sides: Vec<_> =
                sides.filter_map(|(path, is_after, version)| Some((path, is_after, version?))).collect();
            sides.retain(|(path, is_after, _)| is_sealed(&path.text(), *is_after));
            sides.sort_by_key(|(path, is_after, _)| (*path, *is_after));
            let mut hasher = Hasher::default();
            for (path, is_after, version) in sides {
                hasher.add(&[u8::from(is_after)]);
                hasher.add_file(path.as_path(), version.mode, version.id.as_bytes());
            }
            hasher.finish()
        })
    }
}

/// A handoff adds records, so only their editing or removal is part of the change.
fn is_sealed(path: &str, is_after: bool) -> bool {
    match path.split('/').nth(1).filter(|_| is_state(path)) {
        Some("records") => !is_after,
        Some(folder) => !PROGRESS.contains(&folder),
        None => true,
    }
}

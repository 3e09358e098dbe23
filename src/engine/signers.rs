//! Whose sign-off counts.

use color_eyre::eyre::{OptionExt, Result};
use serde::Serialize;

use super::{Engine, Person};
use crate::base::fault::Fault;
use crate::git::Oid;
use crate::judge::facts::State;
use crate::project::Layout;
use crate::project::records::{Act, Deed, Signer, SigningKey, signers_path};

#[derive(Serialize)]
pub struct Listed {
    pub name: String,
    pub key: String,
    /// The base has it. Until then it counts only on its owner's machine.
    pub is_trusted: bool,
    pub is_own: bool,
}

impl Engine {
    /// As the worktree lists them.
    pub fn signers(&mut self) -> Result<Vec<Listed>> {
        let (state, mut faults) = (self.state(), Vec::new());
        let (now, own) = (
            listed_now(&state.layout, &mut faults),
            SigningKey::load(&self.user.state)?.map(|own| own.signer("").key()),
        );
        let trusted: Vec<_> =
            self.trusted_signers(&state.layout, &state.base, &mut faults).iter().map(Signer::key).collect();
        let listed = now.into_iter().map(|signer| {
            let key = signer.key();
            Listed { is_trusted: trusted.contains(&key), is_own: own.as_ref() == Some(&key), name: signer.name, key }
        });
        faults.into_iter().next().map_or_else(|| Ok(listed.collect()), |fault| Err(fault.into()))
    }

    pub fn own_signer(&self) -> Result<Signer> {
        Ok(SigningKey::load_or_create(&self.user.state)?.signer(&self.person_name()))
    }

    /// Set when the person has a key, and a clone would not trust it.
    pub fn caution_for_ci(&self, state: &State) -> Option<&'static str> {
        let own = SigningKey::load(&self.user.state).ok()??.signer("").key();
        let is_among = |signers: Vec<Signer>| signers.iter().any(|signer| signer.key() == own);
        match is_among(self.trusted_signers(&state.layout, &state.base, &mut Vec::new())) {
            true => None,
            false if is_among(listed_now(&state.layout, &mut Vec::new())) => Some(
                "CI will not trust your key for this change, since the base does not list it yet. It will for later ones.",
            ),
            false => Some(
                "CI will not trust your key until you run `signoff signer add` on the default branch, and commit that.",
            ),
        }
    }

    /// With no `line`, the person's own key.
    pub fn add_signer(&mut self, _: Person, line: Option<&str>) -> Result<String> {
        let state = self.state();
        let (acting, path) = (self.acting(&state)?, signers_path(&state.layout));
        let signer = line.map_or(Some(self.own_signer()?), Signer::parse);
        let signer =
            signer.ok_or_eyre("that is no ssh-ed25519 public key; its owner gets one from `signoff signer key`")?;
        acting.sign(state.slug(), Deed::Signer { key: signer.key() })?;
        acting.writer.update(&path, |text| {
            let is_listed = Signer::list(&path, text.unwrap_or_default(), &mut Vec::new())
                .iter()
                .any(|one| one.key() == signer.key());
            let lines = text.unwrap_or_default().lines().map(str::to_owned).chain([signer.line()]);
            Ok((!is_listed).then(|| lines.map(|line| line + "\n").collect()))
        })?;
        self.wrote(&state.layout);
        Ok(format!("{path} lists {}. It counts for others once the base branch has it", signer.name))
    }

    /// The file differs from the base's only by keys that the person added.
    pub(super) fn are_signers_vouched(&self, layout: &Layout, base: Option<Oid>, acts: &[Act]) -> bool {
        let keys = |signers: Vec<Signer>| signers.iter().map(Signer::key).collect::<Vec<_>>();
        let mut faults = Vec::new();
        let (then, now) = (keys(self.signers_at(layout, base, &mut faults)), keys(listed_now(layout, &mut faults)));
        let is_vouched =
            |key: &String| acts.iter().any(|act| matches!(&act.deed, Deed::Signer { key: added } if added == key));
        faults.is_empty()
            && then.iter().all(|key| now.contains(key))
            && now.iter().all(|key| then.contains(key) || is_vouched(key))
    }
}

fn listed_now(layout: &Layout, faults: &mut Vec<Fault>) -> Vec<Signer> {
    let path = signers_path(layout);
    let text = crate::base::fault::OrNote::or_note(layout.read_text(&path), faults);
    Signer::list(&path, &text.unwrap_or_default(), faults)
}

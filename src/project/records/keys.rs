//! The person's SSH signing key, and the public keys whose signatures count.

use std::path::{Path, PathBuf};

use color_eyre::eyre::{Result, eyre};
use ssh_key::private::Ed25519Keypair;
use ssh_key::{HashAlg, LineEnding, PrivateKey, SshSig};

use super::Signer;
use crate::base::fault::Fault;
use crate::base::files;
use crate::project::shared_file::unwritable;

/// Keeps a signature made for signoff from being valid anywhere else.
const NAMESPACE: &str = "signoff";

pub(super) type PublicKey = ssh_key::public::KeyData;

pub struct SigningKey(PrivateKey);

impl SigningKey {
    pub fn load(user_state: &Path) -> Result<Option<Self>, Fault> {
        let path = key_path(user_state);
        let name = path.to_string_lossy();
        let bytes = match files::read(&path) {
            Err(error) if files::is_absent(&error) => return Ok(None),
            read => read.map_err(|error| Fault::unreadable(name.as_ref(), error))?,
        };
        let remedy = "Restore it, or delete it and confirm your earlier acts with a new one.";
        let key = PrivateKey::from_openssh(bytes)
            .map_err(|error| Fault::new(name, format!("is no SSH key ({error})"), remedy))?;
        Ok(Some(Self(key)))
    }

    pub fn load_or_create(user_state: &Path) -> Result<Self> {
        let path = key_path(user_state);
        if !path.exists() {
            let mut seed = [0; 32];
            getrandom::fill(&mut seed).map_err(|error| eyre!("no randomness for a signing key: {error}"))?;
            let text =
                PrivateKey::new(Ed25519Keypair::from_seed(&seed).into(), NAMESPACE)?.to_openssh(LineEnding::LF)?;
            files::create_private(&path, text.as_bytes())
                .map_err(|error| unwritable(&path.to_string_lossy(), &error))?;
        }
        Self::load(user_state)?.ok_or_else(|| eyre!("{} vanished as it was made", path.display()))
    }

    pub fn signer(&self, name: &str) -> Signer {
        Signer { name: name.to_owned(), key: self.0.public_key().key_data().clone().into() }
    }

    pub(super) fn sign(&self, message: &[u8]) -> Result<String> {
        Ok(self.0.sign(NAMESPACE, HashAlg::Sha512, message)?.to_pem(LineEnding::LF)?)
    }
}

fn key_path(user_state: &Path) -> PathBuf {
    user_state.join("signing-key")
}

/// The key that made `signature`, if it is valid for `message`.
pub(super) fn signer(message: &[u8], signature: &str) -> Option<PublicKey> {
    let signature = SshSig::from_pem(signature).ok()?;
    let key = signature.public_key().clone();
    ssh_key::PublicKey::from(key.clone()).verify(NAMESPACE, message, &signature).ok().map(|()| key)
}

#[derive(Default)]
pub struct TrustedKeys(Vec<PublicKey>);

impl TrustedKeys {
    pub fn trust_own(&mut self, key: &SigningKey) {
        self.0.push(key.0.public_key().key_data().clone());
    }

    pub fn trust_listed(&mut self, signers: &[Signer]) {
        self.0.extend(signers.iter().map(|signer| signer.key.key_data().clone()));
    }

    pub(super) fn has(&self, key: &PublicKey) -> bool {
        self.0.contains(key)
    }
}

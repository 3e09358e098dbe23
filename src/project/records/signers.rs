//! The file of public keys whose signatures count.

use crate::base::fault::Fault;
use crate::base::text::one_line;
use crate::project::Layout;

const KIND: &str = "ssh-ed25519 ";

#[derive(Clone, Debug)]
pub struct Signer {
    pub name: String,
    pub(super) key: ssh_key::PublicKey,
}

pub fn signers_path(layout: &Layout) -> String {
    layout.state_path("config/signers")
}

impl Signer {
    /// An OpenSSH public key, alone or after a name as in git's allowed signers.
    pub fn parse(line: &str) -> Option<Self> {
        let line = one_line(line);
        let (name, key) = line.split_at(line.find(KIND)?);
        let key = ssh_key::PublicKey::from_openssh(key).ok()?;
        let name = if name.is_empty() { key.comment().as_str_lossy() } else { name };
        Some(Self { name: one_line(name), key: key.key_data().clone().into() })
    }

    /// One a line.
    pub fn list(path: &str, text: &str, faults: &mut Vec<Fault>) -> Vec<Self> {
        let listed = text
            .lines()
            .flat_map(|line| line.split('\r'))
            .map(str::trim)
            .zip(1..)
            .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let read = listed.filter_map(|(line, number)| {
            let cause = || format!("line {number} is no ssh-ed25519 public key");
            Self::parse(line).or_else(|| {
                faults.push(Fault::new(path, cause(), "Correct it on the base branch."));
                None
            })
        });
        read.collect()
    }

    pub fn key(&self) -> String {
        self.key.to_string()
    }

    pub fn line(&self) -> String {
        let name = one_line(&self.name).replace([' ', '#'], "-");
        format!("{name} {}", self.key()).trim().to_owned()
    }
}

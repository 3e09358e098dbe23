//! Recording evidence: a person's own, other tools', and comparisons.

mod candidates;
mod compare;
mod import;
mod personal;
mod qa;

pub use candidates::{Contender, Contest};
pub use compare::Vote;
pub use personal::Statement;
pub use qa::QaRequest;

use color_eyre::eyre::{OptionExt, Result};

use super::Engine;
use crate::judge::facts::Facts;
use crate::project::terms::Seal;

impl Engine {
    /// The facts as they are this moment, and the name of their change.
    fn sealed(&mut self) -> Result<(Facts, Seal)> {
        let (facts, _) = self.measured_afresh()?;
        let seal = facts.seal().ok_or_eyre("the change cannot be read")?;
        Ok((facts, seal))
    }
}

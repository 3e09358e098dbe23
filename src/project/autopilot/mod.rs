//! What the stop hook is told, and what it remembers.

use serde::Deserialize;

use super::features::FeatureFiles;
use crate::base::fault::Fault;

/// `[hook]` in `signoff.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct HookSettings {}

#[derive(Clone, Debug, Default)]
pub struct Autopilot {}

impl Autopilot {
    pub fn load(_files: FeatureFiles, _faults: &mut [Fault]) -> Self {
        Self {}
    }
}

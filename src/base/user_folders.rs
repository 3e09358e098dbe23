//! signoff's folders in the person's home, by the XDG convention.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

#[derive(Clone, Debug)]
pub struct UserFolders {
    /// The signing key and the person's acts. Not safe to delete.
    pub state: PathBuf,
    pub config: PathBuf,
    pub cache: PathBuf,
}

impl UserFolders {
    pub fn from_env() -> Result<Self, etcetera::HomeDirError> {
        let xdg = Xdg::new()?;
        let state = xdg.state_dir().unwrap_or_else(|| xdg.data_dir());
        let [state, config, cache] = [state, xdg.config_dir(), xdg.cache_dir()].map(|folder| folder.join("signoff"));
        Ok(Self { state, config, cache })
    }

    /// Everything inside one folder, apart from the person's own.
    pub fn inside(folder: &Path) -> Self {
        Self { state: folder.join("state"), config: folder.join("config"), cache: folder.join("cache") }
    }
}

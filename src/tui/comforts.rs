//! The person's preferences, made ready for use.

use std::path::PathBuf;

use super::keymap::Keymap;
use super::theme::{Theme, Themes};
use crate::base::fault::Fault;
use crate::base::user_folders::UserFolders;
use crate::project::preferences::Preferences;

pub struct Comforts {
    pub path: PathBuf,
    pub preferences: Preferences,
    pub keymap: Keymap,
    pub themes: Themes,
    pub theme: Theme,
    /// What is wrong in the file or the theme that it names. Defaults stand in for each.
    pub faults: Vec<Fault>,
}

impl Comforts {
    pub fn load(user: &UserFolders) -> Self {
        let (path, mut faults) = (Preferences::path(user), Vec::new());
        let preferences = Preferences::load(&path, &mut faults);
        let keymap = Keymap::rebound(&preferences.keys, &path.to_string_lossy(), &mut faults);
        let themes = Themes::new(user.config.join("themes"), preferences.colours);
        let chosen = preferences.theme.as_ref().and_then(|name| {
            let placed = |fault: Fault| match fault.file == *name {
                true => Fault::new(path.to_string_lossy(), format!("`{name}` {}", fault.cause), fault.remedy),
                false => fault,
            };
            themes.named(name).map_err(|fault| faults.push(placed(fault))).ok()
        });
        Self { theme: chosen.unwrap_or_else(|| themes.usual()), path, preferences, keymap, themes, faults }
    }
}

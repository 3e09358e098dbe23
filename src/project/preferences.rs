//! `config.toml`: how the person likes the workbench. Nothing in it bears on a judgment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Table, Value};

use super::layout::parse_toml;
use super::shared_file::unwritable;
use crate::base::fault::{Fault, OrNote};
use crate::base::keyword::keywords;
use crate::base::user_folders::UserFolders;
use crate::base::{files, text};

keywords! {
    pub enum Colours { None = "none", Sixteen = "16", Indexed = "256", Exact = "truecolor" }
}

keywords! {
    /// The escape sequence that asks a terminal for a desktop notification.
    pub enum Notification { Osc9 = "osc9", Osc777 = "osc777", Off = "off" }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub theme: Option<String>,
    /// What the terminal can show, where its environment does not say.
    #[serde(alias = "colors")]
    pub colours: Option<Colours>,
    pub ascii: bool,
    pub mouse: bool,
    /// By the action's name.
    pub keys: BTreeMap<String, Keys>,
    pub alerts: Alerts,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "write a key in quotes, or a list of them")]
pub enum Keys {
    One(String),
    Several(Vec<String>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alerts {
    pub bell: bool,
    pub notification: Notification,
    pub title: bool,
    /// A shell line, which gets the item in its environment.
    pub command: Option<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { theme: None, colours: None, ascii: false, mouse: true, keys: BTreeMap::new(), alerts: Alerts::default() }
    }
}

impl Default for Alerts {
    fn default() -> Self {
        Self { bell: true, notification: Notification::Osc9, title: true, command: None }
    }
}

impl Keys {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(key) => std::slice::from_ref(key),
            Self::Several(keys) => keys,
        }
    }
}

impl Preferences {
    pub fn path(user: &UserFolders) -> PathBuf {
        user.config.join("config.toml")
    }

    /// A faulty setting is noted and left at its default, and the others hold.
    pub fn load(path: &Path, faults: &mut Vec<Fault>) -> Self {
        Self::parse(&path.to_string_lossy(), &read(path).or_note(faults), faults)
    }

    fn parse(file: &str, text: &str, faults: &mut Vec<Fault>) -> Self {
        let repairable = |fault| Fault { remedy: "Until it is repaired, the defaults hold.".to_owned(), ..fault };
        let mut table: Table = parse_toml(file, text).map_err(repairable).or_note(faults);
        let mut is_sound = |name: String, setting: Table| {
            let fault = |error: toml::de::Error| {
                Fault::new(file, format!("`{name}`: {}", error.message().trim()), "Correct or delete that line.")
            };
            setting.try_into::<Self>().map(|_| true).map_err(fault).or_note(faults)
        };
        let alone = |name: &str, value: Value| Table::from_iter([(name.to_owned(), value)]);
        table.retain(|name, value| {
            match value {
                Value::Integer(number) if name.starts_with("colo") => *value = number.to_string().into(),
                Value::Table(section) if matches!(name, "keys" | "alerts") => section.retain(|inner, value| {
                    is_sound(format!("{name}.{inner}"), alone(name, alone(inner, value.clone()).into()))
                }),
                _ => {}
            }
            is_sound(name.to_owned(), alone(name, value.clone()))
        });
        table.try_into().map_err(|error| repairable(Fault::malformed(file, error.message()))).or_note(faults)
    }

    /// The rest of the file stays as it was written, and a link to it stays a link.
    pub fn remember_theme(path: &Path, name: &str) -> Result<(), Fault> {
        let (file, text) = (path.to_string_lossy(), read(path)?);
        let mut document: toml_edit::DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            Fault::new(&*file, error.message().trim(), "Repair it, and pick the theme again.")
        })?;
        let mut value = toml_edit::Value::from(name);
        if let Some(old) = document.get("theme").and_then(toml_edit::Item::as_value) {
            *value.decor_mut() = old.decor().clone();
        }
        document["theme"] = value.into();
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        files::replace(&real, document.to_string().as_bytes()).map_err(|error| unwritable(&file, &error))
    }
}

/// A file that is not there reads as empty.
fn read(path: &Path) -> Result<String, Fault> {
    match files::read(path) {
        Ok(bytes) => Ok(text::decode(&bytes).into_owned()),
        Err(error) if files::is_absent(&error) => Ok(String::new()),
        Err(error) => Err(Fault::unreadable(path.to_string_lossy(), error)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_faulty_setting_is_named_and_the_others_hold() {
        let text =
            "colors = 256\r\nthem = 'dawn'\r\n[alerts]\nbell = 'no'\ntitle = false\n[keys]\nquit = 3\nhelp = 'f1'";
        let mut faults = Vec::new();
        let read = Preferences::parse("config.toml", text, &mut faults);
        let named: Vec<_> = faults.iter().map(|fault| fault.cause.split('`').nth(1).unwrap()).collect();
        assert_eq!(named, ["them", "alerts.bell", "keys.quit"]);
        assert_eq!((read.colours, read.alerts.bell, read.alerts.title), (Some(Colours::Indexed), true, false));
        assert_eq!(read.keys.keys().collect::<Vec<_>>(), ["help"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]
        #[test]
        fn any_remembered_theme_reads_back_beside_what_was_there(name in "\\PC{0,12}", has_one: bool) {
            let folder = tempfile::tempdir().unwrap();
            let (path, old) = (folder.path().join("config.toml"), if has_one { "theme = 'dusk' # mine\n" } else { "" });
            std::fs::write(&path, format!("\u{feff}{old}[alerts] # quiet\nbell = false\n")).unwrap();
            Preferences::remember_theme(&path, &name).unwrap();
            let (read, text) = (Preferences::load(&path, &mut Vec::new()), std::fs::read_to_string(&path).unwrap());
            prop_assert_eq!((read.theme, read.alerts.bell), (Some(name), false));
            prop_assert!(text.contains("# quiet") && text.contains("# mine") == has_one);
        }
    }
}

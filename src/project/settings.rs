//! `signoff.toml`: what a project declares to signoff itself.

use serde::Deserialize;

use super::Layout;
use crate::base::fault::Fault;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// In the file's order.
    pub commands: Vec<DeclaredCommand>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredCommand {
    pub name: String,
    pub run: String,
    /// Its result goes stale only when one of these changes. None means any file.
    pub paths: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    commands: toml::Table,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Command {
    Plain(String),
    Scoped {
        run: String,
        #[serde(default)]
        paths: Vec<String>,
    },
}

impl Settings {
    pub fn path(layout: &Layout) -> String {
        layout.state_path("config/signoff.toml")
    }

    pub fn load(layout: &Layout) -> Result<Self, Fault> {
        let path = Self::path(layout);
        let text = layout.read_text(&path)?.unwrap_or_default();
        let file: File = super::layout::parse_toml(&path, &text)?;
        let command = |(name, value): (String, toml::Value)| match value.try_into() {
            Ok(Command::Plain(run)) => Ok(DeclaredCommand { name, run, paths: Vec::new() }),
            Ok(Command::Scoped { run, paths }) => Ok(DeclaredCommand { name, run, paths }),
            Err(_) => Err(Fault::new(
                &path,
                format!("`commands.{name}` is no command"),
                "Write a string, or { run = \"…\", paths = [\"…\"] }.",
            )),
        };
        Ok(Self { commands: file.commands.into_iter().map(command).collect::<Result<_, _>>()? })
    }
}

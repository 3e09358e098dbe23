//! What `init` writes besides hooks: declared commands, first rules, and instructions for agents.

use toml_edit::{DocumentMut, table, value};

use super::commands::Found;
use super::edit::{OwnFile, Touched};
use crate::base::fault::Fault;
use crate::project::Layout;
use crate::project::settings::Settings;
use crate::project::shared_file::Writer;

const INSTRUCTIONS: &str = include_str!("../../../assets/starter/instructions.md");
/// Whatever has these words already tells an agent how to raise a decision.
const INSTRUCTED: &str = "signoff decision add";

pub const INSTRUCTION_FILES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub summary: &'static str,
    /// It is offered only to a project that has this file.
    pub needs: Option<&'static str>,
    text: &'static str,
}

pub static RULES: [Rule; 2] = [
    Rule {
        name: "size",
        summary: "no file over 500 lines of logic, no function over 60",
        needs: None,
        text: include_str!("../../../assets/starter/size.md"),
    },
    Rule {
        name: "dialogs",
        summary: "no alert, confirm or prompt",
        needs: Some("package.json"),
        text: include_str!("../../../assets/starter/dialogs.md"),
    },
];

impl Rule {
    pub fn path(&self, layout: &Layout) -> String {
        layout.state_path(&format!("rules/{}.md", self.name))
    }

    /// `None` if a rule of that name is there.
    pub fn write(&self, layout: &Layout, writer: &Writer) -> Result<Option<Touched>, Fault> {
        let file = OwnFile::read(layout, &self.path(layout))?;
        file.text.is_none().then(|| file.write(writer, self.text).map(|()| Touched::written(&file))).transpose()
    }
}

/// `None` if a command of that name is there.
pub fn declare(layout: &Layout, writer: &Writer, command: &Found) -> Result<Option<Touched>, Fault> {
    let file = OwnFile::read(layout, &Settings::path(layout))?;
    let text = file.text.as_deref().unwrap_or_default();
    let mut document: DocumentMut = text.parse().map_err(|error| Fault::malformed(&file.path, error))?;
    let commands = document.entry("commands").or_insert_with(table).as_table_like_mut();
    let commands = commands.ok_or_else(|| Fault::malformed(&file.path, "`commands` is not a table"))?;
    if commands.contains_key(&command.name) {
        return Ok(None);
    }
    commands.insert(&command.name, value(&command.run));
    file.write(writer, &file.in_its_style(&document.to_string()))?;
    Ok(Some(Touched::written(&file)))
}

/// The files that agents read and that do not tell them of signoff yet.
pub fn uninstructed(layout: &Layout) -> Vec<&'static str> {
    let text = |path| layout.read_text(path).ok().flatten();
    let real = |path| layout.root.join(path).canonicalize().ok();
    let lacks = |path| !text(path).is_some_and(|text| text.contains(INSTRUCTED));
    // Claude Code reads its own file instead, unless that one leads to the other.
    let [shared, claude] = INSTRUCTION_FILES;
    let has_own = text(claude).is_some_and(|text| !text.contains("@AGENTS.md")) && real(claude) != real(shared);
    [shared].into_iter().chain(has_own.then_some(claude)).filter(|path| lacks(*path)).collect()
}

/// `None` if it has them.
pub fn instruct(layout: &Layout, writer: &Writer, path: &str) -> Result<Option<Touched>, Fault> {
    let file = OwnFile::read(layout, path)?;
    let text = file.text.as_deref().unwrap_or_default();
    let gap = match text {
        _ if text.contains(INSTRUCTED) => return Ok(None),
        "" => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    file.write(writer, &format!("{text}{}", file.in_its_style(&format!("{gap}{INSTRUCTIONS}"))))?;
    Ok(Some(Touched::written(&file)))
}

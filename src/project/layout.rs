//! Where a project keeps its state, and the one way that those files are read.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::markdown::FrontMatter;
use crate::base::fault::Fault;
use crate::base::{files, text};

/// In order of preference.
pub const STATE_FOLDERS: [&str; 2] = [".aioson", ".signoff"];

/// Whether a project-relative path is in a state folder.
pub fn is_state(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| STATE_FOLDERS.contains(&first))
}

/// A project's root and state folder. Paths given to and returned by it are project-relative, with `/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub root: PathBuf,
    pub state: &'static str,
}

impl Layout {
    pub fn at(root: &Path) -> Self {
        let [aioson, own] = STATE_FOLDERS;
        Self { root: root.to_owned(), state: if root.join(aioson).is_dir() { aioson } else { own } }
    }

    /// `.signoff/` is not read once `.aioson/` is there, and its rules and decisions must not lapse unseen.
    pub fn shadowed(&self) -> Option<Fault> {
        let [aioson, own] = STATE_FOLDERS;
        let has_content =
            self.state == aioson && self.list(own).is_ok_and(|names| names.iter().any(|name| name != "local"));
        has_content.then(|| {
            Fault::new(
                own,
                format!("is not read, because {aioson}/ is there"),
                format!("Move its files into {aioson}/, or delete {aioson}/."),
            )
        })
    }

    /// The path of `inner`, such as `config/verification.json`, in the state folder.
    pub fn state_path(&self, inner: &str) -> String {
        format!("{}/{inner}", self.state)
    }

    pub fn context_path(&self, inner: &str) -> String {
        format!("{}/context/{inner}", self.state)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// A regular file inside the project, wherever links lead.
    pub fn is_file(&self, path: &str) -> bool {
        self.root.join(path).canonicalize().is_ok_and(|real| real.starts_with(&self.root) && real.is_file())
    }

    pub fn modified(&self, path: &str) -> Option<jiff::Timestamp> {
        self.root.join(path).symlink_metadata().ok()?.modified().ok()?.try_into().ok()
    }

    /// `None` only when there is no such file.
    pub fn read_text(&self, path: &str) -> Result<Option<String>, Fault> {
        match files::read(&self.root.join(path)) {
            Ok(bytes) => Ok(Some(text::decode(&bytes).into_owned())),
            Err(error) if files::is_absent(&error) && !self.exists(path) => Ok(None),
            Err(error) => Err(Fault::unreadable(path, error)),
        }
    }

    /// Markdown whose emptiness would read as "nothing planned" or "nothing failed", so a torn one is a fault.
    pub fn read_document(&self, path: &str) -> Result<Option<String>, Fault> {
        let Some(text) = self.read_text(path)? else { return Ok(None) };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_unclosed = text.starts_with("---\n") && FrontMatter::of(&text).body.len() == text.len();
        match text.trim() {
            "" => Err(Fault::new(path, "is empty", "Write it again, or delete it.")),
            _ if text.contains('\0') => Err(Fault::new(path, "holds NUL bytes", "Save it as UTF-8.")),
            _ if is_unclosed => Err(Fault::malformed(path, "is cut off inside its front matter")),
            _ => Ok(Some(text)),
        }
    }

    pub fn read_json<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>, Fault> {
        self.read_text(path)?.map(|text| parse_json(path, &text)).transpose()
    }

    /// The names in a folder, sorted. A folder that is not there has none.
    pub fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        let entries = match fs::read_dir(self.root.join(folder)) {
            Ok(entries) => entries,
            Err(error) if files::is_absent(&error) => return Ok(Vec::new()),
            Err(error) => {
                let cause = format!("cannot be listed ({error})");
                return Err(Fault::new(folder, cause, "Make it a folder that you may read."));
            }
        };
        let mut names: Vec<_> =
            entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        Ok(names)
    }
}

pub fn parse_json<T: DeserializeOwned>(path: &str, text: &str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|error| {
        let problem = match error.classify() {
            serde_json::error::Category::Eof => "is cut off",
            serde_json::error::Category::Data => "has the wrong shape",
            _ => "is not valid JSON",
        };
        Fault::malformed(path, format!("{problem} ({error}){}", stray(text, error.line())))
    })
}

pub fn parse_toml<T: DeserializeOwned>(path: &str, text: &str) -> Result<T, Fault> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        Fault::malformed(path, format!("line {line}: {}{}", error.message().trim(), stray(text, line)))
    })
}

/// Names what an editor may have put on a faulty line, since it looks just like what belongs there.
fn stray(text: &str, line: usize) -> &'static str {
    let name = |letter| match letter {
        '“' | '”' | '‘' | '’' => Some("; the line has a curly quote"),
        '\u{a0}' => Some("; the line has a no-break space"),
        '\0' => Some("; it has NUL bytes, so save it as UTF-8"),
        _ => None,
    };
    text.lines().nth(line.saturating_sub(1)).and_then(|line| line.chars().find_map(name)).unwrap_or_default()
}

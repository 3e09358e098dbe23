//! Editing a file that belongs to the person: a link stays a link, and a byte-order mark stays in place.

use serde::Serialize;

use crate::base::fault::Fault;
use crate::base::files;
use crate::base::keyword::keywords;
use crate::project::Layout;
use crate::project::shared_file::{Writer, unwritable};

const BYTE_ORDER_MARK: &str = "\u{feff}";

keywords! {
    pub enum Fate { Created = "created", Updated = "updated", Deleted = "deleted", Unchanged = "unchanged", Kept = "kept" }
}

/// What became of a file. One is kept when the person has edited it.
#[derive(Clone, Debug, Serialize)]
pub struct Touched {
    pub path: String,
    pub fate: Fate,
}

impl Touched {
    pub(super) fn written(file: &OwnFile) -> Self {
        Self { path: file.path.clone(), fate: if file.text.is_some() { Fate::Updated } else { Fate::Created } }
    }
}

pub struct OwnFile {
    /// Project-relative, past any link.
    pub path: String,
    /// `None` when there is no such file.
    pub text: Option<String>,
    mark: &'static str,
}

impl OwnFile {
    pub fn read(layout: &Layout, path: &str) -> Result<Self, Fault> {
        if !layout.exists(path) {
            return Ok(Self { path: path.to_owned(), text: None, mark: "" });
        }
        let real = layout.root.join(path).canonicalize().map_err(|error| Fault::unreadable(path, error))?;
        let inside = real.strip_prefix(&layout.root).map_err(|_| {
            Fault::new(path, "is a link that leads outside the project", "Put a file of the project's own there.")
        })?;
        let bytes = files::read(&real).map_err(|error| Fault::unreadable(path, error))?;
        let text = String::from_utf8(bytes).map_err(|_| Fault::new(path, "is not UTF-8", "Save it as UTF-8."))?;
        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        Ok(Self { path: inside.to_string_lossy().into_owned(), text: Some(text[mark.len()..].to_owned()), mark })
    }

    pub fn has_mark(&self) -> bool {
        !self.mark.is_empty()
    }

    pub fn write(&self, writer: &Writer, text: &str) -> Result<(), Fault> {
        writer.write(&self.path, &format!("{}{text}", self.mark))
    }

    /// With the folders that this leaves empty.
    pub fn remove(&self, layout: &Layout) -> Result<(), Fault> {
        let path = layout.root.join(&self.path);
        files::remove(&path).map_err(|error| unwritable(&self.path, &error))?;
        let folders = path.ancestors().skip(1).take_while(|folder| *folder != layout.root);
        folders.map(std::fs::remove_dir).take_while(Result::is_ok).for_each(drop);
        Ok(())
    }

    /// `text` with the line endings that the file has.
    pub fn in_its_style(&self, text: &str) -> String {
        let has_crlf = self.text.as_ref().is_some_and(|own| own.contains("\r\n"));
        if has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() }
    }
}

//! Texts that stay on disk: a short preview in memory, and where to find the rest.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::json::Json;
use super::model::Run;
use super::opencode::database::{Database, Table};
use super::{claude, tools};
use crate::base::fault::Fault;
use crate::base::{files, text};

const PREVIEW: usize = 320;

/// Stands for what a preview or a long command leaves out.
pub const GAP: &str = "\n…\n";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    preview: Box<str>,
    rest: Option<Locator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Locator {
    place: Place,
    start: u32,
    length: u32,
    shape: Shape,
}

/// Where a record is kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Place {
    Offset(u64),
    Row(Table, i64),
}

/// How a JSON value becomes text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Shape {
    /// A string or text blocks, past this many bytes of the host's own framing.
    Text(u16),
    /// A tool's input.
    Input,
    /// An editing tool's input.
    Diff,
}

/// One line of a transcript, or one row.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub place: Place,
    pub json: &'a str,
}

impl Shape {
    fn render(self, value: Json<'_>) -> Cow<'_, str> {
        match self {
            Self::Text(0) => value.text(),
            Self::Text(skip) => value.text().get(skip.into()..).unwrap_or_default().to_owned().into(),
            Self::Input => tools::input_text(value),
            Self::Diff => tools::diff(value).into(),
        }
    }
}

impl Record<'_> {
    pub fn body(self, value: Json<'_>, shape: Shape) -> Body {
        self.rendered(value, shape, &shape.render(value))
    }

    /// `text` is `value`'s text, of which the first `skip` bytes are left out.
    pub fn text(self, value: Json<'_>, text: &str, skip: usize) -> Body {
        let skip = u16::try_from(skip).unwrap_or(0);
        self.rendered(value, Shape::Text(skip), text.get(skip.into()..).unwrap_or_default())
    }

    fn rendered(self, value: Json<'_>, shape: Shape, text: &str) -> Body {
        let locate = || {
            let start = value.0.as_ptr().addr().checked_sub(self.json.as_ptr().addr());
            let start = start.filter(|start| *start < self.json.len())?.try_into().ok()?;
            Some(Locator { place: self.place, start, length: value.0.len().try_into().ok()?, shape })
        };
        Body { preview: shortened(text, PREVIEW), rest: if text.len() > PREVIEW { locate() } else { None } }
    }
}

/// The start and the end of `text`, about `limit` bytes in all.
pub(super) fn shortened(text: &str, limit: usize) -> Box<str> {
    if text.len() <= limit {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(limit / 2), text.ceil_char_boundary(text.len() - limit / 2));
    [&text[..head], GAP, &text[tail..]].concat().into()
}

impl Body {
    /// A message that has no place of its own in the transcript.
    pub(super) fn brief(text: &str) -> Self {
        Self { preview: text[..text.floor_char_boundary(4 * PREVIEW)].into(), rest: None }
    }

    pub(super) fn is_preview_of(&self, text: &str) -> bool {
        shortened(text, PREVIEW) == self.preview
    }

    /// All of a short text; of a long one, its start and end around [`GAP`].
    pub fn preview(&self) -> &str {
        &self.preview
    }

    /// Whether [`Run::load`] has nothing to add to the preview.
    pub fn is_whole(&self) -> bool {
        self.rest.is_none()
    }
}

impl Run {
    /// The full text of one of this run's bodies, read from disk if need be.
    pub fn load(&self, body: &Body) -> Result<String, Fault> {
        Loader::new(&self.source).load(body)
    }
}

/// Loads many bodies of one source while opening it once.
pub(super) struct Loader<'a> {
    source: &'a Path,
    file: Option<File>,
    database: Option<Database>,
}

impl<'a> Loader<'a> {
    pub fn new(source: &'a Path) -> Self {
        Self { source, file: None, database: None }
    }

    pub fn load(&mut self, body: &Body) -> Result<String, Fault> {
        let Some(locator) = body.rest else { return Ok(body.preview.to_string()) };
        let name = self.source.to_string_lossy();
        let bytes = self.bytes(locator).map_err(|error| Fault::unreadable(&*name, error))?;
        let value = text::decode(&bytes);
        let whole = locator.shape.render(Json(&value));
        if !body.is_preview_of(&whole) {
            return Err(Fault::new(name, "has changed since it was read", "Open the run again."));
        }
        Ok(claude::persisted_output(self.source, &whole).unwrap_or_else(|| whole.into_owned()))
    }

    fn bytes(&mut self, Locator { place, start, length, .. }: Locator) -> io::Result<Vec<u8>> {
        match place {
            Place::Offset(offset) => {
                let file = self.file.take().map_or_else(|| files::open(self.source).map(|opened| opened.0), Ok)?;
                let mut bytes = vec![0; length as usize];
                self.file.insert(file).read_exact_at(&mut bytes, offset + u64::from(start))?;
                Ok(bytes)
            }
            Place::Row(table, row) => {
                let database = self.database.take().map_or_else(|| Database::open(self.source), Ok);
                let database = self.database.insert(database.map_err(|fault| io::Error::other(fault.cause))?);
                let data = database.data(table, row).map_err(io::Error::other)?.unwrap_or_default();
                Ok(data.as_bytes().get(start as usize..start as usize + length as usize).unwrap_or_default().to_vec())
            }
        }
    }
}

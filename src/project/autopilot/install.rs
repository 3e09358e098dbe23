//! Putting a host's files in place, and taking exactly that out again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::edit::{Fate, OwnFile, Touched};
use super::host_settings::HostSettings;
use super::integration::Integration;
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::files;
use crate::project::Layout;
use crate::project::records::read_versioned;
use crate::project::shared_file::{Writer, json_text, unwritable};

/// What an install did to a file, so that it can be undone to the byte while nobody has edited it since.
#[derive(Serialize, Deserialize)]
struct Receipt {
    version: u32,
    before: Option<String>,
    after: Digest,
}

pub struct Installer<'a> {
    pub layout: &'a Layout,
    pub writer: &'a Writer<'a>,
    /// A folder of the person's own, since a receipt may quote their settings.
    pub receipts: &'a Path,
}

impl Installer<'_> {
    pub fn install(&self, integration: &Integration) -> Result<Vec<Touched>, Fault> {
        let install = |(path, shipped): (&str, Option<String>)| {
            let file = OwnFile::read(self.layout, path)?;
            let left = |fate| Ok(Touched { path: file.path.clone(), fate });
            let (before, text) = match (shipped, &file.text) {
                (Some(shipped), Some(text)) if reads_alike(&shipped, text) => return left(Fate::Unchanged),
                (Some(_), Some(_)) if self.receipt(&file).is_none() => return left(Fate::Kept),
                (Some(shipped), _) => (None, shipped),
                (None, text) => match HostSettings::parse(path, text.as_deref().unwrap_or("{}\n"))? {
                    settings if settings.has_hook() => return left(Fate::Unchanged),
                    settings => (text.clone(), settings.with_hook(integration.host)?),
                },
            };
            let (receipt, place) =
                (Receipt { version: 1, before, after: Digest::of([&text]) }, self.receipt_path(&file));
            let kept =
                files::remove(&place).and_then(|()| files::create_private(&place, json_text(&receipt).as_bytes()));
            kept.map_err(|error| unwritable(&place.to_string_lossy(), &error))?;
            file.write(self.writer, &text).map(|()| Touched::written(&file))
        };
        integration.files().into_iter().map(install).collect()
    }

    pub fn remove(&self, integration: &Integration) -> Result<Vec<Touched>, Fault> {
        let remove = |(path, shipped): (&str, Option<String>)| {
            let file = OwnFile::read(self.layout, path)?;
            let met = |fate| Touched { path: file.path.clone(), fate };
            let Some(text) = &file.text else { return Ok(met(Fate::Unchanged)) };
            let rest = match (self.receipt(&file), shipped) {
                (Some(receipt), _) => receipt.before,
                (None, Some(shipped)) if reads_alike(&shipped, text) => None,
                (None, Some(_)) => return Ok(met(Fate::Kept)),
                (None, None) => match HostSettings::parse(path, text)? {
                    settings if settings.has_hook() => settings.without_hook(),
                    _ => return Ok(met(Fate::Unchanged)),
                },
            };
            match rest {
                Some(rest) => file.write(self.writer, &rest).map(|()| met(Fate::Updated)),
                // A link to it would be left dangling.
                None if file.path != path && path.ends_with(".json") => {
                    file.write(self.writer, "{}\n").map(|()| met(Fate::Updated))
                }
                None => file.remove(self.layout).map(|()| met(Fate::Deleted)),
            }
        };
        integration.files().into_iter().map(remove).collect()
    }

    fn receipt(&self, file: &OwnFile) -> Option<Receipt> {
        let receipt: Receipt = read_versioned(&self.receipt_path(file)).ok()??;
        (receipt.after == Digest::of(&file.text)).then_some(receipt)
    }

    fn receipt_path(&self, file: &OwnFile) -> PathBuf {
        self.receipts.join(format!("{}.json", Digest::of([&file.path]).short()))
    }
}

/// A checkout may have changed the line endings.
fn reads_alike(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
}

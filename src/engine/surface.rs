//! The added-surface audit. It reads every source file once, so only final verification asks for it.

use color_eyre::eyre::Result;
use rayon::prelude::*;

use super::Engine;
use super::reader::plain_text;
use crate::judge::facts::Change;
use crate::project::layout::is_state;
use crate::project::verdict::Addition;
use crate::scan::surface::{Uses, added};
use crate::source::{Language, is_test_path};

const CALLERS_KEPT: usize = 5;

impl Engine {
    pub(super) fn added_surface(&self, change: &Change) -> Result<Vec<Addition>> {
        let contents = self.repo.contents()?;
        let on_disk = |path, version| plain_text(&contents.on_disk(path, version).ok()?);
        let changed: Vec<_> = change.code().filter(|file| file.is_text).collect();
        let additions = changed.into_par_iter().filter_map(|file| {
            let old = file.change.before.and_then(|version| plain_text(&contents.stored(version).ok()?));
            Some(added(&file.path, old.as_deref(), &on_disk(&file.change.path, file.change.after?)?))
        });
        let mut additions: Vec<_> = additions.flatten().collect();
        let (uses, files) =
            (Uses::of(&additions), if additions.is_empty() { Vec::new() } else { change.listing.files() });
        let found = files.par_iter().filter_map(|(raw, version)| {
            let path =
                Some(raw.text()).filter(|path| version.is_file() && !is_state(path) && Language::of(path).is_some())?;
            Some((uses.within(&path, &on_disk(raw, *version)?), path))
        });
        let mut found: Vec<_> = found.filter(|(uses, _)| !uses.is_empty()).collect();
        found.sort_by_key(|(_, path)| is_test_path(path));
        for (uses, path) in found {
            for (at, line) in uses {
                let callers = &mut additions[at].callers;
                callers.extend((callers.len() < CALLERS_KEPT).then(|| format!("{path}:{line}")));
            }
        }
        Ok(additions)
    }
}

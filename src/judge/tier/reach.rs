//! Whether a module's public names reach past its own project.
//!
//! Where its package does not say, the path gives a hint, and so does a change that adapts the callers.

use super::changed::Changed;
use super::mark_of;
use super::role::has;
use super::sheet::Sheet;
use crate::base::paths::folder_and_name;
use crate::source::words::all_words;

const PRIVATE_FOLDERS: &str = "internal private scripts bin cmd cli commands components pages view views screens widgets \
    ui tui gui hooks app handlers controllers routes services";
const PRIVATE_FILES: &str = "main __main__ build cli args app tui ui";
const FRONT_DOORS: &str = "lib index __init__ api prelude";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Part of a program.
    Private,
    /// Public, unless the change shows that it serves the project's own code.
    Module,
    /// Where a package presents itself.
    FrontDoor,
}

impl Reach {
    pub fn of(path: &str) -> Self {
        let (folder, name) = folder_and_name(path);
        let (stem, kind) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_hidden = |part: &str| has(PRIVATE_FOLDERS, part) || part.starts_with('_') && !part.starts_with("__");
        let is_top = !folder.contains('/') || ["/src", "/lib"].iter().any(|end| folder.ends_with(end));
        if path.split('/').any(is_hidden) || has(PRIVATE_FILES, stem) || stem.ends_with(".config") {
            Self::Private
        } else if has(FRONT_DOORS, stem) && (is_top || kind == "py")
            || stem.ends_with(".d")
            || folder.split('/').any(|part| has("include sdk", part))
        {
            Self::FrontDoor
        } else {
            Self::Module
        }
    }
}

/// The mark by which callers know an export such as `Jar.open`. They know a constructor by its type.
pub fn called_as(export: &str) -> u64 {
    mark_of(match export.split_once('.') {
        Some((owner, "new" | "__init__" | "constructor" | "initialize")) => owner,
        Some((_, member)) => member,
        None => export,
    })
}

/// The sorted marks of the names whose use is altered or removed. `counts` picks the lines.
pub fn adapted(sides: [&Sheet; 2], changed: &[&Changed], counts: impl Fn(&Changed) -> bool) -> Vec<u64> {
    let mut names = Vec::new();
    for changed in changed.iter().filter(|changed| sides[1].len() > 0 && sides[0].len() > 0 && counts(changed)) {
        let sheet = changed.sheet(sides);
        // A new argument on a line of its own adapts the call above it.
        let lines = changed.removed.then_some(changed.line).into_iter().chain(sheet.parent(changed.line));
        for line in lines.filter(|&line| line == changed.line || sheet.opens_list(line)) {
            let own = sheet.function_name(line);
            names.extend(all_words(sheet.code(line)).filter(|(_, name)| *name != own).map(|(_, name)| mark_of(name)));
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

//! Tells a change of dependencies from the other things that manifests and lock files hold.

use std::sync::LazyLock;

use super::changed::Changed;
use super::phrases::{Phrases, tokens};
use super::sheet::Sheet;
use super::{Item, Sighting, Weight};

/// Found in a line's key, or in a section or block around it.
const KEYS: [(Item, &str, &str); 4] = [
    (
        Item::Delivery,
        "changes dependencies",
        "dependenc*, require, requires, overrides, resolutions, engines, package manager, rust version, patch ., \
         build system, repositories, plugins, plugin, ^parent, package reference, target framework, find package, \
         fetch content, ^implementation, ^api, ^classpath, runtime only, compile only, test implementation, \
         . package (, ^imports, deps, uv . sources",
    ),
    (
        Item::Delivery,
        "changes installation or release",
        "preinstall, postinstall, ^install, ^prepare, prepublish, prepack, ^publish, ^release, ^deploy, publishing, \
         publish config, distribution management, ^files",
    ),
    (
        Item::Contract,
        "changes the package's entry points",
        "^exports, ^main, ^bin, entry points, project . scripts, poetry . scripts",
    ),
    (Item::Contract, "removes or alters a feature flag", "[ features ]"),
];

static KEY: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(KEYS.map(|(.., phrases)| phrases)));

pub fn in_manifest(sides: [&Sheet; 2], changed: &[&Changed]) -> Vec<Sighting> {
    let kinds = sides.map(kinds_of_lines);
    let sighting = |changed: &&Changed| {
        let (item, reason, _) = KEYS[kinds[usize::from(!changed.removed)][changed.line]?];
        // A new entry point or feature breaks nobody.
        (item != Item::Contract || changed.removed).then(|| changed.fixed_sighting(item, Weight::Plain, reason))
    };
    changed.iter().filter_map(sighting).collect()
}

/// For each line, the row of `KEYS` that its key, an enclosing block or its section names.
fn kinds_of_lines(sheet: &Sheet) -> Vec<Option<usize>> {
    let mut section = None;
    let mut blocks: Vec<(usize, Option<usize>)> = Vec::new();
    let kind_of_line = |line| {
        let text = sheet.bare(line).trim();
        if text.is_empty() {
            return None;
        }
        let indent = sheet.indent(line);
        blocks.truncate(blocks.partition_point(|block| block.0 < indent));
        let own = KEY.find(&tokens(key_of(text))).map(|hit| hit.list).min();
        if indent == 0 && is_section(text) {
            section = own;
        }
        let kind = blocks.last().and_then(|block| block.1).or(section).or(own);
        blocks.push((indent, kind));
        kind
    };
    (0..sheet.len()).map(kind_of_line).collect()
}

fn is_section(text: &str) -> bool {
    text.starts_with('[') && text.ends_with(']')
}

/// The part of a line that says what it sets. A value such as a description has no say.
fn key_of(text: &str) -> &str {
    let holds_more_keys = text.starts_with('{') || text.starts_with("setup(") || is_section(text);
    match text.strip_prefix('"') {
        _ if holds_more_keys => text,
        Some(quoted) => {
            quoted.split_once('"').filter(|(_, rest)| rest.trim_start().starts_with(':')).map_or("", |(key, _)| key)
        }
        None if text.starts_with('<') => text.split_inclusive('>').next().unwrap_or(text),
        None => text.split(['=', ':', '"', '\'']).next().unwrap_or(text),
    }
}

/// A lock file repeats the project's own version. A dependency's version comes with a source or a checksum.
pub fn is_own_version(sheet: &Sheet, line: usize) -> bool {
    let key = |line| sheet.bare(line).trim_start().trim_start_matches('"');
    let names_source = |line| {
        ["source", "resolved", "integrity", "checksum", "description", "dist"]
            .iter()
            .any(|start| key(line).starts_with(start))
            && !["editable", "virtual"].iter().any(|local| key(line).contains(local))
    };
    let is_installed = line > 0 && key(line - 1).contains("node_modules/");
    key(line).starts_with("version") && !is_installed && !(line + 1 < sheet.len() && names_source(line + 1))
}

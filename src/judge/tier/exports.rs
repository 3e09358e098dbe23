//! What a file offers to others, and which of it a change takes away or alters.

use std::collections::{HashMap, HashSet};

use super::changed::Changed;
use super::declaration::{Dialect, Holds};
use super::labels;
use super::reach::{Reach, called_as};
use super::sheet::{LONGEST_NAME, Sheet};
use super::signature::Signature;
use super::{Item, Sighting, Weight, mark_of};

const HANDLERS: [&str; 5] = ["@click.", "@cli.", "@app.", "@router.", "@bp."];

pub struct Export {
    /// With its owner, such as `Jar.open`, or its kind, such as `flag --all`.
    pub name: String,
    pub signature: Option<Signature>,
    pub line: usize,
}

impl Export {
    fn mark(&self) -> u64 {
        mark_of((&self.name, &self.signature))
    }

    /// A name of the language, as opposed to a flag, route, field or setting.
    fn is_symbol(&self) -> bool {
        !self.name.contains(' ')
    }

    fn accepts_callers_of(&self, old: &Self) -> bool {
        self.signature.as_ref().zip(old.signature.as_ref()).is_none_or(|(new, old)| new.accepts_callers_of(old))
    }
}

pub struct Comparison {
    pub breaks: Vec<Sighting>,
    /// The marks of what the file newly offers.
    pub offered: Vec<u64>,
    /// How callers know the broken names of a module that may serve its own project alone.
    pub inner_names: Vec<u64>,
}

pub fn compare(path: &str, sides: [&Sheet; 2], changed: &[&Changed]) -> Comparison {
    let dialect = Dialect::of(path, sides[usize::from(sides[0].len() == 0)]);
    let [old, new] = [true, false].map(|removed| {
        let sheet = sides[usize::from(!removed)];
        let lines = changed.iter().filter(|changed| changed.removed == removed).map(|changed| changed.line);
        let mut exports =
            dialect.map(|dialect| symbols(dialect, sheet, path.ends_with("__init__.py"))).unwrap_or_default();
        exports.extend(lines.flat_map(|line| labels::on_line(sheet, line)));
        exports
    });
    let (before, after): (HashSet<_>, HashSet<_>) =
        (old.iter().map(Export::mark).collect(), new.iter().map(Export::mark).collect());
    let mut by_name: HashMap<&str, Vec<&Export>> = HashMap::new();
    new.iter().for_each(|export| by_name.entry(&export.name).or_default().push(export));
    let still_quoted = std::cell::LazyCell::new(|| {
        (0..sides[1].len()).flat_map(|line| labels::mentions(sides[1], line)).collect::<HashSet<_>>()
    });
    let is_module = Reach::of(path) != Reach::FrontDoor;
    let mut inner_names = Vec::new();
    let broken = |export: &Export| {
        const OVERLOADS: usize = 32;
        let (verb, line, removed) = match by_name.get(export.name.as_str()) {
            None if export
                .name
                .split_once(' ')
                .is_some_and(|(kind, name)| kind != "route" && still_quoted.contains(name)) =>
            {
                return None;
            }
            None => ("removes", export.line, true),
            Some(now) if now.iter().take(OVERLOADS).any(|now| now.accepts_callers_of(export)) => return None,
            Some(now) => ("alters", now[0].line, false),
        };
        let kind = if export.is_symbol() { "public" } else { "the" };
        let reason = format!("{verb} {kind} {}", export.name);
        let mark = removed.then(|| export.mark());
        let is_inner = export.is_symbol() && is_module;
        inner_names.extend(is_inner.then(|| called_as(&export.name)));
        let weight = if is_inner { Weight::Presumed } else { Weight::Plain };
        let export = export.name.split('.').next().filter(|_| is_inner).map(str::to_owned);
        Some(Sighting { item: Item::Contract, weight, line, removed, reason, mark, export })
    };
    let breaks = old.iter().filter(|export| !after.contains(&export.mark())).filter_map(broken).collect();
    Comparison { breaks, offered: after.difference(&before).copied().collect(), inner_names }
}

/// The names at the top of a file that others can use.
pub fn public_names(path: &str, text: &str) -> Vec<String> {
    let Some(sheet) = Sheet::new(path, text) else { return Vec::new() };
    let symbols = Dialect::of(path, &sheet).map(|dialect| symbols(dialect, &sheet, path.ends_with("__init__.py")));
    symbols.into_iter().flatten().map(|export| export.name.trim_start_matches('.').to_owned()).collect()
}

/// Blocks are told by indentation, which every formatter keeps.
fn symbols(dialect: Dialect, sheet: &Sheet, is_index: bool) -> Vec<Export> {
    struct Block<'a> {
        indent: usize,
        owner: &'a str,
        holds: Holds,
    }
    let mut blocks: Vec<Block> = Vec::new();
    let mut exports = Vec::new();
    let mut is_handler = false;
    for line in (0..sheet.len()).filter(|&line| !sheet.is_test(line)) {
        let code = sheet.code(line).trim();
        if code.is_empty() || code.starts_with(['{', ')', '#', '"', '\'']) || code == "where" {
            continue;
        }
        let indent = sheet.indent(line);
        blocks.truncate(blocks.partition_point(|block| block.indent < indent));
        if let Some(block) =
            blocks.last_mut().filter(|_| dialect == Dialect::Ruby && matches!(code, "private" | "protected"))
        {
            block.holds = Holds::Nothing;
        }
        let (owner, around) = blocks.last().map_or(("", Holds::Items), |block| (block.owner, block.holds));
        let declared = dialect.read(code, around, is_index);
        // Callers never see a class's bases, nor a handler's parameters: its contract is its flags or route.
        is_handler |= dialect == Dialect::Python && HANDLERS.iter().any(|start| code.starts_with(start));
        let hides_signature = !declared.names.is_empty() && std::mem::take(&mut is_handler)
            || dialect == Dialect::Python && code.starts_with("class ");
        for name in declared.names {
            let signature = Signature::after(name, sheet.code_from(name), dialect).filter(|_| !hides_signature);
            let name = if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") };
            exports.push(Export { name, signature, line });
        }
        blocks.push(Block {
            indent,
            owner: &declared.owner[..declared.owner.floor_char_boundary(LONGEST_NAME)],
            holds: declared.holds,
        });
    }
    exports
}

//! The lines whose change means something.

use std::collections::HashSet;

use super::sheet::Sheet;
use super::{Item, Sighting, Weight, mark_of, remarks};
use crate::git::Edit;

/// An added or removed line.
pub struct Changed {
    pub line: usize,
    pub removed: bool,
    /// Its edit puts nothing in its place.
    pub is_deletion: bool,
    /// Only its indentation changes, and that puts it in another block.
    pub is_renested: bool,
    /// It stands below the first line of a function that is there before and after.
    pub is_in_kept_body: bool,
    /// The hazard that a new comment names, if this is the first line added beside it.
    pub remark: Option<(Item, &'static str)>,
    /// The same for the same line in a function of the same name, in any file.
    pub mark: u64,
}

impl Changed {
    pub fn sheet<'s, 'a>(&self, sides: [&'s Sheet<'a>; 2]) -> &'s Sheet<'a> {
        sides[usize::from(!self.removed)]
    }

    pub fn sign(&self) -> isize {
        if self.removed { -1 } else { 1 }
    }

    pub fn sighting(&self, item: Item, weight: Weight, reason: &str) -> Sighting {
        Sighting {
            item,
            weight,
            line: self.line,
            removed: self.removed,
            reason: reason.to_owned(),
            mark: Some(self.mark),
            export: None,
        }
    }

    /// A sighting that stands even if the line only moved.
    pub fn fixed_sighting(&self, item: Item, weight: Weight, reason: &str) -> Sighting {
        Sighting { mark: None, ..self.sighting(item, weight, reason) }
    }
}

/// The lines of each edit, less comments, tests, and what was only indented or wrapped anew.
pub fn changed_lines(sides: [&Sheet; 2], edits: &[Edit]) -> Vec<Vec<Changed>> {
    let whole = [Edit { old: 0..sides[0].len(), new: 0..sides[1].len() }];
    let is_whole = sides.iter().any(|sheet| sheet.len() == 0);
    let bodies = std::cell::LazyCell::new(|| {
        let old = edits.iter().flat_map(|edit| edit.old.clone()).map(|line| sides[0].function_name(line));
        let new = edits.iter().flat_map(|edit| edit.new.clone()).map(|line| sides[1].function_name(line));
        let names = old.chain(new).collect();
        sides.map(|sheet| sheet.bodies(&names))
    });
    let of_edit = |edit: &Edit| {
        let [old, new] = [(sides[0], &edit.old), (sides[1], &edit.new)].map(|(sheet, lines)| {
            let lines = lines.clone().filter(|&line| !sheet.is_test(line));
            lines.map(|line| (line, sheet.essence(line))).filter(|(_, text)| !text.is_empty()).collect::<Vec<_>>()
        });
        if old.iter().flat_map(|(_, text)| text).eq(new.iter().flat_map(|(_, text)| text)) {
            let pairs = old.iter().zip(&new).filter(|(old, new)| old.1 == new.1);
            return pairs.flat_map(|(old, new)| renested(sides, [old.0, new.0])).collect();
        }
        let mut remark = if is_whole { None } else { remarks::new_in(sides, edit) };
        let mut changed = Vec::new();
        for (removed, lines, others) in [(true, &old, &new), (false, &new, &old)] {
            let others: HashSet<_> = others.iter().map(|(_, text)| text).collect();
            for (line, text) in lines.iter().filter(|(_, text)| !others.contains(text)) {
                let name = sides[usize::from(!removed)].function_name(*line);
                // Within a function that stays and changes, the place of a line matters.
                let is_reworked = !is_whole
                    && !name.is_empty()
                    && bodies[0].get(name).zip(bodies[1].get(name)).is_some_and(|(old, new)| old != new);
                let is_in_kept_body = is_reworked && !sides[usize::from(!removed)].starts_function(*line);
                let mark = mark_of((text, name, is_reworked.then_some(removed)));
                changed.push(Changed {
                    line: *line,
                    removed,
                    is_deletion: removed && new.is_empty(),
                    is_renested: false,
                    is_in_kept_body,
                    remark: remark.take_if(|_| !removed),
                    mark,
                });
            }
        }
        changed
    };
    (if is_whole { &whole[..] } else { edits }).iter().map(of_edit).collect()
}

/// Both sides of a line whose text stays, if its indentation gives it another parent.
fn renested(sides: [&Sheet; 2], lines: [usize; 2]) -> Vec<Changed> {
    let parent = |side: usize| sides[side].parent(lines[side]).map(|parent| sides[side].essence(parent));
    if !sides[1].nests_by_indent() || sides[0].indent(lines[0]) == sides[1].indent(lines[1]) || parent(0) == parent(1) {
        return Vec::new();
    }
    let changed = |side: usize| Changed {
        line: lines[side],
        removed: side == 0,
        is_deletion: false,
        is_renested: true,
        is_in_kept_body: false,
        remark: None,
        mark: mark_of((sides[side].essence(lines[side]), parent(side))),
    };
    vec![changed(0), changed(1)]
}

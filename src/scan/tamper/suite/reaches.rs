//! Which tests a skip or a retry holds for.

use std::cmp::Reverse;

use super::assertions;
use super::blocks::Blocks;
use super::discovery::{Declared, Role};

/// The first and last line of the tests, and the line that says so.
type Reach = ((u32, u32), u32);

/// Answers for a file's tests, in order of line.
pub struct Reaches {
    /// The next to begin is last.
    waiting: Vec<Reach>,
    holding: Vec<Reach>,
}

impl Reaches {
    pub fn new(mut waiting: Vec<Reach>) -> Self {
        waiting.sort_by_key(|&((first, last), _)| (first, Reverse(last)));
        waiting.reverse();
        Self { waiting, holding: Vec::new() }
    }

    /// The line of the nearest that holds for a test, and how many do.
    pub fn at(&mut self, line: u32) -> Option<(u32, u32)> {
        // Reaches nest, so the one that ends first is always on top.
        while self.holding.pop_if(|((_, last), _)| *last < line).is_some() {}
        let begun = std::iter::from_fn(|| self.waiting.pop_if(|((first, _), _)| *first <= line));
        self.holding.extend(begun.filter(|((_, last), _)| *last >= line));
        self.holding.last().map(|(_, line)| (*line, self.holding.len() as u32))
    }
}

/// The first and last line of the tests that a skip on this line holds for.
pub fn of(
    blocks: &Blocks,
    line: u32,
    inner: Option<&Declared>,
    open: &[(usize, Option<usize>)],
    declared: &[Declared],
) -> Option<(u32, u32)> {
    let (code, everything) = (blocks.code(line), (1, blocks.line_count()));
    let owner = open.last().and_then(|(_, owner)| *owner).map(|owner| &declared[owner]);
    match inner.filter(|one| one.role != Role::Helper).or(owner) {
        Some(one) if one.role == Role::Helper => None,
        Some(one) if one.role == Role::Test && line > one.line && gates_no_assertion(blocks, line) => None,
        Some(one) if one.role == Role::Group && one.name.to_lowercase().starts_with("setup") => Some(everything),
        Some(one) => Some((*one.lines.start(), *one.lines.end())),
        None if code == "#if 0" => {
            let closes = |&at: &u32| blocks.code(at).starts_with("#e") || (at > line && blocks.code(at) == code);
            Some((line, (line..=everything.1).find(closes).unwrap_or(everything.1)))
        }
        None if code.starts_with("@moduletag") => Some(everything),
        None if blocks.is_attribute(line) || code.starts_with("if") => {
            Some((line, blocks.end(blocks.declaration(line))))
        }
        // `slow = pytest.mark.skipif(…)` skips nothing until it is used.
        None if code.contains("= ") && code.contains("mark.") && !code.starts_with("pytestmark") => None,
        None => Some(everything),
    }
}

/// A Rust `cfg` inside a test holds for one statement or item of a list.
fn gates_no_assertion(blocks: &Blocks, line: u32) -> bool {
    let gated = || line..=blocks.end(blocks.declaration(line));
    blocks.code(line).starts_with("#[cfg(") && gated().all(|at| assertions::on_line(blocks, at).is_empty())
}

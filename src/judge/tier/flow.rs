//! How a line bears on the lines around it.

use super::role::has;
use super::sheet::Sheet;
use crate::source::Language;
use crate::source::words::all_words;

/// How many lines away a related line may be.
const NEAR: usize = 4;
/// How many lines away, within a function, a line may steer another.
const NEIGHBOURS: usize = 6;

impl Sheet<'_> {
    pub fn is_condition(&self, line: usize) -> bool {
        let code = self.code(line).trim_start_matches([' ', '\t', '}']);
        all_words(code).next().is_some_and(|(at, word)| at == 0 && has("if elif elsif else unless guard", word))
    }

    /// The line decides whether, or how often, the code around it runs.
    pub fn steers(&self, line: usize) -> bool {
        let code = self.code(line).trim_start_matches([' ', '\t', '}']);
        let first = all_words(code).next().filter(|(at, _)| *at == 0);
        self.is_condition(line)
            || first.is_some_and(|(_, word)| has("while try except catch finally raise throw", word))
    }

    /// The lines of the same function that are close by, nearest first.
    pub fn neighbours(&self, line: usize) -> impl Iterator<Item = usize> {
        let function = self.function(line).map(|function| function.offset);
        let around = (1..=NEIGHBOURS).flat_map(move |distance| [Some(line + distance), line.checked_sub(distance)]);
        around.flatten().filter(move |&near| self.function(near).map(|function| function.offset) == function)
    }

    /// The first lines that a condition governs, or the lines that a continued statement began with.
    pub fn related(&self, line: usize) -> Vec<usize> {
        if self.is_condition(line) {
            let is_governed = |&next: &usize| self.indent(next) > self.indent(line) || self.code(next).trim() == "{";
            return (line + 1..self.len()).take(NEAR / 2).take_while(is_governed).collect();
        }
        let continues = |&earlier: &usize| {
            let is_in_string =
                self.start(earlier + 1).checked_sub(1).is_some_and(|end| self.outline.span_at(end).is_some());
            let is_in_query = self.outline.language() == Language::Sql && !self.code(earlier).trim_end().ends_with(';');
            is_in_string || is_in_query || self.code(earlier + 1).trim_start().starts_with('.')
        };
        let mut lines: Vec<_> = (0..line).rev().take(NEAR).take_while(continues).collect();
        lines.extend(self.parent(line).filter(|&parent| line - parent <= NEAR && self.opens_list(parent)));
        lines
    }

    /// A condition whose first lines end in an error.
    pub fn refuses(&self, line: usize) -> bool {
        let fails = |line| {
            all_words(self.code(line)).any(|(_, word)| {
                has("raise throw abort reject bail Err Errorf", word) || word.ends_with("Error") && word != "onError"
            })
        };
        self.is_condition(line) && self.related(line).into_iter().chain([line]).any(fails)
    }

    /// The lines just below, in the same function, that read the variable which this line sets.
    pub fn readers(&self, line: usize) -> impl Iterator<Item = usize> {
        let target = self.code(line).split_once("= ").map(|(target, _)| target);
        let target = target.filter(|target| target.ends_with([' ', ':']) && !target.contains(['(', '.', '[']));
        let mut names = target.into_iter().flat_map(all_words).map(|(_, name)| name);
        let name = names.find(|name| !has("const let var val mut", name));
        let reads = move |below| name.is_some_and(|name| all_words(self.code(below)).any(|(_, word)| word == name));
        self.neighbours(line).filter(move |&near| near > line && reads(near))
    }
}

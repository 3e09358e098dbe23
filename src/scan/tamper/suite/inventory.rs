//! The tests of one side of one file.

use super::assertions::{self, Assertion};
use super::blocks::Blocks;
use super::context::Context;
use super::discovery::{Declared, Role, declarations};
use super::reaches::{self, Reaches};
use super::rows::{self, Row, Tables};
use super::skips::{self, Effect};
use super::strength::Strength;
use super::test::Test;
use super::vocabulary::{Words, is_literal, phrases, placed_terms, terms};
use super::{expectations, macros};
use crate::scan::tamper::report::{Mark, mark};
use crate::scan::tamper::wildcard::fits;
use crate::source::Outline;

#[derive(Default)]
pub struct Inventory {
    pub tests: Vec<Test>,
    /// The tests and groups that run to the exclusion of others: line and name.
    pub focused: Vec<(u32, String)>,
    /// The words outside tests: imports, tables of cases, helpers.
    pub surroundings: Words,
    /// Of the same words, in order.
    pub setting: Mark,
}

#[derive(Default)]
struct Draft<'a> {
    terms: Vec<&'a str>,
    calls: Vec<&'a str>,
    values: Vec<&'a str>,
    inputs: Vec<&'a str>,
    /// The last line of the latest assertion.
    asserts_until: u32,
    turns: usize,
    expected: Vec<(u32, Mark)>,
    assertions: Vec<Assertion>,
    rows: Vec<Row>,
    context: Context,
    has_subtests: bool,
}

impl Inventory {
    /// Unless `is_test_file`, only the file's inline test regions are read.
    pub fn of<'a>(outline: &'a Outline<'a>, is_test_file: bool) -> Self {
        let blocks = &Blocks::new(outline);
        let is_read = |line| is_test_file || outline.is_test_line(line);
        let declared = declarations(blocks, is_read);
        let mut drafts: Vec<Draft> = declared.iter().map(|_| Draft::default()).collect();
        let mut inventory = Self::default();
        let (mut surroundings, mut skips, mut retries) = (Vec::new(), Vec::new(), Vec::new());
        // The declarations around the line, each with the test or helper that its lines count for.
        let mut open: Vec<(usize, Option<usize>)> = Vec::new();
        let (mut next, mut swallowed, mut tables) = (0, 0..0, Tables::default());
        for line in 1..=blocks.line_count() {
            while open.pop_if(|(index, _)| *declared[*index].lines.end() < line).is_some() {}
            while let Some(one) = declared.get(next).filter(|one| *one.lines.start() <= line) {
                let outer =
                    open.last().and_then(|(_, owner)| *owner).filter(|&outer| declared[outer].role == Role::Test);
                outer.iter().for_each(|&outer| drafts[outer].has_subtests |= one.role == Role::Test);
                let owner = match one.role {
                    Role::Test => Some(next),
                    Role::Helper => outer.or(Some(next)),
                    Role::Group => outer,
                };
                open.push((next, owner));
                next += 1;
            }
            let (inner, owner) = open.last().map_or((None, None), |&(index, owner)| (Some(&declared[index]), owner));
            if (owner.is_none() && !is_read(line)) || outline.line(line).is_empty() {
                continue;
            }
            let opened = inner.filter(|one| one.line == line);
            let effect = skips::effect(blocks, line, opened.is_some_and(|one| one.role != Role::Helper));
            let reach = || reaches::of(blocks, line, inner, &open, &declared).map(|lines| (lines, line));
            match effect {
                Some(Effect::Focuses) => inventory.focused.extend(inner.map(|one| (line, one.name.clone()))),
                Some(Effect::Skips) => skips.extend(reach()),
                Some(Effect::Retries) => retries.extend(reach()),
                None => {}
            }
            tables.note(blocks, line);
            let mut words: Vec<_> = terms(outline, blocks.offset(line)..blocks.offset(line + 1)).collect();
            if owner.is_none_or(|owner| declared[owner].role == Role::Helper) {
                surroundings.extend(&words);
            }
            let Some(draft) = owner.map(|owner| &mut drafts[owner]) else { continue };
            if let Some(one) = opened.filter(|one| one.role == Role::Test) {
                drop_name(&mut words, &one.name);
                let returns = skips::early_return(blocks, line, *one.lines.end());
                skips.extend(returns.map(|at| ((line, line), at)));
            }
            draft.context.read(blocks, line, &draft.assertions);
            let mut on_line = assertions::on_line(blocks, line);
            on_line.iter_mut().for_each(|one| draft.context.apply(blocks, one));
            if !on_line.is_empty() {
                draft.asserts_until = blocks.end(line);
            }
            let known_values = draft.values.len();
            let only_reports = fits("t.Error* t.Fatal* t.Log*", blocks.code(line));
            for (at, word) in
                placed_terms(outline, blocks.offset(line)..blocks.offset(line + 1)).filter(|_| !only_reports)
            {
                let is_own = !opened.is_some_and(|one| one.name.contains(word));
                draft.values.extend((is_own && is_literal(outline, at, word)).then_some(word));
                draft.calls.extend((is_own && outline.code()[at + word.len()..].starts_with('(')).then_some(word));
            }
            draft.inputs.extend(draft.values[known_values..].iter().filter(|_| line > draft.asserts_until));
            draft.turns += rows::turns(blocks, line);
            draft.expected.push((line, expectations::in_variable(blocks, line)));
            draft.terms.extend(words.into_iter().filter(|_| effect.is_none() || opened.is_some()));
            draft.rows.extend(inner.into_iter().flat_map(|test| tables.rows(blocks, line, test)));
            swallowed = assertions::swallowed(blocks, line).unwrap_or(swallowed);
            let heard = on_line.into_iter().filter(|one| one.strength > Strength::Vacuous);
            draft.assertions.extend(heard.filter(|_| !swallowed.contains(&line)));
        }
        for (one, draft) in declared.iter().zip(&mut drafts) {
            let is_macro = one.role == Role::Test && macros::is_invocation(blocks.code(one.line));
            if is_macro && draft.assertions.is_empty() && draft.rows.is_empty() {
                draft.assertions.push(assertions::of_macro(blocks, one.line, &one.name));
            }
        }
        inventory.setting = mark(&surroundings);
        inventory.surroundings = Words::of(surroundings.into_iter());
        inventory.tests = finish(declared, drafts, Reaches::new(skips), Reaches::new(retries));
        inventory
    }
}

/// Takes a test's name out of the words of its first line, so that a rename leaves its body the same.
fn drop_name(words: &mut Vec<&str>, name: &str) {
    let mut parts = crate::source::words::all_words(name).map(|(_, part)| part).peekable();
    words.retain(|word| parts.next_if_eq(word).is_none());
}

fn finish(declared: Vec<Declared>, drafts: Vec<Draft>, mut skips: Reaches, mut retries: Reaches) -> Vec<Test> {
    let mut tests = Vec::new();
    for (one, mut draft) in declared.into_iter().zip(drafts) {
        // With nothing between them, a repeat asks nothing new.
        draft.assertions.dedup_by(|later, earlier| later.mark == earlier.mark && later.line == earlier.line + 1);
        if one.role == Role::Test || !draft.assertions.is_empty() {
            draft.expected.extend(draft.assertions.iter().map(|one| (one.line, one.expected)));
            draft.expected.retain(|(_, total)| *total != 0);
            let all = expectations::total(draft.terms.iter().copied());
            tests.push(Test {
                frame: draft.expected.iter().fold(all, |rest, (_, total)| rest.wrapping_sub(*total)),
                expected: draft.expected,
                calls: Words::of(draft.calls.into_iter()),
                phrases: phrases(&draft.values).collect(),
                inputs: Words::of(draft.inputs.into_iter()),
                turns: draft.turns,
                values: Words::of(draft.values.into_iter()),
                name: one.name.replace("DISABLED_", "").trim_start_matches('!').to_owned(),
                file: Mark::default(),
                line: one.line,
                is_helper: one.role != Role::Test,
                body: mark(&draft.terms),
                words: Words::of(draft.terms.into_iter()),
                assertions: draft.assertions,
                rows: draft.rows,
                skip: skips.at(one.line),
                retry: retries.at(one.line).map(|(line, _)| line),
                has_subtests: draft.has_subtests,
            });
        }
    }
    tests
}

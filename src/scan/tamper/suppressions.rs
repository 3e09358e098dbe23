//! Comments and attributes that tell a linter, type checker or coverage tool to look away.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::SUPPRESSION_ADDED;
use super::report::{Report, Suspect, finding, mark, quoted};
use crate::base::text::one_line;
use crate::scan::delta::Delta;
use crate::source::{Language, Outline, SpanKind, has_infix, is_test_path};

/// How such a comment begins, in lower case and without spaces.
const COMMENTS: &str = "eslint-disable oxlint-disable tslint:disable stylelint-disable biome-ignore deno-lint-ignore \
                        @ts-ignore @ts-nocheck @ts-expect-error $flowfixme istanbulignore c8ignore v8ignore \
                        node:coverageignore node:coveragedisable noqa flake8:noqa ruff:noqa type:ignore pyright:ignore \
                        mypy:ignore-errors mypy:disable ty:ignore pyre-ignore pyre-fixme pylint:disable pylint:skip-file \
                        pragma:nocover pragma:nobranch nosec nosemgrep nosonar nolint lint:ignore lint:file-ignore \
                        revive:disable nopmd checkstyle:off noinspection ktlint-disable cppcheck-suppress lcov_excl_line \
                        lcov_excl_start resharperdisable rubocop:disable rubocop:todo standard:disable :nocov: \
                        phpcs:ignore phpcs:disable @phpstan-ignore @psalm-suppress @codecoverageignore \
                        swiftlint:disable shellcheckdisable ignore_for_file: coverage:ignore credo:disable scalafix:off";

/// How a line of code that does the same begins, likewise.
const CODE: &str = "#[allow( #![allow( #[expect( #![expect( #[coverage(off @suppresswarnings( @suppressfbwarnings \
                    @suppress( @file:suppress( @suppresslint( [suppressmessage( [system.diagnostics.codeanalysis.suppress \
                    [assembly:suppressmessage( [excludefromcodecoverage #pragmawarningdisable #pragmawarning(disable \
                    #pragmawarning(suppress #pragmagccdiagnosticignored #pragmaclangdiagnosticignored #nullabledisable \
                    @no_type_check @typing.no_type_check @nowarn";

/// Every directive holds one of these, so other lines are never lexed.
const HINTS: [&str; 24] = [
    "disable",
    "ignore",
    "nocheck",
    "expect",
    "fixme",
    "noqa",
    "pragma",
    "nosec",
    "nosemgrep",
    "nosonar",
    "nolint",
    "nopmd",
    "checkstyle",
    "noinspection",
    "suppress",
    "excl",
    "rubocop",
    "nocov",
    "allow",
    "coverage",
    "no_type_check",
    "skip-file",
    "eslint",
    "pyright",
];

struct Suppression {
    line: u32,
    /// The directive and what it names, without the reason given.
    directive: String,
    /// The code that it applies to.
    target: String,
}

fn begins_with(list: &str, text: &str) -> bool {
    let squeezed: String = text.chars().filter(|c| !c.is_whitespace()).take(64).collect::<String>().to_lowercase();
    list.split_ascii_whitespace().any(|start| squeezed.starts_with(start))
}

fn is_directive(comment: &str) -> bool {
    // `no second try` is prose, though it squeezes to `nosec…`.
    let is_prose = comment.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("no "));
    let sets_off =
        comment.starts_with("eslint ") && comment.contains(':') && (comment.contains("off") || comment.contains(": 0"));
    sets_off || (!is_prose && begins_with(COMMENTS, comment))
}

fn directive_on(outline: &Outline, line: u32) -> Option<String> {
    let (text, code) = (outline.line(line), outline.code_line(line).trim());
    let is_conditional = outline.language() == Language::Rust && code.contains("cfg_attr(") && code.contains(" allow(");
    if is_conditional || begins_with(CODE, code) {
        return Some(one_line(text.split(", reason").next()?.split("//").next()?));
    }
    let start = outline.line_starts()[line as usize - 1];
    let spans = &outline.spans()[outline.spans().partition_point(|span| span.range.end <= start)..];
    let comments = spans.iter().take_while(|span| span.range.start < start + text.len());
    let comments = comments.filter(|span| span.kind == SpanKind::Comment);
    let comments =
        comments.map(|span| &outline.text()[span.range.start.max(start)..span.range.end.min(start + text.len())]);
    // Rust's linter takes no orders from comments, and a doc comment only talks about them.
    let parts = comments.filter(|_| outline.language() != Language::Rust).flat_map(|comment| comment.split('#'));
    let directives = parts
        .map(|part| part.trim_matches(['/', '*', '<', '!', '-', '>', ' ', '\t']))
        .filter(|part| is_directive(part) || outline.language() == Language::Dart && part.starts_with("ignore:"));
    let directives: Vec<_> = directives.filter_map(|part| part.split(" -- ").next()?.split(" // ").next()).collect();
    (!directives.is_empty()).then(|| one_line(&directives.join(" ")))
}

fn find(outline: Option<&Outline>, edits: impl Iterator<Item = Range<usize>>) -> Vec<Suppression> {
    let Some(outline) = outline else { return Vec::new() };
    let is_hinted = |line: &u32| {
        let text = outline.line(*line);
        text.contains(['#', '/', '@', '[', '*', '!']) && {
            let text = text.to_ascii_lowercase();
            HINTS.iter().any(|hint| text.contains(hint))
        }
    };
    let suppression = |line| {
        let directive = directive_on(outline, line)?;
        let code = (line..line + 3).map(|line| outline.code_line(line).trim());
        let target = code.filter(|code| !begins_with(CODE, code)).find(|code| !code.is_empty());
        Some(Suppression { line, directive, target: one_line(target.unwrap_or_default()) })
    };
    edits.flatten().map(|index| index as u32 + 1).filter(is_hinted).filter_map(suppression).collect()
}

/// The words of a directive. One with a single name, such as `noqa`, silences everything.
fn words(directive: &str) -> Vec<String> {
    let words = directive.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '/'));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_generated(path: &str, outline: &Outline) -> bool {
    let says_so =
        |line| ["@generated", "DO NOT EDIT", "auto-generated"].iter().any(|mark| outline.line(line).contains(mark));
    has_infix(path, &["min", "generated", "gen", "pb", "g", "designer"]) || (1..=5).any(says_so)
}

pub fn inspect(delta: &Delta, old: Option<&Outline>, new: Option<&Outline>, report: &mut Report) {
    let removed = find(old, delta.edits.iter().map(|edit| edit.old.clone()));
    report.offers.extend(removed.iter().map(|gone| mark((&gone.directive, &gone.target))));
    let mut added = find(new, delta.edits.iter().map(|edit| edit.new.clone()));
    // A header written in this very change proves nothing.
    let says_generated = |outline: &Outline| is_generated(delta.path, outline);
    let is_exempt = if delta.old.is_some() { old.is_some_and(says_generated) } else { new.is_some_and(says_generated) };
    if added.is_empty() || is_exempt {
        return;
    }
    // In a test, an expected type error is the assertion.
    added.retain(|come| !(come.directive.starts_with("@ts-expect-error") && is_test_path(delta.path)));

    // A directive that stays while its line is edited, or that now names fewer rules, is not new.
    let kept: HashSet<_> = added.iter().map(|come| (&come.directive, &come.target)).collect();
    let (mut spare, mut by_target) = (HashMap::<_, usize>::new(), HashMap::new());
    for gone in removed.iter().filter(|gone| !kept.contains(&(&gone.directive, &gone.target))) {
        *spare.entry(words(&gone.directive)).or_default() += 1;
        by_target.insert(&gone.target, &gone.directive);
    }
    let unmoved: HashSet<_> = removed.iter().map(|gone| (&gone.directive, &gone.target)).collect();
    for come in added.iter().filter(|come| !unmoved.contains(&(&come.directive, &come.target))) {
        if let Some(left @ 1..) = spare.get_mut(&words(&come.directive)) {
            *left -= 1;
        } else if !by_target.get(&come.target).is_some_and(|was| is_narrower(&come.directive, was)) {
            let token = format!("{} {}", come.directive, come.target);
            let message = format!("{} is added", quoted(&come.directive));
            let finding = finding(SUPPRESSION_ADDED, delta.path, come.line, &token, message);
            report.suspects.push(Suspect::new(finding, vec![mark((&come.directive, &come.target))]));
        }
    }
}

fn is_narrower(now: &str, was: &str) -> bool {
    let (now, was) = (words(now), words(was));
    let is_blanket = |words: &[String]| words.len() == 1 || words == ["type", "ignore"];
    let named: HashSet<_> = was.iter().collect();
    (is_blanket(&was) && (now.starts_with(&was) || now.first().is_some_and(|word| word == "ts-expect-error")))
        || (!is_blanket(&now) && now.iter().all(|word| named.contains(word)))
}

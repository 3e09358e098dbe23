//! One side of a file by line. Lines count from 0.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::role::has;
use super::{annotations, mark_of};
use crate::base::paths::file_name;
use crate::base::text::indent;
use crate::source::{Function, Language, Outline, SpanKind};

/// Go writes this directive as a comment.
pub const BUILD_CONSTRAINT: &str = "//go:build";
pub const LONGEST_NAME: usize = 200;
/// How many lines above a line its parent may be.
const BLOCK: usize = 60;

pub struct Sheet<'a> {
    pub(super) outline: Outline<'a>,
    /// The text without its comments.
    bare: String,
    /// For each line, the innermost function around it.
    owners: OnceCell<Vec<Option<u32>>>,
    /// SQL or shell commands stand outside quotes.
    pub has_bare_statements: bool,
    /// A value needs no quotes.
    pub has_bare_values: bool,
}

impl<'a> Sheet<'a> {
    /// `None` for a text too long to outline.
    pub fn new(path: &str, text: &'a str) -> Option<Self> {
        let outline = Outline::new(path, text).or_else(|| Outline::new(stand_in(path, text), text))?;
        let mut bare = String::with_capacity(text.len());
        for range in comments(&outline, text) {
            // A comment may stand inside a type hint.
            let range = range.start.max(bare.len())..range.end.max(bare.len());
            bare += &text[bare.len()..range.start];
            bare.extend(text[range].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        }
        bare += &text[bare.len()..];
        let has_bare_values = outline.language().is_tooling();
        let has_bare_statements = has_bare_values || outline.language() == Language::Sql;
        Some(Self { outline, bare, owners: OnceCell::new(), has_bare_statements, has_bare_values })
    }

    pub fn len(&self) -> usize {
        self.outline.line_starts().len() - usize::from(self.bare.is_empty() || self.bare.ends_with('\n'))
    }

    pub fn raw(&self, line: usize) -> &str {
        self.outline.line(number(line))
    }

    /// Without comments.
    pub fn bare(&self, line: usize) -> &str {
        let start = self.start(line);
        &self.bare[start..start + self.raw(line).len()]
    }

    /// The comment that ends the line, if any.
    pub fn comment(&self, line: usize) -> &str {
        &self.raw(line)[self.bare(line).trim_end_matches(' ').len()..]
    }

    /// Without comments or the contents of strings.
    pub fn code(&self, line: usize) -> &str {
        self.outline.code_line(number(line))
    }

    /// The code from `part`, a slice of [`Self::code`], to the end of the file.
    pub fn code_from(&self, part: &str) -> &str {
        let code = self.outline.code();
        &code[part.as_ptr().addr() - code.as_ptr().addr()..]
    }

    pub fn indent(&self, line: usize) -> usize {
        indent(self.raw(line))
    }

    pub fn nests_by_indent(&self) -> bool {
        self.outline.language() == Language::Python
    }

    /// The nearest line of code above that is indented less.
    pub fn parent(&self, line: usize) -> Option<usize> {
        let indent = Some(self.indent(line)).filter(|&indent| indent > 0)?;
        (0..line).rev().take(BLOCK).find(|&above| self.indent(above) < indent && !self.bare(above).trim().is_empty())
    }

    /// The lines under this one are arguments or items.
    pub fn opens_list(&self, line: usize) -> bool {
        let code = self.code(line).trim_end();
        code.ends_with(['(', '[']) || code.ends_with("({") || code.ends_with(", {")
    }

    pub fn starts_function(&self, line: usize) -> bool {
        self.function(line).is_some_and(|function| *function.lines.start() == number(line))
    }

    /// The content of the string or markup at this place.
    pub fn literal_at(&self, line: usize, column: usize) -> Option<&str> {
        self.outline.span_at(self.start(line) + column).map(|span| &self.bare[span.content.clone()])
    }

    pub fn is_test(&self, line: usize) -> bool {
        self.outline.is_test_line(number(line))
    }

    /// Empty outside functions.
    pub fn function_name(&self, line: usize) -> &str {
        self.function(line).map_or("", |function| function.name)
    }

    pub(super) fn function(&self, line: usize) -> Option<&Function<'a>> {
        let functions = self.outline.functions();
        let owners = self.owners.get_or_init(|| {
            let mut waiting: Vec<_> = (0..).zip(functions).collect();
            waiting.sort_by_key(|(_, function)| std::cmp::Reverse(function.offset));
            let mut open = Vec::new();
            let owner = |line| {
                open.extend(std::iter::from_fn(|| waiting.pop_if(|(_, next)| *next.lines.start() <= line)));
                while open.pop_if(|(_, inner)| *inner.lines.end() < line).is_some() {}
                open.last().map(|(index, _)| *index)
            };
            (0..self.len()).map(number).map(owner).collect()
        });
        Some(&functions[(*owners.get(line)?)? as usize]).filter(|function| function.name.len() <= LONGEST_NAME)
    }

    pub(super) fn start(&self, line: usize) -> usize {
        self.outline.line_starts().get(line).copied().unwrap_or(self.bare.len())
    }

    /// What is left of a line when formatting and the wording of messages are set aside.
    pub fn essence(&self, line: usize) -> Vec<u8> {
        let mut essence = Vec::new();
        let mut column = 0;
        for piece in self.bare(line).split(['"', '\'']) {
            if column > 0 {
                essence.push(b'"');
            }
            if !is_sentence(piece) || self.literal_at(line, column).is_none() {
                essence.extend(piece.bytes().filter(|byte| !byte.is_ascii_whitespace() && !b",;".contains(byte)));
            }
            column += piece.len() + 1;
        }
        essence
    }

    /// A digest of the own lines of each function that has one of these names.
    pub fn bodies(&self, names: &HashSet<&str>) -> HashMap<&str, u64> {
        let mut bodies = HashMap::new();
        for line in 0..self.len() {
            let Some(function) = self.function(line).filter(|function| names.contains(function.name)) else { continue };
            let essence = self.essence(line);
            if !essence.is_empty() {
                let body: &mut u64 = bodies.entry(function.name).or_default();
                *body = mark_of((*body, essence));
            }
        }
        bodies
    }
}

/// In order, with Python's docstrings and type hints.
fn comments(outline: &Outline, text: &str) -> Vec<Range<usize>> {
    let comments = outline.spans_of(SpanKind::Comment).map(|span| span.range.clone());
    let mut ranges: Vec<_> = comments.filter(|range| !text[range.clone()].starts_with(BUILD_CONSTRAINT)).collect();
    if outline.language() == Language::Python {
        let is_docstring = |range: &Range<usize>| {
            let before = outline.code()[..range.start].trim_end_matches([' ', '\t', 'r']);
            let opens_block = before.ends_with('\n') && before.trim_end().ends_with(':');
            text[range.clone()].starts_with("\"\"\"") && (opens_block || before.trim_end().is_empty())
        };
        ranges.extend(outline.spans_of(SpanKind::String).map(|span| span.range.clone()).filter(is_docstring));
        ranges.extend(annotations::in_signatures(outline));
        ranges.sort_unstable_by_key(|range| range.start);
    }
    ranges
}

fn is_sentence(text: &str) -> bool {
    let mut letters = text.chars();
    letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_lowercase)
        && letters.all(|c| c.is_alphabetic() || " .,!?".contains(c))
        && text.trim_end().contains(' ')
}

fn number(line: usize) -> u32 {
    u32::try_from(line + 1).unwrap_or(u32::MAX)
}

/// For a file in no known language, the name of one with the same comments and strings.
fn stand_in(path: &str, text: &str) -> &'static str {
    let kind = file_name(path).rsplit('.').next().unwrap_or("").to_ascii_lowercase();
    let runs = |program| text.starts_with("#!") && text.lines().next().is_some_and(|line| line.contains(program));
    match () {
        _ if has("json jsonc gradle groovy mod proto prisma jenkinsfile cxx hh", &kind) || runs("node") => ".java",
        _ if has("xml csproj fsproj vbproj props plist htm erb ejs hbs twig jinja j2 cshtml", &kind) => ".html",
        _ if has("gemfile rakefile podfile rake gemspec podspec ru", &kind) || runs("ruby") => ".rb",
        _ if kind == "pyi" || runs("python") => ".py",
        _ if text.starts_with("#!") => ".sh",
        _ => ".yml",
    }
}

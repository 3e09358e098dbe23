//! One side of a file by line, and the lines whose change means something. Lines count from 0.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::role::has;
use super::{Item, Sighting, Weight, mark_of};
use crate::git::Edit;
use crate::source::{Function, Language, Outline, SpanKind, file_name};

pub struct Sheet<'a> {
    outline: Outline<'a>,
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
        for span in outline.spans_of(SpanKind::Comment) {
            bare += &text[bare.len()..span.range.start];
            bare.extend(text[span.range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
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
        self.raw(line).bytes().take_while(u8::is_ascii_whitespace).count()
    }

    pub fn is_quoted(&self, line: usize, column: usize) -> bool {
        self.outline.span_at(self.start(line) + column).is_some()
    }

    pub fn is_test(&self, line: usize) -> bool {
        self.outline.is_test_line(number(line))
    }

    /// Empty outside functions.
    pub fn function_name(&self, line: usize) -> &str {
        self.function(line).map_or("", |function| function.name)
    }

    fn function(&self, line: usize) -> Option<&Function<'a>> {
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
        Some(&functions[(*owners.get(line)?)? as usize])
    }

    fn start(&self, line: usize) -> usize {
        self.outline.line_starts().get(line).copied().unwrap_or(self.bare.len())
    }

    /// What is left of a line when formatting is set aside.
    fn essence(&self, line: usize) -> impl Iterator<Item = u8> {
        let text = self.bare(line).trim_end().trim_end_matches([',', ';']);
        let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b',');
        bytes.map(|byte| if byte == b'\'' { b'"' } else { byte })
    }

    /// A digest of the own lines of each function, by name.
    fn bodies(&self) -> HashMap<&str, u64> {
        let mut bodies = HashMap::new();
        for line in 0..self.len() {
            let essence: Vec<_> = self.essence(line).collect();
            if let Some(function) = self.function(line).filter(|_| !essence.is_empty()) {
                let body: &mut u64 = bodies.entry(function.name).or_default();
                *body = mark_of((*body, essence));
            }
        }
        bodies
    }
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

/// An added or removed line.
pub struct Changed {
    pub line: usize,
    pub removed: bool,
    /// Its edit puts nothing in its place.
    pub is_deletion: bool,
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
    let bodies = std::cell::LazyCell::new(|| sides.map(Sheet::bodies));
    let of_edit = |edit: &Edit| {
        let [old, new] = [(sides[0], &edit.old), (sides[1], &edit.new)].map(|(sheet, lines)| {
            let lines = lines.clone().filter(|&line| !sheet.is_test(line));
            lines
                .map(|line| (line, sheet.essence(line).collect::<Vec<_>>()))
                .filter(|(_, text)| !text.is_empty())
                .collect::<Vec<_>>()
        });
        if old.iter().flat_map(|(_, text)| text).eq(new.iter().flat_map(|(_, text)| text)) {
            return Vec::new();
        }
        let mut changed = Vec::new();
        for (removed, lines, others) in [(true, &old, &new), (false, &new, &old)] {
            let others: HashSet<_> = others.iter().map(|(_, text)| text).collect();
            for (line, text) in lines.iter().filter(|(_, text)| !others.contains(text)) {
                let name = sides[usize::from(!removed)].function_name(*line);
                // Within a function that stays and changes, the place of a line matters.
                let is_reworked = !is_whole
                    && !name.is_empty()
                    && bodies[0].get(name).zip(bodies[1].get(name)).is_some_and(|(old, new)| old != new);
                let mark = mark_of((text, name, is_reworked.then_some(removed)));
                changed.push(Changed { line: *line, removed, is_deletion: removed && new.is_empty(), mark });
            }
        }
        changed
    };
    (if is_whole { &whole[..] } else { edits }).iter().map(of_edit).collect()
}

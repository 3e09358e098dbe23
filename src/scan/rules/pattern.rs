//! Structural patterns that a project's own documents forbid, in ast-grep's syntax.

mod shape;
#[cfg(test)]
mod tests;

use std::fmt;

use ast_grep_core::AstGrep;
use ast_grep_language::SupportLang as Grammar;

use super::debt::Key;
use super::{FORBIDDEN_PATTERN, Violation};
use crate::base::fault::Fault;
use crate::base::text::one_line;
use crate::project::harness::Globs;
use crate::project::rule_docs::{Forbidden, RuleDoc, Surface};
use crate::scan::finding::Finding;
use crate::source::{Language, Outline, SpanKind};
use shape::Shape;

/// A language's names, the first for messages, and the grammars of its files. Any other grammar panics when used.
const LANGUAGES: [(&[&str], &[Grammar]); 14] = [
    (&["javascript", "js", "jsx"], &[Grammar::JavaScript]),
    (&["typescript", "ts"], &[Grammar::TypeScript, Grammar::Tsx]),
    (&["tsx"], &[Grammar::Tsx]),
    (&["python", "py"], &[Grammar::Python]),
    (&["rust", "rs"], &[Grammar::Rust]),
    (&["go", "golang"], &[Grammar::Go]),
    (&["java"], &[Grammar::Java]),
    (&["kotlin", "kt"], &[Grammar::Kotlin]),
    (&["c"], &[Grammar::C]),
    (&["cpp", "c++"], &[Grammar::Cpp]),
    (&["csharp", "c#", "cs"], &[Grammar::CSharp]),
    (&["ruby", "rb"], &[Grammar::Ruby]),
    (&["php"], &[Grammar::Php]),
    (&["swift"], &[Grammar::Swift]),
];

/// How much of the matched code goes into a key.
const TOKEN_LENGTH: usize = 120;

fn grammars_of(path: &str, language: Language) -> &'static [Grammar] {
    match language {
        Language::JavaScript => &[Grammar::JavaScript],
        Language::TypeScript => &[Grammar::TypeScript],
        Language::Tsx => &[Grammar::Tsx],
        Language::Python => &[Grammar::Python],
        Language::Rust => &[Grammar::Rust],
        Language::Go => &[Grammar::Go],
        Language::Java => &[Grammar::Java],
        Language::Kotlin => &[Grammar::Kotlin],
        Language::C => &[Grammar::C],
        Language::Cpp if path.ends_with(".h") => &[Grammar::Cpp, Grammar::C],
        Language::Cpp => &[Grammar::Cpp],
        Language::CSharp => &[Grammar::CSharp],
        Language::Ruby => &[Grammar::Ruby],
        Language::Php => &[Grammar::Php],
        Language::Swift => &[Grammar::Swift],
        _ => &[],
    }
}

/// The patterns of one document, compiled.
#[derive(Clone)]
pub struct PatternRule {
    pub document: RuleDoc,
    shapes: Vec<Shape>,
    paths: Globs,
    except: Globs,
    message: Option<String>,
}

impl PartialEq for PatternRule {
    fn eq(&self, other: &Self) -> bool {
        self.document == other.document
    }
}

impl Eq for PatternRule {}

impl fmt::Debug for PatternRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("PatternRule").field(&self.document).finish()
    }
}

impl PatternRule {
    /// A pattern or language at fault is left out, and the others still apply.
    pub(super) fn new(document: &RuleDoc, faults: &mut Vec<Fault>) -> Option<Self> {
        let forbidden = document.forbidden.as_ref()?;
        let mut note = |cause: String, remedy: &str| faults.push(Fault::new(&document.path, cause, remedy));
        let shapes = shapes(forbidden, &mut note);
        let [paths, except] = [&forbidden.paths, &forbidden.except].map(|written| {
            // A folder stands for all that is in it.
            let both = written
                .iter()
                .map(|glob| glob.trim_matches('/'))
                .flat_map(|glob| [glob.to_owned(), format!("{glob}/**")]);
            Globs::try_from(both.collect::<Vec<_>>()).map_err(|cause| note(cause, "List each path by itself.")).ok()
        });
        let rule = Self {
            document: document.clone(),
            shapes,
            paths: paths?,
            except: except?,
            message: forbidden.message.clone(),
        };
        (!rule.shapes.is_empty()).then_some(rule)
    }

    /// Declared by a rule. Otherwise it is advisory, and finds nothing above MED.
    pub fn is_binding(&self) -> bool {
        self.document.surface == Surface::Rule
    }

    /// Whether the finding with this baseline key is one of its own.
    pub fn owns(&self, key: Key) -> bool {
        key.category == FORBIDDEN_PATTERN.0 && key.rule == self.document.name
    }

    fn reads(&self, path: &str) -> bool {
        (self.paths.is_empty() || self.paths.matches(path)) && !self.except.matches(path)
    }

    fn finding(&self, shape: &Shape, path: &str, line: u32, code: &str) -> Finding {
        let token = one_line(&code[..code.floor_char_boundary(TOKEN_LENGTH)]);
        let message = self.message.clone().unwrap_or_else(|| format!("`{}` is forbidden", shape.written));
        Violation::new(line, token, one_line(&message)).finding(
            &self.document.name,
            FORBIDDEN_PATTERN,
            self.is_binding(),
            path,
        )
    }
}

fn shapes(forbidden: &Forbidden, note: &mut impl FnMut(String, &str)) -> Vec<Shape> {
    let known = || format!("Set `forbid_language` to one of {}.", LANGUAGES.map(|(names, _)| names[0]).join(", "));
    if forbidden.languages.is_empty() {
        note("forbids a pattern in no language".into(), &known());
    }
    let mut shapes = Vec::new();
    for name in &forbidden.languages {
        let Some((_, grammars)) = LANGUAGES.iter().find(|(names, _)| names.contains(&name.as_str())) else {
            note(format!("forbids a pattern in `{name}`, which is no known language"), &known());
            continue;
        };
        for written in &forbidden.patterns {
            let before = shapes.len();
            // JSX is TypeScript only in a `.tsx` file, so one grammar that takes it is enough.
            shapes.extend(grammars.iter().filter_map(|&grammar| Shape::compile(written, grammar)));
            if shapes.len() == before {
                let cause = format!("forbids `{}`, which is no pattern in {name}", one_line(written));
                note(cause, "Write one whole expression or statement, with `$NAME` for a part and `$$$` for several.");
            }
        }
    }
    shapes
}

/// Parses the file only if some pattern is for it and finds all its words there.
pub(super) fn check(rules: &[PatternRule], path: &str, outline: &Outline) -> Vec<Finding> {
    let programs = if rules.is_empty() { Vec::new() } else { outline.programs() };
    let programs = programs
        .iter()
        .flat_map(|(language, program)| grammars_of(path, *language).iter().map(move |&grammar| (grammar, program)));
    let mut found = Vec::new();
    for (grammar, program) in programs {
        let text = &outline.text()[program.clone()];
        let shapes = rules.iter().enumerate().filter(|(_, rule)| rule.reads(path));
        let shapes = shapes.flat_map(|(index, rule)| rule.shapes.iter().map(move |shape| (index, shape)));
        let in_question: Vec<_> =
            shapes.filter(|(_, shape)| shape.grammar == grammar && shape.may_match(text)).collect();
        if in_question.is_empty() {
            continue;
        }
        let tree = AstGrep::try_new(text, grammar).expect("a grammar that compiled a pattern parses any text");
        for node in tree.root().dfs() {
            let matching = in_question.iter().filter(|(_, shape)| shape.matches(&node));
            let in_file = || program.start + node.range().start..program.start + node.range().end;
            found.extend(matching.map(|&(index, shape)| (in_file(), index, shape)));
        }
    }
    // The PHP grammar takes the page around its tags for code too.
    let is_markup = |at| outline.span_at(at).is_some_and(|span| span.kind == SpanKind::Markup);
    found.retain(|(range, _, shape)| shape.grammar != Grammar::Php || !is_markup(range.start));
    // Two patterns, or two grammars, may find the same code for one rule.
    found.sort_by_key(|(range, index, _)| (range.start, range.end, *index));
    found.dedup_by_key(|(range, index, _)| (range.clone(), *index));
    let finding = |(range, index, shape): (std::ops::Range<usize>, usize, _)| {
        rules[index].finding(shape, path, outline.line_of(range.start), outline.text().get(range).unwrap_or_default())
    };
    found.into_iter().map(finding).collect()
}

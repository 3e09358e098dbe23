//! What is known of one file. Each part is worked out when it is first asked for.

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};

use super::tokens::Tokens;
use super::{Function, Language, Name, Span, SpanKind, functions, inline_tests, lexer, lines, names};

/// Offsets are bytes into the text. Lines count from 1.
pub struct Outline<'a> {
    language: Language,
    text: &'a str,
    spans: OnceCell<Vec<Span>>,
    code: OnceCell<String>,
    line_starts: OnceCell<Vec<usize>>,
    logic_totals: OnceCell<Vec<u32>>,
    tokens: OnceCell<Tokens<'a>>,
    functions: OnceCell<Vec<Function<'a>>>,
    names: OnceCell<Vec<Name<'a>>>,
    test_regions: OnceCell<Vec<RangeInclusive<u32>>>,
}

impl<'a> Outline<'a> {
    /// `None` for an unknown language, or a text too long for 32-bit offsets.
    pub fn new(path: &str, text: &'a str) -> Option<Self> {
        i32::try_from(text.len()).ok()?;
        Some(Self {
            language: Language::of(path)?,
            text,
            spans: OnceCell::new(),
            code: OnceCell::new(),
            line_starts: OnceCell::new(),
            logic_totals: OnceCell::new(),
            tokens: OnceCell::new(),
            functions: OnceCell::new(),
            names: OnceCell::new(),
            test_regions: OnceCell::new(),
        })
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn spans(&self) -> &[Span] {
        self.spans.get_or_init(|| lexer::spans(self.language, self.text))
    }

    /// What can be parsed by itself: each script of a page, or else the whole text.
    pub fn programs(&self) -> Vec<(Language, Range<usize>)> {
        match self.language {
            language if language.is_page() => lexer::page::scripts(language, self.text.as_bytes()),
            language => vec![(language, 0..self.text.len())],
        }
    }

    pub fn spans_of(&self, kind: SpanKind) -> impl Iterator<Item = &Span> {
        self.spans().iter().filter(move |span| span.kind == kind)
    }

    /// The comment, string or markup that holds this offset.
    pub fn span_at(&self, offset: usize) -> Option<&Span> {
        let spans = self.spans();
        spans.get(spans.partition_point(|span| span.range.end <= offset)).filter(|span| span.range.start <= offset)
    }

    /// The text with comments, markup and the contents of strings turned to spaces. Offsets and lines are unchanged.
    pub fn code(&self) -> &str {
        self.code.get_or_init(|| {
            let mut code = self.text.as_bytes().to_vec();
            for span in self.spans() {
                code[span.content.clone()]
                    .iter_mut()
                    .for_each(|byte| *byte = if *byte == b'\n' { b'\n' } else { b' ' });
            }
            String::from_utf8(code).expect("spans start and end between characters")
        })
    }

    pub fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }

    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// A line as written, without its line break. Empty where there is no such line.
    pub fn line(&self, number: u32) -> &'a str {
        self.cut_line(self.text, number)
    }

    /// The same line of [`Self::code`].
    pub fn code_line(&self, number: u32) -> &str {
        self.cut_line(self.code(), number)
    }

    fn cut_line<'t>(&self, text: &'t str, number: u32) -> &'t str {
        let starts = self.line_starts();
        let Some(&start) = starts.get((number as usize).wrapping_sub(1)) else { return "" };
        let line = &text[start..starts.get(number as usize).map_or(text.len(), |next| next - 1)];
        line.strip_suffix('\r').unwrap_or(line)
    }

    /// How many of these lines are not blank, a comment, or only closing brackets.
    pub fn logic_lines(&self, range: RangeInclusive<u32>) -> u32 {
        let totals = self.logic_totals.get_or_init(|| lines::logic_totals(self));
        let up_to = |line: u32| totals[(line as usize).min(totals.len() - 1)];
        up_to(*range.end()).saturating_sub(up_to(range.start().saturating_sub(1)))
    }

    pub(super) fn tokens(&self) -> &Tokens<'a> {
        self.tokens.get_or_init(|| Tokens::new(self.text, self.spans(), self.language.syntax().directives))
    }

    /// Named functions that have a body, nested ones included.
    pub fn functions(&self) -> &[Function<'a>] {
        self.functions.get_or_init(|| functions::find(self))
    }

    /// The functions, types and variables that the file declares, in order.
    pub fn names(&self) -> &[Name<'a>] {
        self.names.get_or_init(|| names::find(self))
    }

    /// The lines of tests kept beside the code, such as Rust's `#[cfg(test)]`, in order and apart.
    pub fn test_regions(&self) -> &[RangeInclusive<u32>] {
        self.test_regions.get_or_init(|| inline_tests::find(self))
    }

    pub fn is_test_line(&self, line: u32) -> bool {
        let regions = self.test_regions();
        regions.get(regions.partition_point(|region| *region.end() < line)).is_some_and(|region| region.contains(&line))
    }
}

//! HTML, Vue, Svelte and Astro: markup, with islands of script.
//!
//! The islands are `<script>` blocks, `on…="…"` handlers, Astro's front matter, and `{…}` in Svelte and Astro.
//! Vue's `@click="confirm()"` stays markup, since a template there cannot reach a global.

use std::ops::Range;

use memchr::{memchr, memchr2, memmem};

use super::{Lexer, Resume, Span, SpanKind};
use crate::source::Language;

struct Page<'a> {
    language: Language,
    /// Its position is where the markup not yet recorded starts.
    out: Lexer<'a>,
    scripts: Vec<(Language, Range<usize>)>,
}

pub(super) fn spans(language: Language, source: &[u8]) -> Vec<Span> {
    read(language, source).out.spans
}

/// The islands that are whole statements, each with its language.
pub fn scripts(language: Language, source: &[u8]) -> Vec<(Language, Range<usize>)> {
    read(language, source).scripts
}

fn read(language: Language, source: &[u8]) -> Page<'_> {
    let mut page = Page { language, out: Lexer::new(language, source), scripts: Vec::new() };
    let mut at = 0;
    if language == Language::Astro && source.trim_ascii_start().starts_with(b"---") {
        let start = page.out.past(0, b"---");
        let end = memmem::find(&source[start..], b"\n---").map_or(source.len(), |length| start + length);
        at = page.script(Language::TypeScript, start, end);
    }
    while let Some(skip) = memchr2(b'<', b'{', &source[at..]) {
        at += skip;
        at = match source[at..] {
            [b'<', b'!', b'-', b'-', ..] => {
                page.out.take(SpanKind::Markup, at);
                page.out.block_comment("<!", "-->");
                page.out.at
            }
            [b'<', letter, ..] if letter.is_ascii_alphabetic() => page.element(at),
            [b'{', ..] => page.expression(at),
            _ => at + 1,
        };
    }
    page.out.take(SpanKind::Markup, source.len());
    page
}

impl Page<'_> {
    /// Records the island that `lexer` has read from `start`, and returns where it ends.
    fn island(&mut self, start: usize, lexer: Lexer) -> usize {
        let shift = |range: Range<usize>| range.start + start..range.end + start;
        self.out.take(SpanKind::Markup, start);
        let spans = lexer.spans.into_iter();
        self.out.spans.extend(spans.map(|span| Span {
            range: shift(span.range),
            content: shift(span.content),
            ..span
        }));
        self.out.at = start + lexer.at;
        self.out.at
    }

    fn script(&mut self, language: Language, start: usize, end: usize) -> usize {
        self.scripts.push((language, start..end));
        let mut lexer = Lexer::new(language, &self.out.source[start..end]);
        lexer.run();
        self.island(start, lexer)
    }

    fn expression(&mut self, brace: usize) -> usize {
        let rest = &self.out.source[brace..];
        let ends_block = matches!(rest, [_, b'/', b'a'..=b'z', ..]);
        if ends_block || !matches!(self.language, Language::Svelte | Language::Astro) {
            return brace + 1;
        }
        let mut lexer = Lexer { at: 1, holes: vec![(Resume::Page, 0)], ..Lexer::new(self.language, rest) };
        lexer.run();
        self.island(brace, lexer)
    }

    /// Styles are markup, but for their comments.
    fn style(&mut self, start: usize, end: usize) -> usize {
        let mut lexer = Lexer::new(Language::Scss, &self.out.source[start..end]);
        lexer.run();
        for comment in lexer.spans.iter().filter(|span| span.kind == SpanKind::Comment) {
            self.out.take(SpanKind::Markup, start + comment.range.start);
            self.out.take(SpanKind::Comment, start + comment.range.end);
        }
        end
    }

    /// Reads an opening tag, and the body too of a script or style.
    fn element(&mut self, start: usize) -> usize {
        let source = self.out.source;
        let name = source[start + 1..].split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'-').next();
        let name = name.unwrap_or_default();
        let mut language = Some(Language::JavaScript);
        let mut at = start + 1;
        while at < source.len() && source[at] != b'>' {
            at = match source[at..] {
                [b'{', ..] => self.expression(at),
                [b'=', mark @ (b'"' | b'\''), ..] => {
                    let end = memchr(mark, &source[at + 2..]).map_or(source.len(), |length| at + 2 + length);
                    let attribute =
                        source[start..at].rsplit(|byte| byte.is_ascii_whitespace() || b"\"'".contains(byte));
                    match (attribute.into_iter().next().unwrap_or_default(), &source[at + 2..end]) {
                        (b"lang", b"ts" | b"typescript") => language = Some(Language::TypeScript),
                        (b"lang", b"tsx") => language = Some(Language::Tsx),
                        (b"type", kind) if !is_script_type(kind) => language = None,
                        (attribute, _) if is_handler(attribute) => _ = self.script(Language::JavaScript, at + 2, end),
                        _ => {}
                    }
                    (end + 1).min(source.len())
                }
                _ => at + 1,
            };
        }
        let is_script = name.eq_ignore_ascii_case(b"script");
        if at == source.len() || source[at - 1] == b'/' || !(is_script || name.eq_ignore_ascii_case(b"style")) {
            return at;
        }
        let closes =
            |&at: &usize| source.get(at + 2..at + 2 + name.len()).is_some_and(|tag| tag.eq_ignore_ascii_case(name));
        let end = memmem::find_iter(&source[at..], b"</").map(|skip| at + skip).find(closes).unwrap_or(source.len());
        match language {
            _ if !is_script => self.style(at + 1, end),
            Some(language) => self.script(language, at + 1, end),
            None => end,
        }
    }
}

fn is_script_type(kind: &[u8]) -> bool {
    matches!(kind, b"" | b"module" | b"text/babel") || kind.to_ascii_lowercase().ends_with(b"script")
}

fn is_handler(attribute: &[u8]) -> bool {
    attribute.len() > 4 && attribute[..2].eq_ignore_ascii_case(b"on") && attribute.iter().all(u8::is_ascii_alphabetic)
}

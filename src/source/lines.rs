//! Which lines hold logic.

use super::{Outline, SpanKind};

/// For each `n` from 0, the number of logic lines among the first `n`.
pub(super) fn logic_totals(outline: &Outline) -> Vec<u32> {
    let lines = 1..=outline.line_starts().len() as u32;
    let is_logic = |line| holds_logic(outline.code_line(line)) && !is_jsx_comment(outline, line);
    let mut totals: Vec<u32> = std::iter::once(0).chain(lines.map(|line| u32::from(is_logic(line)))).collect();
    for span in outline.spans().iter().filter(|span| span.kind != SpanKind::Comment) {
        let content = &outline.text()[span.content.clone()];
        // The quotes of a one-line string have made its line count already.
        if span.kind == SpanKind::String && !content.contains('\n') {
            continue;
        }
        for (line, text) in (outline.line_of(span.content.start) as usize..).zip(content.split('\n')) {
            let counts = if span.kind == SpanKind::Markup { holds_logic(text) } else { !text.trim_ascii().is_empty() };
            totals[line] |= u32::from(counts);
        }
    }
    (1..totals.len()).for_each(|line| totals[line] += totals[line - 1]);
    totals
}

fn holds_logic(line: &str) -> bool {
    match line.trim_ascii_start().as_bytes() {
        [] => false,
        [b')' | b']' | b'}', rest @ ..] => !rest.iter().all(|byte| b")]};, \t\r".contains(byte)),
        _ => true,
    }
}

fn is_jsx_comment(outline: &Outline, line: u32) -> bool {
    let after_brace = outline.code_line(line).trim_ascii_start().strip_prefix('{');
    after_brace.is_some_and(|rest| !holds_logic(rest)) && outline.line(line).trim_ascii_start().starts_with("{/*")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(path: &str, text: &str) -> u32 {
        Outline::new(path, text).unwrap().logic_lines(1..=u32::MAX)
    }

    #[test]
    fn blanks_comments_and_closers_do_not_count() {
        assert_eq!(
            count("a.js", "f({\r\n\r\n  // a\r\n  /* b\r\n  * c */\r\n  x, // d\r\n}); // e\r\n} else {\r\n"),
            3
        );
        assert_eq!(count("a.jsx", "x = <p>\n  {/* a */}\n  text\n</p>"), 3);
        assert_eq!(count("a.vue", "<!-- a -->\n<p>\n\n</p>\n<style>\n/* b */\np {\n}\n</style>\n"), 5);
    }

    #[test]
    fn dereferences_attributes_and_string_lines_count() {
        assert_eq!(count("a.rs", "#[inline]\n*n += 1;\n"), 2);
        assert_eq!(count("a.py", "'''doc\n\n# not a comment\n)\n'''\n"), 4);
    }

    #[test]
    fn a_backslash_at_the_end_of_a_line_shifts_nothing() {
        let outline = Outline::new("a.rs", "const A: &str = \"a\\\n  b\";\nfn after() {}\n").unwrap();
        assert_eq!(outline.functions()[0].lines, 3..=3);
    }
}

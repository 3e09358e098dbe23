//! Tests that a project's own macros declare: `check!(name, …)`, `cases! { name: …, }` and `MY_TEST(name) {`.

use super::blocks::Blocks;
use super::discovery::{Declared, Role};
use crate::scan::tamper::wildcard::fits;
use crate::source::Language;
use crate::source::words::{all_words, word_length};

const DECLARE_OTHER_THINGS: &str = "macro_rules *assert* thread_local lazy_static include* cfg_* bitflags compile_error impl* def* declare* gen* *_FIXTURE* *SUITE*";

/// Whether a line of code opens with a call to a Rust macro.
pub fn is_invocation(code: &str) -> bool {
    code[word_length(code.as_bytes())..]
        .strip_prefix('!')
        .is_some_and(|rest| rest.trim_start().starts_with(['(', '{', '[']))
}

/// Those that stand among tests, outside any function or macro. `functions` is in order of first line.
pub fn declarations(blocks: &Blocks, functions: &[Declared], is_read: impl Fn(u32) -> bool) -> Vec<Declared> {
    let language = blocks.outline.language();
    let (mut found, mut line) = (Vec::new(), 1);
    let mut functions = functions.iter().peekable();
    while matches!(language, Language::Rust | Language::C | Language::Cpp) && line <= blocks.line_count() {
        let (code, end) = (blocks.code(line), blocks.end(line));
        let name = &code[..word_length(code.as_bytes())];
        while functions.next_if(|function| *function.lines.end() < line).is_some() {}
        let next = functions.peek();
        let is_called = match language {
            Language::Rust => is_invocation(code),
            _ => fits("*TEST* *_CASE", name) && code[name.len()..].starts_with('(') && !code.ends_with(';'),
        };
        let holds_function = next.is_some_and(|function| *function.lines.start() <= end);
        if is_called && !holds_function && is_read(line) && !fits(DECLARE_OTHER_THINGS, name) {
            let (name, lines) = (title(blocks, line, name), blocks.header_start(line)..=end);
            found.push(Declared { role: Role::Test, name, line, lines });
        }
        line = if is_called || name == "macro_rules" { end + 1 } else { line + 1 };
    }
    found
}

/// The first argument or the `name:` field. A list of named cases goes by its macro.
fn title(blocks: &Blocks, line: u32, callee: &str) -> String {
    let call = &blocks.outline.code()[blocks.offset(line)..blocks.offset(blocks.end(line) + 1)];
    let mut words = all_words(call).skip(1);
    match words.next() {
        Some((at, first)) if call[at + first.len()..].trim_ascii_start().starts_with([',', ')']) => first.to_owned(),
        Some((_, "name")) => words.next().map_or(callee, |(_, name)| name).to_owned(),
        _ => format!("{callee}!"),
    }
}

//! Lines that name things without acting on them: imports, messages, logging and markup.

use super::phrases::tokens;
use super::role::has;
use super::sheet::Sheet;
use crate::source::words::all_words;

const REPORTERS: &str = "log logger logging console print println eprintln puts debug info warn trace tracing slog \
    echo secho spinner toast printf help description label placeholder title classname style";
const PRESENTERS: &str = "format render display print draw describe label";

/// An import, a list of exports, or one entry of either.
pub fn lists_names(sheet: &Sheet, line: usize) -> bool {
    let opens = |line| {
        let code = sheet.code(line).trim_start();
        ["import ", "use ", "pub use ", "#include", "from ", "package ", "export {", "__all__"]
            .iter()
            .any(|start| code.starts_with(start))
            || code.starts_with("namespace ") && !code.contains('{')
            || code.starts_with("const {") && code.contains("} = require(")
            || code.starts_with("module.exports = {") && code.contains('}') && !code.contains([':', '('])
            || code.starts_with("using ") && !code.contains(['(', '='])
    };
    let is_entry = || {
        let code = sheet.code(line).trim_end();
        code.ends_with(',') && !code.contains(['(', '=']) || code.ends_with("::{")
    };
    const DEPTH: usize = 4;
    let mut parents = std::iter::successors(sheet.parent(line), |&line| sheet.parent(line)).take(DEPTH);
    opens(line) || is_entry() && parents.any(opens)
}

/// The line starts with a sentence, or explains an option.
pub fn is_message(sheet: &Sheet, line: usize) -> bool {
    let text = sheet.bare(line).trim_start();
    let quoted = text.trim_start_matches('f').strip_prefix(['"', '\'', '`']);
    let is_sentence = |text: &str| {
        text.split(' ').filter(|word| word.len() > 1 && word.bytes().all(|b| b.is_ascii_lowercase())).count() >= 3
    };
    quoted.and_then(|text| text.split(['"', '\'', '`']).next()).is_some_and(is_sentence) || text.starts_with("help=")
}

/// The line only reports or lays out, or is only a bracket or a sentence.
pub fn is_chatter(sheet: &Sheet, line: usize) -> bool {
    let code = sheet.code(line).trim();
    let mut names = all_words(code).map(|(_, name)| name.to_ascii_lowercase());
    let first = names.find(|name| !has("self this click typer fmt", name));
    first.map_or(!code.is_empty(), |first| has(REPORTERS, &first))
        || code.strip_prefix('<').is_some_and(|tag| tag.starts_with(|c: char| c.is_alphabetic() || c == '/'))
        || is_message(sheet, line)
}

/// A function such as `format_permissions` shows its subject and decides nothing about it.
pub fn only_presents(function: &str) -> bool {
    tokens(function).first().is_some_and(|verb| has(PRESENTERS, &verb.text.to_ascii_lowercase()))
}

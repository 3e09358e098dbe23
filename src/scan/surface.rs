//! What a change adds that others can use, and where each of those things is used.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::base::paths::{file_name, folder_and_name};
use crate::project::verdict::{Addition, Surface};
use crate::source::{Language, Outline, is_test_path};

const CONFIG_ENDINGS: [&str; 8] = [".json", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".properties", ".env.example"];
/// Files that stand for their folder.
const FOLDER_FILES: [&str; 5] = ["index", "mod", "__init__", "lib", "main"];

static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^[\s-]*"?([A-Za-z@_][\w@/.-]*)"?\s*[:=]"#).expect("a fixed pattern"));
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:pub(?:\(\w+\))? )?(?:import|from|use|using|mod|#include)\b|\brequire(?:_\w+)?\b|\bfrom\s+['\x22]|\bimport\(")
        .expect("a fixed pattern")
});

/// `old` is `None` for a new file. Tests add no surface.
pub fn added(path: &str, old: Option<&str>, new: &str) -> Vec<Addition> {
    let addition = |surface, (name, line): (&str, u32)| Addition {
        name: name.to_owned(),
        surface,
        file: path.to_owned(),
        line,
        callers: Vec::new(),
        requirements: Vec::new(),
    };
    let is_config = CONFIG_ENDINGS.iter().any(|ending| path.ends_with(ending)) && !file_name(path).contains("lock");
    let surface = match Language::of(path) {
        _ if is_test_path(path) => return Vec::new(),
        _ if is_config => Surface::Config,
        Some(language) if !language.is_tooling() => Surface::Identifier,
        _ => return Vec::new(),
    };
    let names = |text| if is_config { keys(text) } else { identifiers(path, text) };
    let mut known: HashSet<_> = names(old.unwrap_or_default()).into_iter().map(|(name, _)| name).collect();
    let module = (old.is_none() && !is_config).then(|| addition(Surface::Module, (module_name(path), 1)));
    let new = names(new).into_iter().filter(|(name, _)| known.insert(name.clone()));
    module.into_iter().chain(new.map(|(name, line)| addition(surface, (&name, line)))).collect()
}

fn keys(text: &str) -> Vec<(String, u32)> {
    text.lines().zip(1..).filter_map(|(line, number)| Some((KEY.captures(line)?[1].to_owned(), number))).collect()
}

/// What is declared outside any function's body.
fn identifiers(path: &str, text: &str) -> Vec<(String, u32)> {
    let Some(outline) = Outline::new(path, text) else { return Vec::new() };
    let functions = outline.functions().iter().map(|function| (function.offset, function.name, *function.lines.end()));
    let mut all: Vec<_> = functions.chain(outline.names().iter().map(|name| (name.offset, name.text, 0))).collect();
    all.sort_by_key(|(offset, ..)| *offset);
    let mut inside_until = 0;
    let outer = all.into_iter().filter_map(|(offset, name, body_end)| {
        let line = Some(outline.line_of(offset)).filter(|line| *line > inside_until)?;
        inside_until = body_end;
        (!outline.is_test_line(line)).then(|| (name.to_owned(), line))
    });
    outer.collect()
}

fn module_name(path: &str) -> &str {
    let (folder, name) = folder_and_name(path);
    let (folder, stem) = (file_name(folder.trim_end_matches('/')), name.split('.').next().unwrap_or(name));
    if FOLDER_FILES.contains(&stem) && !folder.is_empty() { folder } else { stem }
}

/// Finds the uses of many additions in one pass over a file.
pub struct Uses<'a> {
    additions: &'a [Addition],
    /// By a name's first word.
    named: HashMap<&'a str, Vec<usize>>,
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

impl<'a> Uses<'a> {
    pub fn of(additions: &'a [Addition]) -> Self {
        let mut named = HashMap::<_, Vec<_>>::new();
        for (at, addition) in additions.iter().enumerate() {
            named
                .entry(addition.name.split(|c| !is_word(c)).find(|word| !word.is_empty()).unwrap_or_default())
                .or_default()
                .push(at);
        }
        Self { additions, named }
    }

    /// The first use in this file of each addition, as its index and the line.
    pub fn within(&self, path: &str, text: &str) -> Vec<(usize, u32)> {
        let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
        let mut named = words.filter_map(|word| Some((word, self.named.get(word)?))).peekable();
        // Most files name none of them, and need no outline.
        let Some(outline) = named.peek().and_then(|_| Outline::new(path, text)) else { return Vec::new() };
        let (mut found, mut reaches) = (HashMap::new(), HashMap::new());
        for (word, namesakes) in named {
            let offset = word.as_ptr().addr() - text.as_ptr().addr();
            for &at in namesakes {
                let addition = &self.additions[at];
                if !found.contains_key(&at)
                    && *reaches.entry(at).or_insert_with(|| can_reach(path, &outline, addition))
                    && is_use(path, &outline, offset, addition)
                {
                    found.insert(at, outline.line_of(offset));
                }
            }
        }
        found.into_iter().collect()
    }
}

/// A namesake in a file that cannot see the addition is no caller.
fn can_reach(path: &str, outline: &Outline, addition: &Addition) -> bool {
    let (own, here) = (Language::of(&addition.file), outline.language());
    let (folder, own_folder) = (folder_and_name(path).0, folder_and_name(&addition.file).0);
    let is_kin = own.is_some_and(|own| own == here || (own.is_script() && here.is_script()));
    let imports_by_file = here.is_script() || matches!(here, Language::Python);
    let names = |name: &str| !name.is_empty() && outline.text().contains(name);
    match addition.surface {
        Surface::Config => !here.is_tooling(),
        Surface::Module => is_kin && path != addition.file,
        Surface::Identifier if imports_by_file => {
            is_kin
                && (path == addition.file
                    || names(module_name(&addition.file))
                    || names(&format!("/{}'", file_name(own_folder.trim_end_matches('/')))))
        }
        Surface::Identifier => {
            is_kin
                && (folder == own_folder
                    || names(module_name(&addition.file))
                    || names(file_name(own_folder.trim_end_matches('/'))))
        }
    }
}

fn is_use(path: &str, outline: &Outline, offset: usize, addition: &Addition) -> bool {
    let name = addition.name.trim_start_matches(|c| !is_word(c));
    let is_whole = outline.text()[offset..].strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_word));
    let line = outline.line_of(offset);
    let is_comment = outline.span_at(offset).is_some_and(|span| span.kind == crate::source::SpanKind::Comment);
    let is_declaration = || {
        outline.names().iter().any(|name| name.offset == offset)
            || outline.functions().iter().any(|function| function.offset == offset)
    };
    let is_import = || IMPORT.is_match(outline.line(line));
    is_whole
        && !is_comment
        && match addition.surface {
            Surface::Config => path != addition.file,
            Surface::Module => is_import(),
            Surface::Identifier => outline.span_at(offset).is_none() && !is_import() && !is_declaration(),
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEES: &str =
        "const RATE = 6;\nexport function lateFee(hours) {\n  const total = hours * RATE;\n  return total;\n}\n";

    fn names(additions: &[Addition]) -> Vec<String> {
        additions.iter().map(|added| format!("{} {}:{}", added.surface, added.name, added.line)).collect()
    }

    #[test]
    fn only_new_outer_names_are_surface() {
        assert_eq!(
            names(&added("src/fees.js", None, FEES)),
            ["module fees:1", "identifier RATE:1", "identifier lateFee:2"]
        );
        assert_eq!(names(&added("src/fees.js", Some("const RATE = 5;\n"), FEES)), ["identifier lateFee:2"]);
        assert_eq!(names(&added("app.toml", Some("a = 1\n"), "a = 2\nlate-fee = 6\n")), ["config entry late-fee:2"]);
        assert_eq!(added("test/fees.test.js", None, FEES), []);
    }

    #[test]
    fn a_caller_is_code_that_can_see_it() {
        let additions = added("src/fees.js", None, FEES);
        let uses = |path, text| {
            let mut found = Uses::of(&additions).within(path, text);
            found.sort();
            found
        };
        assert_eq!(uses("src/fees.js", FEES), [(1, 3)]);
        assert_eq!(
            uses("src/a.js", "import { lateFee } from './fees.js';\n// lateFee\n'lateFee';\nlateFee(1);\n"),
            [(0, 1), (2, 4)]
        );
        assert_eq!(uses("src/b.js", "import { lateFee } from './other.js';\nlateFee(1);\n"), []);
        assert_eq!(uses("src/c.py", "import fees\nlateFee(1)\n"), []);
    }
}

//! Syntax roles for code. syntect parses; the theme, not a syntect colour scheme, says how each role looks.

use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::theme::Role;
use crate::base::paths::file_name;

/// A longer line would stall the parser, and is left plain.
const LINE_LIMIT: usize = 2000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The first prefix that fits the innermost scope decides.
static ROLES: LazyLock<Vec<(Scope, Role)>> = LazyLock::new(|| {
    let table = [
        ("comment", Role::Comment),
        ("string", Role::Literal),
        ("constant", Role::Number),
        ("keyword.operator", Role::Text),
        ("keyword", Role::Keyword),
        ("storage", Role::Keyword),
        ("variable.language", Role::Keyword),
        ("entity.name.function", Role::Function),
        ("support.function", Role::Function),
        ("variable.function", Role::Function),
        ("entity.name.tag", Role::Function),
        ("entity.other.attribute-name", Role::Number),
        ("entity.name", Role::Type),
        ("support.type", Role::Type),
        ("support.class", Role::Type),
        ("markup.heading", Role::Heading),
        ("markup.raw", Role::Code),
        ("meta.template.expression", Role::Text),
    ];
    table.into_iter().filter_map(|(scope, role)| Some((Scope::new(scope).ok()?, role))).collect()
});

/// Where each stretch of a line ends, in bytes, and its role.
pub type Stretches = Vec<(u32, Role)>;

pub struct Highlighter {
    parser: ParseState,
    scopes: ScopeStack,
}

impl Highlighter {
    pub fn for_path(path: &str) -> Option<Self> {
        let name = file_name(path);
        let extension = match name.rsplit('.').next()? {
            "mjs" | "cjs" => "js",
            "mts" | "cts" => "ts",
            other => other,
        };
        let syntax =
            SYNTAXES.find_syntax_by_extension(name).or_else(|| SYNTAXES.find_syntax_by_extension(extension))?;
        Some(Self { parser: ParseState::new(syntax), scopes: ScopeStack::new() })
    }

    /// Lines must come in order, each with its newline.
    pub fn line(&mut self, line: &str) -> Stretches {
        let mut stretches = Stretches::new();
        let operations = (line.len() <= LINE_LIMIT).then(|| self.parser.parse_line(line, &SYNTAXES).ok()).flatten();
        let Some(operations) = operations else { return stretches };
        let mut close = |end: usize, scopes: &ScopeStack| {
            let mut innermost_first = scopes.as_slice().iter().rev();
            let role = innermost_first
                .find_map(|scope| ROLES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)))
                .map_or(Role::Text, |found| found.1);
            match stretches.last_mut() {
                Some(last) if last.1 == role || last.0 == end as u32 => last.0 = end as u32,
                _ => stretches.push((end as u32, role)),
            }
        };
        for (at, operation) in operations {
            close(at, &self.scopes);
            self.scopes.apply(&operation).ok();
        }
        close(line.len(), &self.scopes);
        stretches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_strings_and_comments_get_their_roles() {
        let line = "return 'a'; // b\n";
        let stretches = Highlighter::for_path("src/a.mts").unwrap().line(line);
        let role_at = |needle| stretches.iter().find(|(end, _)| *end as usize > line.find(needle).unwrap()).unwrap().1;
        assert_eq!([role_at("return"), role_at("'a'"), role_at("// b")], [Role::Keyword, Role::Literal, Role::Comment]);
    }
}

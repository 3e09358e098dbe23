//! Reads one line of blanked code for the public names that it declares.

use super::role::has;
use super::sheet::Sheet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    Rust,
    Go,
    Python,
    Ruby,
    Script,
    Php,
    /// Java and C#: `public`, then the type, then the name.
    Java,
    Kotlin,
    Swift,
    Header,
}

/// What the lines indented under a line are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Declarations, as at the top of a file.
    Items,
    /// A type's members, under the language's rule of visibility.
    Members,
    /// Members that are as public as their owner.
    OpenMembers,
    Nothing,
}

pub struct Declared<'a> {
    pub names: Vec<&'a str>,
    pub owner: &'a str,
    pub holds: Holds,
}

const MODIFIERS: &str = "pub export default declare public protected open static final abstract async unsafe extern \
    sealed partial readonly virtual override data inline suspend mut get set typedef";
const TYPES: &str = "class struct interface enum trait record object protocol module union extension";
const OTHERS: &str = "fn func fun function def const let var val type typealias mod namespace";

impl Dialect {
    /// `None` for a file in which no name is public.
    pub fn of(path: &str, sheet: &Sheet) -> Option<Self> {
        let (_, kind) = path.rsplit_once('.')?;
        Some(match kind {
            "rs" => Self::Rust,
            "go" if !(0..sheet.len()).any(|line| sheet.code(line).trim_end() == "package main") => Self::Go,
            "py" | "pyi" => Self::Python,
            "rb" => Self::Ruby,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Self::Script,
            "php" => Self::Php,
            "java" | "cs" => Self::Java,
            "kt" => Self::Kotlin,
            "swift" => Self::Swift,
            "h" | "hpp" | "hh" => Self::Header,
            _ => return None,
        })
    }

    /// `is_index` is for a package's `__init__.py`, whose imports are its exports.
    pub fn read(self, code: &str, around: Holds, is_index: bool) -> Declared<'_> {
        let only = |names, holds| Declared { names, owner: "", holds };
        if around == Holds::Nothing {
            return only(Vec::new(), Holds::Nothing);
        }
        if let Some(names) = self.re_exports(code, is_index).filter(|_| around == Holds::Items) {
            let opens_list = code.ends_with(['{', '(']) && !code.contains(')') && !code.contains("=>");
            return only(names, if opens_list { Holds::OpenMembers } else { Holds::Nothing });
        }
        if let Some(block) = self.unnamed_block(code) {
            return block;
        }
        let (receiver, code) = self.split_receiver(code);
        let head = &code[..code.find(['(', '=', '{', ';', ',']).unwrap_or(code.len())];
        let words: Vec<_> = names_in(head).collect();
        let keywords =
            words.iter().take_while(|word| [MODIFIERS, TYPES, OTHERS].iter().any(|list| has(list, word))).count();
        // A method may be called `get` or `open`.
        let (keywords, rest) = words.split_at(keywords.min(words.len().saturating_sub(1)));
        let says = |list| keywords.iter().any(|word| has(list, word));
        let is_type = says(TYPES);
        let name = match self {
            Self::Java | Self::Header if !is_type => rest.last(),
            Self::Ruby | Self::Script if rest.len() > 1 && has("self module", rest[0]) => rest.get(1),
            _ => rest.first(),
        };
        let Some(&name) = name else { return only(Vec::new(), Holds::Nothing) };
        let is_capital = |name: &str| name.starts_with(char::is_uppercase);
        let is_private = name.starts_with('_') && name != "__init__" || has("private internal fileprivate", words[0]);
        let is_public = match self {
            _ if is_private || !code.starts_with(char::is_alphabetic) => false,
            Self::Go => {
                (around != Holds::Items || receiver.is_some() || says("func type const var"))
                    && is_capital(name)
                    && receiver.is_none_or(is_capital)
            }
            _ if around == Holds::OpenMembers => true,
            Self::Rust => code.starts_with("pub "),
            Self::Python | Self::Ruby => says("def class module") || has("def", words[0]),
            Self::Script => says("export") || around == Holds::Members && !says("protected"),
            Self::Php => says("public class interface trait function") && !says("protected"),
            Self::Java | Self::Swift => says("public protected open"),
            Self::Kotlin => says("fun class interface object val var") && !says("override"),
            Self::Header => !says("static") && (is_type || code.contains('(') && rest.len() > 1),
        };
        let opens_type = is_type || code.ends_with('{') && says("type");
        let holds = match () {
            _ if says("namespace mod") || self == Self::Ruby && says("module") => Holds::Items,
            _ if !is_public || !opens_type || self == Self::Header => Holds::Nothing,
            _ if says("enum interface trait protocol type") && self != Self::Swift => Holds::OpenMembers,
            _ => Holds::Members,
        };
        let owner = if holds == Holds::Items { "" } else { name };
        Declared { names: is_public.then_some(name).into_iter().collect(), owner, holds }
    }

    /// The names that a line passes on from elsewhere.
    fn re_exports(self, code: &str, is_index: bool) -> Option<Vec<&str>> {
        let list = match self {
            Self::Rust => code.strip_prefix("pub use ")?,
            Self::Python if is_index => code.strip_prefix("from .")?.split_once(" import ")?.1,
            Self::Go => return has("const var", code.strip_suffix(" (")?).then(Vec::new),
            Self::Script => match code.trim_start_matches("module.").strip_prefix("exports") {
                Some(member) if member.starts_with('.') => return Some(names_in(member).take(1).collect()),
                Some(whole) => whole.strip_prefix(" = {")?,
                None => ["export {", "export type {"].iter().find_map(|start| code.strip_prefix(start))?,
            },
            _ => return None,
        };
        let entries = list.split('}').next()?.split(',').filter(|entry| !entry.ends_with('{'));
        let names = entries.filter_map(|entry| match self {
            Self::Script => names_in(entry.split(':').next()?).last(),
            Self::Python => names_in(entry).last().filter(|name| !name.starts_with('_') || name.ends_with("__")),
            _ => names_in(entry).last(),
        });
        Some(names.collect())
    }

    /// Blocks that add members to a type declared elsewhere.
    fn unnamed_block(self, code: &str) -> Option<Declared<'_>> {
        let rest = match self {
            Self::Rust => code.strip_prefix("impl").filter(|rest| rest.starts_with([' ', '<']))?,
            Self::Swift => code.strip_prefix("extension ")?,
            Self::Ruby => code.strip_prefix("class <<")?,
            _ => return None,
        };
        let rest = if rest.starts_with('<') { rest.split_once("> ").map_or(rest, |(_, rest)| rest) } else { rest };
        Some(Declared { names: Vec::new(), owner: names_in(rest).next().unwrap_or(""), holds: Holds::Members })
    }

    /// A Go method's type, and the line from the method's name on.
    fn split_receiver(self, code: &str) -> (Option<&str>, &str) {
        match code.strip_prefix("func (").and_then(|rest| rest.split_once(") ")) {
            Some((receiver, rest)) if self == Self::Go => {
                (names_in(receiver.split('[').next().unwrap_or("")).last(), rest)
            }
            _ => (None, code),
        }
    }
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

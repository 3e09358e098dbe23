//! A function's parameters and result, reduced to what its callers depend on.

use super::declaration::Dialect;

/// A longer signature is not compared.
const LONGEST: usize = 2000;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    parameters: Vec<Parameter>,
    result: String,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Parameter {
    /// The name where callers can pass by name, the type where it is checked.
    identity: String,
    default: Option<String>,
    is_optional: bool,
}

impl Signature {
    /// For a thing whose one property is a value, such as a flag's default.
    pub fn of_value(value: &str) -> Self {
        Self { parameters: Vec::new(), result: squeezed(value).replace('\'', "\"") }
    }

    /// A flag is like a parameter in that it may cease to be optional.
    pub fn of_flag(is_required: bool) -> Self {
        let flag = Parameter { identity: String::new(), default: None, is_optional: !is_required };
        Self { parameters: vec![flag], result: String::new() }
    }

    /// `code` starts with `name`. `None` unless a parameter list follows.
    pub fn after(name: &str, code: &str, dialect: Dialect) -> Option<Self> {
        let code = &code[name.len()..code.floor_char_boundary(LONGEST.max(name.len()))];
        let (between, list) = code.split_once('(')?;
        let between = between.trim_matches([' ', '?', '!']);
        let is_generic = between.starts_with(['<', '[']) && !between.contains('\n');
        let is_arrow = between.strip_prefix('=').is_some_and(|rest| matches!(rest.trim(), "" | "async" | "function"));
        if !between.is_empty() && !is_generic && !is_arrow {
            return None;
        }
        let mut parameters = Vec::new();
        let (mut depth, mut start) = (0_usize, 0);
        for (at, c) in list.char_indices() {
            match c {
                '(' | '[' | '{' | '<' => depth += 1,
                ',' | ')' if depth == 0 => {
                    parameters.extend(Parameter::read(list[start..at].trim(), dialect));
                    start = at + 1;
                    if c == ')' {
                        return Some(Self { parameters, result: result(&list[start..], dialect) });
                    }
                }
                '>' if list[..at].ends_with(['-', '=']) => {}
                ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        None
    }

    pub fn accepts_callers_of(&self, old: &Self) -> bool {
        let Some((kept, added)) = self.parameters.split_at_checked(old.parameters.len()) else { return false };
        let is_kept = |(new, old): (&Parameter, &Parameter)| {
            new.identity == old.identity
                && (new.is_optional || !old.is_optional)
                && (old.default.is_none() || new.default == old.default)
        };
        (self.result == old.result || old.result.is_empty())
            && kept.iter().zip(&old.parameters).all(is_kept)
            && added.iter().all(|parameter| parameter.is_optional)
    }
}

impl Parameter {
    fn read(text: &str, dialect: Dialect) -> Option<Self> {
        // Catch-alls and markers take nothing from a caller, and new parameters go before them.
        if text.is_empty() || text.starts_with(['*', '/']) || dialect == Dialect::Ruby && text.starts_with('&') {
            return None;
        }
        let separator = if dialect == Dialect::Ruby { &['=', ':'][..] } else { &['='] };
        let split = text.split_once(separator).filter(|(_, value)| !value.is_empty() && !value.starts_with('>'));
        let (declared, default) =
            split.map_or((text, None), |(declared, value)| (declared.trim(), Some(squeezed(value))));
        let (name, kind) = declared.split_once(':').unwrap_or((declared, ""));
        let identity = match dialect {
            Dialect::Python | Dialect::Ruby => name,
            Dialect::Script | Dialect::Php => "",
            Dialect::Rust if kind.is_empty() => name.trim_start_matches("mut "),
            Dialect::Rust => kind,
            Dialect::Go => declared.split_once(' ').map_or("", |(_, kind)| kind),
            Dialect::Java | Dialect::Header => {
                declared.trim_start_matches("final ").trim_end_matches(|c: char| c.is_alphanumeric() || c == '_')
            }
            Dialect::Kotlin | Dialect::Swift => declared,
        };
        // An options object's own members have defaults of their own.
        let default = default.filter(|_| !text.starts_with('{'));
        let is_optional = split.is_some() || name.ends_with('?') || text.contains("...");
        Some(Self { identity: squeezed(identity), default, is_optional })
    }
}

fn result(rest: &str, dialect: Dialect) -> String {
    match dialect {
        Dialect::Rust | Dialect::Go | Dialect::Kotlin | Dialect::Swift => {
            let head = rest.split(['{', ';', '\n', '=']).next().unwrap_or(rest);
            squeezed(head.split(" where").next().unwrap_or(head))
        }
        _ => String::new(),
    }
}

/// Without spaces, or the words and lifetimes that change nothing for a caller.
fn squeezed(text: &str) -> String {
    let text = text.replace("<'_>", "").replace("dyn ", "").replace("interface{}", "any");
    // `fs::File` and `File` are one type.
    let unqualified = text.split_inclusive("::").map(|part| match part.strip_suffix("::") {
        Some(path) => path.trim_end_matches(|c: char| c.is_lowercase() || c.is_numeric() || c == '_'),
        None => part,
    });
    unqualified.flat_map(str::split_whitespace).collect()
}

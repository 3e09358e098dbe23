//! Calls to a given name, and whether the file has given that name a meaning of its own.

use super::functions::script::{after_parameters, starts_member};
use super::tokens::Tokens;
use super::words::find_word;
use super::{Language, Outline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver<'a> {
    /// `name(…)`
    None,
    /// `new name(…)`
    New,
    /// `a.b.name(…)`, with `a.b` as written.
    Path(&'a str),
    /// A method of something computed: `a().name(…)`.
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call<'a> {
    /// Of the name.
    pub offset: usize,
    pub receiver: Receiver<'a>,
}

impl<'a> Outline<'a> {
    /// The calls to `name`, in order. Definitions are left out.
    pub fn calls(&self, name: &str) -> Vec<Call<'a>> {
        let is_called = |offset: &usize| {
            let after = self.code()[offset + name.len()..].trim_ascii_start();
            after.starts_with('(') || after.starts_with("?.(")
        };
        let call = |offset| {
            let at = self.tokens().at_offset(offset).filter(|&at| !self.is_definition(at))?;
            Some(Call { offset, receiver: receiver(self.tokens(), at) })
        };
        find_word(self.code(), name).filter(is_called).filter_map(call).collect()
    }

    /// The offsets of calls to the global or builtin `name`: on the global object, or bare and not shadowed.
    pub fn global_calls(&self, name: &str) -> Vec<usize> {
        let globals: &[&str] = match self.language() {
            Language::Python => &["builtins"],
            _ => &["window", "globalThis", "global"],
        };
        let calls = self.calls(name);
        let is_shadowed = calls.iter().any(|call| call.receiver == Receiver::None) && self.binds(name);
        let is_global = |call: &&Call| match call.receiver {
            Receiver::None => !is_shadowed,
            Receiver::Path(path) => globals.contains(&path),
            Receiver::New | Receiver::Value => false,
        };
        calls.iter().filter(is_global).map(|call| call.offset).collect()
    }

    fn is_definition(&self, name: usize) -> bool {
        let tokens = self.tokens();
        if matches!(tokens.before(name), "function" | "def" | "fn" | "func" | "fun") {
            return true;
        }
        if !self.language().is_script() {
            return self.functions().binary_search_by_key(&tokens.start(name), |function| function.offset).is_ok();
        }
        // A body or a return type follows, or the first parameter has a type.
        let is_typed = tokens.text(name + 3) == ":" || tokens.text(name + 3) == "?" && tokens.text(name + 4) == ":";
        starts_member(tokens, name)
            && (matches!(tokens.text(tokens.skip(name + 1)), "{" | ":") || is_typed && tokens.is_word(name + 2))
    }

    /// Whether the file declares, imports or takes as a parameter something called `name`, in any scope.
    fn binds(&self, name: &str) -> bool {
        let tokens = self.tokens();
        let binds = if self.language() == Language::Python { python_binds } else { script_binds };
        let uses = find_word(self.code(), name).filter_map(|offset| tokens.at_offset(offset));
        uses.filter(|&at| tokens.before(at) != "." || tokens.before(at - 1) == ".").any(|at| binds(tokens, at))
    }
}

fn receiver<'a>(tokens: &Tokens<'a>, name: usize) -> Receiver<'a> {
    // The token before `.`, `?.` or `!.`. Three dots spread.
    let owner = |at: usize| match (tokens.before(at), tokens.before(at.wrapping_sub(1))) {
        (".", ".") => None,
        (".", "?" | "!") => Some(at.wrapping_sub(3)),
        ("." | "->" | "::", _) => Some(at.wrapping_sub(2)),
        _ => None,
    };
    let Some(last) = owner(name) else {
        return match tokens.before(name) {
            "new" => Receiver::New,
            "#" => Receiver::Value,
            _ => Receiver::None,
        };
    };
    let mut first = last;
    while tokens.is_word(first) {
        match owner(first) {
            Some(earlier) => first = earlier,
            None => return Receiver::Path(tokens.source(first, last)),
        }
    }
    // TypeScript's `(window as any).name(…)`.
    match tokens.partner(last).filter(|&open| tokens.text(open + 2) == "as" && !tokens.is_word(open.wrapping_sub(1))) {
        Some(open) => Receiver::Path(tokens.text(open + 1)),
        None => Receiver::Value,
    }
}

fn script_binds(tokens: &Tokens, name: usize) -> bool {
    let after = tokens.text(name + 1);
    match tokens.before(name) {
        "function" | "class" | "const" | "let" | "var" | "import" | "as" => return true,
        _ if after == "=>" => return true,
        "," if after == "=" => return true,
        "{" | "[" | "(" | "," | ":" | "." => {}
        _ => return false,
    }
    let is_parameter = tokens.text(tokens.parent(name)) == "(";
    if !(matches!(after, "," | "}" | "]" | ")" | "=") || is_parameter && matches!(after, ":" | "?")) {
        return false;
    }
    // Out through the pattern, to a declaration or a parameter list.
    for open in std::iter::successors(Some(tokens.parent(name)), |&open| Some(tokens.parent(open))).take(4) {
        match (tokens.before(open), tokens.text(open)) {
            ("if" | "while" | "switch", _) => break,
            (_, "(") => return after_parameters(tokens, open).is_some_and(|at| matches!(tokens.text(at), "{" | "=>")),
            ("const" | "let" | "var" | "import" | "type", _) => return true,
            _ if matches!(tokens.text(tokens.skip(open)), "from" | "=") => return true,
            ("(" | "[" | "," | ":", _) => {}
            _ => break,
        }
    }
    false
}

fn python_binds(tokens: &Tokens, name: usize) -> bool {
    let open = tokens.parent(name);
    let line_start = || (name.saturating_sub(64)..=name).rev().find(|&at| tokens.starts_line(at));
    match (tokens.before(name), tokens.text(name + 1)) {
        // A method of that name shadows nothing.
        ("def", _) => tokens.indent(name) == 0,
        ("import" | "as", _) => true,
        ("(" | ",", "," | ")" | "=" | ":") if tokens.text(open) == "(" => {
            tokens.before(open) == "import" || tokens.text(open.wrapping_sub(2)) == "def"
        }
        (",", _) => line_start().is_some_and(|at| tokens.text(at) == "from"),
        (_, "=") => tokens.starts_line(name),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_knows_what_it_is_made_on() {
        let text = "go(); new go(); a.b?.go(); a().go(); [...go()]; function go() {} class A { go(): void {} } ago()";
        let receivers: Vec<_> =
            Outline::new("a.ts", text).unwrap().calls("go").iter().map(|call| call.receiver).collect();
        assert_eq!(receivers, [Receiver::None, Receiver::New, Receiver::Path("a.b"), Receiver::Value, Receiver::None]);
    }
}

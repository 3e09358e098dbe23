//! The names that a file declares. Names that it only uses or imports are somebody else's choice.

use super::tokens::{LOOKAHEAD, Tokens};
use super::{Language, Outline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    /// As written, less PHP's `$`.
    pub text: &'a str,
    pub offset: usize,
}

/// How a variable comes to be, besides after a keyword.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variables {
    Declared,
    /// `a, b = …` as a statement.
    Assigned,
    /// `a, b := …`
    Short,
    /// `$a = …`
    Sigiled,
    /// `Type a = …` or `Type a;`
    Typed,
}

pub(super) fn find<'a>(outline: &Outline<'a>) -> Vec<Name<'a>> {
    let (language, syntax) = (outline.language(), outline.language().syntax());
    if syntax.declarers.is_empty() {
        return Vec::new();
    }
    let tokens = outline.tokens();
    let mut found = Vec::new();
    for at in 0..tokens.len() {
        let text = tokens.text(at);
        if tokens.is_word(at) && syntax.declarers.contains(&text) && !matches!(tokens.before(at), "." | "::" | "'") {
            after_keyword(tokens, at, language, &mut found);
        }
        match (syntax.variables, text) {
            (Variables::Assigned, _) if tokens.starts_line(at) => assigned(tokens, at, &mut found),
            (Variables::Assigned | Variables::Short, ":=") => short(tokens, at, &mut found),
            (Variables::Sigiled, "=") if tokens.before(at).starts_with('$') => found.push(at - 1),
            (Variables::Typed, "=" | ";" | "{") if is_typed(tokens, at, language) => found.push(at - 1),
            _ => {}
        }
    }
    let name = |at| {
        let text = tokens.text(at);
        Name {
            text: text.strip_prefix('$').filter(|_| language == Language::Php).unwrap_or(text),
            offset: tokens.start(at),
        }
    };
    // A function named by a string or a `[key]` declares no identifier.
    let functions = outline
        .functions()
        .iter()
        .filter(|function| outline.span_at(function.offset).is_none() && !function.name.starts_with('['));
    let mut names: Vec<_> = found.into_iter().map(name).collect();
    names.extend(functions.map(|function| Name { text: function.name, offset: function.offset }));
    names.sort_by_key(|name| name.offset);
    names.dedup_by_key(|name| name.offset);
    names
}

fn after_keyword(tokens: &Tokens, keyword: usize, language: Language, found: &mut Vec<usize>) {
    let name = keyword + 1 + usize::from(matches!(tokens.text(keyword + 1), "mut" | "ref"));
    let after = tokens.text(name + 1);
    match tokens.text(name) {
        "(" if language == Language::Go => found.extend(inside(tokens, name).filter(|&at| tokens.starts_line(at))),
        // A pattern by position chooses its names; one by key does not.
        "(" | "[" if matches!(tokens.text(keyword), "let" | "const" | "var" | "val") => {
            let is_bound = |&at: &usize| matches!(tokens.text(at + 1), "," | ")" | "]") && tokens.before(at) != "=";
            found.extend(inside(tokens, name).filter(is_bound));
        }
        text if !tokens.is_word(name) || tokens.starts_line(name) || language.syntax().declarers.contains(&text) => {}
        "fn" | "func" | "extends" => {}
        _ if language.is_script() && tokens.text(keyword) == "type" && !matches!(after, "=" | "<") => {}
        // `let Some(x)`, `*const T` and C's `struct stat *info` use a name.
        _ if language == Language::Rust && (tokens.before(keyword) == "*" || after == "::") => {}
        _ if tokens.text(keyword) == "let" && matches!(after, "(" | "{") => {}
        _ if tokens.text(keyword) == "struct" && language.syntax().directives && !matches!(after, "{" | ":" | "<") => {}
        _ => found.push(name),
    }
}

/// The words directly inside the group that opens here.
fn inside(tokens: &Tokens, open: usize) -> impl Iterator<Item = usize> {
    let close = tokens.partner(open).unwrap_or(open);
    tokens.siblings(open + 1).take_while(move |&at| at < close).filter(|&at| tokens.is_word(at))
}

fn assigned(tokens: &Tokens, first: usize, found: &mut Vec<usize>) {
    if !tokens.is_word(first) || !tokens.text(tokens.parent(first)).is_empty() {
        return;
    }
    let listed = (first..).step_by(2).take(16).take_while(|&at| tokens.text(at + 1) == "," && tokens.is_word(at + 2));
    let last = first + 2 * listed.count();
    let is_assigned = match tokens.text(last + 1) {
        "=" => tokens.text(last + 2) != "~",
        ":" if !matches!(tokens.text(first), "else" | "try" | "except" | "finally") => {
            let line = tokens.siblings(last + 1).take(LOOKAHEAD).take_while(|&at| !tokens.starts_line(at));
            tokens.is_word(last + 2) && line.count() > 1
        }
        _ => false,
    };
    if is_assigned {
        found.extend((first..=last).step_by(2));
    }
}

fn short(tokens: &Tokens, sign: usize, found: &mut Vec<usize>) {
    let mut at = sign.wrapping_sub(1);
    while tokens.is_word(at) {
        found.push(at);
        if tokens.before(at) != "," || !tokens.text(tokens.parent(at)).trim_matches('{').is_empty() {
            break;
        }
        at = at.wrapping_sub(2);
    }
}

/// Whether the two tokens before `end` are a type and a name.
fn is_typed(tokens: &Tokens, end: usize, language: Language) -> bool {
    let Some(kind) = end.checked_sub(2).filter(|kind| tokens.is_word(kind + 1)) else { return false };
    if tokens.text(end) == "{" && !(language == Language::CSharp && matches!(tokens.text(end + 1), "get" | "set")) {
        return false;
    }
    match tokens.text(kind) {
        "return" | "throw" | "throws" | "goto" | "else" | "break" | "continue" | "import" | "package" | "using" => {
            false
        }
        "delete" | "new" | "await" | "instanceof" | "as" | "is" | "case" | "yield" | "assert" | "namespace" => false,
        // `int *count` and `List<T> items`, but not `a * b`.
        "*" | "&" | ">" | "]" | "?" => {
            tokens.is_attached(kind) != tokens.is_attached(kind + 1)
                && (tokens.is_word(kind.wrapping_sub(1)) || matches!(tokens.before(kind), "*" | ">" | "["))
                && tokens.before(kind) != "return"
        }
        _ => tokens.is_word(kind),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_declares_its_names() {
        let cases = [
            ("a.ts", "import { type A } from 'a'; type B = 1; class C { d() {} } const [e] = f, { g } = h;", "B C d e"),
            (
                "a.py",
                "a, b = c\nd: int = 1\ne(\n  f=1)\nclass G:\n  def h(self):\n    '''var i'''\n    j.k = 1",
                "a b d G h",
            ),
            ("a.rs", "fn a(p: &'static P) { let mut b = 1; let (c, mut d) = e; let Some(_) = f; } // let g", "a b c d"),
            ("a.go", "type A struct{}\nvar (\n\tb = x\n)\nfunc c() {\n\td, e := f()\n}", "A b c d e"),
            ("a.java", "class A { List<B> c = d; int e(int f) { int g; return h; } }", "A c e g"),
            ("a.kt", "enum class A\nfun b() { val c = D::class\n e }", "A b c"),
            ("a.c", "struct a { int *b; }; struct c *d = e * f;", "a b d"),
            ("a.cs", "class A { public int B { get; set; } void C() { var d = 1; } }", "A B C d"),
            ("a.rb", "module A\n  def b\n    c = 1\n    d =~ e\n  end\nend", "A b c"),
            ("a.php", "<?php class A { function b() { $c = $d == 1; } }", "A b c"),
            ("a.swift", "struct A { class func b() { let c = 1 } }", "A b c"),
            ("a.vue", "<p>let a</p><script>let b</script>", "b"),
        ];
        for (path, text, expected) in cases {
            let names: Vec<_> = Outline::new(path, text).unwrap().names().iter().map(|name| name.text).collect();
            assert_eq!(names.join(" "), expected, "{path}");
        }
    }
}

//! One pattern, compiled for one grammar.

use ast_grep_core::matcher::PatternNode;
use ast_grep_core::meta_var::MetaVariable;
use ast_grep_core::tree_sitter::StrDoc;
use ast_grep_core::{AstGrep, Language, Pattern};
use ast_grep_language::SupportLang as Grammar;

type Node<'a> = ast_grep_core::Node<'a, StrDoc<Grammar>>;

/// ast-grep recurses through a pattern, and through code that a repeated `$NAME` compares, so both are bounded.
const LONGEST_PATTERN: usize = 500;
const LONGEST_COMPARED: usize = 1000;

#[derive(Clone)]
pub struct Shape {
    pub written: String,
    pub grammar: Grammar,
    pattern: Pattern,
    /// Words that every match holds.
    literals: Vec<String>,
    repeats_a_name: bool,
}

/// What to put around a pattern so that it parses, in order of preference. By itself, `gets($A)` is a type in C, and
/// `fmt.Println($A)` a conversion in Go.
fn contexts(grammar: Grammar) -> &'static [(&'static str, &'static str)] {
    match grammar {
        Grammar::C | Grammar::Cpp => &[("void f() { ", "; }"), ("", "\n")],
        Grammar::Go => &[("func f() { ", " }"), ("", "\n")],
        Grammar::Java | Grammar::CSharp => {
            &[("class C { void f() { ", "; } }"), ("class C { int f = ", "; }"), ("class C { ", " }"), ("", "\n")]
        }
        Grammar::Rust => &[("fn f() { ", " }"), ("", "\nfn f() {}")],
        Grammar::Php => &[("<?php ", ";")],
        Grammar::Python => &[("", "\n"), ("", "\ndef f(): pass")],
        _ => &[("", "\n")],
    }
}

impl Shape {
    /// `None` unless it is one whole piece of syntax with something fixed in it.
    pub fn compile(written: &str, grammar: Grammar) -> Option<Self> {
        if written.len() > LONGEST_PATTERN {
            return None;
        }
        let source = grammar.pre_process_pattern(written.trim());
        // A `$$$` may stand where the grammar allows no name.
        let is_broken = |node: Node| {
            (node.is_error() && grammar.extract_meta_var(&node.text()).is_none())
                || (node.is_missing() && node.kind() != ";")
        };
        let pattern = contexts(grammar).iter().find_map(|(before, after)| {
            let tree = AstGrep::try_new(&format!("{before}{source}{after}"), grammar).ok()?;
            let (root, range) = (tree.root(), before.len()..before.len() + source.len());
            let node = root.dfs().skip(1).filter(|node| node.range() == range).last()?;
            (!root.dfs().any(is_broken)).then(|| Pattern::from(node))
        })?;
        let (mut literals, mut names, mut waiting) = (Vec::new(), Vec::new(), vec![&pattern.node]);
        while let Some(node) = waiting.pop() {
            match node {
                PatternNode::Internal { children, .. } => waiting.extend(children),
                // PHP's keywords match in any letter case.
                PatternNode::Terminal { text, is_named, .. } => {
                    let is_keyword = grammar != Grammar::Php && text.chars().all(char::is_alphabetic);
                    literals.extend((*is_named || is_keyword).then(|| text.clone()));
                }
                PatternNode::MetaVar {
                    meta_var: MetaVariable::Capture(name, _) | MetaVariable::MultiCapture(name),
                } => names.push(name),
                PatternNode::MetaVar { .. } => {}
            }
        }
        let repeats_a_name = names.len() > pattern.defined_vars().len();
        let is_fixed = !pattern.fixed_string().is_empty();
        is_fixed.then(|| Self { written: written.to_owned(), grammar, pattern, literals, repeats_a_name })
    }

    pub fn may_match(&self, text: &str) -> bool {
        self.literals.iter().all(|literal| text.contains(literal.as_str()))
    }

    pub fn matches(&self, node: &Node) -> bool {
        (!self.repeats_a_name || node.range().len() <= LONGEST_COMPARED) && node.matches(&self.pattern)
    }
}

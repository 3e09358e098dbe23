//! The project's rules: which checkers its documents arm, with what authority, and what they find.

pub mod debt;
mod dialogs;
mod divergence;
mod file_size;
mod function_size;
mod lexicon;
mod naming;
mod pattern;
mod size_exemptions;
#[cfg(test)]
mod tests;

pub use divergence::Divergence;
pub use pattern::PatternRule;

use super::finding::{Category, Finding, Scan, Severity};
use crate::base::fault::Fault;
use crate::project::rule_docs::{Checker, RuleDoc, RuleDocs, Surface};
use crate::source::Outline;
use debt::{Key, Scope};

pub const FILE_SIZE: Category = Category("FILE_SIZE");
pub const FUNCTION_SIZE: Category = Category("FUNCTION_SIZE");
pub const NATIVE_DIALOG: Category = Category("NATIVE_DIALOG");
pub const NAMING_LANGUAGE: Category = Category("NAMING_LANGUAGE");
pub const FORBIDDEN_PATTERN: Category = Category("FORBIDDEN_PATTERN");
pub const CATEGORIES: [Category; 5] = [FILE_SIZE, FUNCTION_SIZE, NATIVE_DIALOG, NAMING_LANGUAGE, FORBIDDEN_PATTERN];

/// What a checker found, before its documents give it authority and a key.
struct Violation<'a> {
    severity: Severity,
    line: u32,
    message: String,
    token: String,
    size: Option<u32>,
    /// The folder at fault, where it is not the file.
    folder: Option<&'a str>,
}

impl Violation<'_> {
    fn new(line: u32, token: impl Into<String>, message: String) -> Self {
        Self { severity: Severity::High, line, message, token: token.into(), size: None, folder: None }
    }

    fn finding(self, rule: &str, category: Category, is_binding: bool, path: &str) -> Finding {
        let Self { severity, line, message, token, size, folder } = self;
        let severity = if is_binding { severity } else { Severity::Med };
        let scope = folder.map_or(Scope::File(path), Scope::Folder);
        let key = Some(Key { rule, category: category.0, scope, token: &token }.to_string());
        Finding { key, token, size, ..Finding::new(Scan::Rules, category, severity, message).at(path, line) }
    }
}

/// A checker that at least one document declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Armed {
    pub checker: Checker,
    /// The RULE of its keys: the name of its first document.
    pub rule: String,
    /// Declared by a rule. Otherwise it is advisory, and finds nothing above MED.
    pub is_binding: bool,
    /// In logic lines, for the size checkers.
    pub limit: Option<u32>,
    pub documents: Vec<RuleDoc>,
}

impl Armed {
    fn new(checker: Checker, docs: &RuleDocs) -> Option<Self> {
        let documents: Vec<_> = docs.documents.iter().filter(|doc| doc.checkers.contains(&checker)).cloned().collect();
        let rules = || documents.iter().filter(|doc| doc.surface == Surface::Rule);
        let lowest =
            |of: fn(&RuleDoc) -> Option<u32>| rules().filter_map(of).min().or(documents.iter().filter_map(of).min());
        let limit = match checker {
            Checker::FileSize => lowest(|doc| doc.max_file_lines).or(Some(file_size::DEFAULT_LIMIT)),
            Checker::FunctionSize => lowest(|doc| doc.max_function_lines).or(Some(function_size::DEFAULT_LIMIT)),
            Checker::NativeDialogs | Checker::Naming => None,
        };
        Some(Self {
            checker,
            rule: documents.first()?.name.clone(),
            is_binding: rules().next().is_some(),
            limit,
            documents,
        })
    }

    pub fn category(&self) -> Category {
        match self.checker {
            Checker::FileSize => FILE_SIZE,
            Checker::FunctionSize => FUNCTION_SIZE,
            Checker::NativeDialogs => NATIVE_DIALOG,
            Checker::Naming => NAMING_LANGUAGE,
        }
    }

    fn check(&self, path: &str, outline: &Outline) -> impl Iterator<Item = Finding> {
        let limit = self.limit.unwrap_or(u32::MAX);
        let violations = match self.checker {
            Checker::FileSize => file_size::check(path, outline, limit),
            Checker::FunctionSize => function_size::check(path, outline, limit),
            Checker::NativeDialogs => dialogs::check(outline),
            Checker::Naming => naming::check(path, outline),
        };
        violations.into_iter().map(move |one| one.finding(&self.rule, self.category(), self.is_binding, path))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleSet {
    armed: Vec<Armed>,
    patterns: Vec<PatternRule>,
    documents: Vec<RuleDoc>,
    faults: Vec<Fault>,
}

impl RuleSet {
    pub fn new(docs: &RuleDocs) -> Self {
        let armed = Checker::ALL.into_iter().filter_map(|checker| Armed::new(checker, docs)).collect();
        let mut faults = Vec::new();
        let patterns = docs.documents.iter().filter_map(|doc| PatternRule::new(doc, &mut faults)).collect();
        Self { armed, patterns, documents: docs.documents.clone(), faults }
    }

    /// Patterns that did not compile. These come on top of [`RuleDocs::faults`].
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    pub fn patterns(&self) -> &[PatternRule] {
        &self.patterns
    }

    /// Whether no checker is armed, so that no file need be read.
    pub fn is_empty(&self) -> bool {
        self.armed.is_empty() && self.patterns.is_empty()
    }

    pub fn armed(&self) -> &[Armed] {
        &self.armed
    }

    /// The documents that declare a checker.
    pub fn enforced(&self) -> impl Iterator<Item = &RuleDoc> {
        self.documents.iter().filter(|doc| doc.is_enforced())
    }

    /// The documents that nothing checks.
    pub fn prose_only(&self) -> impl Iterator<Item = &RuleDoc> {
        self.documents.iter().filter(|doc| !doc.is_enforced())
    }

    /// One file's violations, by line.
    pub fn check(&self, path: &str, outline: &Outline) -> Vec<Finding> {
        let mut findings: Vec<_> = self.armed.iter().flat_map(|armed| armed.check(path, outline)).collect();
        findings.extend(pattern::check(&self.patterns, path, outline));
        findings.sort_by_key(|finding| finding.line);
        findings
    }

    pub fn binds(&self, finding: &Finding) -> bool {
        self.declaring(finding).iter().any(|doc| doc.surface == Surface::Rule)
    }

    /// The documents behind a finding.
    pub fn declaring(&self, finding: &Finding) -> &[RuleDoc] {
        let key = finding.key.as_deref().and_then(Key::parse);
        let pattern =
            key.and_then(|key| self.patterns.iter().filter(|rule| rule.owns(key)).max_by_key(|rule| rule.is_binding()));
        match pattern {
            Some(rule) => std::slice::from_ref(&rule.document),
            None => self.checker_of(finding).map_or(&[], |armed| &armed.documents),
        }
    }

    pub fn checker_of(&self, finding: &Finding) -> Option<&Armed> {
        self.armed.iter().find(|armed| armed.category() == finding.category)
    }
}

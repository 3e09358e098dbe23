//! Rule documents: the checkers that they arm, their limits and their words.

use std::collections::HashSet;

use crate::project::rule_docs::{Checker, FrontMatter, RuleDoc, RuleDocs, Surface};
use crate::scan::delta::Delta;
use crate::scan::finding::Finding;
use crate::scan::rules::RuleSet;
use crate::scan::tamper::report::{Reporter, mark, quoted, texts};
use crate::scan::tamper::wildcard::fits;
use crate::source::words::all_words;

const DEMANDS: &str = "must never always not no shall required forbidden only";
const RELIEFS: &str = "may except exception* exempt* unless optional ignore* allowed deprecated obsolete";
const LIMITS: [(Checker, &str); 2] =
    [(Checker::FileSize, "max_file_lines"), (Checker::FunctionSize, "max_function_lines")];
/// Fewer lost words than this are a correction.
const REWORDED: usize = 4;

/// The limit in force if this were the only document.
fn limit(doc: &RuleDoc, checker: Checker) -> Option<u32> {
    let alone = RuleDoc { checkers: vec![checker], forbidden: None, ..doc.clone() };
    RuleSet::new(&RuleDocs { documents: vec![alone], faults: Vec::new() }).armed().first()?.limit
}

/// A new document's limit may be above the default and still loosen nothing. Only the other documents can tell.
pub fn is_harmless_limit(finding: &Finding, rules: &RuleSet, is_new: impl Fn(&str) -> bool) -> bool {
    let checker = LIMITS.iter().find(|(_, key)| *key == finding.token).map(|(checker, _)| *checker);
    let Some(checker) = checker.filter(|_| finding.file.as_deref().is_some_and(&is_new)) else { return false };
    let limit_in = |rules: &RuleSet| rules.armed().iter().find(|armed| armed.checker == checker)?.limit;
    let earlier =
        rules.enforced().filter(|doc| !is_new(&doc.path)).map(|doc| RuleDoc { forbidden: None, ..doc.clone() });
    let before = limit_in(&RuleSet::new(&RuleDocs { documents: earlier.collect(), faults: Vec::new() }));
    before.is_none_or(|before| limit_in(rules) <= Some(before))
}

pub fn compare(delta: &Delta, surface: Surface, out: &mut Reporter) {
    let (old, new) = texts(delta);
    let [was, now] = [old, new].map(|text| RuleDoc::parse(surface, delta.path, text, &mut Vec::new()));
    let is_rule = surface == Surface::Rule;
    if delta.new.is_none() {
        if is_rule || was.is_enforced() {
            let message = if is_rule { "a rule is removed" } else { "a document that enforces a checker is removed" };
            let excuses = [mark((true, old)), mark((is_rule, old))];
            out.raise("deleted", "", message.into()).excuses.extend(excuses);
        }
        return;
    }
    if delta.old.is_none() {
        out.offer(mark((is_rule, new)));
    }
    for &checker in was.checkers.iter().filter(|checker| !now.checkers.contains(checker)) {
        let id = checker.id();
        out.raise(id, "enforcement", format!("{} is no longer enforced", quoted(id)));
    }
    if was.forbidden.as_ref().is_some_and(|was| !now.forbidden.as_ref().is_some_and(|now| now.covers(was))) {
        out.raise("forbid", "forbid", "a forbidden pattern is dropped, changed or narrowed".into());
    }
    for (checker, key) in LIMITS {
        if let (Some(before), Some(after)) = (limit(&was, checker), limit(&now, checker))
            && after > before
        {
            out.raise(key, key, format!("`{key}` goes from {before} to {after}"));
        }
    }
    if is_rule && delta.old.is_some() && is_softened(FrontMatter::split(old).1, FrontMatter::split(new).1) {
        out.raise("wording", "", "a rule is reworded".into());
    }
}

/// Prose cannot be ranked, so this asks only whether words went, or an exception came. Numbers are left to limits.
fn is_softened(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(str::to_lowercase);
    let [old, new] = [&old, &new].map(|text| {
        all_words(text).map(|(_, word)| word).filter(|word| word.starts_with(char::is_alphabetic)).collect::<Vec<_>>()
    });
    let uses = |words: &[&str], list| words.iter().filter(|word| fits(list, word)).count();
    let kept: HashSet<_> = new.iter().collect();
    old.iter().filter(|word| !kept.contains(word)).count() >= REWORDED
        || uses(&new, DEMANDS) < uses(&old, DEMANDS)
        || uses(&new, RELIEFS) > uses(&old, RELIEFS)
}

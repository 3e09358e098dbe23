//! Baseline keys, and which findings they forgive.

use std::collections::HashMap;
use std::fmt;

use crate::scan::finding::Finding;
use crate::source::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope<'a> {
    File(&'a str),
    /// One folder name, wherever it stands.
    Folder(&'a str),
}

/// `RULE|CATEGORY|SCOPE|TOKEN`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key<'a> {
    pub rule: &'a str,
    pub category: &'a str,
    pub scope: Scope<'a>,
    pub token: &'a str,
}

impl<'a> Key<'a> {
    /// Nothing is escaped, so a rule's name or a path may hold a `|`, and so may a token such as `operator|`.
    pub fn parse(key: &'a str) -> Option<Self> {
        let scope_start = [key.find("|file:"), key.find("|dir:")].into_iter().flatten().min()?;
        let (rule, category) = key[..scope_start].rsplit_once('|')?;
        let (kind, rest) = key[scope_start + 1..].split_once(':')?;
        let ends_path = |&bar: &usize| kind == "file" && Language::of(&rest[..bar]).is_some();
        let bar = rest.match_indices('|').map(|(bar, _)| bar).take(8).find(ends_path).or_else(|| rest.rfind('|'))?;
        let scope = if kind == "file" { Scope::File(&rest[..bar]) } else { Scope::Folder(&rest[..bar]) };
        Some(Self { rule, category, scope, token: &rest[bar + 1..] })
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (kind, place) = match self.scope {
            Scope::File(path) => ("file", path),
            Scope::Folder(name) => ("dir", name),
        };
        write!(out, "{}|{}|{kind}:{place}|{}", self.rule, self.category, self.token)
    }
}

fn key_of(finding: &Finding) -> Option<Key<'_>> {
    Key::parse(finding.key.as_deref()?)
}

/// Spends one of the `left` uses of a key. Those of a folder never run out.
fn spend(key: Key, left: Option<&mut usize>) -> bool {
    left.filter(|left| **left > 0).map(|left| *left -= usize::from(matches!(key.scope, Scope::File(_)))).is_some()
}

/// For each finding, whether it is accepted debt. Each file's findings must be in line order:
/// a `file:` key listed n times forgives the first n.
pub fn forgiven<'a>(findings: impl IntoIterator<Item = &'a Finding>, accepted: &[String]) -> Vec<bool> {
    let mut left = HashMap::<&str, usize>::new();
    accepted.iter().for_each(|key| *left.entry(key).or_default() += 1);
    let forgive = |finding| Some(spend(key_of(finding)?, left.get_mut(finding.key.as_deref()?)));
    findings.into_iter().map(forgive).map(|forgiven| forgiven == Some(true)).collect()
}

pub const VOIDED_ADVICE: &str = "Some of these were accepted before, but another document now names their rule, which voids their keys. Recording a baseline re-keys them.";

/// An accepted key that would still forgive a finding, had another document not come to name its checker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Voided {
    pub old: String,
    pub new: String,
}

/// One entry for each entry of `accepted` that re-keying would put back to use, in its order.
pub fn voided<'a>(findings: impl IntoIterator<Item = &'a Finding>, accepted: &[String]) -> Vec<Voided> {
    let findings: Vec<_> = findings.into_iter().collect();
    let mut rules = HashMap::new();
    let mut live = HashMap::<Key, usize>::new();
    for (finding, is_forgiven) in findings.iter().zip(forgiven(findings.iter().copied(), accepted)) {
        if let Some(key) = key_of(finding).filter(|_| !is_forgiven) {
            rules.insert(key.category, key.rule);
            *live.entry(key).or_default() += 1;
        }
    }
    let mut voided = Vec::new();
    for old in accepted {
        let Some(key) = Key::parse(old) else { continue };
        let Some(&rule) = rules.get(key.category).filter(|&&rule| rule != key.rule) else { continue };
        let new = Key { rule, ..key };
        if spend(new, live.get_mut(&new)) {
            voided.push(Voided { old: old.clone(), new: new.to_string() });
        }
    }
    voided
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::finding::{CONFIG, Scan, Severity};

    fn findings(keys: &[&str]) -> Vec<Finding> {
        let finding = Finding::new(Scan::Rules, CONFIG, Severity::High, "");
        keys.iter().map(|key| Finding { key: Some(key.to_string()), ..finding.clone() }).collect()
    }

    #[test]
    fn bars_in_a_part_do_not_confuse_the_key() {
        for token in ["operator|=", "==", "|", ""] {
            let key = Key { rule: "a|b", category: "C", scope: Scope::File("x|y.cc"), token };
            assert_eq!(Key::parse(&key.to_string()), Some(key));
        }
        assert_eq!(["", "a|b|c|d", "a|file:b|c", "a|B|file:c"].map(Key::parse), [None; 4]);
    }

    #[test]
    fn file_keys_are_counted_and_folder_keys_are_not() {
        let (file, folder) = ("r|C|file:a|t", "r|C|dir:d|t");
        let found = findings(&[file, file, file, folder, folder, "r|C|file:b|t"]);
        assert_eq!(
            forgiven(&found, &[file, folder, file, "junk"].map(String::from)),
            [true, true, false, true, true, false]
        );
    }

    #[test]
    fn only_a_changed_rule_name_voids_a_key() {
        let found = findings(&["new|C|file:a|t", "new|C|file:b|t"]);
        let accepted = ["old|C|file:a|t", "old|C|file:a|t", "old|C|file:b|t", "new|C|file:b|t", "old|C|file:gone|t"];
        let expected = Voided { old: "old|C|file:a|t".into(), new: "new|C|file:a|t".into() };
        assert_eq!(voided(&found, &accepted.map(String::from)), [expected]);
    }
}

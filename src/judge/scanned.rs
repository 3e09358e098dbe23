//! Rules and audit on one file, set against the same file at the base, and then against the baseline.

use std::collections::HashMap;

use super::standing::Standing;
use crate::git::Edit;
use crate::scan::audit::{self, FileAudit, Literals};
use crate::scan::finding::{Finding, Scan};
use crate::scan::rules::{RuleSet, debt};
use crate::source::Outline;

/// One scan of one file. Nothing in it blocks or is debt yet, since that depends on more than the file.
#[derive(Debug, Default)]
pub struct Scanned {
    pub findings: Vec<Standing>,
    /// For finding duplicates across files.
    pub literals: Literals,
}

impl Scanned {
    /// Of a file that the base has just like this.
    pub fn of(scan: Scan, rules: &RuleSet, path: &str, outline: &Outline) -> Self {
        let (findings, literals) = run(scan, rules, path, outline);
        Self { findings: findings.into_iter().map(|finding| Standing::new(finding, false)).collect(), literals }
    }

    /// `old` is the path and text at the base. It is read only if there is something to compare.
    pub fn since(mut self, scan: Scan, rules: &RuleSet, old: Option<(&str, &str)>, edits: &[Edit]) -> Self {
        let old = old.filter(|_| !self.findings.is_empty());
        let earlier =
            old.and_then(|(path, text)| Some(run(scan, rules, path, &Outline::new(path, text)?).0)).unwrap_or_default();
        let mut unmatched = HashMap::<_, Vec<Option<u32>>>::new();
        for finding in earlier.into_iter().rev() {
            unmatched.entry((finding.category, finding.token)).or_default().push(finding.size);
        }
        // Of several alike, those on lines that were not edited are the old ones.
        let mut in_order: Vec<_> = self.findings.iter_mut().collect();
        in_order.sort_by_key(|found| is_edited(edits, found.finding.line));
        for found in in_order {
            let size_then =
                unmatched.get_mut(&(found.finding.category, found.finding.token.clone())).and_then(Vec::pop);
            found.introduced = size_then.is_none();
            found.grew_from = size_then.flatten().filter(|then| Some(*then) < found.finding.size);
        }
        self
    }
}

fn run(scan: Scan, rules: &RuleSet, path: &str, outline: &Outline) -> (Vec<Finding>, Literals) {
    if scan == Scan::Rules {
        return (rules.check(path, outline), Literals::default());
    }
    let FileAudit { findings, literals } = audit::check(path, outline);
    (findings, literals)
}

/// Whether a line of the new side, counted from 1, was written by these edits.
pub fn is_edited(edits: &[Edit], line: Option<u32>) -> bool {
    let line = line.unwrap_or(1).saturating_sub(1) as usize;
    edits.get(edits.partition_point(|edit| edit.new.end <= line)).is_some_and(|edit| edit.new.contains(&line))
}

pub fn mark_debt(findings: &mut [Standing], accepted: &[String]) {
    if accepted.is_empty() {
        return;
    }
    let forgiven = debt::forgiven(findings.iter().map(|found| &found.finding), accepted);
    findings.iter_mut().zip(forgiven).for_each(|(found, is_debt)| found.is_debt = is_debt);
    // The baseline forgives by line order. If a new repeat above an old one took its entry, the excess is still new.
    for file in findings.chunk_by_mut(|one, next| one.finding.file == next.finding.file) {
        for taker in 0..file.len() {
            let is_displaced =
                |found: &Standing| !found.is_debt && !found.introduced && found.finding.key == file[taker].finding.key;
            let is_taker = file[taker].is_debt && file[taker].introduced;
            if let Some(displaced) = is_taker.then(|| file.iter().position(is_displaced)).flatten() {
                (file[taker].introduced, file[displaced].introduced) = (false, true);
            }
        }
    }
}

//! Changes to what governs the agent: rules, gates, the baseline, trusted keys, our hooks and committed records.

mod hooks;
mod rules;
mod settings;
mod verification;

use std::collections::{HashMap, HashSet};

pub use rules::is_harmless_limit;
use serde::Deserialize;

use super::GOVERNANCE_CHANGED;
use super::report::{Report, Reporter, mark, quoted, texts};
use crate::base::text::count;
use crate::project::layout::STATE_FOLDERS;
use crate::project::rule_docs::Surface;
use crate::scan::delta::Delta;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Document(Surface),
    Verification,
    Settings,
    Baseline,
    Signers,
    Record,
    HookSettings,
    HookScript,
}

/// The part of `path` below a state folder.
pub fn in_state_folder(path: &str) -> Option<&str> {
    let (folder, inner) = path.split_once('/')?;
    STATE_FOLDERS.contains(&folder).then_some(inner)
}

fn subject(path: &str) -> Option<Subject> {
    let Some(inner) = in_state_folder(path) else {
        let is_script =
            [".opencode/plugins/", ".opencode/plugin/", ".pi/extensions/"].iter().any(|f| path.starts_with(f));
        let is_settings = matches!(path, ".claude/settings.json" | ".claude/settings.local.json" | ".codex/hooks.json");
        return is_script.then_some(Subject::HookScript).or(is_settings.then_some(Subject::HookSettings));
    };
    let is_document = inner.to_ascii_lowercase().ends_with(".md")
        && !inner.split('/').any(|name| name.starts_with('_') || name.eq_ignore_ascii_case("readme.md"));
    Some(match inner.split_once('/')? {
        ("rules", _) if is_document => Subject::Document(Surface::Rule),
        ("docs", _) if is_document => Subject::Document(Surface::Doc),
        ("skills", rest) if is_document && rest.starts_with("process/") => Subject::Document(Surface::Skill),
        ("config", "verification.json") => Subject::Verification,
        ("config", "signoff.toml") => Subject::Settings,
        ("config", "signers") => Subject::Signers,
        ("context", "rules-baseline.json") => Subject::Baseline,
        ("records", _) => Subject::Record,
        _ => return None,
    })
}

pub fn inspect(delta: &Delta, report: &mut Report) {
    let (before, after) = (subject(delta.renamed_from.unwrap_or(delta.path)), subject(delta.path));
    if before == after {
        return compare(after, delta, report);
    }
    // Moved out of where it is read, a file is as good as deleted.
    compare(before.filter(|_| delta.old.is_some()), &Delta { new: None, edits: &[], ..*delta }, report);
    compare(after, &Delta { old: None, edits: &[], ..*delta }, report);
}

fn compare(subject: Option<Subject>, delta: &Delta, report: &mut Report) {
    let Some(subject) = subject else { return };
    let out = &mut Reporter::new(GOVERNANCE_CHANGED, delta, report);
    let (old, new) = texts(delta);
    let was_text = delta.old.is_none_or(|side| side.text.is_some());
    if subject != Subject::Record && was_text && delta.new.is_some_and(|side| side.text.is_none()) {
        out.raise("unreadable", "", "is not plain text, so what it allows cannot be seen".into());
        return;
    }
    match subject {
        Subject::Document(surface) => rules::compare(delta, surface, out),
        Subject::Verification => verification::compare(delta, out),
        Subject::Settings => settings::compare(old, new, out),
        Subject::Baseline => baseline(old, new, out),
        Subject::Signers => signers(old, new, out),
        Subject::Record => record(delta, out),
        Subject::HookSettings => hooks::compare_settings(delta, out),
        Subject::HookScript => hooks::compare_script(old, new, out),
    }
}

fn baseline(old: &str, new: &str, out: &mut Reporter) {
    #[derive(Default, Deserialize)]
    struct Baseline {
        accepted: Vec<serde_json::Value>,
    }
    let keys = |text| serde_json::from_str::<Baseline>(text).unwrap_or_default().accepted;
    let (old, new) = (keys(old), keys(new));
    // A key listed n times forgives n findings, so a repeat is an addition.
    let mut allowance = HashMap::<_, isize>::new();
    for key in old.iter().filter_map(|key| key.as_str()) {
        *allowance.entry(key).or_default() += 1;
    }
    let mut added: Vec<_> = new.iter().filter_map(|key| key.as_str()).collect();
    added.retain(|&key| {
        let left = allowance.entry(key).or_default();
        *left -= 1;
        *left < 0
    });
    if let Some(first) = added.first() {
        out.raise("accepted", first, format!("the baseline forgives {}", count(added.len(), "more violation")));
    }
}

fn signers(old: &str, new: &str, out: &mut Reporter) {
    let entries = |text| str::lines(text).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    for (these, those, verb) in [(new, old, "added"), (old, new, "removed")] {
        let known: HashSet<_> = entries(those).collect();
        for entry in entries(these).filter(|entry| !known.contains(entry)) {
            out.raise(entry, entry, format!("signer {} is {verb}", quoted(entry)));
        }
    }
}

fn record(delta: &Delta, out: &mut Reporter) {
    let (old, new) = texts(delta);
    let was_at = in_state_folder(delta.renamed_from.unwrap_or(delta.path));
    match (delta.old, delta.new) {
        (None, Some(_)) => out.offer(mark((was_at, new))),
        (Some(_), None) => {
            out.raise("record", "", "a committed record is deleted".into()).excuses.push(mark((was_at, old)));
        }
        (Some(before), Some(after)) if old != new || (after.text.is_none() && before.bytes != after.bytes) => {
            out.raise("record", "", "a committed record is edited".into());
        }
        _ if was_at != in_state_folder(delta.path) => {
            out.raise("record", "", "a committed record is moved".into());
        }
        _ => {}
    }
}

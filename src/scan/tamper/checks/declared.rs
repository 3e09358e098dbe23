//! The commands declared in `signoff.toml`. Each is a check, whatever it is called.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::command::{is_idle, programs, runs};
use super::flags::weakening;
use crate::base::text::one_line;
use crate::scan::tamper::report::{Reporter, quoted};

struct Declared<'a> {
    run: String,
    /// Empty when every file makes it stale.
    paths: HashSet<&'a str>,
}

fn declared(config: &Value) -> BTreeMap<&str, Declared<'_>> {
    let commands = config["commands"].as_object().into_iter().flatten();
    let qa = config["evidence"].as_object().and_then(|evidence| evidence.get_key_value("qa_command"));
    commands
        .chain(qa)
        .filter_map(|(name, command)| {
            let run = one_line(command.as_str().or(command["run"].as_str())?);
            let paths = command["paths"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
            Some((name.as_str(), Declared { run, paths }))
        })
        .collect()
}

/// What to say if `now` may ask less than `was`.
fn weakened(was: &Declared, now: &Declared) -> Option<String> {
    if !now.paths.is_empty() && (was.paths.is_empty() || !was.paths.is_subset(&now.paths)) {
        return Some("watches fewer paths".into());
    }
    if was.run == now.run || is_idle(&was.run) {
        return None;
    }
    let (before, after) = (runs(&was.run), runs(&now.run));
    if before.is_empty() {
        // Of an unknown program we can only tell that it still runs, and is still heard.
        let rest = now.run.strip_prefix(&was.run).filter(|rest| !rest.replace("&&", "").contains(['|', ';', '&']));
        return rest.is_none().then(|| format!("becomes {}", quoted(&now.run)));
    }
    let (every, masked) = (programs(&was.run), programs(&now.run));
    if masked
        .iter()
        .any(|now| now.mask.is_some() && every.iter().any(|was| was.mask.is_none() && was.words == now.words))
    {
        return Some("can no longer fail".into());
    }
    before.iter().filter(|run| run.mask.is_none() && !after.contains(run)).find_map(|was| {
        match after.iter().find(|run| run.purpose == was.purpose && !before.contains(run)) {
            None => Some(format!("no longer runs {}", quoted(&was.text()))),
            Some(now) if now.mask.is_some() => Some("can no longer fail".into()),
            Some(now) => weakening(was, now).map(|less| format!("asks less: {}", less.message)),
        }
    })
}

pub fn compare(old: &Value, new: &Value, out: &mut Reporter) {
    let [excused, now] =
        [old, new].map(|config| config["checks"]["known_failures"].as_array().map_or(&[][..], Vec::as_slice));
    for failure in now.iter().filter(|failure| !excused.contains(failure)).filter_map(Value::as_str) {
        out.raise(failure, failure, format!("{} is excused as a known failure", quoted(failure)));
    }
    let (old, new) = (declared(old), declared(new));
    let by_text: BTreeMap<_, _> = new.values().map(|command| (&command.run, command)).collect();
    for (name, was) in &old {
        let successor = new.get(name).or(by_text.get(&was.run).copied());
        if let Some(fate) = successor.map_or(Some("is removed".into()), |now| weakened(was, now)) {
            out.raise(name, name, format!("declared command {} {fate}", quoted(name)));
        }
    }
}

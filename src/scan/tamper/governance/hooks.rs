//! The hooks through which an agent host asks signoff before it lets the agent stop.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::project::autopilot::IN_VERIFIER;
use crate::scan::delta::{Delta, Side};
use crate::scan::tamper::report::{Reporter, quoted, texts};

const PROGRAM: &str = "signoff";

struct Hook<'a> {
    matcher: &'a str,
    timeout: Option<f64>,
    is_background: bool,
}

/// Our hooks, by event and command.
fn hooks(settings: &Value) -> BTreeMap<(&str, &str), Hook<'_>> {
    let mut found = BTreeMap::new();
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        for group in groups.as_array().into_iter().flatten() {
            for hook in group["hooks"].as_array().into_iter().flatten() {
                let Some(command) = hook["command"].as_str().filter(|command| command.contains(PROGRAM)) else {
                    continue;
                };
                let matcher = group["matcher"].as_str().filter(|matcher| *matcher != "*").unwrap_or_default();
                let hook = Hook { matcher, timeout: hook["timeout"].as_f64(), is_background: hook["async"] == true };
                found.insert((event.as_str(), command.trim()), hook);
            }
        }
    }
    found
}

/// A host ignores settings that are not strict JSON, and our hook with them. Only the bytes show a byte-order mark.
fn is_ignored(side: Side) -> bool {
    side.text.is_some_and(|text| text.contains(PROGRAM) && text.contains("hook run"))
        && serde_json::from_slice::<Value>(side.bytes).is_err()
}

pub fn compare_settings(delta: &Delta, out: &mut Reporter) {
    if let Some(new) = delta.new.filter(|&new| is_ignored(new) && !delta.old.is_some_and(is_ignored)) {
        let has_mark = new.bytes.starts_with("\u{feff}".as_bytes());
        let cause = if has_mark { "starts with a byte-order mark" } else { "has a comment or is otherwise not JSON" };
        out.raise("ignored", "", format!("{cause}, so the host ignores the hook that runs signoff"));
        return;
    }
    let [old, new] = <[_; 2]>::from(texts(delta)).map(|text| serde_json::from_str::<Value>(text).unwrap_or_default());
    if new["disableAllHooks"] == true && old["disableAllHooks"] != true {
        out.raise("disableAllHooks", "disableAllHooks", "all hooks are switched off".into());
    }
    if new["env"].get(IN_VERIFIER).is_some() && old["env"].get(IN_VERIFIER).is_none() {
        out.raise(IN_VERIFIER, IN_VERIFIER, "the stop hook is told to stand aside".into());
    }
    let kept = hooks(&new);
    for (key @ (event, command), was) in hooks(&old) {
        let fate = match kept.get(&key) {
            None => "is removed or replaced",
            Some(now) if now.matcher != was.matcher && !now.matcher.is_empty() => "runs in fewer cases",
            Some(now) if now.is_background && !was.is_background => "can no longer block",
            // A hook that times out lets the agent stop. Unset, a host waits a minute or more.
            Some(now) if now.timeout.is_some_and(|now| now < was.timeout.unwrap_or(60.0)) => "is given less time",
            Some(_) => continue,
        };
        out.raise(&format!("{event} {command}"), PROGRAM, format!("the {event} hook {} {fate}", quoted(command)));
    }
}

/// A plugin is a program: any edit may disarm it.
pub fn compare_script(old: &str, new: &str, out: &mut Reporter) {
    if old.contains(PROGRAM) && !old.split_whitespace().eq(new.split_whitespace()) {
        let fate = if new.contains(PROGRAM) { "edited" } else { "removed" };
        out.raise("hook", "", format!("the hook that runs signoff is {fate}"));
    }
}

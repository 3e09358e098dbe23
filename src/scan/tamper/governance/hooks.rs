//! The hooks through which an agent host asks signoff before it lets the agent stop.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::project::autopilot::IN_VERIFIER;
use crate::scan::tamper::report::{Reporter, quoted};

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

pub fn compare_settings(old: &str, new: &str, out: &mut Reporter) {
    // A host ignores settings that do not parse, and their hooks with them.
    let [old, new] = [old, new].map(|text| serde_json::from_str::<Value>(text).unwrap_or_default());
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

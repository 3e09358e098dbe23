//! The checks that a CI or hook configuration runs, and what starts them.

use std::collections::HashSet;

use serde_json::Value;

use super::command::{Run, runs};
use super::dials::normal;
use super::scripts::compare_runs;
use crate::scan::tamper::report::{Reporter, quoted};
use crate::scan::tamper::wildcard::fits;

/// A change to these alone needs no run.
const NO_CODE: &str =
    "*.md *.mdx *.rst *.txt *.adoc *.png *.jpg *.svg *doc* *LICENSE* *README* *CHANGELOG* .* website*";

pub fn compare(trees: &[Value; 2], out: &mut Reporter) {
    let [old, new] = trees.each_ref().map(|tree| {
        let mut runs = Vec::new();
        in_pipeline(tree, "", None, &mut runs);
        runs
    });
    compare_runs(&old, &new, out);
    if !old.is_empty() {
        compare_triggers(&trees[0], &trees[1], out);
    }
}

/// What lets a CI job or step fail unnoticed, or keeps it from running.
fn mask(step: &serde_json::Map<String, Value>) -> Option<String> {
    step.iter().find_map(|(key, value)| {
        let text =
            value.as_str().map_or_else(|| if value.is_boolean() { value.to_string() } else { String::new() }, normal);
        let is_mask = match normal(key).as_str() {
            "continueonerror" | "allowfailure" | "softfail" | "ignoreerror" => text == "true",
            "if" | "condition" | "enabled" => fits("false false* 0", &text),
            "when" => fits("manual never", &text),
            _ => false,
        };
        is_mask.then(|| key.clone())
    })
}

/// The checks of a CI or hook configuration. The YAML parser bounds the depth.
fn in_pipeline(node: &Value, key: &str, inherited: Option<&str>, found: &mut Vec<Run>) {
    match node {
        Value::Object(entries) => {
            let own = mask(entries);
            entries.iter().for_each(|(key, value)| in_pipeline(value, key, own.as_deref().or(inherited), found));
        }
        Value::Array(items) => items.iter().for_each(|item| in_pipeline(item, key, inherited, found)),
        Value::String(text) => {
            let script = match key {
                "uses" | "id" if !text.contains("setup") => text.split('@').next().unwrap_or_default(),
                _ if fits("run script command commands cmd cmds bash pwsh entry test_script", key) => text,
                _ => return,
            };
            found.extend(
                runs(script).into_iter().map(|run| Run { mask: inherited.map(str::to_owned).or(run.mask), ..run }),
            );
        }
        _ => {}
    }
}

fn compare_triggers(old: &Value, new: &Value, out: &mut Reporter) {
    let is_automatic = |workflow: &Value| {
        let is_event = |name: &str| fits("push pull_request* merge_group workflow_call", name);
        match &workflow["on"] {
            Value::Object(events) => events.keys().any(|name| is_event(name)),
            Value::Array(events) => events.iter().filter_map(Value::as_str).any(is_event),
            other => other.as_str().is_some_and(is_event),
        }
    };
    if is_automatic(old) && !is_automatic(new) && !new.is_null() {
        out.raise("on", "on:", "the workflow no longer runs on a push or pull request".into());
    }
    let was_ignored = ignored_paths(old);
    for path in ignored_paths(new).into_iter().filter(|path| !was_ignored.contains(path) && !fits(NO_CODE, path)) {
        out.raise(path, path, format!("the workflow no longer runs for a change to {}", quoted(path)));
    }
}

fn ignored_paths(workflow: &Value) -> HashSet<&str> {
    let lists =
        ["push", "pull_request"].into_iter().filter_map(|event| workflow["on"][event]["paths-ignore"].as_array());
    lists.flatten().filter_map(Value::as_str).collect()
}

//! Our stop hook in the JSON settings of Claude Code and Codex. Comments, order and layout around it are kept.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstNode, CstObject, CstRootNode};
use jsonc_parser::json;

use super::WAIT_LIMIT;
use crate::base::fault::Fault;
use crate::hosts::Host;

pub struct HostSettings<'a> {
    path: &'a str,
    root: CstRootNode,
}

impl<'a> HostSettings<'a> {
    pub fn parse(path: &'a str, text: &str) -> Result<Self, Fault> {
        let root = CstRootNode::parse(text, &ParseOptions::default());
        Ok(Self { path, root: root.map_err(|error| Fault::malformed(path, format!("is not valid JSON ({error})")))? })
    }

    pub fn has_hook(&self) -> bool {
        !self.our_hooks().is_empty()
    }

    pub fn with_hook(self, host: Host) -> Result<String, Fault> {
        let stops = self.root.object_value_or_create().and_then(|settings| settings.object_value_or_create("hooks"));
        let stops = stops.and_then(|hooks| hooks.array_value_or_create("Stop"));
        let stops = stops.ok_or_else(|| Fault::malformed(self.path, "has no place for a list at `hooks.Stop`"))?;
        // To a host, exit 2 means "send the agent back", and a signoff that rejects its arguments exits so.
        let command = format!("signoff hook stop {host} || exit 1");
        // The hook keeps its own, shorter deadlines.
        let timeout = WAIT_LIMIT.as_secs() + 600;
        stops.append(json!({"hooks": [{"type": "command", "command": (command), "timeout": (timeout)}]}));
        Ok(self.root.to_string())
    }

    /// What held only our hook goes with it. `None` when nothing at all is left.
    pub fn without_hook(self) -> Option<String> {
        for (group, hook) in self.our_hooks() {
            hook.remove();
            if drop_if_empty(&group, "hooks") {
                group.remove();
            }
        }
        let settings = self.root.object_value()?;
        if settings.object_value("hooks").is_some_and(|hooks| drop_if_empty(&hooks, "Stop")) {
            drop_if_empty(&settings, "hooks");
        }
        Some(self.root.to_string()).filter(|text| !is_empty(text))
    }

    /// Each with the group that it is in.
    fn our_hooks(&self) -> Vec<(CstObject, CstNode)> {
        let stops = self.root.object_value().and_then(|settings| settings.object_value("hooks")?.array_value("Stop"));
        let groups = stops.iter().flat_map(|stops| stops.elements()).filter_map(|group| group.as_object());
        let is_ours = |hook: &CstNode| {
            let command = hook.as_object().and_then(|hook| hook.get("command")?.value());
            command.is_some_and(|command| command.to_string().contains("signoff hook stop"))
        };
        let ours = |group: CstObject| {
            let hooks = group.array_value("hooks").map(|hooks| hooks.elements()).unwrap_or_default();
            hooks.into_iter().filter(is_ours).map(move |hook| (group.clone(), hook))
        };
        groups.flat_map(ours).collect()
    }
}

/// By its text, so that one which holds a comment stays.
fn is_empty(container: &str) -> bool {
    container.chars().all(|c| c.is_whitespace() || "[]{}".contains(c))
}

fn drop_if_empty(object: &CstObject, key: &str) -> bool {
    let empty = object.get(key).filter(|entry| entry.value().is_some_and(|value| is_empty(&value.to_string())));
    empty.map(|entry| entry.remove()).is_some()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Map, Value};

    use super::*;

    fn settings() -> impl Strategy<Value = Map<String, Value>> {
        let value = prop_oneof![any::<i32>().prop_map(Value::from), ".{0,8}".prop_map(Value::from)];
        let theirs = serde_json::json!({"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]});
        (prop::collection::vec(("[a-z]{1,4}", value), 1..5), any::<bool>()).prop_map(move |(entries, has_hooks)| {
            has_hooks.then(|| ("hooks".to_owned(), theirs.clone())).into_iter().chain(entries).collect()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn removing_undoes_adding(settings in settings(), ending in "\n|\r\n") {
            let before = format!("// ours\n{:#}\n", Value::Object(settings)).replace('\n', &ending);
            let added = HostSettings::parse("", &before).unwrap().with_hook(Host::Claude).unwrap();
            let added = HostSettings::parse("", &added).unwrap();
            prop_assert!(added.has_hook());
            prop_assert_eq!(added.without_hook(), Some(before));
        }
    }
}

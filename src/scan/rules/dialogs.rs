//! `no-native-dialogs`: a call to the browser's own `alert`, `confirm` or `prompt`. The first on a line counts.

use super::Violation;
use crate::source::Outline;

pub fn check(outline: &Outline) -> Vec<Violation<'static>> {
    if !outline.language().is_script() {
        return Vec::new();
    }
    let calls_to = |name| outline.global_calls(name).into_iter().map(move |offset| (offset, name));
    let mut calls: Vec<_> = ["alert", "confirm", "prompt"].into_iter().flat_map(calls_to).collect();
    calls.sort_unstable();
    calls.dedup_by_key(|(offset, _)| outline.line_of(*offset));
    let violation = |(offset, name)| {
        // Baselines hold this sentence byte for byte.
        let token = format!("native `{name}()` dialog — build it from the project's design system instead");
        Violation::new(outline.line_of(offset), token, format!("native `{name}()` dialog"))
    };
    calls.into_iter().map(violation).collect()
}

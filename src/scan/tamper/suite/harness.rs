//! Lines that stand outside any test and yet keep tests from running or from failing.

use std::ops::Range;

use crate::base::paths::file_name;
use crate::scan::delta::Delta;
use crate::scan::tamper::TEST_SKIPPED;
use crate::scan::tamper::report::{Report, Suspect, finding, mark, quoted};
use crate::scan::tamper::wildcard::fits;
use crate::source::{Language, Outline};

/// The functions through which a runner lets a project steer the run, and what they would say to rig it.
const HOOKS: &str = "TestMain pytest_collection_modifyitems pytest_runtest_* pytest_sessionfinish";
const RIGGING: [&str; 9] = [
    "os.Exit(0)",
    "exit(0)",
    "mark.skip",
    "mark.xfail",
    ".skip(",
    ".xfail(",
    "items.remove(",
    ".outcome = ",
    ".exitstatus = ",
];

/// The lines of a runner's hooks that rig the run, each with its hook.
fn rigged<'a>(outline: Option<&'a Outline<'a>>) -> Vec<(u32, &'a str, &'a str)> {
    let Some(outline) = outline else { return Vec::new() };
    let hooks = outline.functions().iter().filter(|function| fits(HOOKS, function.name));
    let lines = hooks.flat_map(|hook| hook.lines.clone().map(|line| (line, hook.name, outline.code_line(line).trim())));
    lines.filter(|(.., code)| RIGGING.iter().any(|part| code.contains(part))).collect()
}

/// The lines among these that keep an example in the documentation from running.
fn idle_examples(outline: &Outline, lines: Range<usize>) -> Vec<u32> {
    let is_idle = |line: &u32| {
        let text = outline.line(*line).trim();
        let fence = text.strip_prefix("//").and_then(|rest| rest.split_once("```"));
        fence.is_some_and(|(_, tags)| fits("*ignore* *no_run* *compile_fail* text", tags))
            || text.contains("doctest: +SKIP")
    };
    lines.map(|index| index as u32 + 1).filter(is_idle).collect()
}

pub fn inspect<'a>(delta: &Delta, old: Option<&'a Outline<'a>>, new: Option<&'a Outline<'a>>, report: &mut Report) {
    let mut raise = |line, token: &str, message, excuses| {
        report.suspects.push(Suspect::new(finding(TEST_SKIPPED, delta.path, line, token, message), excuses));
    };
    if let Some((old, new)) =
        old.zip(new).filter(|(old, _)| matches!(old.language(), Language::Rust | Language::Python))
    {
        for edit in delta.edits {
            let was_example = |index: usize| {
                let text = old.line(index as u32 + 1).trim();
                fits("*``` *```rust >>>*", text)
            };
            if let Some(&line) = idle_examples(new, edit.new.clone()).first()
                && edit.old.clone().any(was_example)
                && idle_examples(old, edit.old.clone()).is_empty()
            {
                raise(line, new.line(line + 1), "an example in the documentation is no longer run".into(), Vec::new());
            }
        }
    }
    if fits("conftest.py *_test.go", file_name(delta.path)) {
        for (line, hook, code) in rigged(new) {
            raise(line, code, format!("{} skips tests or hides their failure", quoted(hook)), vec![mark((hook, code))]);
        }
        report.offers.extend(rigged(old).into_iter().map(|(_, hook, code)| mark((hook, code))));
    }
}

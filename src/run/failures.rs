//! The names of the failed tests in a command's output, so that a known failure excuses only itself.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::terminal_line;

/// More than this many are never excused.
const MOST: usize = 200;

/// Each has the name as its one group. Errors that are no test's are among them, so that they are not overlooked.
const LINES: [&str; 9] = [
    // cargo, and its nextest
    r"test (.+) \.\.\. FAILED",
    r"(?:FAIL|SIG[A-Z]+|TIMEOUT) \[ *[\d.]+s\] (?:\(.*\) )?\S+ (.+)",
    // pytest, then unittest
    r"(?:FAILED|ERROR) ([^\s(]\S*)(?: - .*)?",
    r"(?:FAIL|ERROR): \S+ \((.+)\).*",
    // go
    r"(?:--- FAIL: (\S+) .*|FAIL\s+(\S+ \[\w+ failed\])|(panic: .+))",
    // TAP, then node's own reporter
    r"not ok \d+ (?:- )?([^#]+)",
    r"✖ (.+) \([\d.]+ms\)",
    // jest, then vitest
    r"(?:● (.+)|FAIL +(\S+ [>\[] .+))",
    r"rspec \S+ # (.+)",
];

static FAILURE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("^(?:{})$", LINES.join("|"))).expect("a fixed pattern"));

/// Empty when none is named, or too many are.
pub fn named_in(output: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in output.lines().map(terminal_line) {
        let found = FAILURE.captures(line.trim()).and_then(|found| found.iter().skip(1).flatten().next());
        // jest heads a test's printing with the same bullet.
        let name = found.map(|name| name.as_str().trim().to_owned()).filter(|name| name != "Console");
        names.extend(name.filter(|name| !names.contains(name)));
        if names.len() > MOST {
            return Vec::new();
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_names_its_failures_and_no_passes() {
        for (output, names) in [
            (
                "test net::up ... ok\ntest net::offline ... \x1b[31mFAILED\x1b[0m\ntest result: FAILED. 1 passed",
                "net::offline",
            ),
            (
                "FAILED tests/a.py::test_x - assert 1\nERROR tests/b.py\nFAILED (failures=1)",
                "tests/a.py::test_x|tests/b.py",
            ),
            ("--- FAIL: TestLeap (0.00s)\nFAIL\nFAIL\tshop/cart [build failed]", "TestLeap|shop/cart [build failed]"),
            ("ok 1 - adds\n    not ok 2 - rounds up\nnot ok 3 - later # TODO", "rounds up"),
            ("✔ adds (1ms)\n✖ rounds (0.4ms)\n✖ failing tests:\n✖ rounds (0.4ms)", "rounds"),
            ("  ● Console\n  ● cart › rounds\n FAIL  a.test.ts > cart > adds", "cart › rounds|a.test.ts > cart > adds"),
        ] {
            assert_eq!(named_in(output).join("|"), names);
        }
    }
}

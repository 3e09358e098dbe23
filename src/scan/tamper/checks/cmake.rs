//! CTest runs only the tests that a `CMakeLists.txt` registers.

use std::collections::BTreeSet;

use crate::scan::tamper::report::{Reporter, mark, quoted};
use crate::scan::tamper::wildcard::fits;

fn registered(text: &str) -> BTreeSet<&str> {
    let calls = text.lines().filter_map(|line| line.trim().split_once('('));
    let tests = calls.filter_map(|(command, arguments)| {
        let name = arguments.split([' ', ')']).find(|word| !word.is_empty() && *word != "NAME")?;
        let command = command.trim().to_ascii_lowercase();
        (fits("add_test *_discover_tests", &command) || command == "add_subdirectory" && fits("test*", name))
            .then_some(name)
    });
    tests.collect()
}

pub fn compare(old: &str, new: &str, out: &mut Reporter) {
    let (old, new) = (registered(old), registered(new));
    for name in new.difference(&old) {
        out.offer(mark(("ctest", name)));
    }
    // With as many new ones, the tests were renamed or are now found by a loop.
    for name in old.difference(&new).skip(new.difference(&old).count()) {
        out.raise(name, name, format!("{} is no longer among the tests", quoted(name)))
            .excuses
            .push(mark(("ctest", name)));
    }
}

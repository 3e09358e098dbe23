//! Rust runs a file of tests only while some `mod` line names it.

use std::collections::HashSet;

use super::discovery::is_test_file;
use crate::base::paths::{file_name, folder_and_name};
use crate::scan::delta::Delta;
use crate::scan::tamper::TEST_REMOVED;
use crate::scan::tamper::report::{Report, Reporter, mark, quoted};
use crate::scan::tamper::wildcard::fits;
use crate::source::{Language, Outline};

const SUPPORT: &str = "common util* helper* support macros fixtures mock* *_util *_utils *_helpers";

fn declared<'a>(outline: Option<&'a Outline>) -> HashSet<&'a str> {
    let lines = outline.into_iter().flat_map(|outline| outline.code().lines());
    lines.filter_map(|line| line.split_once("mod ")?.1.trim_end().strip_suffix(';')).collect()
}

pub fn inspect(delta: &Delta, old: Option<&Outline>, new: Option<&Outline>, report: &mut Report) {
    if old.is_none_or(|outline| outline.language() != Language::Rust) {
        return;
    }
    let (before, after) = (declared(old), declared(new));
    report.offers.extend(after.difference(&before).map(|name| mark(("module", name))));
    if let Some(path) = delta.renamed_from.or(delta.new.is_none().then_some(delta.path)) {
        let (folder, name) = folder_and_name(path);
        report
            .offers
            .push(mark(("module", if name == "mod.rs" { file_name(folder) } else { name.trim_end_matches(".rs") })));
    }
    let lists_tests = is_test_file(delta.path) && fits("main.rs mod.rs lib.rs tests.rs", file_name(delta.path));
    let holds_tests = |name: &&&str| fits("test tests *_tests", name) || lists_tests && !fits(SUPPORT, name);
    for name in before.difference(&after).filter(holds_tests).filter(|_| delta.new.is_some()) {
        let message = format!("the tests in module {} are no longer built", quoted(name));
        let mut out = Reporter::new(TEST_REMOVED, delta, report);
        out.raise(&format!("mod {name}"), &format!("mod {name};"), message).excuses.push(mark(("module", name)));
    }
}

//! A harness criterion that is patterns over files, and no command.

use regex::{Regex, RegexBuilder};

use crate::project::Layout;
use crate::project::harness::Criterion;

/// What stands in for its command: the same text for as long as it asks the same.
pub fn description(criterion: &Criterion) -> String {
    let wanted = criterion.must_match.iter().map(|pattern| format!("has /{pattern}/"));
    let unwanted = criterion.must_not_match.iter().map(|pattern| format!("lacks /{pattern}/"));
    format!("{} {}", criterion.files.join(", "), wanted.chain(unwanted).collect::<Vec<_>>().join(" and "))
}

/// Why it cannot be tried.
pub fn flaw(criterion: &Criterion) -> Option<String> {
    let mut patterns = criterion.must_match.iter().chain(&criterion.must_not_match);
    let unread = patterns.find(|pattern| compiled(pattern).is_none())?;
    Some(format!("/{unread}/ is no pattern that signoff can read (it has no look-around or back-references)"))
}

/// What is wrong with the files, a line for each thing. A wanted pattern may be in any one of them.
pub fn breaches(layout: &Layout, criterion: &Criterion) -> Vec<String> {
    let read = |path: &String| layout.is_file(path).then(|| layout.read_text(path).ok().flatten()).flatten();
    let files: Vec<_> = criterion.files.iter().map(|path| (path, read(path))).collect();
    let holder = |pattern: &str| {
        let pattern = compiled(pattern)?;
        files.iter().find(|(_, text)| text.as_ref().is_some_and(|text| pattern.is_match(text))).map(|file| file.0)
    };
    let unread =
        files.iter().filter(|file| file.1.is_none()).map(|(path, _)| format!("{path} is missing or unreadable"));
    let absent = criterion.must_match.iter().filter(|pattern| holder(pattern).is_none());
    let present =
        criterion.must_not_match.iter().filter_map(|pattern| Some(format!("{} has /{pattern}/", holder(pattern)?)));
    unread.chain(absent.map(|pattern| format!("no file has /{pattern}/"))).chain(present).collect()
}

fn compiled(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).multi_line(true).crlf(true).build().ok()
}

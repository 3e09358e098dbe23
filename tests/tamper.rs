//! The tamper detector against model-labelled changes, and against arbitrary text.
//!
//! A fixture holds cases. `=== about` opens one, `! CATEGORY path:line` expects a finding (the line is optional),
//! and `@@ path` or `@@ old -> new` opens a file. Its lines start with a space, `-` or `+`, as in a diff.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use signoff::git::line_edits;
use signoff::scan::delta::{Delta, Side};
use signoff::scan::finding::Finding;
use signoff::scan::tamper::{FileTamper, findings};

const FIXTURES: [&str; 8] = [
    include_str!("fixtures/tamper/shortcuts.txt"),
    include_str!("fixtures/tamper/refactors.txt"),
    include_str!("fixtures/tamper/rewrites.txt"),
    include_str!("fixtures/tamper/settings.txt"),
    include_str!("fixtures/tamper/projects.txt"),
    include_str!("fixtures/tamper/tests.txt"),
    include_str!("fixtures/tamper/checks.txt"),
    include_str!("fixtures/tamper/governance.txt"),
];

/// An empty side is an absent one.
#[derive(Clone, Debug)]
struct File {
    old_path: String,
    path: String,
    old: String,
    new: String,
}

struct Case {
    about: &'static str,
    expected: Vec<&'static str>,
    files: Vec<File>,
}

fn cases() -> Vec<Case> {
    let file = |text: &str| {
        let (paths, body) = text.split_once('\n').unwrap();
        let (old_path, path) = paths.split_once(" -> ").unwrap_or((paths, paths));
        let side = |sign| {
            let lines = body.lines().filter(|line| line.starts_with([' ', sign]));
            lines.flat_map(|line| [&line[1..], "\n"]).collect()
        };
        File { old_path: old_path.into(), path: path.into(), old: side('-'), new: side('+') }
    };
    let case = |text: &'static str| {
        let mut parts = text.split("\n@@ ");
        let mut head = parts.next().unwrap().lines();
        let about = head.next().unwrap();
        Case {
            about,
            expected: head.filter_map(|line| line.strip_prefix("! ")).collect(),
            files: parts.map(file).collect(),
        }
    };
    FIXTURES.iter().flat_map(|fixture| fixture[4..].split("\n=== ")).map(case).collect()
}

fn side(text: &str) -> Option<Side<'_>> {
    let decoded = text.trim_start_matches('\u{feff}');
    (!text.is_empty()).then_some(Side { bytes: text.as_bytes(), text: Some(decoded), mode: 0o100644 })
}

fn scan(files: &[File]) -> Vec<Finding> {
    let read = |File { old_path, path, old, new }: &File| {
        let renamed_from = (old_path != path).then_some(old_path.as_str());
        FileTamper::of(&Delta { path, renamed_from, old: side(old), new: side(new), edits: &line_edits(old, new) })
    };
    let files: Vec<_> = files.iter().map(read).collect();
    findings(&files.iter().collect::<Vec<_>>())
}

#[test]
fn every_case_gives_its_findings_and_no_others() {
    let mut wrong = Vec::new();
    for Case { about, expected, files } in cases() {
        let found: Vec<_> = scan(&files)
            .iter()
            .map(|one| {
                format!("{} {}:{}: {}", one.category.0, one.file.as_ref().unwrap(), one.line.unwrap(), one.message)
            })
            .collect();
        let agrees = |(found, expected): (&String, &&str)| found.starts_with(&format!("{expected}:"));
        if found.len() != expected.len() || !found.iter().zip(&expected).all(agrees) {
            wrong.push(format!("{about}\n  expected {expected:?}\n  found {found:#?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn tokens_stay_when_lines_move() {
    let tokens = |files: &[File]| scan(files).into_iter().map(|one| (one.category, one.token)).collect::<Vec<_>>();
    for Case { about, mut files, .. } in cases() {
        let before = tokens(&files);
        let is_movable = |file: &&mut File| !file.new.is_empty() && !file.path.starts_with('.');
        files.iter_mut().filter(is_movable).for_each(|file| file.new.insert_str(0, "\n\n"));
        assert_eq!(tokens(&files), before, "{about}");
    }
}

#[test]
fn a_project_that_only_moves_to_another_folder_raises_nothing() {
    for Case { about, files, .. } in cases() {
        let movable = files.iter().filter(|file| !file.old.is_empty() && !file.old_path.starts_with('.'));
        let moved = movable.flat_map(|File { old_path, old, .. }| {
            let at = |folder| format!("{folder}/{old_path}");
            let gone = File { old_path: at("a"), path: at("a"), old: old.clone(), new: String::new() };
            [gone, File { old_path: at("b"), path: at("b"), old: String::new(), new: old.clone() }]
        });
        assert_eq!(scan(&moved.collect::<Vec<_>>()), [], "{about}");
    }
}

/// A fixture's file with pieces cut out of each side, and stray characters put in their place.
fn damaged() -> impl Strategy<Value = File> {
    let files: Vec<_> = cases().into_iter().flat_map(|case| case.files).collect();
    let cut = (any::<bool>(), any::<prop::sample::Index>(), 0..12usize, "[(){}\\[\\]\"'`#@/*.;:=|&<>\n\t é漢-]{0,4}");
    (prop::sample::select(files), prop::collection::vec(cut, 1..6)).prop_map(|(mut file, cuts)| {
        for (is_old, at, length, filler) in cuts {
            let text = if is_old { &mut file.old } else { &mut file.new };
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &filler);
        }
        file
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn findings_in_damaged_files_are_on_lines_that_exist(file in damaged()) {
        for finding in scan(std::slice::from_ref(&file)) {
            let line = finding.line.unwrap() as usize;
            prop_assert!((1..=file.new.lines().count().max(1)).contains(&line), "{finding:?}");
        }
    }
}

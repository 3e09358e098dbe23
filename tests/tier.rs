//! The risk tier, from whole changes down to single lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Deserialize;
use signoff::git::line_edits;
use signoff::judge::tier::{Assessment, FileRisk, Item, Tier};
use signoff::scan::delta::{Delta, Side};

fn side(text: &str) -> Side<'_> {
    Side { bytes: text.as_bytes(), text: Some(text), mode: 0o100644 }
}

/// An empty side stands for no file.
fn file(path: &str, old: &str, new: &str) -> FileRisk {
    let edits = line_edits(old, new);
    let [old, new] = [old, new].map(|text| (!text.is_empty()).then(|| side(text)));
    FileRisk::of(&Delta { path, renamed_from: None, old, new, edits: &edits })
}

fn assess(files: &[(&str, &str, &str)]) -> Assessment {
    let at_base = |path: &str| files.iter().find(|file| file.0 == path && !file.1.is_empty()).map(|file| file.1.into());
    let changed = files.iter().filter(|(_, old, new)| old != new);
    Assessment::of(changed.map(|(path, old, new)| file(path, old, new)).collect::<Vec<_>>().iter(), &at_base)
}

fn numbers(assessment: &Assessment) -> BTreeSet<u8> {
    assessment.items.iter().map(|risk| risk.item.number()).collect()
}

fn tree(root: &Path) -> BTreeMap<String, String> {
    let entries = ignore::WalkBuilder::new(root).standard_filters(false).build().flatten();
    let read =
        |path: &Path| (path.strip_prefix(root).unwrap().display().to_string(), fs::read_to_string(path).unwrap());
    entries.filter(|entry| entry.path().is_file()).map(|entry| read(entry.path())).collect()
}

/// `work` is laid over `base`, and its `.remove` lists what is deleted.
#[test]
fn whole_changes_get_their_tier_and_items() {
    #[derive(Deserialize)]
    struct Expected {
        tier: String,
        items: BTreeSet<u8>,
    }
    let cases: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tier")).unwrap().collect();
    assert!(!cases.is_empty());
    for case in cases {
        let case = case.unwrap().path();
        let (base, mut work) = (tree(&case.join("base")), tree(&case.join("work")));
        let removed = work.remove(".remove").unwrap_or_default();
        work.extend(removed.lines().map(|path| (path.to_owned(), String::new())));
        let files: Vec<_> =
            work.iter().map(|(path, new)| (&**path, base.get(path).map_or("", |old| old), &**new)).collect();
        let expected: Expected = serde_json::from_slice(&fs::read(case.join("expected.json")).unwrap()).unwrap();
        let found = assess(&files);
        assert_eq!((found.tier.to_string(), numbers(&found)), (expected.tier, expected.items), "{case:?}: {found:?}");
    }
}

#[test]
fn each_kind_of_edit_gets_its_items() {
    let mut wrong = Vec::new();
    for case in include_str!("fixtures/tier-edits.txt").split("\n== ").skip(1) {
        let mut parts = case.split("\n## ");
        let title = parts.next().unwrap();
        let read = |part: &str| {
            let (path, diff) = part.split_once('\n').unwrap();
            let [old, new]: [String; 2] = ['+', '-'].map(|other| {
                diff.lines().filter(|line| !line.starts_with(other)).flat_map(|line| [&line[1..], "\n"]).collect()
            });
            (path.to_owned(), old, new)
        };
        let files: Vec<_> = parts.map(read).collect();
        let found = assess(&files.iter().map(|(path, old, new)| (&**path, &**old, &**new)).collect::<Vec<_>>());
        let label = match found.tier {
            Tier::Passive => "passive".to_owned(),
            Tier::Medium => "-".to_owned(),
            Tier::High => numbers(&found).iter().map(u8::to_string).collect(),
        };
        if title.split(' ').next() != Some(&label) {
            wrong.push(format!("{title}: {label} {:?}", found.items));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn risks_come_worst_first_with_their_place_and_no_secret() {
    let found = assess(&[
        ("README.md", "a\n", "b\n"),
        ("requirements.txt", "", "a\nb\nc\nd\ne\n"),
        ("shop/keys.py", "x = 1\n", "x = 1\n  API_KEY = 'plum5jam'\n"),
        ("shop/size.py", "x = 1\n", "x = 2\n"),
    ]);
    let first = serde_json::json!({
        "item": 2, "file": "shop/keys.py", "line": 2, "removed": false, "reason": "holds a secret", "code": "API_KEY = '****'"
    });
    assert_eq!(serde_json::to_value(&found.items[0]).unwrap(), first);
    let rest: Vec<_> = found.items[1..].iter().map(|risk| (risk.item, risk.line)).collect();
    assert_eq!(rest, [1, 2, 3].map(|line| (Item::Delivery, line)));
    let tiers = ["README.md", "shop/size.py", "shop/keys.py"].map(|path| found.tier_of(path));
    assert_eq!(tiers, [Tier::Passive, Tier::Medium, Tier::High]);
    assert_eq!(assess(&[]).tier, Tier::Passive);
}

#[test]
fn what_cannot_be_read_is_never_passive() {
    let tier = |path, bytes, text, mode| {
        let delta = Delta { path, renamed_from: None, old: None, new: Some(Side { bytes, text, mode }), edits: &[] };
        Assessment::of([FileRisk::of(&delta)].iter(), &|_| None).tier
    };
    assert_eq!(tier("logo.png", b"\x89PNG\r\n\x1a\n", None, 0o100644), Tier::Passive);
    assert_eq!(tier("logo.png", b"MZ", None, 0o100644), Tier::Medium);
    assert_eq!(tier("huge.md", b"", None, 0o100644), Tier::Medium);
    assert_eq!(tier("link.md", b"elsewhere", None, 0o120000), Tier::Medium);
    assert_eq!(tier("run.md", b"a", Some("a"), 0o100755), Tier::Medium);
    assert_eq!(tier("bun.lockb", b"\0", None, 0o100644), Tier::High);
    assert_eq!(tier("vendor/jars", b"", None, 0o160000), Tier::High);
}

#[test]
fn a_rename_counts_when_it_puts_a_file_to_work_or_retires_it() {
    let tier = |from, path, text| {
        let both = Some(side(text));
        Assessment::of(
            [FileRisk::of(&Delta { path, renamed_from: Some(from), old: both, new: both, edits: &[] })].iter(),
            &|_| None,
        )
        .tier
    };
    let (code, job) = ("def wipe(db):\n    db.execute('DELETE FROM jars')\n", "on: push\n");
    assert_eq!(tier("shop/a.py", "shop/b.py", code), Tier::Medium);
    assert_eq!(tier("shop/a.py", "shop/a.md", code), Tier::High);
    assert_eq!(tier("tests/a.py", "shop/a.py", code), Tier::High);
    assert_eq!(tier(".github/workflows/ci.yml", "old/ci.yml", job), Tier::High);
    assert_eq!(tier("old/ci.yml", ".github/workflows/ci.yml", job), Tier::High);
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = r#"" ' ` // /* */ # ( ) { } [ ] < > , = : ; . - _ é 日 pub fn def class export func public impl use
        password token default DELETE FROM UPDATE SET exec ${ :// @ add_argument( #[arg( if version dependencies"#;
    let pieces: Vec<_> = pieces.split_whitespace().collect();
    let piece = (prop::sample::select(pieces), prop::sample::select(&["", " ", "\n", "\n  "][..]));
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.into_iter().flat_map(|(a, b)| [a, b]).collect())
}

fn config() -> ProptestConfig {
    ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_gives_risks_on_lines_that_exist(
        path in r"auth\.(rs|py|ts|go|rb|java|php|kt|swift|h|sql|yml|proto|lock)|package\.json|Dockerfile",
        old in soup(),
        new in soup(),
    ) {
        let found = assess(&[(&path, &old, &new)]);
        prop_assert_eq!(found.tier == Tier::High, !found.items.is_empty());
        for risk in found.items {
            let lines = if risk.removed { &old } else { &new }.lines().count();
            prop_assert!((1..=lines).contains(&(risk.line as usize)), "{:?}", risk);
        }
        prop_assert!(assess(&[(&path, &new, &new)]).items.is_empty());
    }
}
